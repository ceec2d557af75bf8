"""Noise-contrastive estimation (Gutmann and Hyvärinen 2010): tell the data from noise by logistic regression.

The noise is the Gaussian with the data's moments, or independent sites with the data's frequencies. The
regression's intercept, which estimates log Z, is solved for at every evaluation.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from scorematch.methods.base import Method, require_positive
from scorematch.models.base import DiscreteFamily, Evaluation, Family
from scorematch.sample import Sample
from scorematch.solver import minimise
from scorematch.task import Objective, Solution, Task

LEAST_NOISE_ROWS = 4096
MOST_NOISE_CELLS = 200_000_000


@dataclass(frozen=True)
class NCE(Method):
    """`noise_ratio` is the number of noise rows for each row of data."""

    noise_ratio: float = 5.0
    name = "nce"
    continuous = discrete = True
    deterministic = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "noise_ratio", require_positive(self.noise_ratio, "noise_ratio"))

    def objective(self, family: Family, sample: Sample, seed: int) -> Objective:
        n, rng = len(sample.x), np.random.default_rng([seed, 1])
        n_noise = max(math.ceil(self.noise_ratio * n), LEAST_NOISE_ROWS)
        if n_noise * family.d > MOST_NOISE_CELLS:
            raise ValueError(f"The noise would hold over {MOST_NOISE_CELLS:,} values. Lower noise_ratio.")
        if isinstance(family, DiscreteFamily):
            noise, rows, log_noise = _independent_noise(sample, family.n_states, n_noise, rng)
        else:
            noise, rows, log_noise = _gaussian_noise(sample, n_noise, rng)
        masses = np.concatenate([sample.weights, self.noise_ratio * noise.weights])
        labels = np.arange(len(rows)) < n

        def evaluate(theta: np.ndarray, dtype: type) -> Evaluation:
            odds = family.log_density(theta, rows) - log_noise
            if not np.isfinite(odds).all():
                return np.full(n, np.inf), np.zeros(family.size)
            reach = abs(np.log(self.noise_ratio)) + 1
            bracket = -odds.max() - reach, -odds.min() + reach
            odds += brentq(lambda shift: masses @ expit(odds + shift) - 1, *bracket, xtol=1e-11, disp=False)
            losses = np.logaddexp(0, np.where(labels, -odds, odds))
            gradient = family.density(theta, Sample(rows, masses * (expit(odds) - labels)), dtype)[1]
            return losses[:n] + masses[n:] @ losses[n:], gradient

        return evaluate

    def solve(self, task: Task) -> Solution:
        objective = self.objective(task.family, task.sample, task.seed)
        return minimise(task, objective, task.start(), unit=self.noise_ratio / (1 + self.noise_ratio))


def _gaussian_noise(
    sample: Sample, n: int, rng: np.random.Generator
) -> tuple[Sample, np.ndarray, np.ndarray]:
    """The noise; the rows of data and noise together; and the noise's unnormalised log density at each."""
    if len(sample.x) <= sample.x.shape[1]:
        raise ValueError("The nce loss needs more rows than columns, since its noise takes their covariance.")
    noise = sample.mean + rng.standard_normal((n, len(sample.mean))) @ np.linalg.inv(sample.whitener).T
    rows = np.concatenate([sample.x, noise])
    return Sample.of(noise), rows, -np.sum(((rows - sample.mean) @ sample.whitener.T) ** 2, axis=1) / 2


def _independent_noise(
    sample: Sample, n_states: tuple[int, ...], n: int, rng: np.random.Generator
) -> tuple[Sample, np.ndarray, np.ndarray]:
    shares = [
        0.99 * row[:m] + 0.01 / m for row, m in zip(sample.frequencies(max(n_states)), n_states, strict=True)
    ]

    def log_noise(x: np.ndarray) -> np.ndarray:
        return np.sum([np.log(share)[column] for share, column in zip(shares, x.T, strict=True)], axis=0)

    if math.prod(n_states) <= n:  # listing every state is then cheaper than drawing, and exact
        x = np.indices(n_states, dtype=np.int8).reshape(len(n_states), -1).T
        noise = Sample.of(x, np.exp(log_noise(x)))
    else:
        noise = Sample.of(np.column_stack([rng.choice(len(p), n, p=p).astype(np.int8) for p in shares]))
    rows = np.concatenate([sample.x, noise.x])
    return noise, rows, log_noise(rows)
