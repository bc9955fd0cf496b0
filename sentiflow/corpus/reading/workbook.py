"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator

from sentiflow.corpus.columns import name_key
from sentiflow.corpus.limits import MAX_SHEET_CELLS
from sentiflow.corpus.reading.layout import HEAD_ROWS, Layout
from sentiflow.corpus.reading.source import Source, check_expansion
from sentiflow.corpus.reading.table import Row, Table, in_chunks
from sentiflow.errors import SentiflowError

_ZIP = b"PK\x03\x04"
_LEGACY_OFFICE = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')


def is_workbook(source: Source) -> bool:
    magic = source.read(4)
    if magic != _ZIP:
        return magic == _LEGACY_OFFICE
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        return "[Content_Types].xml" in archive.namelist()


def read_workbook(source: Source) -> Iterator[Table]:
    """The rows of the visible sheets that hold tables. A row's line is its number in the sheet."""
    sheets = _visible_sheets(source)
    layouts = {name: Layout.of(rows[:HEAD_ROWS]) for name, rows in sheets.items() if rows}
    if not layouts:
        raise SentiflowError("it has no rows")
    tables = {name: layout for name, layout in layouts.items() if layout.has_texts} or layouts
    if len({tuple(map(name_key, layout.names)) for layout in tables.values()}) > 1:
        raise SentiflowError(
            f"its sheets {', '.join(map(repr, tables))} have different columns; "
            "save the one with the reviews as a file of its own"
        )
    names = next(iter(tables.values())).names
    for name, layout in tables.items():
        file = source.name if len(tables) == 1 else f"{source.name}/{name}"
        yield from in_chunks(file, names, layout.arrange(sheets[name]))


def _visible_sheets(source: Source) -> dict[str, list[Row]]:
    import fastexcel

    _check_size(source)
    sheets = {}
    try:
        workbook = fastexcel.read_excel(source.read())
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.width:
                rows = enumerate(sheet.to_polars().fill_null("").iter_rows(), 1)
                sheets[name] = [Row(line, cells) for line, cells in rows if "".join(cells).strip()]
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise SentiflowError(f"it is not a workbook that can be opened ({cause})") from error
    return sheets


def _check_size(source: Source) -> None:
    """A sheet is loaded as a full grid, so a single far-off cell can ask for all the memory."""
    if source.read(4) != _ZIP:
        return
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        check_expansion(source.size, sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            if "worksheets/" in part and _grid_cells(archive.read(part)) > MAX_SHEET_CELLS:
                raise SentiflowError(
                    f"a sheet spans more than {MAX_SHEET_CELLS:,} cells; "
                    "clear what lies outside the table, or save it as CSV"
                )


def _grid_cells(sheet_xml: bytes) -> int:
    rows, columns = 0, {b"A"}
    for cell in _FILLED_CELL.finditer(sheet_xml):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows * max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
