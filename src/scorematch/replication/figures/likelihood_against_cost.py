"""Fits to image patches: held-out log-likelihood above that of a Gaussian or of independent pixels, against
the CPU time of the fit. The upper left is best."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from scorematch.replication import style
from scorematch.replication.figures.estimator_marks import (
    by_estimator,
    estimator_legend,
    grid_of,
    mark_failures,
    title,
)


def draw(contest_patches: pd.DataFrame, contest_times: pd.DataFrame) -> Figure:
    table = contest_patches.merge(contest_times, on=["problem", "method"])
    problems = table.groupby("problem")
    figure, panels = grid_of(len(problems), 3, 2.1)
    for axes, (problem, rows) in zip(panels, problems, strict=True):
        for method, row in by_estimator(rows):
            if np.isfinite(row.gain.item()):
                axes.plot(row.cpu_seconds, row.gain, linestyle="", markersize=5, **style.estimator(method))
            else:
                mark_failures(axes, method, row.cpu_seconds.to_numpy(), 0.03)
        axes.margins(y=0.15)
        axes.set(xscale="log", xlim=(table.cpu_seconds.min() / 2, 2 * table.cpu_seconds.max()))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel="CPU time (s)", ylabel="gain (nats a patch)", title=title(problem))
    estimator_legend(figure, table, "diverged")
    return figure
