"""Multiple sequence alignments: reading FASTA and A2M, and weighting related sequences down."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from Bio.SeqIO.FastaIO import SimpleFastaParser

_A2M_SUFFIXES = (".a2m", ".a3m")
GAP = "-"
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"

_INSERT = re.compile(r"[a-z.]")
_NOT_A_RESIDUE = re.compile(r"[^A-Za-z.\-*?~]")
_ANNOTATIONS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp")  # HH-suite stores these as if they were sequences
_BLOCK = 1 << 19  # pairs of sequences compared at once; they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Alignment:
    sequences: pd.DataFrame  # a row a sequence, a column a site, named "1", "2", ...
    states: list[str]  # the alphabet, then the gap
    notes: tuple[str, ...] = ()  # what the reader left out or changed


def read_alignment(path: str | Path) -> Alignment:
    """Read aligned protein, RNA or DNA sequences. Inserts are dropped and ambiguous letters become gaps."""
    path = Path(path)
    names, texts = _records(path)
    sites, notes = _without_inserts(texts, is_a2m=path.suffix.lower() in _A2M_SUFFIXES)
    _require_one_length(path, names, sites)
    letters = np.array([text.upper() for text in sites]).view("U1").reshape(len(sites), -1)

    letters[np.isin(letters, [".", "~"])] = GAP
    alphabet = _alphabet(letters)
    if alphabet == "ACGU":
        letters[letters == "T"] = "U"
    states = [*alphabet, GAP]
    ambiguous = ~np.isin(letters, states)
    if ambiguous.any():
        found = ", ".join(np.unique(letters[ambiguous]))
        notes.append(f"Ambiguous or rare letters ({found}) count as gaps: {ambiguous.sum():,} in all.")
        letters[ambiguous] = GAP
    columns = [str(site + 1) for site in range(letters.shape[1])]
    return Alignment(pd.DataFrame(letters, index=names, columns=columns), states, tuple(notes))


def sequence_weights(alignment: Alignment, identity: float = 0.8) -> np.ndarray:
    """1 / (number of sequences at least `identity` identical to each, itself included). Gaps match gaps."""
    if not 0 < identity <= 1:
        raise ValueError(f"The identity threshold must be above 0 and at most 1, not {identity}.")
    by_site = np.ascontiguousarray(alignment.sequences.to_numpy("S1").T).view(np.uint8)
    n_sites, n = by_site.shape
    needed = math.ceil(round(identity * n_sites, 9))  # 0.55 * 100 is a hair over 55
    neighbours = np.zeros(n, dtype=np.int64)
    step = max(_BLOCK // n, 1)
    for start in range(0, n, step):
        stop = min(start + step, n)
        matches = np.zeros((stop - start, n - start), dtype=np.min_scalar_type(n_sites))
        for site in by_site:
            matches += (site[start:stop, None] == site[start:]).view(np.uint8)
        close = matches >= needed
        neighbours[start:stop] += close.sum(axis=1)
        neighbours[stop:] += close[:, stop - start :].sum(axis=0)
    return 1 / neighbours


def _records(path: Path) -> tuple[list[str], list[str]]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        records = [
            (name, "".join(text.split()))
            for name, text in SimpleFastaParser(line.lstrip(" \t") for line in lines)
            if not name.startswith(_ANNOTATIONS)
        ]
    if not any(text for _, text in records):
        raise ValueError(
            f"{path.name} holds no sequences. Save the alignment as FASTA or A2M in UTF-8: "
            "each sequence follows a line that starts with '>'."
        )
    for number, (name, text) in enumerate(records, start=1):
        if stray := _NOT_A_RESIDUE.search(text):
            raise ValueError(
                f"{path.name}: sequence {number} ({name!r}) has {stray.group()!r} at position "
                f"{stray.start() + 1}, which is neither a letter nor a gap. Remove it."
            )
    return [name for name, _ in records], [text for _, text in records]


def _without_inserts(texts: list[str], is_a2m: bool) -> tuple[list[str], list[str]]:
    """Drop lower case and dots where they mark inserts, as in A2M; elsewhere they are residues and gaps."""
    matched = [_INSERT.sub("", text) for text in texts]
    if matched == texts or not any(text.strip(GAP) for text in matched):
        return texts, []
    if not is_a2m:
        lengths, matched_lengths = (Counter(map(len, version)) for version in (texts, matched))
        if len(lengths) == 1:  # inserts would then fill whole columns
            layouts = {re.sub(r"[^.]", "X", _INSERT.sub(".", text)) for text in texts}
            are_inserts = len(layouts) == 1
        else:
            are_inserts = max(matched_lengths.values()) > max(lengths.values())
        if not are_inserts:
            return texts, ["Lower-case letters and dots do not line up as inserts, so they were kept."]
    dropped = sum(map(len, texts)) - sum(map(len, matched))
    return matched, [f"Lower-case letters and dots mark inserts and were dropped: {dropped:,} in all."]


def _require_one_length(path: Path, names: list[str], texts: list[str]) -> None:
    usual = Counter(len(text) for text in texts if text).most_common(1)[0][0]
    ragged = [row for row, text in enumerate(texts) if len(text) != usual]
    if ragged:
        first = ragged[0]
        raise ValueError(
            f"{path.name}: sequence {first + 1} ({names[first]!r}) has {len(texts[first])} sites where most "
            f"have {usual}; {len(ragged):,} of {len(texts):,} sequences differ in length. "
            "Align the sequences first, or remove the incomplete ones."
        )


def _alphabet(letters: np.ndarray) -> str:
    residues = letters[~np.isin(letters, [GAP, "X", "?"])]
    if np.isin(residues, list("ACGTUN")).sum() < 0.9 * residues.size:
        return AMINO_ACIDS
    return "ACGU" if (residues == "U").any() else "ACGT"
