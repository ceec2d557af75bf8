import numpy as np
import pandas as pd
import pytest
from Bio.PDB import MMCIFIO, PDBParser
from Bio.SeqUtils import seq3

from scorematch.data.alignments import AMINO_ACIDS, Alignment
from scorematch.data.structures import read_structure

SEQUENCE = "MKWVCFHGLYDEPRNQITSA"
FAMILY = Alignment(pd.DataFrame([list("A" * 20), list(SEQUENCE)], index=["far", "near"]), [*AMINO_ACIDS, "-"])
# A hairpin: two strands 7 Å apart, with 4 Å between residues, so only facing residues are under 8 Å apart.
HAIRPIN = [(4.0 * min(site, 19 - site), 7.0 * (site > 9), 0.0) for site in range(20)]
FACING = [(site, 19 - site) for site in range(7)]


def atoms(sequence, positions, chain="A", first=1):
    """PDB lines in which only the atom that defines a contact is in place."""
    lines = []
    for number, (letter, (x, y, z)) in enumerate(zip(sequence, positions, strict=True), start=first):
        for atom, height in [("CA", z)] if letter == "G" else [("CA", 20.0 * number % 900), ("CB", z)]:
            lines.append(
                f"ATOM  {len(lines) + 1:5d}  {atom:<3s} {seq3(letter).upper()} {chain}{number:4d}    "
                f"{x:8.3f}{y:8.3f}{height:8.3f}  1.00  0.00           C\n"
            )
    return "".join(lines)


def read(tmp_path, text, family=FAMILY, **options):
    (tmp_path / "fold.pdb").write_text(text)
    return read_structure(tmp_path / "fold.pdb", family, **options)


def pairs(structure):
    return list(zip(*np.nonzero(np.triu(structure.contacts)), strict=True))


def test_contacts_of_a_hairpin_in_both_formats(tmp_path):
    structure = read(tmp_path, atoms(SEQUENCE, HAIRPIN))
    assert pairs(structure) == FACING
    assert structure.distances[7, 12] == 7  # glycine
    assert "'near' at 20 of 20" in structure.note
    writer = MMCIFIO()
    writer.set_structure(PDBParser(QUIET=True).get_structure("fold", tmp_path / "fold.pdb"))
    writer.save(str(tmp_path / "fold.cif"))
    assert pairs(read_structure(tmp_path / "fold.cif", FAMILY)) == FACING


def test_a_tag_a_missing_residue_and_another_chain_do_not_shift_the_sites(tmp_path):
    sequence = "HHH" + SEQUENCE[:5] + SEQUENCE[6:]
    positions = [(99.0, 99.0, 99.0)] * 3 + HAIRPIN[:5] + HAIRPIN[6:]
    structure = read(tmp_path, atoms("P" * 20, HAIRPIN) + atoms(sequence, positions, "B", first=101))
    assert pairs(structure) == [pair for pair in FACING if 5 not in pair]
    assert np.isnan(structure.distances[5]).all()
    assert "chain B" in structure.note
    assert "(1) are left out" in structure.note


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (atoms("P" * 20, HAIRPIN), {}, "does not match chain A of fold.pdb"),
        (atoms(SEQUENCE, HAIRPIN), {"chain": "Z"}, "no protein chain 'Z'. Choose from 'A'"),
        (atoms(SEQUENCE, HAIRPIN)[:-45], {}, "not a complete PDB"),
        (">a\nMKV\n", {}, "no protein chain"),
        ("", {}, "not a complete PDB"),
        ("", {"family": Alignment(FAMILY.sequences, list("ACGU-"))}, "nucleotides"),
    ],
    ids=["unrelated", "chain", "truncated", "fasta", "empty", "rna"],
)
def test_refusals_name_the_cause(tmp_path, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text, **options)
