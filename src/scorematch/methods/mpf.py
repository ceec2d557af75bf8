"""Minimum probability flow (Sohl-Dickstein, Battaglino and DeWeese 2011) over single-site moves: Σ √ρ."""

from dataclasses import dataclass

import numpy as np

from scorematch.methods.conditional import ConditionalMethod, over_states


@dataclass(frozen=True)
class MinimumProbabilityFlow(ConditionalMethod):
    name = "mpf"

    def site_loss(self, log_ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flows = np.exp(log_ratios / 2)
        return over_states(flows), flows / 2
