"""Writers of itemsets and rules, one module a format. Each defines `write(source, file) -> rows written`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO, cast

from basketry.io.formats import Format, choose_format
from basketry.io.output import PathLike

if TYPE_CHECKING:
    from basketry.io.results.source import Source

Writer = Callable[["Source", BinaryIO], int]


FORMATS = {
    "csv": Format((".csv",)),
    "tsv": Format((".tsv", ".tab")),
    "jsonl": Format((".jsonl", ".ndjson")),
    "parquet": Format((".parquet", ".pq"), is_text=False),
    "xlsx": Format((".xlsx",), is_text=False),
    "txt": Format((".txt",)),
}


def format_for(path: PathLike, format: str | None, *, option_name: str = "format") -> str:
    return choose_format(FORMATS, format, path, option_name)


def writer_of(format: str) -> Writer:
    """Raises if the format needs a package that is not installed."""
    return cast(Writer, import_module(f"{__name__}.{format}").write)
