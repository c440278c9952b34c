"""CSV with tabs. Itemsets are left bare, for `cut` and `awk`, unless a label holds a tab or a line break."""

from typing import BinaryIO

from basketry.io.results.csv import delimited
from basketry.io.results.source import Source
from basketry.io.results.text import write_text


def write(source: Source, file: BinaryIO) -> int:
    labels = source.summary.labels
    all_text = b"" if labels.numbers is not None else labels.utf8()[1].tobytes()
    layout = delimited(source.summary, "\t", quote_lists=any(mark in all_text for mark in b"\t\r\n"))
    return write_text(source, file, layout)
