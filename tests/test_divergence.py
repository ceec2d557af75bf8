import itertools

import numpy as np
import pandas as pd
import pytest
from cases import CONVEX, converged, ising, quiet_fit
from separation import separated, sparse_table

from scorematch import ICA, RBM, Ising, Potts

DISCRETE = [*CONVEX, "rm", "gsm"]
COINS = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 3)), columns=list("abc"))


@pytest.mark.parametrize(("method", "tol"), [*itertools.product(CONVEX, [None]), ("pl", 1e-4), ("mpf", 1e-2)])
@pytest.mark.parametrize("counts", [[2, 2, 2], [2, 2, 2, 2], [2] * 5, [3, 2, 2]], ids=str)
def test_diverged_exactly_where_a_linear_program_finds_separation(counts, method, tol):
    model = (Ising if max(counts) == 2 else Potts)(states=[list(range(count)) for count in counts])
    tables = [sparse_table(counts, seed) for seed in range(20)]
    expected = ["diverged" if separated(x, counts, method) else "converged" for x, _ in tables]
    assert [quiet_fit(model, x, method, weights=weights, tol=tol).status for x, weights in tables] == expected
    assert "diverged" in expected


@pytest.mark.parametrize("method", DISCRETE)
def test_separation_without_an_empty_cell(method):
    x = list(itertools.product([-1, 1], repeat=3))
    result = quiet_fit(Ising(), x, method, weights=[0, 10, 12, 9, 11, 8, 13, 0])
    assert result.status == "diverged"
    assert "columns 0, 1, 2" in result.message


@pytest.mark.parametrize("method", [*DISCRETE, "cd", "nce"])
@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (COINS["a"], "column 'd' is a duplicate of column 'a'"),
        (1, "column 'd' is constant"),
        (COINS["a"] * COINS["b"], "no row has 0 in column 'a' with 1 in column 'd'"),
    ],
    ids=["duplicate", "constant", "empty cell"],
)
def test_plain_separation_names_its_columns(column, cause, method):
    result = quiet_fit(Ising(), COINS.assign(d=column), method)
    assert result.status == "diverged"
    assert cause in result.message and "l2" in result.message


@pytest.mark.parametrize("method", ["ml", "pl", "rm", "mpf"])
def test_a_penalty_makes_separated_data_legal(method):
    result = converged(Ising(), COINS.assign(copy=COINS["a"], constant=1), method, l2=0.05)
    assert result.params["J"][0, 3] == np.abs(result.params["J"]).max() < 3


def test_a_constant_column_is_separation_for_an_rbm():
    assert "'d' is constant" in quiet_fit(RBM(1), COINS.assign(d=1)).message


def test_fair_coins_coded_0_and_1_have_no_fields():
    assert np.abs(converged(Ising(), COINS).params["h"]).max() < 0.15


@pytest.mark.parametrize("l2", [0, 0.1])
def test_gsm_runs_away_where_pl_is_finite(l2):
    x = ising(9, 0.5).truth.sample(2000)
    converged(Ising(), x, "pl", l2=l2)
    result = quiet_fit(Ising(), x, "gsm", l2=l2)
    assert result.status == "diverged"
    assert "Use 'pl' or 'rm'" in result.message


def test_score_matching_runs_away_from_a_point_mass():
    x = np.random.default_rng(0).laplace(size=(500, 2))
    x[:450, 0] = 0
    assert quiet_fit(ICA(), x, "sm").status == "diverged"


def test_too_few_iterations_are_not_convergence():
    result = quiet_fit(Ising(), ising(6).truth.sample(500), max_iter=1)
    assert result.status == "not_converged"
    assert "Raise max_iter" in result.message
