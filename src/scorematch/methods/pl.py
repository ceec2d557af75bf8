"""Pseudo-likelihood (Besag 1975): -log q(observed | rest), summed over sites."""

from dataclasses import dataclass, replace

import numpy as np

from scorematch.methods.conditional import ConditionalMethod, conditionals
from scorematch.task import Solution, Task


@dataclass(frozen=True)
class PseudoLikelihood(ConditionalMethod):
    name = "pl"

    def site_loss(self, log_ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return conditionals(log_ratios)


def warm_start(task: Task) -> Solution:
    """Where the non-convex losses begin: at the user's `init`, or else at the pseudo-likelihood fit."""
    if task.init is not None:
        return Solution(task.init, "converged", "", 0)
    return PseudoLikelihood().solve(replace(task, tol=1e-4))
