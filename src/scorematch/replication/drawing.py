"""Drawing a figure module in the project's style."""

import importlib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from scorematch.replication.style import RC


@contextmanager
def drawn(name: str, tables: Mapping[str, pd.DataFrame]) -> Iterator[Figure]:
    """The named figure. Save it inside the block, where the style holds and no matplotlibrc does."""
    draw = importlib.import_module(f"scorematch.replication.figures.{name}").draw
    with matplotlib.style.context(["default", RC]):
        yield draw(**{table: tables[table].copy() for table in inspect.signature(draw).parameters})
