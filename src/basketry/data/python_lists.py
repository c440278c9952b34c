"""Lists of codes as Python lists of labels, by the million."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from basketry.data.labels import Labels
from basketry.data.lists import ItemLists

_ROWS_PER_SLICE = 1 << 16
_BYTES_PER_LIST = 80
_BYTES_PER_ITEM = 8


def bytes_in_python(lists: ItemLists) -> int:
    return _BYTES_PER_LIST * len(lists) + _BYTES_PER_ITEM * len(lists.codes)


def python_lists(lists: ItemLists, labels: Labels) -> list[list[Any]]:
    """Made in slices, between which Ctrl-C is heard."""
    made: list[list[Any]] = []
    with _collector_paused():
        for start in range(0, len(lists), _ROWS_PER_SLICE):
            made += lists.between(start, start + _ROWS_PER_SLICE).labelled(labels)
    return made


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The collector would search the new lists for cycles again and again, at several times the cost of making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
