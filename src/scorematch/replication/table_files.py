"""Reading the experiments' tables back."""

from pathlib import Path

import pandas as pd

from scorematch.replication.settings import Inputs


def read_table(path: Path) -> pd.DataFrame:
    # These tables have no missing values, so a label such as "None" is a label.
    return pd.read_csv(path, keep_default_na=False)


def read_tables(inputs: Inputs) -> dict[str, pd.DataFrame]:
    """The inputs named ``tables/<table>``, by table."""
    return {
        name.removeprefix("tables/"): read_table(path)
        for name, path in inputs.items()
        if name.startswith("tables/")
    }
