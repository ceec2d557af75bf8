"""Imports run one way."""

import ast
from pathlib import Path

import pytest

import scorematch

SOURCE = Path(scorematch.__file__).parent


def importers(prefix, under=""):
    """The files below a folder that import a module, or anything within it."""
    found = set()
    for path in (SOURCE / under).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                if any(f"{package}{alias.name}.".startswith(f"{prefix}.") for alias in node.names):
                    found.add(path.relative_to(SOURCE).as_posix())
    return found


def test_the_library_does_not_know_the_replication():
    assert {path.split("/")[0] for path in importers("scorematch.replication")} == {"replication"}


def test_only_the_reproduce_command_may_know_snakemake():
    assert importers("snakemake") <= {"cli/reproduce.py"}


def test_models_and_methods_meet_in_their_base_alone():
    assert not importers("scorematch.methods", "models")
    for model in (SOURCE / "models").glob("[!_]*.py"):
        assert bool(importers(f"scorematch.models.{model.stem}", "methods")) == (model.stem == "base")


@pytest.mark.parametrize(
    ("folder", "forbidden"), [("experiments", "matplotlib"), ("figures", "scorematch.fitting")]
)
def test_experiments_do_not_plot_and_figures_do_not_fit(folder, forbidden):
    assert importers(forbidden) and not importers(forbidden, f"replication/{folder}")
