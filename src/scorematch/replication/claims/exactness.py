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
        f"Largest error {small(error, tolerance / 1000)}; {control}: {control_error:.2g}.",
    )


def small(error: float, floor: float = 1e-9) -> str:
    """Digits at the level of rounding, or of a stopping rule, differ between processors and are not shown."""
    return f"below {floor:.0e}" if error < floor else f"{error:.2g}"
