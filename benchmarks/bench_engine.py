"""The engine against pyfim, from Python lists."""

import os
from unittest.mock import patch

import basketry as bk
from basketry.runtime.isa import instruction_sets
from benchmarks import peers
from benchmarks.harness import Table, best_time, fimi_lists, require_same, summarise

ROWS = {
    "all": [
        *[("retail", count) for count in (88, 9, 4)],
        *[("T10I4D100K", count) for count in (100, 10, 3)],
        ("chess", 1598),
        ("mushroom", 407),
        ("connect", 47290),
        ("BMS-WebView-2", 10),
        ("onlineretail", 100),
    ],
    "closed": [("retail", 2), ("T10I4D100K", 3), ("chess", 1279), ("connect", 20268), ("BMS-WebView-2", 5)],
    "maximal": [("retail", 3), ("T10I4D100K", 3), ("chess", 959), ("connect", 13512)],
    "generators": [("retail", 4), ("T10I4D100K", 3), ("chess", 1598), ("connect", 27023), ("BMS-WebView-2", 5)],
}


def time_count(baskets, min_count, kind, threads, instruction_set):
    with patch.dict(os.environ, BASKETRY_ISA=instruction_set):
        return best_time(lambda: bk.count(baskets, min_count=min_count, kind=kind, threads=threads).total)


def counting(kind):
    widest, *narrower = instruction_sets()
    runs = {"1 thread": (1, widest), "2 threads": (2, widest)} | {f"1 thread, {name}": (1, name) for name in narrower}
    table = Table(f"count, {kind}", "Data", "Count", "Itemsets", "pyfim, s", *runs)
    ratios = {title: [] for title in runs}
    for name, min_count in ROWS[kind]:
        baskets = fimi_lists(name)
        theirs, spectrum = peers.pyfim(baskets, min_count, kind, "#")
        # pyfim leaves out the itemsets that are in every basket.
        in_all = bk.count(baskets, min_count=len(baskets), kind=kind).total if kind == "all" else 0
        for title, settings in runs.items():
            seconds, total = time_count(baskets, min_count, kind, *settings)
            require_same(total - in_all, round(sum(spectrum.values())), name)
            ratios[title].append(theirs / seconds)
        table.row(name, min_count, total, theirs, *(f"{each[-1]:.1f}x" for each in ratios.values()))
    for title, each in ratios.items():
        summarise(title, each, "5x" if title == "2 threads" else "2x on every row")


def listing(kind):
    table = Table(f"itemsets, {kind}", "Data", "Count", "Itemsets", "pyfim, s", "basketry, s", "Ratio")
    ratios = []
    for name, min_count in ROWS[kind]:
        baskets = fimi_lists(name)
        theirs, rows = peers.pyfim(baskets, min_count, kind, "a")
        expected = peers.fingerprint_of_pyfim(rows)
        del rows
        ours, found = best_time(lambda: bk.itemsets(baskets, min_count=min_count, kind=kind))  # noqa: B023
        require_same(peers.fingerprint_of_ours(found.filter(found.counts < len(baskets))), expected, name)
        ratios.append(theirs / ours)
        table.row(name, min_count, len(found), theirs, ours, f"{ratios[-1]:.1f}x")
    summarise("Two threads", ratios, "10x, no row under 3x" if kind == "all" else "4x")


def run():
    for kind in ROWS:
        counting(kind)
        listing(kind)
