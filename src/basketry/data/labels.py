"""The labels of items: holding them, putting them in order and finding them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from numbers import Real
from os.path import commonprefix
from types import NoneType
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from basketry.data import labels_kernel
from basketry.data.arrays import Bytes, Codes, Ints
from basketry.data.lists import ItemLists

if TYPE_CHECKING:
    import pyarrow


class Labels(Sequence[Any]):
    """What each item code stands for. It reads, prints and compares like a list, and never changes.

    There may be millions, so code that wants only some should `take` them before it asks for Python objects.
    """

    def __init__(self, values: list[Any]) -> None:
        self._values = values

    @staticmethod
    def of(values: Iterable[Any]) -> "Labels":
        """These labels, in the order given."""
        if isinstance(values, Labels):
            return values
        return Labels(values.tolist() if isinstance(values, np.ndarray) else list(values))

    @cached_property
    def numbers(self) -> Ints | None:
        """The labels, if all are whole numbers of 64 bits."""
        values = self._values
        fit = set(map(type, values)) == {int} and -(2**63) <= min(values) <= max(values) < 2**63
        return np.array(values, np.int64) if fit else None

    @cached_property
    def is_text(self) -> bool:
        return set(map(type, self._values)) <= {str}

    def utf8(self) -> tuple[Ints, Bytes]:
        """`offsets` and `data`, where `data[offsets[code]:offsets[code + 1]]` is `str(label)`. Do not change them."""
        offsets, data = labels_kernel.utf8(list(map(str, self._values)))
        return offsets, np.frombuffer(data, np.uint8)

    def tolist(self) -> list[Any]:
        """A Python object for every label, made once and shared. Do not change the list."""
        return self._values

    def to_arrow(self) -> "pyarrow.Array":
        """Text becomes `large_string`, and whole numbers `int64`."""
        from basketry.data.arrow import from_labels

        return from_labels(self._values)

    def take(self, codes: Codes | Ints | Sequence[int]) -> "Labels":
        return Labels([self._values[code] for code in np.asarray(codes).tolist()])

    def find(self, wanted: Sequence[Any]) -> Codes:
        """The code of each of `wanted`, a few or all of another `Labels`, or -1. These labels must ascend.

        An equal number finds a label, as a frame with gaps makes 1.0 of 1. So does its text, which is all that a
        command has.
        """
        codes = [_code_of_equal(label, self._values) for label in wanted]
        code_of = {str(label): code for code, label in enumerate(self)} if -1 in codes else {}
        pairs = zip(wanted, codes, strict=True)
        return np.array([code_of.get(str(label), -1) if code < 0 else code for label, code in pairs], np.int32)

    def __len__(self) -> int:
        return len(self._values)

    @overload
    def __getitem__(self, key: SupportsIndex) -> Any: ...
    @overload
    def __getitem__(self, key: slice) -> "Labels": ...

    def __getitem__(self, key: Any) -> Any:
        return Labels(self._values[key]) if isinstance(key, slice) else self._values[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        return self._values == (other._values if isinstance(other, Labels) else other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(self._values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._values, dtype)


def in_order(labels: Sequence[Any] | Ints) -> tuple[Labels, Codes]:
    """The distinct labels in ascending order, and the place among them of each given one, or -1 for None."""
    ordered, places = _in_order(labels if isinstance(labels, list | np.ndarray) else list(labels))
    return Labels(ordered), places


def _in_order(labels: list[Any] | Ints) -> tuple[list[Any], Codes]:
    if isinstance(labels, np.ndarray):
        numbers, inverse = np.unique(labels, return_inverse=True)
        return numbers.tolist(), inverse.astype(np.int32)
    places, types = np.full(len(labels), -1, np.int32), set(map(type, labels))
    if NoneType in types:
        present = [label is not None for label in labels]
        ordered, places[present] = _in_order([label for label in labels if label is not None])
        return ordered, places
    if types == {int} and -(2**63) <= min(labels) <= max(labels) < 2**63:
        return _in_order(np.array(labels, np.int64))
    order, tied = _by_leading_bytes(labels) if types == {str} else (np.arange(len(labels)), np.arange(len(labels)))
    order[tied] = sorted(order[tied].tolist(), key=labels.__getitem__)
    objects, is_new = np.fromiter(labels, object, len(labels))[order], np.ones(len(labels), bool)
    is_new[tied[1:]] = objects[tied[1:]] != objects[tied[:-1]]
    places[order] = np.cumsum(is_new) - 1
    return (objects if is_new.all() else objects[is_new]).tolist(), places


def in_use(lists: Iterable[ItemLists], n_labels: int) -> tuple[list[int], Codes]:
    """The codes that `lists` hold, which may be a few of millions, and the place among them of each such code."""
    is_used = np.zeros(n_labels, bool)
    for each in lists:
        is_used |= each.item_counts(n_labels) > 0
    return np.flatnonzero(is_used).tolist(), np.cumsum(is_used, dtype=np.int32) - 1


def _by_leading_bytes(texts: list[str]) -> tuple[Ints, Ints]:
    """An order, and the places in it that are still open. NumPy sorts numbers many times faster than Python texts."""
    shared = commonprefix([min(texts), max(texts)]).encode("utf-8", "surrogatepass")  # noqa: RUF071
    keys = labels_kernel.leading_bytes(texts, len(shared))
    order = np.argsort(keys)
    equal = np.diff(keys[order]) == 0
    return order, np.flatnonzero(np.append(equal, False) | np.append(False, equal))


def _code_of_equal(wanted: Any, labels: list[Any]) -> int:
    kind = str if isinstance(wanted, str) else Real | Decimal
    if labels and isinstance(wanted, kind) and isinstance(labels[0], kind) and not isinstance(wanted, bool):
        code = bisect_left(labels, wanted)
        return code if code < len(labels) and labels[code] == wanted else -1
    return -1
