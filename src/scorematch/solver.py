"""Minimise a loss, and judge whether the result is an optimum."""

import numpy as np

from scorematch.descent import Descent
from scorematch.divergence import plain_separation, runaway_message, size_limit
from scorematch.models.base import DiscreteFamily
from scorematch.task import Objective, Solution, Task

POLISH = 1e-8
POLISH_ITERATIONS = 150
# Near a finite optimum θ has all but stopped by the time the slope is small. Moving further is suspicious.
SETTLED = 0.03
PROBE_LENGTH = 5.0


def minimise(task: Task, objective: Objective, start: np.ndarray, unit: float = 1.0) -> Solution:
    """`unit` is the loss's typical curvature in the family's chart."""
    search = Descent(task, objective, start, size_limit(task, start))
    search.unit = unit
    if separation := plain_separation(task):
        search.max_iter = min(search.max_iter, 20)  # enough to show where the parameters are heading
        search.run(POLISH)
        return Solution(search.point.theta, "diverged", separation, search.evaluations)
    tol = task.tol or task.family.tolerance
    search.reach(tol)
    reached, iterations = search.point, search.iterations
    if reached.slope <= tol:
        may_separate = isinstance(task.family, DiscreteFamily) and not task.l2
        moving = may_separate and _still_moving(search)
        if moving or (not search.large and task.tol is None and task.family.identified):
            search.max_iter = search.iterations + POLISH_ITERATIONS
            search.reach(POLISH)
        if may_separate and not search.escaped and (moving or _still_moving(search)):
            origin = reached.theta if search.point is not reached else search.anchor
            if origin is not None and (direction := _endless_direction(search, origin)) is not None:
                return Solution(
                    search.point.theta, "diverged", runaway_message(task, direction), search.evaluations
                )
        if not search.escaped and search.point.slope > tol:
            search.point = reached
    if search.escaped:
        message = runaway_message(task, search.point.theta - start)
        return Solution(search.point.theta, "diverged", message, search.evaluations)
    return conclude(search, tol, iterations)


def conclude(search: Descent, tol: float, iterations: int) -> Solution:
    point = search.point
    if point.slope <= tol:
        message = f"The gradient fell to {point.slope:.1e}, within the tolerance {tol:g}."
        return Solution(point.theta, "converged", message, search.evaluations)
    if not np.isfinite(point.loss):
        cause = "The loss is not finite at the start. Give another init, or none."
    elif iterations >= search.max_iter:
        cause = f"After {iterations} iterations the gradient is {point.slope:.1e}, above {tol:g}. Raise max_iter or tol."
    else:
        cause = f"No step lowers the loss, yet the gradient is {point.slope:.1e}, above {tol:g}. Raise tol."
    return Solution(point.theta, "not_converged", cause, search.evaluations)


def _still_moving(search: Descent) -> bool:
    return search.anchor is not None and bool(np.abs(search.point.theta - search.anchor).max() > SETTLED)


def _endless_direction(search: Descent, origin: np.ndarray) -> np.ndarray | None:
    """Jump far along the recent movement and descend again. From a finite optimum, the way leads back."""
    end = search.point
    direction = end.theta - origin
    if not direction.any():
        return None
    search.point = search.evaluate(end.theta + direction * (PROBE_LENGTH / np.abs(direction).max()))
    search.max_iter, limit = search.iterations + POLISH_ITERATIONS, search.limit
    search.limit = np.inf
    search.reach(POLISH)
    probe, search.point, search.limit = search.point, end, limit
    further = probe.theta - end.theta
    no_worse = probe.loss <= end.loss + 1e-9 * max(abs(end.loss), 1)
    outward = np.linalg.norm(probe.theta) > np.linalg.norm(end.theta)
    return further if no_worse and outward and np.abs(further).max() > PROBE_LENGTH / 3 else None
