# mypy: disable-error-code="valid-type,untyped-decorator,no-any-return"
"""Loops over labels, of which there may be millions. They are Python objects, so these hold the GIL."""

from typing import Any

import cython
import numpy as np


def utf8(texts: list[str]) -> tuple[Any, bytes]:
    """Where each text starts, and the last ends, among the bytes of all."""
    whole = "".join(texts)
    is_ascii: cython.bint = whole.isascii()
    offsets: cython.longlong[::1] = np.zeros(len(texts) + 1, np.int64)
    row: cython.Py_ssize_t
    for row in range(len(texts)):
        text: str = texts[row]
        offsets[row + 1] = offsets[row] + (len(text) if is_ascii else len(text.encode()))
    return np.asarray(offsets), whole.encode()


@cython.cfunc
def _is_plain(text: str) -> cython.bint:
    letter: cython.Py_UCS4
    for letter in text:
        if not ("a" <= letter <= "z" or "A" <= letter <= "Z" or "-" <= letter <= ":" or letter == "_"):
            return False
    return len(text) > 0 and text[0] != "-"


def spelled(labels: list[Any], codes: list[int], spell: Any, quote: str, end: str) -> list[str]:
    """Each with its `end`. Whole numbers skip `spell`, as do words of `A-Za-z0-9_-./:`, which get a `quote` around."""
    texts = [labels[code] for code in codes]
    closing = quote + end
    row: cython.Py_ssize_t
    for row in range(len(texts)):
        label = texts[row]
        if type(label) is str and _is_plain(label):
            texts[row] = f"{quote}{label}{closing}"
        else:
            texts[row] = (str(label) if type(label) is int else spell(label)) + end
    return texts


def tidied(cells: list[str], tidy: Any) -> list[Any]:
    """Calls `tidy` on each cell but those in ASCII that have neither padding nor an opening quote."""
    labels: list[Any] = cells.copy()
    row: cython.Py_ssize_t
    for row in range(len(cells)):
        cell: str = cells[row]
        if not (cell and cell[0] > "'" and cell[len(cell) - 1] > " " and cell.isascii()):
            labels[row] = tidy(cell)
    return labels
