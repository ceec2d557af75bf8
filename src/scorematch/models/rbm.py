"""The restricted Boltzmann machine: log q(x) = b·x + Σₖ softplus(cₖ + wₖ·x), with x = 0 or 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from scorematch.coding import Coding
from scorematch.models.base import (
    MAX_ENUMERATED,
    Arrays,
    Chart,
    DiscreteFamily,
    DiscreteModel,
    Evaluation,
    RatioLoss,
    Sweep,
    checked,
    require_count,
    require_size,
    shape_of,
)
from scorematch.sample import Sample

CHUNK_CELLS = 2**16


@dataclass(frozen=True)
class RBM(DiscreteModel):
    """Parameters: `W` (hidden × d), `b` (d) and `c` (hidden). `states` names the labels for 0 and 1."""

    n_hidden: int
    states: Any = None
    name = "rbm"
    binary = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_hidden", require_count(self.n_hidden, "n_hidden"))
        self._freeze_states()

    def bind(self, coding: Coding) -> "RBMFamily":
        return RBMFamily(len(coding.columns), self.n_hidden)

    def coding_for(self, params: Mapping[str, Any]) -> Coding:
        return self._coding(shape_of(params, "b", 1)[0], (0, 1))


def _softplus(a: np.ndarray) -> np.ndarray:
    return np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))


def _coins(logits: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(logits.shape) < expit(logits)).astype(np.int8)


class RBMFamily(DiscreteFamily):
    tolerance = 1e-5
    identified = False

    def __init__(self, d: int, n_hidden: int) -> None:
        self.d, self.n_hidden, self.n_states, self.n_fields = d, n_hidden, (2,) * d, d + n_hidden
        self.size = require_size(self.n_fields + d * n_hidden, "Use fewer hidden units or columns.")

    def _split(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return theta[: self.d], theta[self.d : self.n_fields], theta[self.n_fields :].reshape(-1, self.d)

    def _join(self, b: np.ndarray, c: np.ndarray, couplings: np.ndarray) -> np.ndarray:
        return np.concatenate([b, c, couplings.ravel()])

    def unpack(self, theta: np.ndarray) -> Arrays:
        b, c, couplings = self._split(theta)
        return {"W": couplings, "b": b, "c": c}

    def pack(self, stored: Arrays) -> np.ndarray:
        return self._join(stored["b"], stored["c"], stored["W"])

    def accept(self, params: Mapping[str, Any]) -> Arrays:
        return checked(params, W=(self.n_hidden, self.d), b=(self.d,), c=(self.n_hidden,))

    def entries(self, stored: Arrays) -> list[dict[str, Any]]:
        unit, column = np.indices(stored["W"].shape).reshape(2, -1)
        return [
            {"parameter": "W", "unit": unit, "j": column, "value": stored["W"].ravel()},
            {"parameter": "b", "i": np.arange(self.d), "value": stored["b"]},
            {"parameter": "c", "unit": np.arange(self.n_hidden), "value": stored["c"]},
        ]

    def site_sizes(self, theta: np.ndarray) -> np.ndarray:
        b, _, couplings = self._split(np.abs(theta))
        return np.maximum(b, couplings.max(axis=0))

    def _means(self, sample: Sample) -> np.ndarray:
        return np.clip(sample.frequencies(2)[:, 1], 1e-3, 1 - 1e-3)

    def start(self, sample: Sample, rng: np.random.Generator) -> np.ndarray:
        means, couplings = self._means(sample), rng.normal(0, 1 / np.sqrt(self.d), (self.n_hidden, self.d))
        return self._join(logit(means) - couplings.sum(axis=0) / 2, -couplings @ means, couplings)

    def chart(self, theta: np.ndarray, sample: Sample, l2: float) -> Chart:
        """Both layers centred, with the hidden units taken as fair coins."""
        means = self._means(sample)
        variances = means * (1 - means)
        b_scale, c_scale, scale = variances**-0.5, 3.0, (variances / 9 + 2 * l2) ** -0.5

        def push(step: np.ndarray) -> np.ndarray:
            b, c, couplings = self._split(step)
            couplings = couplings * scale
            return self._join(
                b * b_scale - couplings.sum(axis=0) / 2, c * c_scale - couplings @ means, couplings
            )

        def pull(gradient: np.ndarray) -> np.ndarray:
            b, c, couplings = self._split(gradient)
            return self._join(b * b_scale, c * c_scale, (couplings - b / 2 - np.outer(c, means)) * scale)

        return Chart(push, pull)

    def log_density(self, theta: np.ndarray, x: np.ndarray) -> np.ndarray:
        b, c, couplings = self._split(theta)
        parts = (x[start : start + 2048].astype(float) for start in range(0, len(x), 2048))
        return np.concatenate([part @ b + _softplus(part @ couplings.T + c).sum(axis=1) for part in parts])

    def density(self, theta: np.ndarray, sample: Sample, dtype: type = np.float64) -> Evaluation:
        b, c, couplings = self._split(theta)
        values, gradient = np.empty(len(sample.x)), np.zeros(self.size)
        for rows, x, weights in sample.chunks(2048):
            x = x.astype(float)
            inputs = x @ couplings.T + c
            softened = _softplus(inputs)
            values[rows] = x @ b + softened.sum(axis=1)
            hidden = np.exp(inputs - softened).T * weights
            gradient += self._join(weights @ x, hidden.sum(axis=1), hidden @ x)
        return values, gradient

    def through_ratios(self, theta: np.ndarray, sample: Sample, loss: RatioLoss, dtype: type) -> Evaluation:
        """A flip by s = ±1 multiplies q by exp(s bᵢ) Πₖ (1 - pₖ + pₖ exp(s wₖᵢ)), with pₖ = q(hₖ = 1 | x)."""
        b, c, couplings = self._split(theta.astype(dtype))
        losses, gradient = np.empty(len(sample.x)), np.zeros(self.size)
        for rows, x, weights in sample.chunks(max(CHUNK_CELLS // couplings.size, 16), dtype):
            x = x.T.astype(dtype, order="C")  # arrays are (hidden, site, row)
            flip, inputs = 1 - 2 * x, couplings @ x + c[:, None]
            on = expit(inputs)
            on_after = np.exp(couplings[:, :, None] * flip)
            on_after *= on[:, None]
            factors = on_after + expit(-inputs)[:, None]
            on_after /= factors
            values, slopes = loss((np.log(factors).sum(axis=0) + b[:, None] * flip)[None])
            losses[rows], slopes = values.sum(axis=0), slopes[0] * weights
            by_inputs = np.einsum("kdn,dn->kn", on_after, slopes) - on * slopes.sum(axis=0)
            slopes *= flip
            by_couplings = np.einsum("kdn,dn->kd", on_after, slopes) + by_inputs @ x.T
            gradient += self._join(slopes.sum(axis=1), by_inputs.sum(axis=1), by_couplings)
        return losses, gradient

    def gibbs(self, theta: np.ndarray) -> Sweep:
        b, c, couplings = self._split(theta)
        return lambda x, rng: _coins(_coins(x @ couplings.T + c, rng) @ couplings + b, rng)

    def log_uniform_normaliser(self) -> float:
        return self.n_fields * np.log(2)

    def intractable(self) -> str | None:
        bits = min(self.d, self.n_hidden)
        return (
            None
            if 2**bits <= MAX_ENUMERATED
            else f"exact sums reach 2^20 states, and the smaller layer has 2^{bits}"
        )

    def _mirrored(self, theta: np.ndarray) -> tuple["RBMFamily", np.ndarray]:
        """The hidden layer's marginal is an RBM too, with the same Z."""
        b, c, couplings = self._split(theta)
        return RBMFamily(self.n_hidden, self.d), self._join(c, b, couplings.T)

    def _enumerate(self, theta: np.ndarray) -> tuple[float, Sample]:
        x = np.indices(self.n_states, dtype=np.int8).reshape(self.d, -1).T
        logs = self.log_density(theta, x)
        states = Sample.of(x, np.exp(logs - logs.max()))
        return float(logs.max() + np.log(states.total)), states

    def log_normaliser(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        if self.n_hidden < self.d:
            mirror, mirrored = self._mirrored(theta)
            value, gradient = mirror.log_normaliser(mirrored)
            return value, mirror._mirrored(gradient)[1]
        value, states = self._enumerate(theta)
        return value, self.density(theta, states)[1]

    def draw_exactly(self, theta: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray | None:
        if self.intractable():
            return None
        family, parameters = self._mirrored(theta) if self.n_hidden < self.d else (self, theta)
        states = family._enumerate(parameters)[1]
        layer = states.x[rng.choice(len(states.x), n, p=states.weights)]
        b, _, couplings = self._split(theta)
        return layer if family is self else _coins(layer @ couplings + b, rng)
