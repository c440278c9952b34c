"""The order of rules: by a measure; then higher count, fewer items, the labels of all items, and the consequent."""

import numpy as np

from basketry.association.cells import Measure
from basketry.association.sides import Splits
from basketry.data.arrays import Floats, Ints
from basketry.data.contingency import Contingency
from basketry.data.order import Key, contenders, order_by
from basketry.runtime.brief import job_for
from basketry.runtime.job import Job
from basketry.runtime.pipeline import Stop

_TITLE = "Sorting"
_RULES_PER_TASK = 1 << 16
_NANOSECONDS_PER_RULE = 10


def ranking(rules: Splits, by: Measure, job: Job, top: int | None = None, *, ties_in_order: bool = False) -> Ints:
    """The rows from the best down, NaN last. `ties_in_order` promises that only the measure is left to sort by."""
    merit, brief = merits(rules.table, by, job), job_for(_NANOSECONDS_PER_RULE * len(rules), job)
    if top is None or top >= len(rules):
        return _by_merit(rules, merit, job, ties_in_order)
    rows = brief.run(lambda _: contenders(merit, top), title=_TITLE)
    rules = brief.run(lambda _: rules.take(rows), title=_TITLE)
    return rows[_by_merit(rules, merit[rows], job, ties_in_order)[:top]]


def merits(table: Contingency, by: Measure, job: Job) -> Floats:
    """In parts, so that what a formula makes on the way stays in the cache."""
    merit = np.empty(len(table))

    def fill(start: int, _: Stop) -> None:
        part = slice(start, start + _RULES_PER_TASK)
        merit[part] = by.merit(table.take(part))

    job_for(_NANOSECONDS_PER_RULE * len(table), job).map(fill, range(0, len(table), _RULES_PER_TASK), title=_TITLE)
    return merit


def _by_merit(rules: Splits, merit: Floats, job: Job, ties_in_order: bool) -> Ints:
    keys = [Key(merit, descending=True)]
    if not ties_in_order:
        itemsets = job_for(_NANOSECONDS_PER_RULE * len(rules), job).run(lambda _: rules.itemsets(), title=_TITLE)
        keys += [Key(rules.table.both, descending=True), Key(itemsets), Key(rules.consequents)]
    return order_by(keys, job)
