"""SPMF's transaction databases: item numbers between spaces, under lines such as `@ITEM=1=apple`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from basketry.data.arrays import Ints
from basketry.data.labels import in_order, listed
from basketry.data.texts import Texts
from basketry.errors import DataError
from basketry.io.read.file import File
from basketry.io.read.formats import spmf_kernel
from basketry.io.read.formats.scanning import terminated, texts_at
from basketry.io.read.found import Found, without_unused
from basketry.io.read.labels import from_cells
from basketry.io.read.lines import BasketLines
from basketry.io.read.opened import Opened
from basketry.io.read.options import ReadOptions
from basketry.runtime.job import Job

_MARKED = re.compile(rb"@(?<![^\r\n]@)(CONVERTED_FROM_TEXT|ITEM=\d+=)")


def recognise(text: bytes) -> bool:
    return bool(_MARKED.search(text))


def open_spmf(file: File, options: ReadOptions) -> Opened:
    lines = BasketLines(file, options, " ")
    return Opened(file.name, partial(_read, lines), parts=partial(_parts, lines))


def _read(lines: BasketLines, job: Job) -> Found:
    names = _Names(lines.file)
    return names.given_to(lines.split(names.taken_from(lines.blocks()), job, lines.file.n_blocks))


def _parts(lines: BasketLines, job: Job, size: int) -> Iterator[Found]:
    names = _Names(lines.file)
    # A name may stand after the baskets that use it.
    for _ in names.taken_from(lines.blocks()):
        pass
    for block in lines.blocks(size):
        yield names.given_to(lines.split(_Names(lines.file).taken_from(lines.slices(block)), job))


class _Names:
    def __init__(self, file: File) -> None:
        self._file, self._numbers, self._texts = file, [np.empty(0, np.int64)], [Texts.of([])]

    def taken_from(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """The blocks without their names and remarks."""
        for block in blocks:
            if any(mark in block for mark in b"@#%"):
                text = terminated(self._file.as_utf8(block))
                block, numbers, spans = spmf_kernel.parted(text)
                self._numbers.append(numbers)
                self._texts.append(from_cells(texts_at(spans, text)))
            yield block

    def given_to(self, found: Found) -> Found:
        """An item without a name keeps its number, and one with several takes the last."""
        numbers, named = self._item_numbers(found), np.concatenate(self._numbers)
        distinct, places = in_order(np.concatenate([named, numbers]))
        row_of = np.full(len(distinct), -1, np.int32)
        row_of[places[: len(named)]] = np.arange(len(named))
        rows = row_of[places[len(named) :]]
        unnamed = np.flatnonzero(rows < 0)
        rows[unnamed] = len(named) + np.arange(len(unnamed))
        labels = Texts.join([*self._texts, Texts.of_numbers(numbers[unnamed])]).take(rows)
        return replace(found, labels=without_unused(found.codes, labels)[0], how="SPMF")

    def _item_numbers(self, found: Found) -> Ints:
        if isinstance(found.labels, np.ndarray) and found.labels.min(initial=0) >= 0:
            return found.labels
        labels = [str(label or 0) for label in listed(found.labels)]
        if wrong := [label for label in labels if not re.fullmatch(r"\d{1,18}", label)]:
            raise DataError(
                f"{self._file.name} holds {wrong[0]!r:.60} where SPMF has an item number.\n"
                "Try: a transaction database, without sequences (-1, -2) or utilities (:)"
            )
        return np.array(list(map(int, labels)), np.int64)
