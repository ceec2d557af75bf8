"""Every table as Markdown and as LaTeX."""

from scorematch.replication.report.latex import latex_table
from scorematch.replication.report.markdown import markdown_table
from scorematch.replication.settings import Inputs, Settings
from scorematch.replication.table_files import read_tables


def run(settings: Settings, inputs: Inputs, outputs: Inputs) -> None:
    for name, table in read_tables(inputs).items():
        caption = settings["captions"][name]
        outputs[f"{name}.md"].write_text(markdown_table(table, caption), encoding="utf-8")
        outputs[f"{name}.tex"].write_text(latex_table(table, caption, label=name), encoding="utf-8")
