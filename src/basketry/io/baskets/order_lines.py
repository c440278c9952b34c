"""CSV with a row `basket,item` for each item. An empty basket has one row with a blank item."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np

from basketry.data.baskets import Baskets, plain_keys
from basketry.data.labels import Labels
from basketry.data.lists import ItemLists
from basketry.data.texts import Texts
from basketry.io.baskets.text import cell, distinct_as_text, one_each, plain_within, write_lists
from basketry.runtime.job import Job

_BASKETS_PER_WRITE = 1 << 17


def write(chunks: Iterable[Baskets], file: BinaryIO, format: str, job: Job) -> None:
    file.write(b"basket,item\n")
    written = 0
    for chunk in distinct_as_text(chunks):
        # Each write spells its labels anew, so it must be large enough to pay for that.
        step = max(_BASKETS_PER_WRITE, len(chunk.labels))
        for start in range(0, len(chunk), step):
            lists, labels = chunk.lists.between(start, start + step), chunk.labels
            items, lengths = lists.codes, lists.lengths()
            if not lengths.all():
                items = np.insert(items, lists.offsets[:-1][lengths == 0], len(labels))
                lengths, labels = np.maximum(lengths, 1), _followed_by(labels, Labels.of([""]))
            keys = (
                Labels(np.arange(len(lists)) + written + 1)
                if chunk.ids is None
                else _keys(chunk.ids.slice(start, step))
            )
            if keys.numbers is not None:
                rows, numbers = one_each(items), np.repeat(keys.numbers, lengths)
            else:
                codes = np.column_stack([np.repeat(np.arange(len(keys), dtype=np.int32) + len(labels), lengths), items])
                rows, numbers = ItemLists(np.arange(0, codes.size + 1, 2), codes.ravel()), None
                labels = _followed_by(labels, keys)
            write_lists(rows, labels, file, job, spell=cell, separator=",", inner=plain_within(labels), numbers=numbers)
            written += len(lists)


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
