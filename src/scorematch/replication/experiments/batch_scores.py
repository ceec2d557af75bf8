"""Held-out scores by batch, so that two models can be compared with a paired interval."""

from typing import Any

import numpy as np


def log_likelihoods(distribution: Any, rows: np.ndarray, batches: int) -> np.ndarray:
    """The mean log-likelihood of each batch, with the normaliser computed once."""
    logs = distribution.log_unnormalized(rows)
    log_z = logs.mean() - distribution.log_likelihood(rows)[0]
    return np.array([batch.mean() for batch in np.array_split(logs, batches)]) - log_z


def score_matches(distribution: Any, rows: np.ndarray, batches: int) -> np.ndarray:
    """Minus the score-matching loss of each batch: as with the likelihood, higher is better."""
    return -np.array([distribution.loss(batch, method="sm") for batch in np.array_split(rows, batches)])
