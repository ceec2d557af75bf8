"""How the claims that need no sampling are judged: two routes agree, and a control is seen to differ."""

import numpy as np
from numpy.typing import ArrayLike

from scorematch.replication.claims.claim import Finding, Verdict

EXACT = 1e-6  # two routes to one number
SOLVED = 1e-4  # two searches for one optimum
DISTINCT = 1e-3  # a difference that no rounding or stopping rule explains


def relative_error(reference: ArrayLike, other: ArrayLike) -> float:
    """The largest, entry by entry."""
    return float(np.max(np.abs(np.asarray(other) / np.asarray(reference) - 1)))


def verdict_of(holds: bool, control_differs: bool = True) -> Verdict:
    """A test that its control also passes has shown nothing."""
    if not holds:
        return "fails"
    return "holds" if control_differs else "inconclusive"


def agreement(error: float, control_error: float, control: str, tolerance: float = EXACT) -> Finding:
    return Finding(
        verdict_of(error <= tolerance, control_error > DISTINCT),
        f"Largest error {small(error)}; {control}: {control_error:.2g}.",
    )


def small(error: float) -> str:
    """Digits at the level of rounding differ between processors, so they are not shown."""
    return "below 1e-09" if error < 1e-9 else f"{error:.2g}"
