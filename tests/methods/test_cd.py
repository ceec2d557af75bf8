"""The status of contrastive divergence tells settled fits from unsettled ones."""

import numpy as np
import pytest
from cases import BASIC, assert_same, converged, ising, quiet_fit

from scorematch import CD

CASE = ising(5, 0.3)
DATA = CASE.truth.sample(3000)


def distance_from_ml(result):
    exact = converged(CASE.model, DATA, "ml").params
    return max(np.abs(result.params[name] - exact[name]).max() for name in exact)


@pytest.mark.parametrize("seed", range(4))
def test_a_settled_fit_is_converged_and_near_the_optimum(seed):
    assert distance_from_ml(converged(CASE.model, DATA, CD(steps=200), seed=seed)) < 0.03


@pytest.mark.parametrize("persistent", [False, True])
@pytest.mark.parametrize("learning_rate", [1e-4, 1e-3, 1e-2, 0.1, 1.0])
def test_no_learning_rate_makes_a_poor_fit_converged(learning_rate, persistent):
    result = quiet_fit(CASE.model, DATA, CD(steps=100, learning_rate=learning_rate, persistent=persistent))
    assert result.status != "converged" or distance_from_ml(result) < 0.1


def test_steps_so_long_that_they_swing_are_refused():
    with pytest.raises(ValueError, match="learning_rate must be at most 1"):
        CD(learning_rate=2)


def test_a_fit_that_still_drifts_says_so():
    result = quiet_fit(CASE.model, DATA, CD(steps=60, learning_rate=1e-4))
    assert result.status == "not_converged"
    assert "drift" in result.message


def test_max_iter_cuts_a_fit_short():
    result = quiet_fit(CASE.model, DATA, "cd", max_iter=10)
    assert (result.status, result.evaluations) == ("not_converged", 10)
    assert "max_iter" in result.message


def test_weights_and_the_penalty_count():
    x, p = BASIC["potts"].table()
    model, options = BASIC["potts"].model, {"weights": p, "l2": 0.05}
    result = converged(model, x, CD(k=3, steps=300), **options)
    assert_same(result.params, converged(model, x, "ml", **options).params, atol=0.02)
