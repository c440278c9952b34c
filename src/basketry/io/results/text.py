"""What the text formats share. Each describes its rows as a `Layout`, and one kernel writes them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, BinaryIO

import numpy as np

from basketry.data import labels_kernel
from basketry.data.arrays import Bytes, Codes
from basketry.data.lists import ItemLists
from basketry.data.printable import printable
from basketry.data.result import Column, Result
from basketry.errors import DataError
from basketry.io.results import text_kernel
from basketry.io.results.source import Source
from basketry.io.results.text_kernel import SPARE

_LONGEST_NUMBER = len("-2.2250738585072014e-308")


@dataclass(frozen=True, kw_only=True)
class Layout:
    header: str = ""
    columns: Sequence[str]
    marks: Sequence[str]
    """What stands before each column, and then what ends the row."""
    separator: str
    """What stands between the items of a list."""
    label: Callable[[Any], str]
    cell: Callable[[Any], str]
    """Spells a value of a column that holds neither lists nor numbers."""
    quote: str = ""
    """What stands around a plain word. Those, and whole numbers, are not shown to `label` and `cell`."""
    not_finite: tuple[str, str, str] = ("inf", "-inf", "nan")


def marks_around(openings: Sequence[str], closings: Sequence[str], between: str, start: str, end: str) -> list[str]:
    """The marks of a row whose columns each have an opening and a closing."""
    inner = [closing + between + opening for closing, opening in zip(closings, openings[1:], strict=False)]
    return [start + openings[0], *inner, closings[-1] + end]


def write_text(source: Source, file: BinaryIO, layout: Layout) -> int:
    encoder = _Encoder(layout, source.summary.labels.tolist(), on_terminal=file.isatty())
    header, rows = layout.header.encode(), 0
    # The header waits for the first rows, so that a refusal leaves nothing in a pipe.
    with source.map(encoder.encode) as batches:
        for lines in batches:
            file.write(header)
            _write_all(file, lines.buffer[: lines.nbytes])
            header, rows = b"", rows + lines.rows
            encoder.spare_buffers.append(lines.buffer)
    file.write(header)
    return rows


def _write_all(file: BinaryIO, text: Bytes) -> None:
    # Under `python -u` standard output is a raw file, which may take only a part.
    while len(text):
        text = text[file.write(text.data) :]


@dataclass(frozen=True)
class _Lines:
    buffer: Bytes
    nbytes: int
    rows: int


class _LabelPool:
    """Each label's text with the separator after it, encoded when it is first used. Threads may share it."""

    def __init__(self, labels: list[Any], spell: Callable[[Any], str], separator: str, quote: str) -> None:
        self._labels, self._spell, self._separator, self._quote = labels, spell, separator, quote
        self._pool, self._used = np.zeros(SPARE, np.uint8), 0
        self._starts, self._lengths = np.empty(len(labels), np.int64), np.full(len(labels), -1, np.int32)
        self._growing = threading.Lock()

    def field(self, lists: ItemLists) -> tuple[text_kernel.Field, int]:
        """The field that writes `lists`, and the most bytes that they take."""
        missing = np.empty_like(lists.codes)
        size, n_missing = text_kernel.measure(lists.codes, self._lengths, missing)
        if n_missing:
            with self._growing:
                self._add(missing[:n_missing])
            size += text_kernel.measure(missing[:n_missing], self._lengths, missing)[0]
        tables = self._pool, self._starts, self._lengths
        return text_kernel.ListField(lists.offsets, lists.codes, *tables, len(self._separator)), size

    def _add(self, codes: Codes) -> None:
        missing = text_kernel.distinct_missing(codes, self._lengths)
        try:
            texts = labels_kernel.spelled(self._labels, missing, self._spell, self._quote, self._separator)
            offsets, text = labels_kernel.utf8(texts)
        except UnicodeEncodeError as error:
            raise DataError(f"{error.object!r} is not valid Unicode, so it cannot be written.") from error
        offsets, places = offsets + self._used, np.array(missing, np.int64)
        if offsets[-1] + SPARE > len(self._pool):
            self._pool = np.concatenate([self._pool, np.zeros(offsets[-1] + SPARE, np.uint8)])
        self._pool[self._used : offsets[-1]] = np.frombuffer(text, np.uint8)
        self._used = offsets[-1]
        # The lengths come last: they tell other threads that a label is ready.
        self._starts[places] = offsets[:-1]
        self._lengths[places] = np.diff(offsets)


class _Encoder:
    def __init__(self, layout: Layout, labels: list[Any], *, on_terminal: bool) -> None:
        def harmless(spell: Callable[[Any], str]) -> Callable[[Any], str]:
            return (lambda value: printable(spell(value))) if on_terminal else spell

        self._layout, self._cell = layout, harmless(layout.cell)
        self._marks = [mark.encode() for mark in layout.marks]
        self._labels = _LabelPool(labels, harmless(layout.label), layout.separator, layout.quote)
        self.spare_buffers: list[Bytes] = []
        """Those that have been written out. Fresh memory costs as much as filling it."""

    def encode(self, batch: Result) -> _Lines:
        fields, sizes = zip(*(self._field(batch.column(name)) for name in self._layout.columns), strict=True)
        out = self._buffer(sum(sizes) + len(batch) * sum(map(len, self._marks)) + SPARE)
        first = text_kernel.Field().open_with(self._marks[-1], None, out)
        for field, mark in reversed(list(zip(fields, self._marks, strict=False))):
            first = field.open_with(mark, first, out)
        return _Lines(out, first.write_rows(len(batch)), len(batch))

    def _buffer(self, size: int) -> Bytes:
        with suppress(IndexError):
            if size <= len(spare := self.spare_buffers.pop()) <= 8 * size:
                return spare
        return np.empty(size + size // 4, np.uint8)

    def _field(self, values: Column) -> tuple[text_kernel.Field, int]:
        if isinstance(values, ItemLists):
            return self._labels.field(values)
        room = _LONGEST_NUMBER * len(values)
        if values.dtype.kind == "f":
            words = [word.encode() for word in self._layout.not_finite]
            bits = np.ascontiguousarray(values, np.float64).view(np.uint64)
            return text_kernel.FloatField(bits, _powers_of_ten(), words), room
        if values.dtype.kind in "iu" and np.can_cast(values.dtype, np.int64):
            return text_kernel.NumberField(np.ascontiguousarray(values, np.int64).view(np.uint64)), room
        # Any other cell is written as a list of one.
        rows = np.arange(len(values) + 1)
        pool = _LabelPool(values.tolist(), self._cell, "", self._layout.quote)
        return pool.field(ItemLists(rows, rows[:-1].astype(np.int32)))


@cache
def _powers_of_ten() -> Any:
    """The table that `digits_inline` describes."""
    words: list[int] = []
    for exponent in range(-292, 325):
        power = 10 ** abs(exponent)
        above, below = (
            (power << 128, 1 << power.bit_length()) if exponent >= 0 else (1 << 127 + power.bit_length(), power)
        )
        words += divmod(-(-above // below), 1 << 64)
    return np.array(words, np.uint64)
