# mypy: disable-error-code="valid-type,untyped-decorator,no-any-return"
"""Gives each distinct Python object a code. Objects of different types are distinct, so True is not 1."""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_CheckExact, PyList_GET_ITEM, PyList_GET_SIZE
from cython.cimports.cpython.long import PyLong_CheckExact

from basketry.errors import DataError
from basketry.io.read.coder_inline import Coder, enlarged

_DIRECT_NUMBERS = 1 << 20


@cython.final
@cython.cclass
class ObjectCoder:
    """While only ints have come, their codes are those of `ints`. After that, a dict gives the codes."""

    ints: Coder
    only_ints: cython.bint
    code_of: dict[Any, int]
    objects: list[Any]
    codes: cython.int[::1]
    n_codes: cython.longlong

    def __init__(self, expected: int) -> None:
        self.ints, self.only_ints = Coder(_DIRECT_NUMBERS), True
        self.code_of, self.objects = {}, []
        self.codes, self.n_codes = np.empty(expected, np.int32), 0

    def found(self) -> tuple[Any, Any]:
        """Every code so far, and what each stands for: an array if all are ints, and otherwise a list."""
        return np.asarray(self.codes)[: self.n_codes], self.ints.numbers() if self.only_ints else self.objects

    def add_stream(self, baskets: Any, at_most: int, as_list: Any) -> Any:
        """From an iterator. Returns where each ends among the codes. `as_list` converts one that is not a list."""
        ends: cython.longlong[::1] = np.empty(at_most, np.int64)
        row: cython.Py_ssize_t = 0
        for basket in baskets:
            self._add_basket(basket, as_list)
            ends[row] = self.n_codes
            row += 1
            if row == ends.shape[0]:
                break
        return np.asarray(ends)[:row]

    def add_stored(self, baskets: list[Any], start: cython.Py_ssize_t, at_most: int, as_list: Any) -> Any:
        """As `add_stream`, from `baskets[start:]`."""
        ends: cython.longlong[::1] = np.empty(at_most, np.int64)
        row: cython.Py_ssize_t = 0
        # The usual case has a loop of its own, tight enough for the cache misses of several baskets to overlap.
        try:
            while row < min(ends.shape[0], len(baskets) - start) and self._add_ints(
                cython.cast(object, PyList_GET_ITEM(baskets, start + row))
            ):
                ends[row] = self.n_codes
                row += 1
        except OverflowError:
            self._leave_ints()
        while row < min(ends.shape[0], len(baskets) - start):
            self._add_basket(baskets[start + row], as_list)
            ends[row] = self.n_codes
            row += 1
        return np.asarray(ends)[:row]

    @cython.cfunc
    @cython.inline
    def _add_basket(self, basket: Any, as_list: Any) -> None:
        if type(basket) is list:
            self.add(basket)
        elif type(basket) is tuple or type(basket) is set or type(basket) is frozenset:
            self.add(list(basket))
        else:
            self.add(as_list(basket))

    @cython.ccall
    def add(self, items: list[Any]) -> None:
        try:
            if self._add_ints(items):
                return
        except OverflowError:
            pass
        if self.only_ints:
            self._leave_ints()
        count: cython.Py_ssize_t = len(items)
        at: cython.Py_ssize_t = 0
        self._reserve(count)
        while at < min(count, len(items)):
            item = items[at]
            code = self.code_of.get(item) if type(item) is str else None
            self.codes[self.n_codes + at] = self._look_up(item) if code is None else code
            at += 1
        self.n_codes += at

    @cython.cfunc
    @cython.inline
    def _reserve(self, count: cython.Py_ssize_t) -> cython.int:
        if self.n_codes + count > self.codes.shape[0]:
            self.codes = enlarged(self.codes[: self.n_codes], 2 * (self.n_codes + count))
        return 0

    @cython.cfunc
    @cython.inline
    def _add_ints(self, items: object) -> cython.bint:
        """Add a list that has only ints, and nothing of any other. Raises `OverflowError` beyond 64 bits."""
        if not self.only_ints or not PyList_CheckExact(items):
            return False
        at: cython.Py_ssize_t
        number: cython.Py_ssize_t
        start: cython.longlong = self.n_codes
        self._reserve(PyList_GET_SIZE(items))
        for at in range(PyList_GET_SIZE(items)):
            # Items are borrowed, as a change to its reference count would send each back to memory.
            if not PyLong_CheckExact(cython.cast(object, PyList_GET_ITEM(items, at))):
                return False
            number = cython.cast(object, PyList_GET_ITEM(items, at))
            self.codes[start + at] = self.ints.of_number(number)
        self.n_codes += PyList_GET_SIZE(items)
        return True

    @cython.cfunc
    def _leave_ints(self) -> None:
        self.only_ints = False
        for number in self.ints.numbers().tolist():
            self._look_up(number)

    @cython.cfunc
    def _look_up(self, item: Any) -> object:
        new = len(self.objects)
        # No NaN equals another, so each would take a code of its own.
        item = None if isinstance(item, float) and item != item else item
        try:
            code = self.code_of.setdefault(item if type(item) is str else (type(item), item), new)
        except TypeError as error:
            raise DataError(f"{item!r:.60} cannot be an item.\nTry: items that are text or numbers") from error
        if code == new:
            self.objects.append(item)
        return code
