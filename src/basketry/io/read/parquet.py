"""Parquet: a file, a folder of them, and the files in which `Baskets.write` keeps baskets whole."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from basketry.data.arrow import to_labels, to_numpy
from basketry.data.lists import offsets_of
from basketry.errors import BasketryError, DataError
from basketry.io.baskets.parquet import ATTRIBUTE_PREFIX, IDS, ITEMS, SOURCE_ROWS
from basketry.io.read.columns import Encoder
from basketry.io.read.file import File
from basketry.io.read.found import Found
from basketry.io.read.frames import are_flag_types, sample_of, stored_index
from basketry.io.read.labels import joined
from basketry.io.read.table import Batch, Table
from basketry.io.saved import read_stamp
from basketry.runtime.job import Job

_CELLS_PER_BATCH = 1 << 20
_FEWEST_ROWS_PER_BATCH = 1 << 12


class ParquetTable(Table):
    def __init__(self, file: File) -> None:
        self.name, self._file = file.name, file
        self._row_groups: Sequence[int] | None = None
        self._rows_of_each: int | None = None
        with self._opened() as stored:
            self._schema, self.stamp = stored.schema_arrow, read_stamp(stored.metadata.metadata, file.name)
        self.headings, self.index = self._schema.names, stored_index(self._schema)
        if self.stamp and self.stamp.holds != "Baskets":
            raise DataError(f"{self.name} holds saved {self.stamp.holds}, not baskets.\nTry: basketry.load")
        if len(set(self.headings)) < len(self.headings):
            raise DataError(f"{self.name} has two columns of one name.\nTry: renaming one")

    def sample(self) -> list[list[Any]]:
        with self._opened() as stored:
            first = next(stored.iter_batches(self.sample_size), None)
            return [[] for _ in self.headings] if first is None else sample_of(first)

    def batches(self, positions: Sequence[int], job: Job) -> Iterator[Batch]:
        names = [self.headings[position] for position in positions]
        with self._opened() as stored:
            read = partial(stored.iter_batches, columns=names, use_threads=job.threads > 1)
            if self._rows_of_each is None:
                batches = read(_batch_rows(names), self._row_groups)
            else:
                heads = (islice(read(self._rows_of_each, [group]), 1) for group in self._row_groups or ())
                batches = chain.from_iterable(heads)
            for batch in batches:
                yield batch.select(names).columns

    def row_group_sizes(self) -> list[int]:
        with self._opened() as stored:
            return [stored.metadata.row_group(group).num_rows for group in range(stored.num_row_groups)]

    def within(self, row_groups: Sequence[int], rows_of_each: int | None = None) -> "ParquetTable":
        """A table whose batches are only these row groups, or the first rows of each."""
        table = copy.copy(self)
        table._row_groups, table._rows_of_each = row_groups, rows_of_each
        return table

    def all_flags(self) -> bool:
        return are_flag_types(self._schema, self.index)

    def saved_parts(self, job: Job, *, whole: bool) -> Iterator[Found]:
        """What `Baskets.write` saved: all in one, or a batch at a time."""
        assert self.stamp is not None
        if ITEMS not in self.headings or not isinstance(self._schema.field(ITEMS).type, pa.ListType | pa.LargeListType):
            raise DataError(f"{self.name} is damaged: it lacks its lists of items.\nTry: writing it again")
        batches = (dict(zip(self.headings, each, strict=True)) for each in self.batches(range(len(self.headings)), job))
        kind = self._schema.field(ITEMS).type.value_type
        if whole:
            yield _restored(batches, kind, self.stamp.labels)
        else:
            yield from (_restored(iter([batch]), kind, None) for batch in batches)

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        content = self._file.content if self._file.compression is None else self._file.whole()
        # PyArrow would take a bare name such as s3://... for a place on the network.
        with (
            _damage_named(self.name),
            pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(str(content)) as stream,
        ):
            yield pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 16)


class ParquetFolder(Table):
    """Folders named like `store=5` are columns."""

    def __init__(self, name: str, folder: Path, files: list[Path]) -> None:
        from pyarrow import dataset, fs

        self.name = name
        where = {"filesystem": fs.LocalFileSystem(), "partitioning": "hive", "partition_base_dir": str(folder)}
        with _damage_named(name):
            first = dataset.dataset(list(map(str, files)), format="parquet", **where)
            schemas = [first.schema, *(part.physical_schema for part in first.get_fragments())]
            self._data = first.replace_schema(pa.unify_schemas(schemas, promote_options="permissive"))
        self.headings, self.index = self._data.schema.names, stored_index(self._data.schema)

    def sample(self) -> list[list[Any]]:
        with _damage_named(self.name):
            return sample_of(self._data.head(self.sample_size))

    def batches(self, positions: Sequence[int], job: Job) -> Iterator[Batch]:
        names = [self.headings[position] for position in positions]
        with _damage_named(self.name):
            # A scan of the whole folder reads ahead without bound.
            for part in self._data.get_fragments():
                for batch in part.to_batches(
                    self._data.schema, names, batch_size=_batch_rows(names), batch_readahead=1
                ):
                    yield batch.columns

    def all_flags(self) -> bool:
        return are_flag_types(self._data.schema, self.index)


def _batch_rows(names: Sequence[str]) -> int:
    return max(_FEWEST_ROWS_PER_BATCH, _CELLS_PER_BATCH // (4 * len(names)))


def _restored(batches: Iterator[dict[str, pa.Array]], kind: pa.DataType, unused: pa.Array | None) -> Found:
    encoder, others = Encoder(ITEMS), dict[str, list[pa.Array]]()
    for batch in batches:
        encoder.add(batch.pop(ITEMS))
        for name, values in batch.items():
            others.setdefault(name, []).append(values)
    items = encoder.column()
    columns = {name: pa.concat_arrays(parts) for name, parts in others.items()}
    attributes = {
        name.removeprefix(ATTRIBUTE_PREFIX): _attribute(values)
        for name, values in columns.items()
        if name not in (IDS, SOURCE_ROWS)
    }
    rows = to_numpy(columns[SOURCE_ROWS]) if SOURCE_ROWS in columns else None
    labels = to_labels(_as_saved(items.values, kind))
    if unused is not None:
        labels = joined([labels, to_labels(unused)]) if len(labels) else to_labels(unused)
    found = Found(offsets_of([] if items.lengths is None else items.lengths), items.codes, labels, "saved baskets")
    return replace(found, details={"ids": columns.get(IDS), "source_rows": rows, "attributes": attributes})


def _as_saved(values: pa.Array, kind: pa.DataType) -> pa.Array:
    """An `Encoder` makes text or whole numbers of decimals, and bytes of UUIDs."""
    if isinstance(kind, pa.BaseExtensionType):
        return kind.wrap_array(values.cast(kind.storage_type))
    return values.cast(pa.string()).cast(kind) if pa.types.is_decimal(kind) else values


def _attribute(values: pa.Array) -> Any:
    is_text = values.type in (pa.string(), pa.large_string()) and not values.null_count
    return np.array(values.to_pylist(), str) if is_text else to_numpy(values)


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except BasketryError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise DataError(f"{name} cannot be read as Parquet: {error}\nTry: a fresh copy") from error
