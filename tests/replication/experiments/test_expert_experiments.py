import numpy as np
import pytest
from scipy import stats

from scorematch.models.gaussian import Gaussian
from scorematch.replication.experiments import (
    batch_scores,
    hyvarinen,
    lbfgs,
    model_comparison,
    poe_sign,
    slide_pictures,
    smoothness,
)


def test_simulated_and_asymptotic_efficiency_agree():
    table = smoothness.run({"sharpness": [1, 8], "n": 500, "replicates": 1000, "seed": 0}, {})["smoothness"]
    np.testing.assert_allclose(table["simulated"], table["asymptotic"], rtol=0.15)
    # For 1 / cosh u the variances are 2 (sm) and 12 / π² (ml).
    assert table["asymptotic"][0] == pytest.approx(np.pi**2 / 6, rel=1e-3)


def test_the_interval_of_a_ratio_covers_it_at_the_nominal_rate():
    shared, own = np.random.default_rng(0).normal(size=(2, 1000, 400))
    intervals = np.array(
        [smoothness.ratio_of_means(*pair) for pair in zip((shared + own) ** 2, shared**2, strict=True)]
    )
    assert np.mean((intervals[:, 1] < 2) & (intervals[:, 2] > 2)) == pytest.approx(0.95, abs=0.025)


def test_the_printed_sign_mirrors_the_weights():
    alpha = np.array([1.0, 2.0, 1.5])
    settings = {"angles": [0, 50, 110], "alpha": alpha, "reach": 10, "spacing": 0.25, "seed": 0}
    found = poe_sign.run(settings, {})["poe_sign"].groupby("objective")["estimate"].apply(list)
    np.testing.assert_allclose(found["printed"], -alpha, atol=1e-4)
    np.testing.assert_allclose(found["printed, α ≥ 0"], 0)
    np.testing.assert_allclose(found["corrected"], alpha, atol=1e-4)
    np.testing.assert_allclose(found["corrected, filters fitted"], alpha, rtol=0.01)


def test_batch_scores_of_a_standard_gaussian():
    rows = np.random.default_rng(0).normal(size=(40, 2))
    gaussian = Gaussian().at({"mean": np.zeros(2), "precision": np.eye(2)})
    batches = rows.reshape(4, 10, 2)
    expected = stats.norm.logpdf(batches).sum(axis=2).mean(axis=1)
    np.testing.assert_allclose(batch_scores.log_likelihoods(gaussian, rows, 4), expected)
    expected = (1 - batches**2 / 2).sum(axis=2).mean(axis=1)
    np.testing.assert_allclose(batch_scores.score_matches(gaussian, rows, 4), expected)


def test_pairs_are_counted_as_alike_reversed_or_unresolved():
    rng = np.random.default_rng(0)
    shared = rng.normal(scale=100, size=10)  # cancels only in a paired interval

    def scored(expert, likelihood, match):
        return model_comparison.Scored(expert, 3, "converged", shared + likelihood, shared + match)

    models = [
        scored("a", 0, 0),
        scored("a", 1, 1),
        scored("a", 2, np.tile([-9, 9], 5)),
        scored("b", -np.inf, 50),
    ]
    assert model_comparison.agreement(models) == {
        "same shape": {"alike": 1, "reversed": 0, "unresolved": 2},
        "different shapes": {"alike": 0, "reversed": 3, "unresolved": 0},
    }


def test_hyvarinens_error_ignores_order_sign_and_scale():
    mixing = np.array([[2.0, 1.0], [0.5, 3.0]])
    unmixing = np.array([[0.5, -5.0], [2.0, 0.4]]) @ np.linalg.inv(mixing)
    assert hyvarinen.separation_error(unmixing, mixing) == pytest.approx(0.1**2 + 0.2**2)


def test_the_likelihoods_error_in_hyvarinens_experiment_is_near_its_asymptotic_value():
    table = hyvarinen.run({"dimensions": 4, "sizes": [4000], "replicates": 15, "seed": 0}, {})[
        "hyvarinen_ica"
    ]
    information = np.pi**2 / 9  # of a logistic variable with unit variance
    expected = 12 * information / (information**2 - 1) / 4000
    found = table.set_index(["sources", "method"]).loc[("logistic", "ml")]
    assert found["low"] < expected < found["high"]


def test_the_slides_student_density_is_scipys():
    tables = slide_pictures.run({"reach": 4, "plane_points": 5, "line_points": 801}, {})
    plane, line = tables["student_density"], tables["logistic_expert"]
    difference = plane["log_density"] - stats.t.logpdf(plane[["x1", "x2"]], 5).sum(axis=1)
    assert np.ptp(difference) < 1e-12
    np.testing.assert_allclose(plane["score2"], -6 * plane["x2"] / (5 + plane["x2"] ** 2))
    np.testing.assert_allclose(np.gradient(line["first"], line["u"]), line["second"], atol=1e-3)


@pytest.mark.parametrize("optimiser", lbfgs.OPTIMISERS)
def test_each_optimiser_minimises_a_quadratic_within_its_budget(optimiser):
    curvatures, calls = np.array([1.0, 4.0, 10.0]), []

    def objective(theta):
        calls.append(theta)
        return curvatures @ theta**2 / 2, curvatures * theta

    best = lbfgs.progress(optimiser, objective, np.ones(3), budget=150)
    assert len(best) == 150 >= len(calls)
    assert best[0] == 7.5
    assert best[-1] < 1e-10


def test_evaluations_are_counted_to_the_loss_that_both_reach():
    fast, slow = np.array([10, 4, 1, 0, 0.0]), np.array([10, 9, 7, 5, 4.0])
    assert lbfgs.evaluations_needed(np.array([fast, slow]), closeness=0.01).tolist() == [2, 5]
