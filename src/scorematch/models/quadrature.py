"""A grid for integrating an even density with a peak of unit width, in up to three dimensions."""

from functools import cache
from typing import NamedTuple

import numpy as np

# dimension -> (step, points on each side of 0) of an even grid in t. The nodes are sinh t.
GRIDS = {1: (0.05, 240), 2: (0.1, 80), 3: (0.2, 24)}


class Grid(NamedTuple):
    nodes: np.ndarray  # one of each pair ±z
    log_weights: np.ndarray
    coarse: np.ndarray  # a mask of every second node, short of the edge, for estimating the error


@cache
def grid(d: int) -> Grid:
    step, reach = GRIDS[d]
    index = np.indices((2 * reach + 1,) * d).reshape(d, -1).T - reach
    index = index[len(index) // 2 :]
    log_weights = np.log(step * np.cosh(step * index)).sum(axis=1)
    log_weights[1:] += np.log(2)
    coarse = (index.sum(axis=1) % 2 == 0) & (np.abs(index).max(axis=1) < reach - 1)
    return Grid(np.sinh(step * index), log_weights, coarse)
