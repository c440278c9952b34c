"""A JSON array of items on each line."""

from collections.abc import Iterable
from typing import BinaryIO

from basketry.data.baskets import Baskets
from basketry.io.baskets.text import write_lines
from basketry.io.results.jsonl import as_json
from basketry.runtime.job import Job


def write(chunks: Iterable[Baskets], file: BinaryIO, format: str, job: Job) -> None:
    for chunk in chunks:
        write_lines(
            [chunk.lists],
            chunk.labels,
            file,
            job,
            spell=as_json,
            separator=", ",
            marks=("[", "]\n"),
            quote='"',
            inner=" &'()+%,",
        )
