"""Draw from a model by many Markov chains, and check that they agree."""

import numpy as np

from scorematch.models.base import ContinuousFamily, DiscreteFamily, Family
from scorematch.sampling.hmc import Hamiltonian, peak_spread

WARM_UP = 200
THINNING = {"gibbs": 5, "hmc": 3}
LEAST_DRAWS = 20  # a chain, so that it can be compared with the others
MAX_R_HAT = 1.2


def uniform_states(family: DiscreteFamily, n: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(family.n_states, size=(n, family.d)).astype(np.int8)


def run_chains(
    family: Family, theta: np.ndarray, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """n rows, and the worst R-hat over the columns and the log density."""
    n_chains = int(np.clip(n // LEAST_DRAWS, 64, 1024))
    hamiltonian = Hamiltonian(family.d, rng)
    if isinstance(family, DiscreteFamily):
        x, sweep, thinning = uniform_states(family, n_chains, rng), family.gibbs(theta), THINNING["gibbs"]
    else:
        assert isinstance(family, ContinuousFamily)
        x = family.peak(theta)[0] + 2 * rng.standard_normal((n_chains, family.d)) @ peak_spread(family, theta)
        sweep, thinning = hamiltonian.sweep_for(family, theta), THINNING["hmc"]
    for _ in range(WARM_UP):
        x = sweep(x, rng)
    hamiltonian.adapting = False
    draws = []
    for _ in range(max(-(-n // n_chains), LEAST_DRAWS)):
        for _ in range(thinning):
            x = sweep(x, rng)
        draws.append(x)
    rows = np.concatenate(draws)
    traces = [*rows.T, family.log_density(theta, rows)]
    return rows[-n:], max(split_r_hat(trace.reshape(-1, n_chains)) for trace in traces)


def split_r_hat(trace: np.ndarray) -> float:
    """Gelman and Rubin's ratio of total to within-chain spread, for a trace (draws, chains) cut in two."""
    half = len(trace) // 2
    halves = np.hstack([trace[:half], trace[-half:]]).astype(float)
    within, between = halves.var(axis=0, ddof=1).mean(), halves.mean(axis=0).var(ddof=1)
    if between <= 1e-24 * np.mean(halves**2):
        return 1.0
    return float(np.sqrt((half - 1) / half + between / within)) if within else np.inf
