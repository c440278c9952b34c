"""SPMF's transaction databases: item numbers between spaces, under lines such as `@ITEM=1=apple`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from basketry.errors import DataError
from basketry.io.read.file import File
from basketry.io.read.found import Found
from basketry.io.read.labels import from_cell
from basketry.io.read.lines import BasketLines
from basketry.io.read.opened import Opened
from basketry.io.read.options import ReadOptions
from basketry.runtime.job import Job

_MARKED = re.compile(rb"@(?<![^\r\n]@)(CONVERTED_FROM_TEXT|ITEM=\d+=)")
_REMARK = re.compile(rb"(?<![^\r\n])[@#%][^\r\n]*")
_NAME = re.compile(rb"(?<![^\r\n])@ITEM=(\d{1,18})=([^\r\n]*)")


def recognise(text: bytes) -> bool:
    return bool(_MARKED.search(text))


def open_spmf(file: File, options: ReadOptions) -> Opened:
    return Opened(file.name, partial(_read, file, options), parts=partial(_parts, file, options))


def _read(file: File, options: ReadOptions, job: Job) -> Found:
    return _named(BasketLines(file, options, " ").split(_without_remarks(file.blocks()), job), _names(file), file)


def _parts(file: File, options: ReadOptions, job: Job, size: int) -> Iterator[Found]:
    names, lines = _names(file), BasketLines(file, options, " ")
    for block in file.blocks(size):
        yield _named(lines.split(_without_remarks(lines.slices(block)), job), names, file)


def _names(file: File) -> dict[int, bytes]:
    """In a pass of their own, as a name may stand after the baskets that use it."""
    return {int(number): name for block in file.blocks() if b"@" in block for number, name in _NAME.findall(block)}


def _without_remarks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return (_REMARK.sub(b"", block) if any(mark in block for mark in b"@#%") else block for block in blocks)


def _named(found: Found, names: dict[int, bytes], file: File) -> Found:
    if isinstance(found.labels, list) and (
        wrong := [each for each in found.labels if not re.fullmatch(r"\d{1,18}", each or "0")]
    ):
        raise DataError(
            f"{file.name} holds {wrong[0]!r:.60} where SPMF has an item number.\n"
            "Try: a transaction database, without sequences (-1, -2) or utilities (:)"
        )
    numbers = [None if label is None else int(label) for label in found.labels]
    labels = [
        from_cell(file.decode(names[each])) if each in names else None if each is None else str(each)
        for each in numbers
    ]
    return replace(found, labels=labels, how="SPMF")
