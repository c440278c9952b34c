# mypy: disable-error-code="valid-type,untyped-decorator,no-any-return"
"""Loops over texts in UTF-8: text `r` is `data[offsets[r]:offsets[r + 1]]`."""

from typing import Any

import cython
import numpy as np

_ZERO = cython.declare(cython.const[cython.uchar], 48)
_MINUS = cython.declare(cython.const[cython.uchar], 45)


def encoded(texts: list[str]) -> tuple[Any, bytes]:
    """Where each text starts, and the last ends, among the bytes of all."""
    whole = "".join(texts)
    is_ascii: cython.bint = whole.isascii()
    offsets: cython.longlong[::1] = np.zeros(len(texts) + 1, np.int64)
    row: cython.Py_ssize_t
    for row in range(len(texts)):
        text: str = texts[row]
        offsets[row + 1] = offsets[row] + (len(text) if is_ascii else len(text.encode()))
    return np.asarray(offsets), whole.encode()


def decoded(offsets: cython.const[cython.longlong][::1], data: bytes) -> list[str]:
    return [data[offsets[row] : offsets[row + 1]].decode() for row in range(offsets.shape[0] - 1)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _copy(
    data: cython.const[cython.uchar][::1],
    start: cython.longlong,
    length: cython.longlong,
    out: cython.uchar[::1],
    to: cython.longlong,
) -> cython.void:
    """In blocks of 32 bytes where both sides have room for too many, so that a short text takes no branch."""
    held = cython.declare(cython.uchar[32])
    block: cython.longlong
    at: cython.longlong
    if start + length + 32 <= data.shape[0] and to + length + 32 <= out.shape[0]:
        for block in range(0, length, 32):
            for at in range(32):
                held[at] = data[start + block + at]
            for at in range(32):
                out[to + block + at] = held[at]
    else:
        for at in range(length):
            out[to + at] = data[start + at]


def gathered(
    offsets: cython.const[cython.longlong][::1],
    data: cython.const[cython.uchar][::1],
    rows: cython.const[cython.int][::1],
) -> tuple[Any, Any]:
    """The offsets and the bytes of the texts numbered `rows`."""
    ends: cython.longlong[::1] = np.empty(rows.shape[0] + 1, np.int64)
    at: cython.Py_ssize_t
    ends[0] = 0
    with cython.nogil:
        for at in range(rows.shape[0]):
            ends[at + 1] = ends[at] + offsets[rows[at] + 1] - offsets[rows[at]]
    out: cython.uchar[::1] = np.empty(ends[rows.shape[0]], np.uint8)
    with cython.nogil:
        for at in range(rows.shape[0]):
            _copy(data, offsets[rows[at]], ends[at + 1] - ends[at], out, ends[at])
    return np.asarray(ends), np.asarray(out)


def marked(
    offsets: cython.const[cython.longlong][::1],
    data: cython.const[cython.uchar][::1],
    first: cython.const[cython.uchar][::1],
    anywhere: cython.const[cython.uchar][::1],
    last: cython.const[cython.uchar][::1],
) -> Any:
    """For each text, whether it is empty or has a byte where the table for that place, if any, has a 1."""
    flags: cython.uchar[::1] = np.empty(offsets.shape[0] - 1, np.uint8)
    row: cython.Py_ssize_t
    at: cython.longlong
    flag: cython.uchar
    with cython.nogil:
        for row in range(flags.shape[0]):
            flag = 1
            if offsets[row] < offsets[row + 1]:
                flag = first[data[offsets[row]]] | last[data[offsets[row + 1] - 1]]
            if anywhere.shape[0]:
                for at in range(offsets[row], offsets[row + 1]):
                    flag |= anywhere[data[at]]
            flags[row] = flag
    return np.asarray(flags).view(np.bool_)


def whole_numbers(offsets: cython.const[cython.longlong][::1], data: cython.const[cython.uchar][::1]) -> Any:
    """The number of each text, right up to 18 digits. None unless every text is a number as Python spells it."""
    numbers: cython.ulonglong[::1] = np.empty(offsets.shape[0] - 1, np.uint64)
    row: cython.Py_ssize_t
    start: cython.longlong
    at: cython.longlong
    number: cython.ulonglong
    digit: cython.uchar
    for row in range(numbers.shape[0]):
        start, number = offsets[row], 0
        start += start < offsets[row + 1] and data[start] == _MINUS
        if start == offsets[row + 1] or (data[start] == _ZERO and offsets[row + 1] - offsets[row] > 1):
            return None
        for at in range(start, offsets[row + 1]):
            digit = data[at] - _ZERO
            if digit > 9:
                return None
            number = 10 * number + digit
        numbers[row] = number if start == offsets[row] else 0 - number
    return np.asarray(numbers).view(np.int64)


def decimals(numbers: cython.const[cython.longlong][::1]) -> tuple[Any, Any]:
    """The offsets and the bytes of whole numbers as Python spells them."""
    offsets: cython.longlong[::1] = np.empty(numbers.shape[0] + 1, np.int64)
    data: cython.uchar[::1] = np.empty(20 * numbers.shape[0], np.uint8)
    row: cython.Py_ssize_t
    end: cython.longlong = 0
    at: cython.longlong
    size: cython.ulonglong
    bound: cython.ulonglong
    offsets[0] = 0
    with cython.nogil:
        for row in range(numbers.shape[0]):
            size, bound = numbers[row], 10
            if numbers[row] < 0:
                size, data[end] = 0 - size, _MINUS
                end += 1
            at = end
            while size >= bound:
                at, bound = at + 1, bound * 10
            offsets[row + 1] = at + 1
            while at >= end:
                data[at] = _ZERO + size % 10
                at, size = at - 1, size // 10
            end = offsets[row + 1]
    return np.asarray(offsets), np.asarray(data)[:end]
