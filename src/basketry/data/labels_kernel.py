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


def tidied(cells: list[str], tidy: Any) -> list[Any]:
    """Calls `tidy` on each cell but those in ASCII that have neither padding nor an opening quote."""
    labels: list[Any] = cells.copy()
    row: cython.Py_ssize_t
    for row in range(len(cells)):
        cell: str = cells[row]
        if not (cell and cell[0] > "'" and cell[len(cell) - 1] > " " and cell.isascii()):
            labels[row] = tidy(cell)
    return labels
