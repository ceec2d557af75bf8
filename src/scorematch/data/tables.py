"""Read a table from delimited text, an Excel workbook or a NumPy file."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from scorematch.data.cells import MISSING, among, decimal_mark, parse_column
from scorematch.data.layout import SAMPLE_ROWS, Rows, find_table

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".npz", ".parquet", ".mat", ".rds", ".rdata", ".sav", ".dta")
_ARCHIVES = (".gz", ".bz2", ".xz", ".zip")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table whose cells are not parsed yet, so that columns left out can raise no error."""

    cells: pd.DataFrame  # indexed by row number, as a spreadsheet counts
    notes: list[str]
    semicolons: bool = False

    def values(
        self, columns: list[str], decimal: str | None, missing: Sequence[object], labels: bool
    ) -> pd.DataFrame:
        """These columns as numbers or labels, with NaN for missing cells."""
        cells = self.cells[columns]
        text = cells.loc[:, cells.dtypes == "object"]
        mark = decimal or decimal_mark(text, self.semicolons)
        absent = MISSING | {str(code).casefold() for code in missing}
        parsed = {
            name: parse_column(column, mark, absent, labels)
            if name in text
            else column.mask(among(column.to_numpy(), absent))
            for name, column in cells.items()
        }
        frame = pd.DataFrame(parsed)
        _refuse_totals(frame.select_dtypes("number"))
        return frame


def read_sheet(
    path: Path, header_row: int | None = None, sheet: str | None = None, encoding: str | None = None
) -> Sheet:
    """Read the file's cells. Its suffix tells a workbook or an array; anything else is delimited text."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise ValueError(f"{suffix} files are not read. Save the table as CSV, xlsx or .npy.")
    if suffix in _ARCHIVES:
        raise ValueError("The file is compressed. Unpack it first.")
    if sheet is not None and suffix not in _WORKBOOKS:
        raise ValueError("Only a workbook has sheets. Leave out --sheet.")
    if suffix == ".npy":
        return Sheet(_array_cells(path), [])
    if suffix in _WORKBOOKS:
        rows, notes = _workbook_rows(path, sheet)
        cells, more_notes = find_table(rows, header_row)
        return Sheet(cells, notes + more_notes)
    text = _text(path, encoding)
    separator = _separator(text)
    return Sheet(*find_table(_delimited_rows(text, separator), header_row), semicolons=separator == ";")


def _text(path: Path, encoding: str | None) -> str:
    try:
        return path.read_text(encoding or "utf-8-sig")
    except UnicodeError:
        raise ValueError(
            f"The file is not {encoding or 'UTF-8'} text. Save it as CSV UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16."
        ) from None
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None


def _separator(text: str) -> str:
    """The separator that splits the most lines alike. Commas lose a tie, since they may be decimal marks."""
    lines = [line for line in islice(io.StringIO(text), SAMPLE_ROWS) if line.strip()]

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        # R leaves the header one cell short.
        return count + min(widths[width - 1], width > 2) if width > 1 else 0

    try:
        best = max("\t;,", key=agreement)
        return best if agreement(best) or not agreement(" ") else " "
    except csv.Error:
        return ","  # reading the rows meets the same error, and can say where


def _delimited_rows(text: str, separator: str) -> Rows:
    rows: Rows = {}
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, row in enumerate(reader, start=1):
            rows[number] = [cell.strip() for cell in row]
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} cannot be split into cells ({error}). Look for a stray quotation mark."
        ) from None
    return rows


def _workbook_rows(path: Path, sheet: str | None) -> tuple[Rows, list[str]]:
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other features that hold no data
            book = openpyxl.load_workbook(path, data_only=True)
    except Exception as error:  # a damaged workbook fails in the zip, XML or cell layer, each in its own way
        raise ValueError(f"The file is not a readable workbook ({error}). Save it again as xlsx.") from None
    filled = {
        page.title: page
        for page in book.worksheets
        if any(cell is not None for row in page.values for cell in row)
        and (page.sheet_state == "visible" or page.title == sheet)
    }
    titles = ", ".join(map(repr, filled))
    if not filled:
        return {}, []
    notes = []
    if sheet is None and len(filled) > 1:
        wide = [title for title, page in filled.items() if page.max_column > page.min_column]
        if len(wide) != 1:
            raise ValueError(f"The workbook has several sheets: {titles}. Choose one with --sheet.")
        sheet = wide[0]
        notes.append(f"Read the sheet {sheet!r}, the only one with several columns (see --sheet).")
    if sheet is not None and sheet not in filled:
        raise ValueError(f"There is no sheet {sheet!r} with data. Choose from {titles}.")
    page = filled[sheet or next(iter(filled))]
    rows = {
        number: ["" if cell is None else str(cell).strip() for cell in row]
        for number, row in enumerate(page.values, start=1)
    }
    if any(line.hidden for line in [*page.row_dimensions.values(), *page.column_dimensions.values()]):
        notes.append("The sheet has hidden rows or columns. They are read like the others.")
    return rows, notes


def _array_cells(path: Path) -> pd.DataFrame:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        raise ValueError(
            f"The file is not a readable array ({error}). Save numbers or strings with numpy.save."
        ) from None
    if array.ndim not in (1, 2 - bool(array.dtype.names)) or not array.size:
        raise ValueError(f"The array has shape {array.shape}. Save a 2-D array with one sample in each row.")
    if array.dtype.names:
        columns = {name: array[name] for name in array.dtype.names}
    else:
        columns = {f"x{i}": column for i, column in enumerate(array.reshape(len(array), -1).T, start=1)}
    index = pd.RangeIndex(1, len(array) + 1, name="row")
    return pd.DataFrame({name: _array_column(column, index) for name, column in columns.items()})


def _array_column(column: np.ndarray, index: pd.Index) -> pd.Series:
    if column.dtype.kind in "biuf":
        return pd.Series(column.astype(column.dtype.newbyteorder("=")), index=index)
    return pd.Series(column.astype(str), index=index, dtype=object)


def _refuse_totals(numbers: pd.DataFrame) -> None:
    if len(numbers) < 5 or numbers.empty:
        return
    last, others = numbers.iloc[-1].astype(float), numbers.iloc[:-1].replace([np.inf, -np.inf], np.nan)
    sums = np.isclose(last, others.sum(), rtol=1e-3) & ((last > others.max()) | (last < others.min()))
    if sums.sum() >= 2 and np.isclose(last, others.sum(), rtol=1e-3)[last.notna()].mean() > 0.5:
        raise ValueError(f"Row {numbers.index[-1]} holds the totals of the rows above it. Delete it.")
