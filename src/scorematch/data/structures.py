"""True contacts from a PDB or mmCIF structure, on the sites of an alignment."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.Align import PairwiseAligner, substitution_matrices
from Bio.Data.PDBData import protein_letters_3to1_extended
from Bio.PDB import MMCIFParser, PDBParser
from Bio.PDB.PDBExceptions import PDBConstructionException
from scipy.spatial.distance import cdist

from scorematch.data.alignments import AMINO_ACIDS, GAP, Alignment
from scorematch.data.contacts import MIN_SEPARATION

CONTACT_DISTANCE = 8.0  # ångströms
_MIN_MATCH = 0.5  # share of the sites at which a chain must have the nearest sequence's residue


@dataclass(frozen=True, eq=False)
class Structure:
    distances: np.ndarray  # between sites' C-beta atoms (C-alpha for glycine); NaN where one is missing
    note: str  # how the chain was matched

    @property
    def contacts(self) -> np.ndarray:
        """True for pairs under 8 Å apart in space and at least 6 sites apart in the chain."""
        sites = np.arange(len(self.distances))
        return (self.distances < CONTACT_DISTANCE) & (abs(sites[:, None] - sites) >= MIN_SEPARATION)


class _Chain(NamedTuple):
    sequence: str
    positions: np.ndarray


class _Match(NamedTuple):
    identical: int
    row: int
    sites: np.ndarray
    residues: np.ndarray


def read_structure(path: str | Path, alignment: Alignment, chain: str | None = None) -> Structure:
    """Place a chain of the first model on the alignment's sites; by default the chain that matches best.

    The chain is aligned to the most similar sequence, so tags, missing loops and numbering do not matter.
    """
    path = Path(path)
    if alignment.states != [*AMINO_ACIDS, GAP]:
        raise ValueError(f"The alignment holds nucleotides, and {path.name} can only be matched to proteins.")
    chains = _protein_chains(path)
    if chain is not None:
        if chain not in chains:
            found = ", ".join(map(repr, chains))
            raise ValueError(f"{path.name} has no protein chain {chain!r}. Choose from {found}.")
        chains = {chain: chains[chain]}

    rows = ["".join(row) for row in alignment.sequences.to_numpy()]
    matches = {name: _match(candidate.sequence, rows) for name, candidate in chains.items()}
    best = max(matches, key=lambda name: matches[name].identical)
    match, n_sites = matches[best], len(rows[0])
    subject = f"chain {best} of {path.name}" if best.strip() else path.name
    agreement = f"{alignment.sequences.index[match.row]!r} at {match.identical} of {n_sites} sites"
    if match.identical < _MIN_MATCH * n_sites:
        raise ValueError(
            f"The alignment does not match {subject}, which agrees with the nearest sequence {agreement}. "
            "Check that it is the same protein, or add the structure's own sequence to the alignment."
        )
    positions = np.full((n_sites, 3), np.nan)
    positions[match.sites] = chains[best].positions[match.residues]
    note = f"The contacts come from {subject}, which agrees with sequence {agreement}."
    if missing := int(np.isnan(positions[:, 0]).sum()):
        note += f" Sites with no C-beta atom there ({missing}) are left out when contacts are counted."
    return Structure(cdist(positions, positions), note)


def _protein_chains(path: Path) -> dict[str, _Chain]:
    parser = MMCIFParser(QUIET=True) if path.suffix.lower() in (".cif", ".mmcif") else PDBParser(QUIET=True)
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        try:
            models = parser.get_structure(path.stem, lines)
        except (PDBConstructionException, ValueError, KeyError, IndexError) as error:
            raise ValueError(f"{path.name} is not a complete PDB or mmCIF (.cif) file: {error}") from error
    chains = {}
    for chain in next(iter(models), []):
        letters, positions = "", []
        for residue in chain:
            letter = protein_letters_3to1_extended.get(residue.resname)
            if letter and "CA" in residue:
                atom = "CA" if letter == "G" else "CB"
                letters += letter if letter in AMINO_ACIDS else "X"
                positions.append(residue[atom].coord if atom in residue else np.full(3, np.nan))
        if not letters:
            continue
        chains[chain.id] = _Chain(letters, np.array(positions, dtype=float))
    if not chains:
        raise ValueError(f"{path.name} holds no protein chain. Give a PDB or mmCIF (.cif) file in UTF-8.")
    return chains


def _match(sequence: str, rows: list[str]) -> _Match:
    """Align a chain to the row that shares most four-letter words with it."""
    words = _words(sequence)
    row = max(range(len(rows)), key=lambda index: len(words & _words(rows[index].replace(GAP, ""))))
    aligner = PairwiseAligner(
        substitution_matrix=substitution_matrices.load("BLOSUM62"),
        open_gap_score=-11,
        extend_gap_score=-1,
        end_gap_score=0,
    )
    # A gap in the row is a site whose residue is unknown: the chain may fill it.
    pairs = aligner.align(rows[row].replace(GAP, "X"), sequence)[0].indices
    sites, residues = pairs[:, (pairs >= 0).all(axis=0)]
    identical = sum(
        rows[row][site] == sequence[residue] for site, residue in zip(sites, residues, strict=True)
    )
    return _Match(identical, row, sites, residues)


def _words(sequence: str) -> set[str]:
    return {sequence[start : start + 4] for start in range(len(sequence) - 3)}
