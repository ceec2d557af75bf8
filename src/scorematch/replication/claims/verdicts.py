"""Finding the topics, and judging their claims."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from scorematch.replication.claims.claim import Claim, Finding, Tables, Topic

# A topic or a claim that is not listed comes after those that are.
TOPIC_ORDER = (
    *("foundations", "scale_space", "operators", "discrete", "consistency", "robustness", "experts"),
    *("contest", "denoising", "contacts"),
)
# As they appear in the two texts.
CLAIM_ORDER = (
    *("ml-is-kl", "fisher-divergence", "partition-free", "integration-by-parts", "closed-form"),
    *("sm-consistent", "log-laplacian", "heat-equation", "kl-derivative", "kl-monotone", "de-bruijn"),
    *("scale-space-fitting", "sm-stability", "gaussian-coincide", "noise-robust", "outlier-robust"),
    *("adjoint-form", "gradient-operator", "completeness", "posterior-mean", "eq16-identity"),
    *("eq17-estimates", "gsm-consistent", "gsm-usable", "rm-reduction", "rm-gsm-agree", "pl-differs"),
    *("log-monotone", "poe-sign", "smoothness", "poe-3d", "poe-overcomplete", "model-comparison", "lbfgs"),
    "discrete-scale-space",
)


class Judgement(NamedTuple):
    claim: Claim
    finding: Finding
    tables: tuple[str, ...]  # all that the verdict rests on, the main evidence first


class WatchedTables(Mapping[str, pd.DataFrame]):
    """Tables that remember which of them were read."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self.read: list[str] = []

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = self._tables[name].copy()
        self.read.append(name)
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def topics() -> dict[str, Topic]:
    """Each module of this package that has a ``TOPIC``, in the report's order."""
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    names.sort(key=lambda name: _position(name, TOPIC_ORDER))
    modules = {name: importlib.import_module(f"{__package__}.{name}") for name in names}
    return {name: module.TOPIC for name, module in modules.items() if hasattr(module, "TOPIC")}


def all_claims() -> list[Claim]:
    claims = [claim for topic in topics().values() for claim in topic.claims]
    return sorted(claims, key=lambda claim: _position(claim.id, CLAIM_ORDER))


def judge(claim: Claim, tables: Tables) -> Judgement:
    watched = WatchedTables(tables)
    finding = claim.judge(watched)
    return Judgement(claim, finding, tuple(dict.fromkeys([claim.table, *watched.read])))


def judge_all(tables: Tables) -> list[Judgement]:
    return [judge(claim, tables) for claim in all_claims()]


def _position(name: str, order: Sequence[str]) -> int:
    return order.index(name) if name in order else len(order)
