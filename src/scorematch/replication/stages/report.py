"""The report."""

from scorematch.replication.report.page import report_page
from scorematch.replication.settings import Inputs, Settings


def run(settings: Settings, inputs: Inputs, outputs: Inputs) -> None:
    outputs["report"].write_text(report_page(settings, inputs), encoding="utf-8")
