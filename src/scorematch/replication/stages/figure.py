"""One figure, as PNG and PDF."""

from scorematch.replication.drawing import drawn
from scorematch.replication.settings import Inputs, Settings
from scorematch.replication.table_files import read_tables

DPI = 200


def run(settings: Settings, inputs: Inputs, outputs: Inputs) -> None:
    with drawn(settings["name"], read_tables(inputs)) as figure:
        figure.savefig(outputs["png"], format="png", dpi=DPI)
        figure.set_layout_engine("none")  # the PDF keeps the PNG's layout, which saves a drawing
        figure.savefig(outputs["pdf"], format="pdf", dpi=DPI, metadata={"CreationDate": None})
