"""The numbers behind two of the slides' pictures. The third, of the ten filters, comes from `poe_3d`."""

import numpy as np
import pandas as pd

from scorematch.models.experts import LogCosh
from scorematch.models.ica import ICA
from scorematch.replication.settings import Inputs, Settings

TABLES = {
    "student_density": {
        "keys": ["x1", "x2"],
        "caption": "The log density, up to a constant, and the score of two independent Student-t variables.",
    },
    "logistic_expert": {"keys": ["u"], "caption": "The expert log cosh u and its first two derivatives."},
}


def run(settings: Settings, inputs: Inputs) -> dict[str, pd.DataFrame]:
    axis, u = (
        np.linspace(-settings["reach"], settings["reach"], settings[points]).round(6)
        for points in ("plane_points", "line_points")
    )
    plane = pd.MultiIndex.from_product([axis, axis], names=["x1", "x2"]).to_frame(index=False)
    x, student = plane.to_numpy(), ICA(expert="student").at({"W": np.eye(2)})
    plane["log_density"] = student.log_unnormalized(x)
    plane[["score1", "score2"]] = student.score(x)
    first, second, _ = LogCosh().derivatives(u)
    line = pd.DataFrame({"u": u, "energy": LogCosh().energy(u), "first": first, "second": second})
    return {"student_density": plane, "logistic_expert": line}
