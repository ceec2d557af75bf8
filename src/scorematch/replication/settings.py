"""What every job is given, and how it derives its random numbers."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

Settings = Mapping[str, Any]
Inputs = Mapping[str, Path]


def seed_for(master_seed: int, *axes: object) -> int:
    """A seed named by its axes, such as data set and replicate.

    Never name an estimator here: comparisons then stay paired, and a new estimator moves no old number.
    """
    name = "/".join(str(part) for part in (master_seed, *axes))
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])


def rng_for(master_seed: int, *axes: object) -> np.random.Generator:
    return np.random.default_rng(seed_for(master_seed, *axes))
