"""Probability tables: positive arrays with one axis a site and one index a state."""

import numpy as np


def conditionals(table: np.ndarray) -> np.ndarray:
    """p(xᵢ | rest) at every joint state x, shaped (sites, *table.shape)."""
    return np.stack([table / table.sum(axis=site, keepdims=True) for site in range(table.ndim)])


def joint_from_conditionals(given: np.ndarray) -> np.ndarray:
    """Brook's lemma: walk from the first state to each other, a site at a time, multiplying the ratios."""
    joint = np.ones(given.shape[1:])
    for site, conditional in enumerate(given):
        later_sites_unmoved = conditional[(slice(None),) * (site + 1) + (slice(1),) * (joint.ndim - site - 1)]
        joint = joint * later_sites_unmoved / later_sites_unmoved.take([0], axis=site)
    return joint / joint.sum()
