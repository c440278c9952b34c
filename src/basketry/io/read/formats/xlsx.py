"""The cells of a workbook, as text: which sheet to take, and how large it may be."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basketry.data.arrays import Codes, Ints
from basketry.data.lists import ItemLists
from basketry.errors import BasketryError, DataError, OptionError, import_optional, spell
from basketry.io.read.columns import cell_text
from basketry.io.read.file import File
from basketry.io.read.headings import find_heading, listed
from basketry.io.read.objects_kernel import ObjectCoder
from basketry.io.read.options import ReadOptions

MOST_CELLS = 200_000_000
"""In the rectangle around a sheet's cells, which the parser holds whole."""

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_TOP_ROWS = 50
_LINES_OF_NOTES = 20


@dataclass(frozen=True)
class Sheet:
    name: str
    codes: Codes
    """For each row and column, the place of the cell in `texts`."""
    texts: list[str]

    def rows(self, which: slice | Ints = slice(None)) -> list[list[str]]:
        some = self.codes[which]
        return ItemLists(np.arange(len(some) + 1) * some.shape[1], some.ravel()).labelled(self.texts)


def read_sheet(file: File, options: ReadOptions) -> Sheet:
    content = file.whole()
    if content.startswith(b"PK"):
        _check_size(file, content)
    calamine = import_optional("python_calamine", install="basketry[xlsx]")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        can_merge = b"opendocument" not in content[:100]
        name, sheet = _choose(
            book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=can_merge), file.name, options
        )
        coded = _coded(name, sheet.to_python())
        if coded.codes.size and can_merge:
            _fill_down(coded.codes, sheet)
        return coded
    except BaseException as error:
        # A panic in the parser derives from BaseException, and its class cannot be imported.
        if isinstance(error, calamine.CalamineError) or type(error).__name__ == "PanicException":
            raise _no_workbook(file, error) from error
        raise


def _coded(name: str, rows: list[list[Any]]) -> Sheet:
    shape = len(rows), max(map(len, rows[:1]), default=0)
    coder = ObjectCoder(shape[0] * shape[1])
    for row in rows:
        coder.add(row)
    codes, values = coder.found()
    return Sheet(name, codes.reshape(shape), list(map(cell_text, values)))


def _choose(names: list[str], load: Callable[[str], Any], file_name: str, options: ReadOptions) -> tuple[str, Any]:
    """The sheet that was named, or the only one with more than notes, or the only one with the named columns."""
    if options.sheet:
        if not (found := find_heading(names, options.sheet)):
            raise OptionError(f"{file_name} has no sheet {options.sheet!r}. Its sheets: {listed(names)}.")
        return names[found[0]], load(names[found[0]])
    sheets = {name: sheet for name in names if (sheet := load(name)).height}
    if not sheets:
        raise DataError(f"There are no baskets in {file_name}: every sheet is empty.\nCheck that it is the right file.")
    largest = max(sheets.values(), key=lambda sheet: sheet.height)
    if largest.width > 1:
        notes = min(_LINES_OF_NOTES, largest.height - 1)
        sheets = {name: sheet for name, sheet in sheets.items() if sheet.width > 1 or sheet.height > notes}
    wanted = [*options.basket, *options.item]
    fitting = [
        name
        for name, sheet in sheets.items()
        for top in [[list(map(cell_text, row)) for row in sheet.to_python(nrows=_TOP_ROWS)]]
        if any(all(find_heading(row, column) for column in wanted) for row in top)
    ] or list(sheets)
    if len(fitting) > 1:
        likely = max(fitting, key=lambda name: sheets[name].height)
        raise DataError(f"{file_name} has several sheets: {listed(fitting)}.\nTry: {spell(sheet=likely)}")
    return fitting[0], sheets[fitting[0]]


def _fill_down(codes: Codes, sheet: Any) -> None:
    """A cell merged over several rows, such as an order's number, belongs to each of them."""
    first_row, first_column = sheet.start
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        column = left - first_column
        if left == right and top >= first_row and 0 <= column < codes.shape[1]:
            merged = codes[top - first_row : bottom - first_row + 1, column]
            merged[:] = merged[:1]


def _check_size(file: File, content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            file.check_unpacked(sum(member.file_size for member in archive.infolist()))
            if "[Content_Types].xml" not in archive.namelist() and "content.xml" not in archive.namelist():
                raise file.not_text()
            for member in archive.namelist():
                with archive.open(member) as stream:
                    corner = _DIMENSION.search(stream.read(4096)) if "worksheets/" in member else None
                if corner and _column_number(corner[1]) * int(corner[2]) > MOST_CELLS:
                    raise DataError(
                        f"{file.name} has a sheet that reaches the cell {corner[1].decode()}{corner[2].decode()}, and "
                        f"the limit is {MOST_CELLS:,} cells.\nTry: deleting the unused rows and columns"
                    )
    except BasketryError:
        raise
    except Exception as error:  # `zipfile` lets the errors of each decompressor through
        raise _no_workbook(file, error) from error


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _no_workbook(file: File, error: BaseException) -> DataError:
    return DataError(f"{file.name} cannot be read as a workbook: {error}.\nTry: saving it again, without a password")
