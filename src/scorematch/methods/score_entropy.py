"""Score entropy (Lou, Meng and Ermon 2024): Σ (ρ + log ρ), the loss that a discrete Theorem 1 leads to."""

from dataclasses import dataclass

import numpy as np

from scorematch.methods.conditional import ConditionalMethod, over_states


@dataclass(frozen=True)
class ScoreEntropy(ConditionalMethod):
    name = "score_entropy"

    def site_loss(self, log_ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ratios, exists = np.exp(log_ratios), log_ratios > -np.inf
        return over_states(ratios + np.where(exists, log_ratios, 0)), ratios + exists
