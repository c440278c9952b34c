"""`top=K` against a run that was told the threshold which it comes to, both from Python lists."""

import basketry as bk
from benchmarks.harness import Table, best_time, fimi_lists, require_same

ROWS = [
    (name, top, kind)
    for name in ("retail", "T10I4D100K", "BMS-WebView-2", "chess", "connect")
    for top, kind in ((100, "all"), (10_000, "all"), (10_000, "closed"), (100_000, "all"), (1_000_000, "all"))
]


def compare(baskets, top, kind):
    searching, best = best_time(lambda: bk.itemsets(baskets, top=top, kind=kind))
    min_count = int(best.counts[-1])
    told, found = best_time(lambda: bk.itemsets(baskets, min_count=min_count, kind=kind))
    sorting, ranked = best_time(found.sort, 2)
    require_same(best.counts.tobytes(), ranked[:top].counts.tobytes(), f"the counts of top {top}")
    require_same(best.lists.codes.tobytes(), ranked[:top].lists.codes.tobytes(), f"the order of top {top}")
    return min_count, told, searching, f"{searching / told:.1f}x", f"{searching / (told + sorting):.1f}x"


def run():
    headings = "Data", "K", "Kind", "Count", "Told, s", "top, s", "Cost", "If that run is sorted"
    table = Table("top=K (target: at most 2x)", *headings)
    for name, top, kind in ROWS:
        table.row(name, top, kind, *compare(fimi_lists(name), top, kind))
