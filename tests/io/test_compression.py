import io

import openpyxl
import pyarrow as pa
import pytest

import basketry as bk

BASKETS = [["a", "b"], ["a", "b", "c"], ["a"]]


def unpacked(path):
    with pa.input_stream(path) as stream:
        return stream.read()


@pytest.mark.parametrize("compression", ["gz", "bz2", "zst"])
@pytest.mark.parametrize("format", ["csv", "jsonl", "txt", "parquet"])
@pytest.mark.parametrize("verb", [bk.itemsets, bk.iter_itemsets])
def test_a_result_is_compressed_if_its_name_says_so(tmp_path, verb, format, compression):
    plain, packed = tmp_path / f"found.{format}", tmp_path / f"found.{format}.{compression}"
    for path in (plain, packed):
        verb(BASKETS, min_count=1).write(path)
    assert unpacked(packed) == plain.read_bytes() != packed.read_bytes()


def test_a_workbook_can_be_compressed_too(tmp_path):
    bk.itemsets(BASKETS, min_count=3).write(path := tmp_path / "found.xlsx.gz")
    assert list(openpyxl.load_workbook(io.BytesIO(unpacked(path))).active.values)[1][:2] == ("{a}", 3)


def test_compressed_parquet_loads(tmp_path):
    (found := bk.itemsets(BASKETS, min_count=1)).write(path := tmp_path / "found.parquet.zst")
    assert list(bk.load(path)) == list(found)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(bk.FileError, match="Cannot read"):
        bk.load(path)
