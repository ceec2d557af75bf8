"""The experiments behind the theoretical claims, against results known on paper."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from scorematch.replication.experiments import (
    coarse_fitting,
    discrete_theory,
    identities,
    operators,
    optima,
    scale_space,
)
from scorematch.theory.grids import Grid
from scorematch.theory.mixtures import GaussianMixture


@pytest.mark.parametrize(
    ("density", "information"),
    [("Gaussian", 1), ("logistic", 1 / 3), ("Cauchy", 1 / 2), ("Laplace", 1), ("gamma", 1 / 2)],
)
def test_the_sample_form_lacks_the_fisher_information(density, information):
    row = identities.integration_by_parts(density, 0.7)
    assert row["divergence"] - row["sample_form"] == pytest.approx(information)


def test_the_exponential_density_leaves_its_boundary_term():
    row = identities.integration_by_parts("exponential", 0.7)
    assert row["divergence"] - row["sample_form"] == pytest.approx(1 + 2 * np.tanh(0.7))


@pytest.mark.parametrize("sd", [0.1, 1, 2])
def test_expected_densities(sd):
    row = optima.expected_density(sd)
    assert row["expected_density"] == pytest.approx((2 * np.pi * (1 + sd**2)) ** -0.5)
    assert row["expected_log_density"] == pytest.approx(-np.log(2 * np.pi * sd**2) / 2 - 0.5 / sd**2)


def test_the_initial_fall_of_kl_between_gaussians():
    grid = Grid.between(-8, 8, 0.02)
    p, q = (GaussianMixture.of([1], [mean], [1]).tabulate(grid) for mean in (0, 0.6))
    assert optima.initial_fall(p, q, grid) == pytest.approx(0.6**2 / 2, rel=1e-5)


def test_slopes_and_integral_between_gaussians():
    p, q = (GaussianMixture.of([1], [mean], [2]) for mean in (0, 1))
    slopes = scale_space.slopes(p, q, 4)
    assert slopes["kl_slope"] == pytest.approx(-1 / 8)
    assert slopes["entropy_slope"] == pytest.approx(1 / 4)
    assert slopes["data_only_slope"] == pytest.approx(0, abs=1e-9)
    assert scale_space.kl_integral(p, q, 4, 32)["half_integral"] == pytest.approx(1 / 4)


def test_distant_modes_give_the_binomial_error():
    settings = {"seed": 0, "weight": 0.3, "samples": 100, "replicates": 300, "times": [8]}
    rows = pd.DataFrame(coarse_fitting.errors(settings | {"spacing": 0.1, "weight_steps": 100}, 4))
    rmse = rows.set_index(["method", "t"])["rmse"]
    assert_allclose([rmse["ml", 0], rmse["sm", 8]], np.sqrt(0.3 * 0.7 / 100), rtol=0.12)
    assert rmse["sm", 0] > 0.2


def test_denoising_a_gaussian_has_the_wiener_error():
    settings = {"prior": {"weights": [1], "means": [0], "variances": [3]}, "stretches": [1], "spacing": 0.1}
    assert_allclose(operators.denoising_losses(settings, 1)[["mse", "adjoint"]], 3 / 4, rtol=1e-6)


@pytest.mark.parametrize("form", ["gsm_printed", "rm_printed"])
def test_the_printed_forms_ignore_the_data(form):
    first, second, model = np.random.default_rng(0).dirichlet(np.ones(3), 3)
    losses = [discrete_theory.mean_loss(form, p, model) for p in (first, second)]
    assert losses[0] == pytest.approx(losses[1])


def test_the_binary_form_of_ratio_matching_is_biased_on_three_states():
    p = np.array([0.3, 0.33, 0.37])
    theta = discrete_theory.minimiser("rm_observed_only", p, np.zeros(2))
    assert_allclose(discrete_theory.table_of(theta, 3, 1), 1 - 2 / p / np.sum(1 / p), atol=1e-6)


@pytest.mark.parametrize("m", [2, 3])
def test_the_contrasts_span_the_librarys_models(m):
    theta = 0.3 * discrete_theory.random_direction(m, 3, (1, 2), np.random.default_rng(0))
    assert len(theta) == 3 * (m - 1) + 3 * (m - 1) ** 2
    assert_allclose(
        discrete_theory.library_fit(discrete_theory.table_of(theta, m, 3), "pl"), theta, atol=1e-5
    )


def test_a_failed_fit_is_infinite():
    always_equal = np.array([[0.5, 0.0], [0.0, 0.5]])
    assert np.isinf(discrete_theory.library_fit(always_equal, "pl")).all()
