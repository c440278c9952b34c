"""Joins baskets that were read apart, each part under labels of its own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from basketry.data import lists_kernel
from basketry.data.baskets import Baskets
from basketry.data.labels import Labels
from basketry.data.lists import ItemLists, offsets_of
from basketry.io.read.found import joined_details
from basketry.io.read.labels import as_integers
from basketry.runtime.job import Job
from basketry.runtime.pipeline import Stop


def merged(parts: Sequence[Baskets], job: Job, *, untyped: bool = False) -> Baskets:
    """End to end. `untyped` labels become whole numbers if all of them are, as `read` has it."""
    if len(types := {type(part.labels[0]) for part in parts if part.labels}) > 1:
        common = float if types == {int, float} else str
        parts = [replace(part, labels=Labels.of(map(common, part.labels))) for part in parts]
    given = list(dict.fromkeys(chain.from_iterable(part.labels for part in parts)))
    typed = as_integers(given) if untyped else given
    order = sorted(range(len(given)), key=typed.__getitem__)
    code_of = {given[place]: code for code, place in enumerate(order)}
    first_rows = offsets_of([len(part) for part in parts])
    first_items = offsets_of([len(part.lists.codes) for part in parts])
    offsets, codes = np.zeros(first_rows[-1] + 1, np.int64), np.empty(first_items[-1], np.int32)

    def place(at: int, _: Stop) -> None:
        part = parts[at]
        new_code = np.fromiter(map(code_of.__getitem__, part.labels), np.int32, len(part.labels))
        lists_kernel.translate(part.lists.codes, new_code, codes[first_items[at] : first_items[at + 1]])
        np.add(part.lists.offsets[1:], first_items[at], out=offsets[first_rows[at] + 1 : first_rows[at + 1] + 1])

    job.map(place, range(len(parts)), title="Reading")
    details = [{"ids": part.ids, "source_rows": part.source_rows, "attributes": part.attributes} for part in parts]
    return Baskets(ItemLists(offsets, codes), Labels.of(typed[at] for at in order), **joined_details(details))
