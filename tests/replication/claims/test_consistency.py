"""The rules on consistency and the guide to choosing, on made-up tables."""

import numpy as np
import pandas as pd
import pytest

from scorematch.replication.claims.consistency import judge_gsm_usable, judge_sm_consistent
from scorematch.replication.claims.contest import guide


@pytest.mark.parametrize(
    ("low", "high", "replicates", "last_error", "verdict"),
    [
        (-0.6, -0.4, 20, 0.1, "holds"),
        (-0.6, -0.4, 3, 0.1, "inconclusive"),
        (-0.6, np.inf, 20, 0.1, "inconclusive"),
        (-0.2, 0.0, 20, 0.1, "fails"),
        (-0.6, -0.4, 20, 1.0, "inconclusive"),
        (-0.6, -0.4, 20, 9.0, "fails"),
    ],
)
def test_sm_needs_the_slope_and_a_falling_error(low, high, replicates, last_error, verdict):
    rates = {"set": "ica", "method": "sm", "replicates": replicates, "slope": low, "low": low, "high": high}
    errors = np.array([1.0, last_error])
    curve = {"sources": "logistic", "method": "sm", "n": [10, 100], "error": errors}
    tables = {
        "convergence_rates": pd.DataFrame([rates]),
        "hyvarinen_ica": pd.DataFrame(curve | {"low": errors / 2, "high": errors * 2}),
    }
    assert judge_sm_consistent(tables).verdict == verdict


@pytest.mark.parametrize(
    ("gsm_failed", "pl_failed", "low", "verdict"),
    [
        ([0, 0], [0, 0], [0, 0], "holds"),
        ([1, 0], [1, 0], [0, 0], "holds"),
        ([1, 0], [0, 0], [1, 0], "holds_in_part"),
        ([1, 1], [0, 0], [1, 1], "fails"),
        ([0.15, 0], [0, 0], [-0.02, 0], "inconclusive"),
    ],
)
def test_gsm_is_blamed_only_where_pl_works(gsm_failed, pl_failed, low, verdict):
    cells = {"set": "ising", "strength": 0.5, "n": [100, 1000], "replicates": 20}
    tables = {
        "gsm_failures": pd.DataFrame(cells | {"gsm_failed": gsm_failed, "pl_failed": pl_failed, "low": low}),
        "asymptotic_errors": pd.DataFrame({"method": ["gsm"], "variance_ratio": [2.0]}),
    }
    assert judge_gsm_usable(tables).verdict == verdict


def test_the_guide_ranks_by_the_worst_problem_and_advises_the_cheapest_good_method():
    table = pd.DataFrame(
        [
            ("weak", "pl", 1.0, 0.0, 0.02),
            ("strong", "pl", 1.05, 0.0, 0.02),
            ("weak", "mpf", 1.0, 0.0, 0.01),
            ("strong", "mpf", 1.2, 0.0, 0.01),
            ("weak", "gsm", 0.9, 0.0, 0.001),
            ("strong", "gsm", np.inf, 0.8, 0.001),
        ],
        columns=["problem", "method", "variance_ratio", "failed_share", "cpu_seconds"],
    ).assign(model="ising")
    summary, discrete, failures, patches = guide(
        {
            "contest": table.drop(columns="cpu_seconds"),
            "contest_times": table[["problem", "method", "cpu_seconds"]],
            "contest_patches": pd.DataFrame(
                {"problem": "p", "method": ["gsm", "pl"], "gain": [-np.inf, 0.5]}
            ),
        }
    )
    assert "pl on the discrete models (at worst 1.05 times" in summary
    assert "the cheapest is mpf" in discrete
    assert "gsm on strong (80%)" in failures
    assert "p, from pl 0.50 down to gsm diverged" in patches
