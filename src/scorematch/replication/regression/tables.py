"""A table against its reference, row by row under per-column tolerances."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

DEFAULT_TOLERANCE = {"rtol": 1e-6, "atol": 1e-9}
ROWS_NAMED = 3  # for each kind of difference; the others are counted


def table_differences(table: pd.DataFrame, reference: pd.DataFrame, spec: Mapping[str, Any]) -> list[str]:
    """One line a difference. ``spec`` is the table's entry in its experiment's ``TABLES``.

    Rows are matched by their keys, so their order is free. Of a timing table only the shape is compared.
    """
    keys = list(spec["keys"])
    lines = [f"column {column} is missing" for column in reference if column not in table]
    lines += [f"column {column} is new" for column in table if column not in reference]
    if any(key not in table or key not in reference for key in keys):
        return lines or [f"its keys {keys} are not all columns"]

    new, old = _by_row(table, keys), _by_row(reference, keys)
    repeated = [*new.index[new.index.duplicated()], *old.index[old.index.duplicated()]]
    if repeated:
        return lines + _first([f"row ({row}) occurs twice" for row in repeated], "are repeated")
    lines += _first([f"row ({row}) is missing" for row in old.index if row not in new.index], "are missing")
    lines += _first([f"row ({row}) is new" for row in new.index if row not in old.index], "are new")

    shared = old.index.intersection(new.index, sort=False)
    for column in old.columns.intersection(new.columns, sort=False):
        tolerance = spec.get("tolerances", {}).get(column, {})
        if tolerance is not None and not spec.get("timing"):
            lines += _moved(new.loc[shared, column], old.loc[shared, column], DEFAULT_TOLERANCE | tolerance)
    return lines


def has_uncompared_values(spec: Mapping[str, Any]) -> bool:
    return bool(spec.get("timing")) or None in spec.get("tolerances", {}).values()


def _by_row(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Indexed by the keys as text, so that a grid point which differs by rounding is the same row."""
    names = [
        ", ".join(f"{key}={_shown(row[key])}" for key in keys) for row in table.to_dict(orient="records")
    ]
    return table.drop(columns=keys).set_axis(names)


def _moved(new: pd.Series, old: pd.Series, tolerance: Mapping[str, float]) -> list[str]:
    if pd.api.types.is_numeric_dtype(new) and pd.api.types.is_numeric_dtype(old):
        rtol, atol = tolerance["rtol"], tolerance["atol"]
        same = np.isclose(new.to_numpy(dtype=float), old.to_numpy(dtype=float), rtol=rtol, atol=atol)
        allowed = f" (rtol {rtol:g}, atol {atol:g})"
    else:
        same = (new.map(_shown) == old.map(_shown)).to_numpy()
        allowed = ""
    lines = [
        f"row ({row}), column {new.name}: {_shown(new[row])}, reference {_shown(old[row])}{allowed}"
        for row in new.index[~same]
    ]
    return _first(lines, f"differ in column {new.name}")


def _first(lines: Sequence[str], what: str) -> list[str]:
    others = len(lines) - ROWS_NAMED
    return [*lines[:ROWS_NAMED], f"{others} more rows {what}"] if others > 1 else list(lines)


def _shown(value: object) -> str:
    return f"{value:z.9g}" if isinstance(value, float) else str(value)
