"""Turns itemsets into rules in threads, and holds the rules to their limits until they are sorted."""

from collections.abc import Iterator
from contextlib import closing
from math import inf
from typing import Any

import numpy as np

from basketry.association.measures import MEASURES
from basketry.association.order import ranking
from basketry.association.sides import Splits
from basketry.association.split import most_rules, split
from basketry.association.subsets import SubsetCounts
from basketry.core.size import Size
from basketry.data.arrays import Ints
from basketry.data.contingency import Contingency
from basketry.data.growing import GrowingArray, GrowingLists
from basketry.data.lists import ItemLists
from basketry.data.order import best_first
from basketry.data.reorder import reordered
from basketry.mining.rules.limits import Limits
from basketry.mining.rules.query import RuleQuery
from basketry.runtime.job import Job
from basketry.runtime.pipeline import Stop

_SPARE_ROWS = 1 << 17
_WORTH_COUNTING_FIRST = 1 << 22
_SECONDS_TO_SORT_A_RULE = 3e-7


class Collector:
    def __init__(self, query: RuleQuery, n_baskets: int, job: Job) -> None:
        self._query, self._n_baskets, self._job, self.limits = query, n_baskets, job, Limits(query)
        self._clear()

    def split(self, itemsets: ItemLists, counts: Ints, subsets: SubsetCounts) -> None:
        """Add the rules of these itemsets."""
        query, job = self._query, self._job
        if query.takes_every_split and (
            query.demands.max_consequent > 1 or len(itemsets.codes) > _WORTH_COUNTING_FIRST
        ):
            self.limits.check_rules(self._size + job.run(lambda _: most_rules(itemsets, query.demands)))
        in_order = False
        if not self._size.rows and not query.itemsets.top and query.demands.max_consequent == 1:
            self._reserve(itemsets)
            # An itemset's rules come together, by consequent, and there are fewer itemsets to sort than rules.
            if in_order := query.has_free_sides and job.deadline == inf:
                order = best_first(itemsets, counts, job)
                itemsets, counts = reordered(itemsets, order, job), reordered(counts, order, job)

        def rules_of(start: int, end: int, subsets: SubsetCounts, stop: Stop) -> Iterator[Splits]:
            lists, both = itemsets.between(start, end), counts[start:end]
            if query.hierarchy:
                rows = np.flatnonzero(~query.hierarchy.is_trivial(lists))
                lists, both = lists.take(rows), both[rows]
            for rules in split(lists, both, subsets, query.demands):
                yield rules.where(query.pruning.keeps(rules, subsets, stop)) if query.pruning.kinds else rules
                if stop:
                    return

        with closing(subsets.in_batches(rules_of, itemsets, job, "Splitting")) as batches:
            for rules in batches:
                self.add(rules)
        self._ties_in_order = in_order

    def add(self, rules: Splits) -> None:
        self._size += Size(len(rules), len(rules.antecedents.codes) + len(rules.consequents.codes))
        self.limits.check_rules(self._size)
        self._ties_in_order = False
        for side, lists in zip(self._sides, (rules.antecedents, rules.consequents), strict=True):
            side.extend(lists)
        table = rules.table
        for column, counts in zip(self._counts, (table.both, table.antecedent, table.consequent), strict=True):
            column.extend(counts)
        if (top := self._query.itemsets.top) and self._size.rows > top + max(top // 2, _SPARE_ROWS):
            self.add(self.sorted())
        if self._job.seconds_left() < self._size.rows * _SECONDS_TO_SORT_A_RULE:
            self._job.cancel()

    def sorted(self) -> Splits:
        """The rules in their final order. It empties the collector a column at a time, so as to hold no full copy."""
        columns: list[Any] = [each.lists() for each in self._sides] + [each.values() for each in self._counts]
        query, ties_in_order = self._query, self._ties_in_order
        self._clear()

        def rules() -> Splits:
            return Splits(columns[0], columns[1], Contingency(columns[2], columns[3], columns[4], self._n_baskets))

        rows = ranking(rules(), MEASURES[query.by], self._job, query.itemsets.top, ties_in_order=ties_in_order)
        for place in range(len(columns)):
            columns[place] = reordered(columns[place], rows, self._job)
        return rules()

    def _reserve(self, itemsets: ItemLists) -> None:
        """Room for a rule from each item costs nothing until it is filled, whereas growing is slow."""
        lengths = itemsets.lengths()
        most = Size(len(itemsets.codes), int(lengths @ lengths))
        if self.limits.has_room_for(most):
            self._clear(most.rows, most.items)

    def _clear(self, rows: int = 0, items: int = 0) -> None:
        self._size, self._ties_in_order = Size(), False
        self._sides = [GrowingLists(rows, items), GrowingLists(rows, rows)]
        self._counts = [GrowingArray(np.int64, rows) for _ in range(3)]
