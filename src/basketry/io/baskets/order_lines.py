"""CSV with a row `basket,item` for each item. An empty basket has one row with a blank item."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np

from basketry.data.baskets import Baskets, plain_keys
from basketry.data.labels import Labels
from basketry.data.lists import ItemLists
from basketry.data.result import Column
from basketry.data.texts import Texts
from basketry.io.baskets.text import cell, distinct_as_text, one_each, plain_within, write_lines
from basketry.runtime.job import Job

_BASKETS_PER_WRITE = 1 << 17


def write(chunks: Iterable[Baskets], file: BinaryIO, format: str, job: Job) -> None:
    file.write(b"basket,item\n")
    written = 0
    for chunk in distinct_as_text(chunks):
        # Each write spells its labels anew, so it must be large enough to pay for that.
        step = max(_BASKETS_PER_WRITE, len(chunk.labels))
        for start in range(0, len(chunk), step):
            lists = chunk.lists.between(start, start + step)
            numbers = np.arange(len(lists)) + written + 1
            keys = Labels(numbers) if chunk.ids is None else _keys(chunk.ids.slice(start, step))
            columns, labels = _columns(keys, lists, chunk.labels)
            write_lines(columns, labels, file, job, marks=("", ",", "\n"), spell=cell, inner=plain_within(labels))
            written += len(lists)


def _columns(keys: Labels, lists: ItemLists, labels: Labels) -> tuple[list[Column], Labels]:
    """The basket and the item of each row: as numbers, or as codes of the labels that come with them."""
    codes, lengths = lists.codes, lists.lengths()
    if not lengths.all():
        codes = np.insert(codes, lists.offsets[:-1][lengths == 0], len(labels))
        lengths, labels = np.maximum(lengths, 1), _followed_by(labels, Labels.of([""]))
    items = one_each(codes) if labels.numbers is None else labels.numbers.take(codes)
    if keys.numbers is not None:
        return [np.repeat(keys.numbers, lengths), items], labels
    return [one_each(np.repeat(np.arange(len(keys)) + len(labels), lengths)), items], _followed_by(labels, keys)


def _keys(ids: Any) -> Labels:
    from basketry.data.arrow import is_packed, to_labels

    return Labels(to_labels(ids) if is_packed(ids) else plain_keys(ids))


def _followed_by(labels: Labels, others: Labels) -> Labels:
    """As text where that changes no cell. Text that starts with a minus gets a guard, and a number does not."""
    if all(
        each.is_text or (each.numbers is not None and each.numbers.min(initial=0) >= 0) for each in (labels, others)
    ):
        return Labels(Texts.join([labels.texts(), others.texts()]))
    return Labels([*labels, *others])
