"""Sandwich standard errors: the covariance is H⁻¹ B H⁻¹ / n, with B that of the rows' gradients.

Both come from central differences along the axes of the family's chart, so any loss has them.
"""

import math

import numpy as np

from scorematch.methods.base import Method
from scorematch.models.base import Arrays, DiscreteFamily
from scorematch.sample import Sample
from scorematch.task import Status, Task

STEP = 1e-5
MOST_PARAMETERS = 2500
MOST_WORK = 2e11  # about a minute
CHUNK_CELLS = 20_000_000


def obstacle(task: Task, method: Method, status: Status) -> str | None:
    """Why a fit has no standard errors, as far as that can be told without computing them."""
    family, n = task.family, len(task.sample.x)
    if status != "converged":
        return f"the fit is {status.replace('_', ' ')}"
    if not method.deterministic:
        return f"the method {method.name} is stochastic"
    if not family.identified:
        return "the data do not identify this model's parameters one by one"
    if task.sample.total <= 1 + 1e-9:
        return "the weights sum to 1 or less, so they do not count observations"
    work = n * (family.size + 30 * family.d)
    if isinstance(family, DiscreteFamily):
        work += 30 * n * sum(family.n_states) + (
            30 * math.prod(family.n_states) if method.name == "ml" else 0
        )
    if family.size > MOST_PARAMETERS or 2 * family.size * work > MOST_WORK:
        return f"they are too large to compute, with {family.size:,} parameters and {n:,} distinct rows"
    return None


def standard_errors(task: Task, method: Method, theta: np.ndarray) -> Arrays | None:
    """In the family's stored form; None if the loss is flat or bends down in some direction."""
    family, sample = task.family, task.sample
    chart = family.chart(theta, sample, task.l2)
    axes = np.array([chart.push(axis) for axis in np.eye(family.size)])
    hessian = np.array([task.penalised(axis, 0.0, np.zeros(family.size))[1] for axis in axes])
    products, mean = np.zeros_like(hessian), np.zeros(family.size)
    for _, x, weights in sample.chunks(CHUNK_CELLS // family.size):
        objective = method.objective(family, Sample.of(x, weights), task.seed)
        slopes = np.empty((family.size, len(x)))
        for position, axis in enumerate(axes):
            ahead, behind = (objective(theta + step * axis, np.float64) for step in (STEP, -STEP))
            slopes[position] = (ahead[0] - behind[0]) / (2 * STEP)
            hessian[position] += (ahead[1] - behind[1]) * (weights.sum() / (2 * STEP))
        mean += slopes @ weights
        slopes *= np.sqrt(weights)
        products += slopes @ slopes.T
    hessian = hessian @ axes.T
    curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
    if not curvatures[0] > 1e-10 * curvatures[-1]:
        return None
    variances, spread = np.linalg.eigh(products - np.outer(mean, mean))
    root = spread * np.sqrt(np.maximum(variances, 0) / sample.total)
    # Each row is an independent source of error in θ, and `unpack` is linear for identified families.
    sources = root.T @ (directions / curvatures) @ directions.T @ axes
    squares = {name: np.zeros_like(values) for name, values in family.unpack(theta).items()}
    for source in sources:
        for name, values in family.unpack(source).items():
            squares[name] += values**2
    return {name: np.sqrt(values) for name, values in squares.items()}


def errors_or_reason(task: Task, method: Method, theta: np.ndarray, status: Status) -> Arrays | str:
    return (
        obstacle(task, method, status)
        or standard_errors(task, method, theta)
        or "the loss is flat in some direction at the fit"
    )
