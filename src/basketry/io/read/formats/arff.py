"""Weka's ARFF, dense and sparse. An attribute that is a flag is an item by its name; others give `name=value`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.data.arrow import from_labels, from_numpy
from basketry.data.lists import ItemLists
from basketry.errors import DataError
from basketry.io.read import cells
from basketry.io.read.columns import Column
from basketry.io.read.entries import Entries, into_baskets
from basketry.io.read.file import File
from basketry.io.read.found import Found, without_unused
from basketry.io.read.keys import by_row
from basketry.io.read.layouts import read_by_batch, read_planned
from basketry.io.read.numbers import parse_number
from basketry.io.read.objects import read_lists
from basketry.io.read.opened import Opened
from basketry.io.read.options import COLUMN_OPTIONS, ReadOptions
from basketry.io.read.plan import make_plan
from basketry.io.read.table import Batch, Table
from basketry.runtime.job import Job

# A quote that is never closed takes the rest of its line, which is then not searched again from each later quote.
_WORD = r"""'(?:[^'\\]++|\\.)*+'?+|"(?:[^"\\]++|\\.)*+"?+"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_WORD}|[^\s{{]+)\s*(?:\{{((?:{_WORD}|[^}}])*+)\}}|(\w+))", re.IGNORECASE)
_CELL = re.compile(rf"((?:{_WORD}|[^,%])*+)(?:,|%.*|$)")
_SPARSE_ROW = re.compile(rf"""\{{((?:[^'"}}]++|{_WORD})*+)\}}\s*(%.*)?""")
_PAIR = re.compile(r"\s*(\d{1,9})\s+(.+)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_BYTES_PER_SPARSE_ROW = 256
_NUMERIC = ("numeric", "real", "integer")


class _Domain:
    """The values that a nominal attribute declares. A million attributes may share one."""

    def __init__(self, text: str) -> None:
        self.values = values = list(map(_unquoted, _cells(text)))
        self.declared = frozenset(values)
        present = [each for each in values if not cells.is_absent(each)]
        self.flag = present[0] if len(values) <= 2 and len(present) == 1 and cells.are_flags(values) else None
        """The value that means yes, if they are a flag."""


class _Attribute(NamedTuple):
    name: str
    domain: _Domain | None
    is_numeric: bool

    def item(self, value: str) -> str | None:
        if value == "?":
            return None
        if self.domain and value not in self.domain.declared:
            raise DataError(f"The attribute {self.name!r} has the value {value!r:.60}, which it does not declare.")
        if self.domain and self.domain.flag is not None:
            return self.name if value == self.domain.flag else None
        return f"{self.name}={value}"


def open_arff(file: File, options: ReadOptions) -> Opened:
    parts = partial(arff_parts, file, options)
    return Opened(file.name, lambda job: next(parts(job, None)), parts=parts, splits_baskets=bool(options.basket))


def arff_parts(file: File, options: ReadOptions, job: Job, size: int | None) -> Iterator[Found]:
    """Of about `size` bytes. All in one without a size, or where visits or quantile bins need all rows."""
    attributes, rows = _parts(file)
    first = next(rows, "")
    if first.startswith("{"):
        options.refuse(COLUMN_OPTIONS, f"{file.name} is sparse ARFF")
        others = None if size is None else size // _BYTES_PER_SPARSE_ROW
        for row in chain([first], rows):
            yield _read_sparse(file, attributes, chain([row], islice(rows, others)))
        return
    table = _Dense(file, attributes)
    options = replace(options, format=None if options.basket and options.item else "table")
    plan = make_plan(table, options)
    has_numbers = plan.layout == "table" and any(attributes[position].is_numeric for position in plan.items)
    if size is None or plan.time or (has_numbers and options.has_quantile_bins()):
        parts: Iterable[Found] = [read_planned(table, plan, options, job)]
    else:
        parts = read_by_batch(table, plan, options, job)
    yield from (replace(found, how=f"ARFF, {found.how}") for found in parts)


class _Dense(Table):
    untyped = True

    def __init__(self, file: File, attributes: list[_Attribute]) -> None:
        self.name, self._file, self._attributes = file.name, file, attributes
        self.headings = [attribute.name for attribute in attributes]

    def sample(self) -> list[list[Any]]:
        return [column.to_pylist() for column in next(self._columns(self.sample_size), [])] or [
            [] for _ in self.headings
        ]

    def batches(self, positions: Sequence[int], job: Job) -> Iterator[Batch]:
        for columns in self._columns((1 << 19) // len(self.headings) + 1):
            yield [columns[position] for position in positions]

    def nominal_items(self, position: int, column: Column) -> list[str | None] | None:
        attribute = self._attributes[position]
        return None if attribute.is_numeric else [attribute.item(value or "?") for value in column.texts()]

    def _columns(self, size: int) -> Iterator[list[pa.Array]]:
        rows = _parts(self._file)[1]
        while some := [self._row(line) for _, line in zip(range(size), rows, strict=False)]:
            coded = read_lists(some)
            values = from_labels(
                ["" if each is None or each.strip() == "?" else _unquoted(each) for each in coded.labels]
            )
            codes = coded.codes.reshape(len(some), -1).T.copy()
            yield [values.take(from_numpy(each)) for each in codes]

    def _row(self, line: str) -> list[str]:
        row = _cells(line)
        if len(row) != len(self.headings):
            raise DataError(
                f"{self.name} declares {len(self.headings)} attributes, and has a row of {len(row)}: {line!r:.100}\n"
                "Check that the file is complete. Rows with weights are not supported."
            )
        return row


def _read_sparse(file: File, attributes: list[_Attribute], lines: Iterable[str]) -> Found:
    """A number is a quantity. What a row leaves out has its attribute's first value, unless that is the only one."""
    found = read_lists(_sparse_row(line, file) for line in lines)
    pairs = [None if each is None else _pair(each, attributes, file) for each in found.labels]
    rows = np.repeat(np.arange(len(found.offsets) - 1), np.diff(found.offsets))
    entries = [Entries(found.codes, [pair and _sparse_item(attributes[pair[0]], pair[1]) for pair in pairs], rows)]
    for number, attribute in enumerate(attributes):
        if (domain := attribute.domain) and len(domain.values) > 1 and (item := attribute.item(domain.values[0])):
            stated = [code for code, pair in enumerate(pairs) if pair and pair[0] == number]
            silent = ItemLists(found.offsets, found.codes).count_among(stated) == 0
            entries.append(Entries(silent.astype(np.int32) - 1, [item]))
    offsets, codes, labels = into_baskets(entries, by_row(len(found.offsets) - 1, None, ()))
    return Found(offsets, codes, without_unused(codes, labels)[0], "sparse ARFF", untyped=True)


def _sparse_row(line: str, file: File) -> list[str]:
    if not (found := _SPARSE_ROW.fullmatch(line)):
        raise DataError(f"{file.name} has a row that is not sparse like its first: {line!r:.100}\nCheck that row.")
    return _cells(found[1])


def _pair(cell: str, attributes: list[_Attribute], file: File) -> tuple[int, str]:
    found = _PAIR.fullmatch(cell)
    if not found or int(found[1]) >= len(attributes):
        raise DataError(f"{file.name} holds {cell!r:.60}, not an attribute's number and a value.\nCheck that row.")
    return int(found[1]), _unquoted(found[2])


def _sparse_item(attribute: _Attribute, value: str) -> str | None:
    if not attribute.is_numeric:
        return attribute.item(value)
    if (quantity := parse_number(value, ".")) is None:
        raise DataError(f"The numeric attribute {attribute.name!r} has the value {value!r:.60}.\nCheck that row.")
    return attribute.name if quantity > 0 else None


def _parts(file: File) -> tuple[list[_Attribute], Iterator[str]]:
    """The attributes, and the lines of data."""
    stripped = (line.strip() for block in file.blocks() for line in re.split(r"[\r\n]+", file.decode(block)))
    lines = (line for line in stripped if line and not line.startswith("%"))
    attributes: list[_Attribute] = []
    domain_of = cache(_Domain)
    for line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes, lines
        if (found := _ATTRIBUTE.match(line)) and (kind := (found[3] or "").lower()) != "relational":
            domain = None if found[2] is None else domain_of(found[2])
            attributes.append(_Attribute(_unquoted(found[1]), domain, kind in _NUMERIC))
        elif not line.lower().startswith("@relation"):
            raise DataError(f"{file.name} has {line!r:.100} where ARFF declares an attribute.\nCheck that line.")
    raise DataError(f"{file.name} has no @data line.\nCheck that it is a complete ARFF file.")


def _cells(line: str) -> list[str]:
    if "'" in line or '"' in line or "%" in line:
        return _CELL.findall(line + ",")[:-1]
    return line.split(",")


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) < 2 or cell[0] != cell[-1] or cell[0] not in "'\"":
        return cell
    if "\\" not in cell:
        return cell[1:-1]
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1])
