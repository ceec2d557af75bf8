"""Samples from one model at known parameters: every strength, size and replicate, and held-out rows."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from scorematch.data.synthetic import true_params
from scorematch.replication.settings import Inputs, Settings, rng_for, seed_for
from scorematch.replication.simulation import build_model
from scorematch.replication.store import Case, DataSet, Sample, save_data


def run(settings: Settings, inputs: Inputs, outputs: Mapping[str, Path]) -> None:
    save_data(outputs["data"], simulate(settings))


def simulate(settings: Settings) -> DataSet:
    model, d = build_model(settings["model"]), settings["dimensions"]
    if math.prod(grid := settings["model"].get("grid", [d])) != d:
        raise ValueError(
            f"In synthetic_data.{settings['name']}, the grid {grid} does not have {d} sites. "
            "Change `grid` or `dimensions`."
        )
    axes = settings["seed"], settings["name"]
    data = DataSet({}, {})
    for strength in map(float, settings["strengths"]):
        # One seed for all strengths, so that only the scale of the parameters changes.
        data.truth[strength] = true_params(rng_for(*axes, "truth"), settings["model"], d, strength)
        truth = model.at(data.truth[strength])
        data.held_out[strength] = truth.sample(settings["held_out"], seed_for(*axes, strength, "held out"))
        for n in settings["sizes"]:
            for replicate in range(settings["replicates"]):
                case = Case(strength, n, replicate)
                rows = truth.sample(n, seed_for(*axes, *case))
                data.samples[case] = _merged(rows) if "states" in settings["model"] else Sample(rows)
    return data


def _merged(rows: np.ndarray) -> Sample:
    """Distinct rows and their counts: small models have far fewer states than their samples have rows."""
    rows = np.ascontiguousarray(rows, dtype=np.int8)
    # Whole rows as byte strings sort several times faster than with `axis=0`.
    _, first, counts = np.unique(rows.view(f"S{rows.shape[1]}"), return_index=True, return_counts=True)
    return Sample(rows[first], counts)
