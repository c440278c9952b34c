import pickle

import pytest

import basketry as bk


def test_baskets_are_taken_by_a_list_of_numbers():
    baskets = bk.read([["a"], ["b", "c"], ["d"]])
    assert list(baskets.take([2, 0])) == [["d"], ["a"]]
    assert list(baskets.take([])) == []
    with pytest.raises(bk.OptionError, match="by their numbers"):
        baskets.take([True, False, True])
    with pytest.raises(IndexError):
        baskets.take([3])


def test_baskets_on_the_disk_say_why_they_cannot_be_pickled(tmp_path):
    (path := tmp_path / "many.txt").write_text("1 2 3 4\n2 5\n" * 20_000)
    with pytest.raises(bk.TooLargeError, match="cannot be pickled"):
        pickle.dumps(bk.scan(path, memory_limit="1MB"))
