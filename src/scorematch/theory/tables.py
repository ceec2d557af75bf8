"""Probability tables: positive arrays with one axis a site and one index a state."""

import numpy as np


def all_states(shape: tuple[int, ...]) -> np.ndarray:
    """One joint state a row, in the order of the flattened table."""
    return np.indices(shape).reshape(len(shape), -1).T


def conditionals(table: np.ndarray) -> np.ndarray:
    """p(xᵢ | rest) at every joint state x, shaped (sites, *table.shape)."""
    return np.stack([table / table.sum(axis=site, keepdims=True) for site in range(table.ndim)])


def joint_from_conditionals(given: np.ndarray) -> np.ndarray:
    """Brook's lemma: reach each state from the first one site at a time, multiplying the ratios on the way."""
    joint = np.ones(given.shape[1:])
    for site, conditional in enumerate(given):
        later_sites_unmoved = conditional[(slice(None),) * (site + 1) + (slice(1),) * (joint.ndim - site - 1)]
        joint = joint * later_sites_unmoved / later_sites_unmoved.take([0], axis=site)
    return joint / joint.sum()
