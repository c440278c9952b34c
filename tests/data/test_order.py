import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry.data.lists import ItemLists
from basketry.data.order import Key, contenders, order_by
from basketry.data.reorder import reordered
from basketry.runtime.job import Job

floats = st.floats() | st.sampled_from([0.0, -0.0, 1.0, math.nextafter(1, 2), math.nan])
integers = st.integers(-(2**63), 2**63 - 1) | st.integers(0, 2)
lists = st.lists(st.sampled_from([0, 1, 2**31 - 1]), max_size=5)


@given(st.lists(st.tuples(floats, integers, lists, st.sampled_from("ab")), max_size=40), st.data())
def test_any_columns_sort_as_python_does(rows, data):
    places = data.draw(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=4))
    values = [[row[place] for row in rows] for place in range(4)]
    columns = np.array(values[0]), np.array(values[1], np.int64), ItemLists.of(values[2]), np.array(values[3], object)
    expected = list(range(len(rows)))
    for place, descending in reversed(places):
        comparable = [(len(each), each) for each in values[2]] if place == 2 else values[place]
        known = [row for row in expected if comparable[row] == comparable[row]]
        unknown = [row for row in expected if row not in known]
        expected = sorted(known, key=comparable.__getitem__, reverse=descending) + unknown
    assert order_by([Key(columns[place], descending) for place, descending in places]).tolist() == expected


@pytest.mark.parametrize("n_values", [3, 300, 30_000])
def test_runs_of_every_size_are_settled_on_threads(n_values):
    random, job = np.random.default_rng(n_values), Job(3)
    coarse, fine = random.integers(n_values, size=400_000) / 7, random.integers(2**40, size=400_000)
    order = order_by([Key(coarse), Key(fine)], job)
    assert np.array_equal(order, np.lexsort((fine, coarse)))
    some = ItemLists(np.arange(400_001) * 3 // 2, np.arange(600_000, dtype=np.int32))
    assert np.array_equal(reordered(fine, order, job), fine[order])
    assert np.array_equal(reordered(some, order, job).offsets, some.take(order).offsets)
    assert np.array_equal(reordered(some, order, job).codes, some.take(order).codes)


def test_contenders_include_every_tie_and_nan_only_if_needed():
    merit = np.array([math.nan, 1, 3, 1, 0])
    assert [contenders(merit, top).tolist() for top in (1, 2, 4)] == [[2], [1, 2, 3], [1, 2, 3, 4]]
    assert contenders(np.array([math.nan, 1, math.nan]), 2).tolist() == [0, 1, 2]
