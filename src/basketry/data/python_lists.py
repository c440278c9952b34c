"""Lists of codes as Python lists of labels, by the million."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from basketry.data.labels import Labels
from basketry.data.lists import ItemLists

ROWS_PER_BATCH = 1 << 12
_USES_TO_SHARE = 4
_BYTES_PER_LIST = 80
_BYTES_PER_ITEM = 8


def bytes_in_python(lists: ItemLists) -> int:
    return _BYTES_PER_LIST * len(lists) + _BYTES_PER_ITEM * len(lists.codes)


def in_batches(lists: ItemLists, labels: Labels) -> Iterator[list[list[Any]]]:
    """A few thousand lists at a time. Items share the objects of their labels, unless labels seldom recur."""
    shared = labels.tolist() if len(lists.codes) >= _USES_TO_SHARE * len(labels) else labels
    for start in range(0, len(lists), ROWS_PER_BATCH):
        with collector_paused():
            batch = lists.between(start, start + ROWS_PER_BATCH).labelled(shared)
        yield batch


def python_lists(lists: ItemLists, labels: Labels) -> list[list[Any]]:
    with collector_paused():
        return list(chain.from_iterable(in_batches(lists, labels)))


@contextmanager
def collector_paused() -> Iterator[None]:
    """The collector would search the new lists for cycles again and again, at several times the cost of making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
