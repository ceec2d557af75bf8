import io
import shlex
from typing import NamedTuple

import pandas as pd
import pytest

from scorematch.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def table(self):
        return pd.read_csv(io.StringIO(self.out))


@pytest.fixture
def fit_command(tmp_path, monkeypatch, capsys):
    """Run `scorematch fit` in an empty folder, on a file's name or on a DataFrame saved as t.csv."""
    monkeypatch.chdir(tmp_path)

    def run(data, options):
        if isinstance(data, pd.DataFrame):
            data.to_csv("t.csv", index=False)
            data = "t.csv"
        return Run(main(["fit", data, *shlex.split(options)]), *capsys.readouterr())

    return run
