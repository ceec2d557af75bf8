"""An oracle for separation by linear programming, and small tables on both sides of it."""

import itertools

import numpy as np
from scipy.optimize import linprog


def features(x, counts):
    """One indicator for each state of a column, and for each pair of states of two columns."""
    hot = [np.eye(count)[column] for count, column in zip(counts, x.T, strict=True)]
    pairs = [(a[:, :, None] * b[:, None]).reshape(len(x), -1) for a, b in itertools.combinations(hot, 2)]
    return np.hstack(hot + pairs)


def separated(x, counts, method):
    """Whether some direction favours no rival over an observed row, and disfavours one.

    For `ml` every state is a rival; for the conditional losses, those one change away.
    """
    states, seen = np.array(list(itertools.product(*map(range, counts)))), np.unique(x, axis=0)
    distance = (seen[:, None] != states).sum(axis=2)
    row, rival = np.nonzero(distance > 0 if method == "ml" else distance == 1)
    margins = features(seen, counts)[row] - features(states, counts)[rival]
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    assert best.success
    return -best.fun > 1e-6


def has_empty_cell(x, counts):
    return not features(x, counts).any(axis=0).all()


def sparse_table(counts, seed, full_pairs=True):
    """So few distinct rows that about half such tables are separated, with uneven weights."""
    rng = np.random.default_rng(seed)
    while True:
        n = rng.integers(6, 2 * len(counts) * max(counts) + 2)
        x = np.unique(rng.integers(counts, size=(n, len(counts))), axis=0)
        if not (full_pairs and has_empty_cell(x, counts)):
            return x, rng.integers(1, 30, len(x))
