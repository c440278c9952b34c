# mypy: disable-error-code="valid-type,untyped-decorator,no-any-return"
"""Sorts and searches texts by their UTF-8, whose order is that of Python's texts.

Texts are compared a key at a time. A key is one number: seven bytes from some depth on, padded with zeros, and then
how many bytes there are from that depth, up to 8. So two equal keys that end in less than 8 show equal texts.
"""

from typing import Any

import cython
import numpy as np

_KEY_BYTES = cython.declare(cython.const[cython.int], 7)
_GOES_ON = cython.declare(cython.const[cython.int], 8)
_MOST_FOR_RANKING = cython.declare(cython.const[cython.int], 20)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(data: cython.const[cython.uchar][::1], start: cython.longlong, end: cython.longlong) -> cython.ulonglong:
    length: cython.longlong = min(end - start, _GOES_ON)
    key: cython.ulonglong = 0
    at: cython.longlong
    if start + 8 <= data.shape[0]:
        # Compilers make one load of this.
        for at in range(8):
            key = key << 8 | data[start + at]
    else:
        for at in range(8):
            key = key << 8 | (data[start + at] if at < length else 0)
    return key & ~(~cython.cast(cython.ulonglong, 0) >> 8 * min(length, _KEY_BYTES)) | length


@cython.final
@cython.cclass
class Sorter:
    """A radix sort from the first byte on. A stack holds the ranges of `order` that are not yet sorted."""

    offsets: cython.const[cython.longlong][::1]
    data: cython.const[cython.uchar][::1]
    order: cython.int[::1]
    keys: cython.ulonglong[::1]
    """For each place of `order`, at the depth of its range."""
    repeats: cython.uchar[::1]
    """For each place of `order`, whether its text equals the one before."""
    spare_order: cython.int[::1]
    spare_keys: cython.ulonglong[::1]
    stack: cython.longlong[:, ::1]
    """Rows of start, stop and depth."""
    height: cython.longlong

    def __init__(self, offsets: Any, data: Any) -> None:
        count = len(offsets) - 1
        self.offsets, self.data = offsets, data
        self.order, self.spare_order = np.arange(count, dtype=np.int32), np.empty(count, np.int32)
        self.keys, self.spare_keys = np.empty(count, np.uint64), np.empty(count, np.uint64)
        self.repeats, self.stack = np.zeros(count, np.uint8), np.empty((count // 2 + 1, 3), np.int64)
        self._descend(0, count, 0)

    def advance(self, work: cython.longlong) -> bool:
        """Go through ranges of about `work` texts together, and say whether any is left."""
        start: cython.longlong
        stop: cython.longlong
        with cython.nogil:
            while self.height and work > 0:
                self.height -= 1
                start, stop = self.stack[self.height, 0], self.stack[self.height, 1]
                work -= stop - start
                self._refine(start, stop, self.stack[self.height, 2])
        return self.height > 0

    def distinct(self) -> tuple[Any, Any]:
        """One row for each distinct text, in their order, and the place among them of each row. This ends the sort."""
        place: cython.int = -1
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(self.order.shape[0]):
                place += 1 - self.repeats[at]
                self.spare_order[self.order[at]] = place
                self.order[place] = self.order[at]
        return np.asarray(self.order)[: place + 1], np.asarray(self.spare_order)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _refine(self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong) -> cython.void:
        differing: cython.ulonglong = 0
        shift: cython.int = 0
        at: cython.longlong
        for at in range(start, stop):
            differing |= self.keys[at] ^ self.keys[start]
        if not differing:
            self._settle_ties(start, stop, depth)
        elif (
            stop - start == self.order.shape[0] and not (differing >> 56 or differing & 255) and self.keys[0] & _GOES_ON
        ):
            # While the texts are still in their own order, it is cheap to pass over the start that all share.
            while differing >> 56 == 0:
                differing, depth = differing << 8, depth + 1
            self._descend(start, stop, depth)
        elif stop - start <= _MOST_FOR_RANKING:
            self._rank(start, stop, depth)
        else:
            while differing >> shift > 255:
                shift += 1
            self._distribute(start, stop, depth, shift)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _distribute(
        self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong, shift: cython.int
    ) -> cython.void:
        """Into a range for each value of the eight bits of the keys from `shift` up."""
        ends = cython.declare(cython.int[256])
        digit: cython.int
        count: cython.int
        at: cython.longlong
        for digit in range(256):
            ends[digit] = 0
        for at in range(start, stop):
            self.spare_keys[at - start], self.spare_order[at - start] = self.keys[at], self.order[at]
            ends[self.keys[at] >> shift & 255] += 1
        at = start
        for digit in range(256):
            if ends[digit]:
                count, ends[digit] = ends[digit], at
                self._push(at, at + count, depth)
                at += count
        for at in range(stop - start):
            digit = self.spare_keys[at] >> shift & 255
            count = ends[digit]
            self.keys[count], self.order[count], ends[digit] = self.spare_keys[at], self.spare_order[at], count + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _rank(self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong) -> cython.void:
        """Each text goes to the place that the number of texts before it gives, which takes no branch."""
        size: cython.longlong = stop - start
        at: cython.longlong
        other: cython.longlong
        place: cython.longlong
        for at in range(size):
            self.spare_keys[at], self.spare_order[at] = self.keys[start + at], self.order[start + at]
        for at in range(size):
            place = start
            for other in range(size):
                place += self.spare_keys[other] < self.spare_keys[at] + (other < at)
            self.keys[place], self.order[place] = self.spare_keys[at], self.spare_order[at]
        for at in range(start + 1, stop + 1):
            if at == stop or self.keys[at] != self.keys[start]:
                if at - start > 1:
                    self._settle_ties(start, at, depth)
                start = at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _settle_ties(self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong) -> cython.void:
        at: cython.longlong
        if self.keys[start] & _GOES_ON:
            self._descend(start, stop, depth + _KEY_BYTES)
        else:
            for at in range(start + 1, stop):
                self.repeats[at] = 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _descend(self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong) -> cython.void:
        at: cython.longlong
        for at in range(start, stop):
            self.keys[at] = _key(self.data, self.offsets[self.order[at]] + depth, self.offsets[self.order[at] + 1])
        self._push(start, stop, depth)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _push(self, start: cython.longlong, stop: cython.longlong, depth: cython.longlong) -> cython.void:
        if stop - start > 1:
            self.stack[self.height, 0], self.stack[self.height, 1], self.stack[self.height, 2] = start, stop, depth
            self.height += 1


def search(
    offsets: cython.const[cython.longlong][::1],
    data: cython.const[cython.uchar][::1],
    wanted_offsets: cython.const[cython.longlong][::1],
    wanted_data: cython.const[cython.uchar][::1],
) -> Any:
    """The row of each wanted text among distinct ones that ascend, or -1."""
    rows: cython.int[::1] = np.full(wanted_offsets.shape[0] - 1, -1, np.int32)
    at: cython.Py_ssize_t
    low: cython.longlong
    high: cython.longlong
    middle: cython.longlong
    depth: cython.longlong
    low_depth: cython.longlong
    high_depth: cython.longlong
    wanted: cython.ulonglong
    held: cython.ulonglong
    with cython.nogil:
        for at in range(rows.shape[0]):
            low, high, depth, low_depth, high_depth = 0, offsets.shape[0] - 1, 0, 0, 0
            while low < high:
                middle = (low + high) >> 1
                wanted = _key(wanted_data, wanted_offsets[at] + depth, wanted_offsets[at + 1])
                held = _key(data, offsets[middle] + depth, offsets[middle + 1])
                if wanted != held:
                    if wanted > held:
                        low, low_depth = middle + 1, depth
                    else:
                        high, high_depth = middle, depth
                    # What the wanted text shares with both bounds, it shares with all between them.
                    depth = min(low_depth, high_depth)
                elif wanted & _GOES_ON:
                    depth += _KEY_BYTES
                else:
                    rows[at] = middle
                    break
    return np.asarray(rows)
