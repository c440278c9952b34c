from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from basketry.api.options import item_codes
from basketry.data import labels_kernel
from basketry.data.braces import member
from basketry.data.labels import Labels, in_order
from basketry.io.baskets.text import cell
from basketry.io.read.labels import from_cell
from basketry.io.results.jsonl import as_json


def check_order(labels):
    ordered, places = in_order(labels)
    assert ordered == sorted(set(labels) - {None})
    assert [None if place < 0 else ordered[place] for place in places] == labels


@given(st.sampled_from(["", "é", "a long shared start"]), st.lists(st.none() | st.text("a\0é\ud800😀", max_size=11)))
def test_texts_come_in_the_order_of_python(start, ends):
    check_order([end if end is None else start + end for end in ends * 2])


@pytest.mark.parametrize(
    "labels",
    [[], [None], [3, None, -1, 3], [2**63, 1, 1], [(2, 1), (1, 2), (2, 1)], [True, False], [date.max, date.min], [0.5]],
)
def test_other_labels_keep_their_type(labels):
    check_order(labels)
    assert set(map(type, in_order(labels)[0])) <= set(map(type, labels))


@given(st.lists(st.text("a é😀", max_size=4)))
def test_utf8_cuts_between_the_texts(texts):
    offsets, text = labels_kernel.utf8(texts)
    assert [each.tobytes().decode() for each in np.split(np.frombuffer(text, np.uint8), offsets)[1:-1]] == texts


@given(st.lists(st.text("a ='\"\t\x1f\xa0\u0301\ufeff", max_size=4)))
def test_only_cells_that_need_no_tidying_are_passed_over(cells):
    assert labels_kernel.tidied(cells, from_cell) == list(map(from_cell, cells))


@pytest.mark.parametrize("spell", [str, int, lambda number: number + 2**63 - 10_000])
def test_a_few_of_many_labels_become_a_table_of_the_same_type(spell):
    baskets = bk.read([[spell(number)] for number in range(20_000)] + [[spell(7), spell(300)]] * 2)
    few, every = (bk.itemsets(baskets, min_count=count).to_arrow() for count in (2, 1))
    assert few.schema.types == every.schema.types
    assert sorted(map(sorted, few["itemset"].to_pylist())) == sorted(
        [[spell(7)], [spell(300)], sorted([spell(7), spell(300)])]
    )


@given(st.lists(st.integers() | st.text('aZ0_-./:=@,; é"', max_size=3)))
def test_what_skips_its_spelling_would_be_spelled_the_same(labels):
    for spell, quote in ((cell, ""), (member, ""), (as_json, '"')):
        texts = labels_kernel.spelled(labels, list(range(len(labels))), spell, quote, "|")
        assert texts == [spell(label) + "|" for label in labels]


def test_a_misspelt_item_is_matched_among_many():
    labels = [f"item {number:05}" for number in range(30_000)]
    with pytest.raises(bk.OptionError, match="'item 29999'"):
        item_codes("containing", "Item 29999", Labels.of(labels))
