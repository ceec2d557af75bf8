"""Exact samplers and Markov chains against moments found by enumeration or on a grid."""

import numpy as np
import pytest
from cases import SMALL, ising, product, rbm
from scipy.special import softmax

from scorematch import ConvergenceWarning, Ising, ProductOfExperts
from scorematch.sampling.chains import MAX_R_HAT, run_chains, split_r_hat

N = 20_000


def exact_table(case):
    if case.states:
        return case.table()
    d = case.arbitrary_rows(1)[0].shape[1]
    axis = np.linspace(-4.5, 4.5, {1: 601, 2: 301, 3: 101}[d])
    x = np.sinh(np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d))
    return x, softmax(case.log_q(x) + np.log1p(x**2).sum(axis=1) / 2)


def assert_moments_match(case, drawn):
    """First and second moments of a bounded function, since heavy tails may have none of their own."""

    def moments(x):
        bounded = np.column_stack([np.ones(len(x)), np.tanh(np.asarray(x, float) / 2)])
        return (bounded[:, :, None] * bounded[:, None]).reshape(len(x), -1)[:, 1:]

    x, p = exact_table(case)
    found = moments(drawn)
    assert len(found) == N
    # Five standard errors, allowing for draws of a chain that are worth half as many independent ones.
    np.testing.assert_array_less(
        np.abs(found.mean(axis=0) - p @ moments(x)), 5 * found.std(axis=0) / np.sqrt(N / 2) + 1e-9
    )


@pytest.mark.parametrize("name", SMALL)
def test_sample(name):
    assert_moments_match(SMALL[name], SMALL[name].truth.sample(N))


@pytest.mark.parametrize(
    "name", ["gaussian", "ica", "ising", "ising-chain", "potts", "potts-many-states", "rbm"]
)
def test_chains_where_an_exact_sampler_would_be_used(name):
    truth = SMALL[name].truth
    x, r_hat = run_chains(truth._family, truth._theta, N, np.random.default_rng(0))
    assert r_hat < MAX_R_HAT
    assert_moments_match(SMALL[name], truth._coding.decode(x))


def test_a_long_chain_of_spins_has_the_known_correlations():
    d, coupling = 40, 0.5
    couplings = coupling * (np.eye(d, k=1) + np.eye(d, k=-1))
    x = Ising([(i, i + 1) for i in range(d - 1)]).at({"h": np.zeros(d), "J": couplings}).sample(4000)
    for lag in (1, 2, 3):
        assert np.mean(x[:, lag:] * x[:, :-lag]) == pytest.approx(np.tanh(coupling) ** lag, abs=0.015)


def test_chains_stuck_in_different_modes_warn():
    frozen = Ising().at({"h": np.zeros(24), "J": 1 - np.eye(24)})
    with pytest.warns(ConvergenceWarning, match="chains disagree"):
        frozen.sample(100)


def test_r_hat_sees_a_drift_common_to_all_chains():
    noise = np.random.default_rng(0).normal(size=(40, 64))
    assert split_r_hat(noise) < 1.02 < MAX_R_HAT < split_r_hat(noise + np.linspace(0, 4, 40)[:, None])


@pytest.mark.parametrize(
    "case", [ising(3), ising(22, 0.05), product(2, 3), rbm(4, 2)], ids=lambda c: c.model.name
)
def test_the_seed_decides_the_sample(case):
    first, again, other = (case.truth.sample(30, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("alpha", [[0.05, 0.05, 0.05], [5.0, 0.05, 0.05]], ids=["plane", "one direction"])
def test_student_experts_too_weak_to_normalise_are_refused(alpha):
    truth = ProductOfExperts(3, "student").at({"W": [[1, 0], [0, 1], [0.6, 0.8]], "alpha": alpha})
    for use in (lambda: truth.sample(5), lambda: truth.log_likelihood([[0, 0]])):
        with pytest.raises(ValueError, match="cannot be normalised"):
            use()
