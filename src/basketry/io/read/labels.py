"""What a label is: from Python objects, from text, and under the options that rename or drop it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from basketry.data import labels_kernel
from basketry.data.arrays import Ints
from basketry.errors import DataError, spell

LONGEST_LABEL = 32_767
"""Characters: what a spreadsheet cell holds."""

RawLabels = list[Any] | Ints
"""The label of each code. None is no item."""

FORMULA_LIKE = re.compile(r"'*([=+\-@]|(#|%|//) |(?i:sep)=)")
"""In a text file, an apostrophe keeps such a label from being run as a formula, or passed over as a comment."""

BOM = "\ufeff"
"""Joining files leaves one at the start of each."""

_QUOTED = re.compile(r' *"((?:[^"]|"")*+)"(.*)', re.DOTALL)
_INTEGER_LINES = re.compile(r"(?:(?:-?+[1-9][0-9]{0,99}+|0)?+\n)*+")


def from_cell(cell: str) -> str | None:
    """A cell of a text file without its padding and its guard against formulas, and with one code for each accent."""
    # A CSV parser leaves the quotes on a cell that has spaces before them.
    label = (unquoted(cell) if cell.startswith(" ") and '"' in cell else cell).strip()
    if not label.isascii():
        label = unicodedata.normalize("NFC", label).replace("\xa0", " ").removeprefix(BOM)
    return label[1:] if label.startswith("'") and FORMULA_LIKE.match(label) else label or None


def from_cells(cells: list[str]) -> list[Any]:
    return labels_kernel.tidied(cells, from_cell)


def unquoted(cell: str) -> str:
    found = _QUOTED.match(cell)
    return found[1].replace('""', '"') + found[2] if found else cell


def as_integers(labels: list[str | None]) -> list[Any]:
    """Whole numbers if that changes no spelling, so that `007` keeps every label as text."""
    if labels and not _INTEGER_LINES.fullmatch(f"{labels[0] or ''}\n"):
        return labels
    lines = "\n".join(label or "" for label in labels) + "\n"
    if lines.count("\n") != len(labels) or not _INTEGER_LINES.fullmatch(lines):
        return labels
    return [int(label) if label else None for label in labels]


def of_one_type(objects: list[Any]) -> list[Any]:
    """Python objects as labels that sort: unchanged if they are of one type, and otherwise as text."""
    if set(map(type, objects)) == {str}:
        return labels_kernel.tidied(objects, _plain)
    labels = [_plain(each) for each in objects]
    types = set(map(type, labels)) - {type(None)}
    # Padding with NaN is what turns whole numbers into floats.
    if types <= {int, float} and all(label.is_integer() for label in labels if type(label) is float):
        return [label if label is None else int(label) for label in labels]
    return labels if len(types) == 1 and _can_sort(labels) else as_text(labels)


def as_text(labels: list[Any]) -> list[Any]:
    texts = [label if label is None else str(label) for label in labels]
    first: dict[str | None, Any] = {}
    for label, text in zip(labels, texts, strict=True):
        if (other := first.setdefault(text, label)) != label:
            raise DataError(
                f"The items {other!r} and {label!r} are of different types but read the same.\n"
                "Try: giving all items one type, as with str(item)"
            )
    return texts


def check_lengths(labels: list[Any], source: str) -> None:
    if len(longest := labels_kernel.longest(labels)) > LONGEST_LABEL:
        raise DataError(
            f"{source} has an item of {len(longest):,} characters, and the limit is {LONGEST_LABEL:,}. It starts "
            f"{longest[:40]!r}.\nCheck the separator, as in {spell(sep=';')}, and the item column."
        )


def case_variants(labels: Iterable[Any]) -> list[list[str]]:
    """The groups of labels that differ only in letter case or in spacing.

    >>> case_variants(["Milk", "bread", "milk", 7])
    [['Milk', 'milk']]
    """
    groups = defaultdict(list)
    for label in dict.fromkeys(labels):
        if isinstance(label, str):
            groups[folded(label)].append(label)
    return [group for group in groups.values() if len(group) > 1]


def folded(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def _plain(label: Any) -> Any:
    if isinstance(label, np.generic):
        label = label.astype("datetime64[us]").item() if isinstance(label, np.datetime64) else label.item()
    # pandas.NA cannot be compared with itself, as NaN and NaT can.
    if type(label).__name__ == "NAType" or label != label or (isinstance(label, str) and not label.strip()):
        return None
    return label


def _can_sort(labels: list[Any]) -> bool:
    present = [label for label in labels if label is not None]
    try:
        sorted(present)
    except TypeError:
        return False
    # Sets compare by inclusion, which raises nothing and is no order.
    return not isinstance(present[0], frozenset)
