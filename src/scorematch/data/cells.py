"""What the text in a table's cells means: a number, a missing value or a label."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

# "None" is left out: it is a common answer, as in none, mild, severe.
MISSING = frozenset(
    {"", "na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
)
# A column in which at least this share of the cells are numbers is a numeric column with slips in it.
MOSTLY = 0.8

_NOTATIONS = {
    mark: re.compile(
        rf"[+\-−]?(\d+|[1-9]\d{{0,2}}([{other}\s'’]\d{{3}})+|(?=[{mark}]\d))([{mark}]\d*)?(e[+\-−]?\d+)?",
        re.IGNORECASE,
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {
    mark: str.maketrans({mark: ".", "−": "-", **dict.fromkeys(other + " \xa0\u202f\u2009'’")})
    for mark, other in (".,", ",.")
}
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_ACCOUNTANTS_MINUS = re.compile(r"\((\d[\d.,\s]*)\)|(\d[\d.,\s]*)-")


def number(cell: str, decimal: str) -> float | None:
    """The cell's value when written with this decimal mark, or None if it is no such number."""
    if _NOTATIONS[decimal].fullmatch(cell) or _INFINITY.fullmatch(cell):
        return float(cell.translate(_TO_PYTHON[decimal]))
    if (negative := _ACCOUNTANTS_MINUS.fullmatch(cell)) is not None:
        return number("-" + (negative[1] or negative[2]), decimal)
    return None


def any_number(cell: str) -> float | None:
    """The cell's value with a decimal point or, failing that, a decimal comma."""
    value = number(cell, ".")
    return number(cell, ",") if value is None else value


def decimal_mark(cells: pd.DataFrame, semicolons: bool) -> str:
    """The one decimal mark that the table uses. Raises where its numbers could be read in two ways."""
    if not semicolons and not any("," in "".join(column.to_numpy()) for _, column in cells.items()):
        return "."
    certain: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    for name, cell in _marked_cells(cells):
        marks = [mark for mark in ".," if number(cell, mark) is not None]
        found, mark = (certain, marks[0]) if len(marks) == 1 else (doubtful, "," if "," in cell else ".")
        if marks and mark not in found:
            found[mark] = f"{cell!r} (column {name!r}, row {(cells[name] == cell).idxmax()})"
    if len(certain) == 2:
        raise ValueError(
            f"{certain['.']} has a decimal point and {certain[',']} has a decimal comma. "
            "Use one of them throughout."
        )
    if not certain and doubtful:
        raise ValueError(
            f"The mark in {next(iter(doubtful.values()))} may separate decimals or thousands. "
            "Say which is the decimal mark, with --decimal . or --decimal ,"
        )
    return next(iter(certain), ".")


def _marked_cells(cells: pd.DataFrame) -> Iterator[tuple[str, str]]:
    for name, column in cells.items():
        yield from ((name, cell) for cell in column.unique() if "," in cell or "." in cell)


def parse_column(column: pd.Series, decimal: str, missing: frozenset[str], labels: bool) -> pd.Series:
    """The column as numbers if it holds only numbers, else as text; missing cells become NaN.

    A little text among numbers is a slip and raises, unless `labels` says that the cells are known states.
    """
    codes, distinct = pd.factorize(column.to_numpy())
    values = np.array([number(cell, decimal) for cell in distinct], dtype=float)[codes]
    absent = np.array([cell.casefold() in missing for cell in distinct])[codes] | among(values, missing)
    values[absent] = np.nan
    text = np.isnan(values) & ~absent
    if not text.any():
        return pd.Series(values, index=column.index)
    if not labels and 1 - text.sum() / (~absent).sum() >= MOSTLY:
        row = column.index[text.argmax()]
        raise ValueError(
            f"Column {column.name!r} holds numbers, but row {row} has {column[row]!r}. Correct that cell, "
            "or name its text with --missing if it marks a missing value, or with --states if it is a state."
        )
    return column.mask(absent)


def among(values: np.ndarray, codes: frozenset[str]) -> np.ndarray:
    """Where the values equal one of the codes that are numbers, however it is spelled."""
    return np.isin(values, [value for value in map(any_number, codes) if value is not None])


def whole_if_possible(column: pd.Series) -> pd.Series:
    """Integers in place of floats that are all whole, so that a state prints as 1 and not as 1.0."""
    if column.dtype == np.float64 and ((column.abs() < 2**53) & (column == column.round())).all():
        return column.astype(np.int64)
    return column
