"""Read a source in the form that the chosen model needs."""

import argparse
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from scorematch.cli.choices import is_discrete
from scorematch.coding import real_values
from scorematch.data.sources import ReadOptions, Source, read_source, source_kind

_CENTRED_MODELS = ("ica", "product_of_experts")


def read_for_model(args: argparse.Namespace, **sampling: Any) -> Source:
    """`sampling` goes to `read_source`. Without a model, a table is read as it is."""
    options = {field.name: getattr(args, field.name) for field in fields(ReadOptions)}
    kind, discrete = source_kind(args.file), args.model is None or is_discrete(args.model)
    if kind == "images" and discrete and args.levels is None:
        options["levels"] = 3 if args.model == "potts" else 2
    source = read_source(args.file, seed=args.seed, **sampling, **options)
    if kind == "table" and not discrete:
        return _continuous(args, source)
    if args.standardise:
        raise ValueError("--standardise applies only to a continuous model of a table. Leave it out.")
    return source


def _continuous(args: argparse.Namespace, source: Source) -> Source:
    """The table, standardised if that is asked for, and with a warning if it is needed and is not."""
    data, x = source.data, real_values(source.data)
    mean = np.average(x, axis=0, weights=source.weights)
    spread = np.sqrt(np.average((x - mean) ** 2, axis=0, weights=source.weights))
    if args.standardise:
        scaled = (x - mean) / np.where(spread > 0, spread, 1)  # the fit names constant columns
        return replace(
            source,
            data=pd.DataFrame(scaled, index=data.index, columns=data.columns),
            notes=[*source.notes, "Each column is scaled to mean 0 and variance 1."],
        )
    if args.model in _CENTRED_MODELS and (off := np.abs(mean) > spread * (0.1 + 3 / len(x) ** 0.5)).any():
        name, centre = data.columns[off.argmax()], mean[off.argmax()]
        warning = (
            f"warning: The model {args.model} is centred on 0, but column {name!r} has mean {centre:.3g}. "
            "Centre the columns, or use --standardise."
        )
        return replace(source, notes=[*source.notes, warning])
    return source
