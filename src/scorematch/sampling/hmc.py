"""Hamiltonian Monte Carlo on many chains at once."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scorematch.models.base import ContinuousFamily, Sweep

Field = Callable[[np.ndarray], np.ndarray]
LEAPFROG_STEPS = 4
TARGET_ACCEPTANCE = 0.75


def peak_spread(family: ContinuousFamily, theta: np.ndarray) -> np.ndarray:
    """A matrix S for which `z @ S`, with z standard normal, is as wide as the density's peak."""
    curvature = family.peak(theta)[1]
    units = np.sqrt(np.abs(np.diag(curvature))) + 1e-300
    values, axes = np.linalg.eigh(curvature / np.outer(units, units))
    return (axes / np.sqrt(np.maximum(np.abs(values), 1e-12))) @ axes.T / units


class Hamiltonian:
    """Keeps a step size, and tunes it for as long as `adapting` is set."""

    def __init__(self, d: int, rng: np.random.Generator) -> None:
        self.step_size, self.adapting, self.rng = 0.8 * d**-0.25, True, rng

    def move(self, x: np.ndarray, log_density: Field, score: Field, spread: np.ndarray) -> np.ndarray:
        """One trajectory for each row, accepted or not. `spread` should be about as wide as the density."""
        # Random lengths keep a trajectory from coming full circle every time.
        step = self.step_size * self.rng.uniform(0.2, 1, (len(x), 1))
        initial = self.rng.standard_normal(x.shape)
        with np.errstate(all="ignore"):  # a trajectory that overflows is rejected
            end, momentum = x, initial + step / 2 * (score(x) @ spread.T)
            for leap in range(LEAPFROG_STEPS, 0, -1):
                end = end + step * (momentum @ spread)
                momentum = momentum + (step if leap > 1 else step / 2) * (score(end) @ spread.T)
            gain = log_density(end) - log_density(x) + np.sum(initial**2 - momentum**2, axis=1) / 2
        accepted = gain > -self.rng.standard_exponential(len(x))
        if self.adapting:
            self.step_size *= np.exp(0.5 * (accepted.mean() - TARGET_ACCEPTANCE))
        return np.where(accepted[:, None], end, x)

    def sweep_for(self, family: ContinuousFamily, theta: np.ndarray) -> Sweep:
        log_density, score = partial(family.log_density, theta), partial(family.score, theta)
        spread = peak_spread(family, theta)
        return lambda x, _: self.move(x, log_density, score, spread)
