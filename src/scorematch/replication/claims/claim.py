"""What a claim is, and what judging it yields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

Verdict = Literal["holds", "holds_in_part", "fails", "inconclusive"]
Tables = Mapping[str, pd.DataFrame]


def agreed(best: Verdict, worst: Verdict) -> Verdict:
    """The verdict, if the favourable and the unfavourable ends of the intervals give the same one."""
    return best if best == worst else "inconclusive"


class Finding(NamedTuple):
    verdict: Verdict
    value: str  # the measured figures; for holds_in_part also where it holds and where not


@dataclass(frozen=True)
class Claim:
    """Formulas are Matplotlib mathtext without the dollar signs. No field holds a measured number."""

    id: str
    source: str
    claim: str
    formula: str
    measure: str
    rule: str
    table: str  # the main evidence; the judge may read other tables too
    judge: Callable[[Tables], Finding]
    figure: str | None = None
    why: str = ""  # the reason behind the result, for the report


@dataclass(frozen=True)
class Erratum:
    source: str
    printed: str
    corrected: str
    note: str


@dataclass(frozen=True)
class Topic:
    """A section of the report."""

    title: str
    introduction: str
    claims: tuple[Claim, ...]
    figures: tuple[str, ...] = ()  # shown besides the claims' own
    tables: tuple[str, ...] = ()  # short tables, shown in full
    errata: tuple[Erratum, ...] = ()
    findings: Callable[[Tables], list[str]] | None = None  # plain paragraphs computed from the tables
