"""What opening a source gives: the ways in which it can be read."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from basketry.io.read.file import File
from basketry.io.read.found import Found
from basketry.io.read.lines import BasketLines
from basketry.io.read.options import ReadOptions
from basketry.runtime.job import Job
from basketry.runtime.record import record

if TYPE_CHECKING:
    from basketry.io.read.table import Table


@record
class Opened:
    """A source whose format is known, and whose baskets are not yet read."""

    name: str
    read: Callable[[Job], Found]
    lines: BasketLines | None = None
    table: "Table | None" = None
    parts: Callable[[Job, int], Iterable[Found]] | None = None
    """Reads about so many bytes at a time, of a source that has neither `lines` nor a `table` and yet can."""
    splits_baskets: bool = False
    """Whether a basket may have items in several of those `parts`, under equal `ids`."""
    sorts_baskets: bool = False
    """Whether `read` orders the baskets by key, and not as they first appear."""
    files: Sequence[File] = ()

    @classmethod
    def of_table(cls, table: "Table", options: ReadOptions) -> "Opened":
        from basketry.io.read.layouts import read_table

        return cls(table.name, partial(read_table, table, options), table=table)
