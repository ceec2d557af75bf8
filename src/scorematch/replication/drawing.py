"""Drawing and saving figures in the project's style."""

import importlib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from scorematch.replication.style import RC

DPI = 200


def styled() -> AbstractContextManager[None]:
    """Draw and save inside this block, where the style holds and no matplotlibrc does."""
    return matplotlib.style.context(["default", RC])


@contextmanager
def drawn(name: str, tables: Mapping[str, pd.DataFrame]) -> Iterator[Figure]:
    """The named figure, inside `styled`."""
    draw = importlib.import_module(f"scorematch.replication.figures.{name}").draw
    with styled():
        yield draw(**{table: tables[table].copy() for table in inspect.signature(draw).parameters})


def save(figure: Figure, png: Path, pdf: Path) -> None:
    figure.savefig(png, format="png", dpi=DPI)
    figure.set_layout_engine("none")  # the PDF keeps the PNG's layout, which saves a drawing
    figure.savefig(pdf, format="pdf", dpi=DPI, metadata={"CreationDate": None})
