"""The baskets of a sheet. Its cells are read as text, so it gives the baskets that it would as CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import digits
from typing import Any

import numpy as np

from basketry.data.arrays import Codes
from basketry.data.arrow import from_labels, from_numpy
from basketry.data.lists import offsets_of
from basketry.io.read import cells, headings
from basketry.io.read.cells import Rows
from basketry.io.read.dialect import data_rows
from basketry.io.read.file import File
from basketry.io.read.footers import LAST_ROWS, Footers
from basketry.io.read.formats.xlsx import Sheet, read_sheet
from basketry.io.read.found import Found, without_unused
from basketry.io.read.interruptions import Interruptions
from basketry.io.read.labels import from_cell
from basketry.io.read.opened import Opened
from basketry.io.read.options import ReadOptions
from basketry.io.read.shape import Shape, judge
from basketry.io.read.table import Batch, Table
from basketry.runtime.job import Job

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 60, 300, 5000


def open_workbook(file: File, options: ReadOptions) -> Opened:
    sheet = read_sheet(file, options)
    name = f"{file.name} (sheet {sheet.name})"
    opening = sheet.rows(slice(min(max(_MOST_CELLS // max(1, sheet.codes.shape[1]), _FEWEST_ROWS), _MOST_ROWS)))
    top, kept = data_rows(opening, is_whole=len(opening) == len(sheet.codes), are_words=False)
    first = [opening[at] for at in kept]
    shape = judge(first, name, options)
    start = kept[shape.first_row - 1] + 1 if shape.first_row else top
    is_table = shape.is_table and bool(first) and not _only_numbers_items(shape, first, options)

    body = replace(sheet, codes=sheet.codes[start:])
    last = body.rows(slice(-LAST_ROWS, None))
    if footer := Footers(name, options, is_table, are_words=False).among(last):
        body, file.n_footer_rows = replace(body, codes=body.codes[: footer[0] - len(last)]), len(footer)
    is_filled = np.array(list(map(bool, body.texts)), np.bool_)[body.codes]
    if is_table:
        body = replace(body, codes=body.codes[is_filled.any(axis=1)])
        return Opened.of_table(_SheetTable(name, body, shape, first), options)
    lengths, codes = np.count_nonzero(is_filled, axis=1), body.codes[is_filled]
    labels, _ = without_unused(codes, list(map(from_cell, body.texts)))
    found = Found(offsets_of(lengths[lengths > 0]), codes, labels, "a basket a row" + shape.above(top > 0), True)
    interruptions = Interruptions.below(opening[:start], first[shape.first_row :], name, options, are_words=False)
    return Opened(name, lambda _: interruptions.left_out_of(found))


def _only_numbers_items(shape: Shape, rows: Rows, options: ReadOptions) -> bool:
    """Whether the header is `Item 1, Item 2…` above lists, which may have thousands of columns and need none."""
    if shape.header is None or options.needs_columns() or options.format not in (None, "baskets"):
        return False
    header, body = rows[shape.header], rows[shape.first_row :]
    is_series = len(headings.series(header)) == len(header) and headings.names_item(header[0].rstrip(digits))
    return is_series and cells.are_packed(body) and all(len(set(row)) == len(row) for row in map(cells.filled, body))


class _SheetTable(Table):
    untyped = True

    def __init__(self, name: str, body: Sheet, shape: Shape, first: Rows) -> None:
        self.name, self._body, self.has_header = name, body, shape.header is not None
        # A column may have its first value far down.
        is_filled = np.array(list(map(bool, body.texts)), np.bool_)[body.codes]
        rightmost = body.rows(is_filled.argmax(axis=0)[is_filled.any(axis=0)][-1:]) if len(body.codes) else []
        self.headings = shape.headings([*first, *rightmost])

    def sample(self) -> list[list[Any]]:
        rows = self._body.rows(slice(self.sample_size))
        return [[row[position] for row in rows] for position in range(len(self.headings))]

    def batches(self, positions: Sequence[int], job: Job) -> Iterator[Batch]:
        texts = from_labels(self._body.texts)
        yield (texts.take(from_numpy(self._body.codes[:, position])) for position in positions)

    def grids(self, positions: Sequence[int], job: Job) -> Iterator[tuple[Codes, list[str]]]:
        yield self._body.codes.take(positions, axis=1), self._body.texts
