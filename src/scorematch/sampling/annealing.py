"""log Z by annealed importance sampling (Neal 2001)."""

from functools import partial
from itertools import pairwise

import numpy as np

from scorematch.models.base import ContinuousFamily, DiscreteFamily, Family
from scorematch.sampling.chains import uniform_states
from scorematch.sampling.hmc import Hamiltonian, peak_spread

CHAINS = 256
PILOT_STEPS = 100
TARGET_ERROR = 0.012
MOST_STEPS = 4000
MOST_WORK = 5e7  # steps × parameters


def annealed_log_normaliser(
    family: Family, theta: np.ndarray, rng: np.random.Generator
) -> tuple[float, float]:
    """The estimate and its standard error. A pilot run decides how slowly to anneal."""
    if isinstance(family, DiscreteFamily):
        anneal = partial(_from_uniform, family, theta, rng)
    else:
        assert isinstance(family, ContinuousFamily)
        anneal = partial(_from_gaussian, family, theta, rng)
    log_weights = anneal(PILOT_STEPS)
    # The variance of the log weights falls as 1 / steps.
    wanted = PILOT_STEPS * log_weights.var() / (CHAINS * TARGET_ERROR**2)
    steps = int(min(wanted, MOST_STEPS, MOST_WORK / family.size))
    if steps > PILOT_STEPS:
        log_weights = anneal(steps)
    weights = np.exp(log_weights - log_weights.max())
    error = weights.std(ddof=1) / weights.mean() / np.sqrt(CHAINS)
    return float(log_weights.max() + np.log(weights.mean())), float(error)


def _from_uniform(
    family: DiscreteFamily, theta: np.ndarray, rng: np.random.Generator, steps: int
) -> np.ndarray:
    x, log_weights = uniform_states(family, CHAINS, rng), np.full(CHAINS, family.log_uniform_normaliser())
    for before, after in pairwise(np.linspace(0, 1, steps + 1)):
        log_weights += family.log_density(after * theta, x) - family.log_density(before * theta, x)
        x = family.gibbs(after * theta)(x, rng)
    return log_weights


def _from_gaussian(
    family: ContinuousFamily, theta: np.ndarray, rng: np.random.Generator, steps: int
) -> np.ndarray:
    centre, spread = family.peak(theta)[0], peak_spread(family, theta)
    hamiltonian = Hamiltonian(family.d, rng)
    # Heavy tails make the density wider than its peak: widen the Gaussian to match a short run.
    x, sweep = centre + rng.standard_normal((CHAINS, family.d)) @ spread, hamiltonian.sweep_for(family, theta)
    for _ in range(30):
        x = sweep(x, rng)
    widths = np.sqrt(np.mean(((x - centre) @ np.linalg.inv(spread)) ** 2, axis=0))
    wide = widths[:, None] * spread
    whiten = np.linalg.inv(wide)
    precision = whiten @ whiten.T
    hamiltonian.adapting = False

    def log_gaussian(x: np.ndarray) -> np.ndarray:
        return -np.sum(((x - centre) @ whiten) ** 2, axis=1) / 2

    def log_density(share: float, x: np.ndarray) -> np.ndarray:
        return share * family.log_density(theta, x) + (1 - share) * log_gaussian(x)

    def score(share: float, x: np.ndarray) -> np.ndarray:
        return share * family.score(theta, x) - (1 - share) * (x - centre) @ precision

    x = centre + rng.standard_normal((CHAINS, family.d)) @ wide
    log_weights = np.full(CHAINS, family.d * np.log(2 * np.pi) / 2 + np.linalg.slogdet(wide).logabsdet)
    # The tails open up only as the Gaussian vanishes, so the steps shorten towards the end.
    for before, after in pairwise(1 - np.linspace(1, 0, steps + 1) ** 2):
        log_weights += (after - before) * (family.log_density(theta, x) - log_gaussian(x))
        x = hamiltonian.move(x, partial(log_density, after), partial(score, after), spread)
    return log_weights
