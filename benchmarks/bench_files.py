"""File to `txt` file as a whole process, against Borgelt's programs."""

import tempfile
from pathlib import Path

from benchmarks import peers
from benchmarks.bench_engine import ROWS
from benchmarks.harness import BASKETRY, Table, fimi_path, require_same, summarise


def files(kind, folder):
    table = Table(f"File to file, {kind}", "Data", "Count", "MB written", "Borgelt, s", "basketry, s", "Ratio")
    ours_file, theirs_file, ratios = folder / "ours.txt", folder / "theirs.txt", []
    for name, min_count in ROWS[kind]:
        theirs = peers.borgelt(fimi_path(name), min_count, kind, theirs_file)
        expected = peers.fingerprint_of_file(theirs_file)
        theirs_file.unlink()
        options = ("--min-count", min_count, "--kind", kind, "-o", ours_file)
        ours = peers.time_writing(ours_file, BASKETRY, "itemsets", fimi_path(name), *options)
        require_same(peers.fingerprint_of_file(ours_file), expected, name)
        ratios.append(theirs / ours)
        table.row(name, min_count, ours_file.stat().st_size / 1e6, theirs, ours, f"{theirs / ours:.1f}x")
        ours_file.unlink()
    summarise("All rows", ratios, "2x")


def run():
    with tempfile.TemporaryDirectory() as folder:
        for kind in ROWS:
            files(kind, Path(folder))
