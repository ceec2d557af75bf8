"""The user's names for columns and states."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

Label = str | int | float | bool
States = tuple[tuple[Label, ...], ...]
MAX_STATES = 100


def plain(label: Any) -> Label:
    """A label as a built-in value that JSON can hold."""
    value = label.item() if isinstance(label, np.generic) else label
    return value if isinstance(value, str | int | float | bool) else str(value)


def identity(label: Label) -> tuple[bool, Any]:
    """What makes two labels one state, and orders states: 1, 1.0, "1" and True agree, as do "No" and "no"."""
    if not isinstance(label, str):
        return False, label
    text = label.strip().casefold()
    with suppress(ValueError):
        number = float({"true": "1", "false": "0"}.get(text, text).replace("−", "-"))
        if math.isfinite(number) and "_" not in text:
            return False, number
    return True, text


def distinct_states(labels: Iterable[Label]) -> tuple[Label, ...]:
    """The sorted states among some labels. One with several spellings gets the folded one."""
    spellings: dict[tuple[bool, Any], list[Label]] = {}
    for label in labels:
        spellings.setdefault(identity(label), []).append(label)
    return tuple(
        found[0] if len(found) == 1 else min(str(label).strip().casefold() for label in found)
        for _, found in sorted(spellings.items())
    )


def frozen_states(states: Any) -> tuple[Any, ...] | None:
    """A model's `states=` argument, one list or one per column, checked and made immutable."""
    if states is None:
        return None
    if not isinstance(states, Iterable):
        raise ValueError(f"states must be a list of labels, or one such list per column, not {states!r}.")
    entries = list(states)
    if entries and all(isinstance(entry, Iterable) and not isinstance(entry, str) for entry in entries):
        return tuple(frozen_states(entry) for entry in entries)
    labels = tuple(plain(entry) for entry in entries)
    if not 2 <= len(labels) <= MAX_STATES:
        raise ValueError(f"A column needs 2 to {MAX_STATES} states, and states lists {len(labels)}.")
    if len({identity(label) for label in labels}) < len(labels):
        raise ValueError(f"states lists one state twice (letter case is ignored): {listing(labels)}.")
    return labels


def states_by_column(states: tuple[Any, ...], n_columns: int) -> States:
    if not isinstance(states[0], tuple):
        return (states,) * n_columns
    if len(states) != n_columns:
        raise ValueError(f"states has {len(states)} lists, and there are {n_columns} columns.")
    return states


def listing(labels: Sequence[Label], most: int = 8) -> str:
    """Labels for a message."""
    shown = ", ".join(repr(label) for label in labels[:most])
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most} more"
