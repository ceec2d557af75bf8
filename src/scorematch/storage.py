"""Saved fits: an .npz archive of plain arrays and one JSON text. docs/library.md describes the format."""

import json
import os
import zlib
from copy import copy
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from scorematch.coding import Coding
from scorematch.distribution import Distribution
from scorematch.files import replacing
from scorematch.methods import METHODS
from scorematch.models import MODELS
from scorematch.result import FitResult

FORMAT = "scorematch-fit"
VERSION = 1
DETAILS = ("status", "message", "l2", "evaluations")


def save(result: FitResult, path: str | os.PathLike[str]) -> None:
    model: Any = result.model
    method: Any = result.method
    if not isinstance(getattr(model, "expert", ""), str):
        raise ValueError("A fit with an expert object cannot be saved; only named experts can.")
    errors = result._errors
    header = {
        "format": FORMAT,
        "version": VERSION,
        "model": {"name": model.name, "options": asdict(model)},
        "method": {"name": method.name, "options": asdict(method)},
        **asdict(result.distribution._coding),
        **{key: getattr(result, key) for key in DETAILS},
        "no_stderr": errors if isinstance(errors, str) else None,
    }
    arrays: dict[str, Any] = {
        f"params/{name}": values for name, values in result.distribution._stored.items()
    }
    if not isinstance(errors, str):
        arrays |= {f"stderr/{name}": values for name, values in errors.items()}
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, header=json.dumps(header), **arrays)


def load(path: str | os.PathLike[str]) -> FitResult:
    """Read a fit written by `FitResult.save`."""
    try:
        with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as archive:
            header = json.loads(str(archive["header"]))
            if header["format"] != FORMAT:
                raise ValueError(f"its format is {header['format']!r}")
            if header["version"] <= VERSION:
                return _rebuild(header, archive)
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error) as error:
        raise ValueError(f"{path} is not a fit saved by scorematch, or it is damaged.") from error
    raise ValueError(
        f"{path} has format version {header['version']}, newer than {VERSION}. Upgrade scorematch."
    )


def _rebuild(header: dict[str, Any], archive: Any) -> FitResult:
    model = MODELS[header["model"]["name"]](**header["model"]["options"])
    method = METHODS[header["method"]["name"]](**header["method"]["options"])
    states = header["states"] and tuple(tuple(labels) for labels in header["states"])
    coding = Coding(tuple(header["columns"]), header["named"], states)
    family = model.bind(coding)
    shapes = {name: values.shape for name, values in family.unpack(np.ones(family.size)).items()}
    stored = {name: archive[f"params/{name}"].reshape(shape) for name, shape in shapes.items()}
    errors = header["no_stderr"] or {
        name: archive[f"stderr/{name}"].reshape(shape) for name, shape in shapes.items()
    }
    distribution = Distribution(model, family, coding, stored)
    details = {key: header[key] for key in DETAILS}
    return FitResult(distribution, method, **details, _find_errors=partial(copy, errors))
