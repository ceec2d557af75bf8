"""One figure, as PNG and PDF."""

from scorematch.replication.drawing import drawn, save
from scorematch.replication.settings import Inputs, Settings
from scorematch.replication.table_files import read_tables


def run(settings: Settings, inputs: Inputs, outputs: Inputs) -> None:
    with drawn(settings["name"], read_tables(inputs)) as figure:
        save(figure, outputs["png"], outputs["pdf"])
