"""Any bytes give baskets or a BasketryError."""

import gzip
import io
import os
import random
from contextlib import suppress

import pytest
import xlsxwriter

import basketry as bk

ROUNDS = int(os.environ.get("BASKETRY_FUZZ_ROUNDS", "60"))

ORDERS = b'order,item,n,on\n1,tea,2,2024-01-02\n1,"a,b",0.5,13/01/2024 10:00\n2,jam,,1 Feb 2024\n'
SAMPLES = {
    "numbers": (b"1 2 3\n22 1\n\n4 1234567890123\n", {}),
    "words": ('milk,"x,y"\né, tea\nwhole wheat bread and more than thirty-two bytes\n'.encode(), {}),
    "keyed": (b"T1,a,b\nT2\nT3,b\n", {"format": "baskets", "basket": 1}),
    "inferred": (ORDERS, {}),
    "orders": (ORDERS, {"basket": "order", "where": "n > 0", "value": "n", "segment": "on", "period": "week"}),
    "events": (ORDERS, {"basket": 1, "item": 2, "time": "on"}),
    "numeric times": (
        b"user,page,at\na,b,1709287200\na,c,1709287900\n",
        {"time": "at", "segment": "at", "period": "quarter"},
    ),
    "table": (ORDERS, {"format": "table", "bins": 2}),
    "one-hot": (b"id;a;b\n1;0;1\n2;TRUE;0\n3;0;2,5\n", {}),
    "lists": (b"TID,Items\n1,\"['a', 'b']\"\n2,\"a,c\"\n", {}),
    "arrays": (b'["a", 1]\n[]\n[2.5, null]\n', {}),
    "objects": (b'{"order": 1, "items": ["a", "b"], "x": {"y": 1}}\n{"order": 2, "items": []}\n', {}),
    "arff": (b"@relation r\n@attribute 'a b' {t}\n@attribute n real\n@data\nt,1\n?,2\n", {}),
    "sparse arff": (b"@relation r\n@attribute a {x,y}\n@attribute n real\n@data\n{0 y, 1 2}\n{}\n", {}),
    "quoted arff": (b"% c\n@relation r\n@attribute \"q\" {'x,y', 'it\\'s'} % c\n@data\n'x,y'\n 'it\\'s' % d\n", {}),
    "footed": (b"Item 1,Item 2\na,b\nb\n\nTotal,2\n" * 3 + b"Exported on 2024-01-05\n", {}),
    "full log": (
        b'h:80 ::1 - bo b [7/May/2015:10:05:03 -0100] "POST http://h/p?q HTTP/1.1" 304 - "r\\"" "ag\n',
        {"format": "log", "item": ["user", "method", "page", "referrer", "agent"]},
    ),
    "quest text": (b"1 1 2 5 6\r\n2 2 0\r\n3 3 1 2147483647\n", {"format": "quest-text"}),
    "titled": (
        b"Sales report\n\nFood,,Drinks\nT1: a,b\n[a,b]\n7,a,1\n7,b,1,c\n",
        {"format": "baskets", "header": True},
    ),
    "spmf": (b"@ITEM=1=a\n1 2\n2\n", {}),
    "log": (b'a - - [17/May/2015:10:05:03 +0000] "GET /a HTTP/1.1" 200 5 "-" "x"\n' * 2, {}),
    "gzip": (gzip.compress(ORDERS, mtime=0), {}),
    "utf-16": (ORDERS.decode().encode("utf-16"), {}),
    "parquet": (None, {}),
    "xlsx": (None, {}),
}
PIECES = [bytes([byte]) for byte in b"\"',;\t \r\n\0\xff\xe9{}[]?%@#-.019\\"] + [
    b"1e999",
    b"9" * 30,
    b"nan",
    b"\\ud800",
]


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(content) + 1)
        piece = rng.choice(
            [b"", rng.choice(PIECES), rng.choice(PIECES), content[rng.randrange(len(content) + 1) :][:12]]
        )
        content[start : start + rng.choice([0, 1, 1, len(piece), 8, 1000])] = piece
    return bytes(content)


@pytest.mark.parametrize("kind", SAMPLES)
def test_damaged_files(kind, tmp_path):
    content, options = SAMPLES[kind]
    if content is None:
        bk.read(io.BytesIO(ORDERS), value="n").write(tmp_path / "sample", format=kind)
        content = (tmp_path / "sample").read_bytes()
    assert len(bk.read(io.BytesIO(content), **options)) > 0
    rng = random.Random(0)
    for _ in range(ROUNDS):
        damaged = mutated(content, rng)
        print(damaged[:300])
        with suppress(bk.BasketryError):
            baskets = bk.read(io.BytesIO(damaged), **options)
            assert all(len(set(basket)) == len(basket) and None not in basket for basket in baskets)


CELLS = ["", "", "0", "1", "2", "1001", "x", "y", "milk", "tea", "T1", "T2:", "[a", "b]", "#", "---", "Total", "NA"]
CELLS += ["order", "item", "Item 1", "Item 2", "Sales report", '"a,b"', "2024-01-05", "\ufeff", "Page 1 of 2"]
OPTIONS = [{}, {}, {}, {"header": True}, {"header": False}, {"basket": 1, "item": 2}, {"format": "one-hot"}]
OPTIONS += [{"format": "baskets", "ignore": 1}, {"format": "table"}, {"item_sep": ","}, {"titles": "skip"}]


def test_rows_of_any_shape():
    rng = random.Random(0)
    for _ in range(5 * ROUNDS):
        words, widths = rng.sample(CELLS, rng.choice([2, 4, 20])), rng.choices(range(6), k=2)
        rows = [rng.choices(words if row else CELLS, k=rng.choice(widths)) for row in range(rng.randint(1, 10))]
        text, options = "\n".join(map(",".join, rows)), rng.choice(OPTIONS)
        print(repr(text), options)
        with suppress(bk.BasketryError):
            assert all(label for label in bk.read(io.StringIO(text), labels="text", **options).labels)


def test_sheets_of_any_shape():
    rng = random.Random(0)
    for _ in range(ROUNDS):
        words, saved = rng.sample([*CELLS, 0, 1, 2.5, True], rng.choice([2, 4, 20])), io.BytesIO()
        rows = [rng.choices(words if row else CELLS, k=rng.randrange(5)) for row in range(rng.randint(1, 10))]
        with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        for options in rng.sample(OPTIONS, 3):
            print(rows, options)
            with suppress(bk.BasketryError):
                assert all(bk.read(io.BytesIO(saved.getvalue()), labels="text", **options).labels)
