"""The text of each label, spelled when it is first used: a result may use a few of millions.

pool:  m i l k , _ b r e a d , _ . . .      label `c`, with the separator after it, is
       ^ starts[c], lengths[c]              pool[starts[c] : starts[c] + lengths[c]]
"""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from basketry.data.arrays import Bytes, Codes, Ints
from basketry.data.labels import Labels
from basketry.errors import DataError
from basketry.io.results import text_labels_kernel as kernel
from basketry.io.results.text_kernel import SPARE

# No character whose UTF-8 starts with one of these is a space, a control, a line break or a byte order mark.
_BEYOND_ASCII = bytes([*range(0xC3, 0xE1), *range(0xE4, 0xED), *range(0x80, 0xC0)])
_LETTERS = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_./:" + _BEYOND_ASCII


def _table(allowed: bytes) -> Bytes:
    table = np.zeros(256, np.uint8)
    table[list(allowed)] = 1
    return table


class LabelPool:
    """Threads may share it. See `Layout` for the arguments."""

    def __init__(self, labels: Labels, spell: Callable[[Any], str], separator: str, quote: str, inner: str) -> None:
        self._labels, self._spell, self._separator, self._quote = labels, spell, separator, quote
        self._plain_bytes = _table(_LETTERS), _table(_LETTERS + b"-" + inner.encode())
        self._pool, self._used = np.zeros(SPARE, np.uint8), 0
        self._starts, self._lengths = np.empty(len(labels), np.int64), np.full(len(labels), kernel.ABSENT, np.int32)
        self._growing = threading.Lock()
        self.longest = 0

    def hold(self, codes: Codes) -> int:
        """Spell those of `codes` that are new, and return the bytes that all of them take."""
        if (size := kernel.measure(codes, self._lengths)) >= 0:
            return size
        with self._growing:
            try:
                self._add(kernel.absent(codes, self._lengths))
            except UnicodeEncodeError as error:
                raise DataError(f"{error.object!r:.200} is not valid Unicode, so it cannot be written.") from error
        return kernel.measure(codes, self._lengths)

    def arrays(self) -> tuple[Bytes, Ints, Codes, int]:
        """The pool, the starts, the lengths and the length of the separator, good for all that is held by now."""
        return self._pool, self._starts, self._lengths, len(self._separator)

    def _add(self, codes: Codes) -> None:
        labels = self._labels.take(codes)
        if labels.numbers is not None:
            self._put(codes, *labels.utf8())
            return
        if labels.is_text:
            offsets, text = labels.utf8()
            is_plain = kernel.are_plain(offsets, text, *self._plain_bytes)
            if is_plain.any():
                self._put(codes, offsets, text, self._quote, is_plain)
            codes, labels = codes[~is_plain], labels.take(np.flatnonzero(~is_plain))
        if len(codes):
            self._put(codes, *Labels.of(map(self._spell, labels)).utf8())

    def _put(self, codes: Codes, offsets: Ints, text: Bytes, quote: str = "", chosen: Any = slice(None)) -> None:
        before, after = quote.encode(), (quote + self._separator).encode()
        bounds = self._used + offsets - offsets[0] + len(before + after) * np.arange(len(offsets))
        if bounds[-1] + SPARE > len(self._pool):
            larger = np.empty(2 * bounds[-1] + SPARE, np.uint8)
            larger[: self._used] = self._pool[: self._used]
            self._pool = larger
        kernel.enclose(offsets, np.append(text, np.zeros(SPARE, np.uint8)), before, after, self._pool, self._used)
        self._used, lengths = bounds[-1], np.diff(bounds)[chosen]
        self.longest = int(lengths.max(initial=self.longest))
        # The lengths come last: they tell other threads that a label is ready.
        self._starts[codes[chosen]] = bounds[:-1][chosen]
        self._lengths[codes[chosen]] = lengths
