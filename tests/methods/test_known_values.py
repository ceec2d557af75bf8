import itertools

import known_values as known
import numpy as np
import pytest
from cases import Case, converged

from scorematch import Ising, Potts, ProductOfExperts

TABLES = {
    "seniors": (Ising(), [[-1, 1]] * 3, known.SENIORS_COUNTS, known.SENIORS),
    "four-spins": (Ising(), [[-1, 1]] * 4, known.FOUR_SPINS_COUNTS, known.FOUR_SPINS),
    "potts": (Potts(), [[0, 1, 2]] * 3, known.POTTS_COUNTS, known.POTTS),
}


@pytest.mark.parametrize("method", known.SENIORS)
@pytest.mark.parametrize("table", TABLES)
def test_fits_losses_and_standard_errors(table, method):
    model, states, counts, fits = TABLES[table]
    x, upper = np.array(list(itertools.product(*states))), np.triu_indices(len(states), 1)
    result = converged(model, x, method, weights=counts)
    actual = {
        "h": result.params["h"],
        "J": result.params["J"][upper],
        "loss": result.loss(x, counts),
        "stderr_h": result.stderr["h"],
        "stderr_J": result.stderr["J"][upper],
    }
    for name, expected in fits[method].items():
        np.testing.assert_allclose(actual[name], expected, rtol=0, atol=1e-4, err_msg=name)


def test_agrestis_log_odds_ratios():
    x = np.repeat(list(itertools.product(["no", "yes"], repeat=3)), known.SENIORS_COUNTS, axis=0)
    couplings = converged(Ising(), x, "ml").params["J"]
    assert 4 * couplings[np.triu_indices(3, 1)] == pytest.approx([2.0545, 2.9860, 2.8479], abs=1e-4)


@pytest.mark.parametrize("coupling", known.EFFICIENCY)
def test_asymptotic_efficiency(coupling):
    x, p = Case(Ising(), {"h": np.zeros(5), "J": coupling * (1 - np.eye(5))}, [[-1, 1]] * 5).table()
    traces = {
        method: (converged(Ising(), x, method, weights=1000 * p).table()["stderr"] ** 2).sum()
        for method in known.EFFICIENCY[coupling]
    }
    ratios = {method: trace / traces["ml"] for method, trace in traces.items()}
    assert ratios == pytest.approx(known.EFFICIENCY[coupling], abs=1e-4)


def test_sm_loss_of_a_product_of_experts():
    truth = ProductOfExperts(3).at({"W": [[1.0, 0.0], [0.6, 0.8], [-0.8, 0.6]], "alpha": [1.5, 0.5, 2.0]})
    x = [[0.3, -1.2], [2.0, 0.5], [-0.7, 0.1], [0.0, 3.0]]
    assert truth.loss(x, method="sm") == pytest.approx(0.6984289, abs=1e-6)
