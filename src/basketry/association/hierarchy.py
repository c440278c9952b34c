"""Items that belong to groups, such as product, category and department.

Each basket gets the ancestors of its items, and an itemset that holds an item with its own ancestor gives no rule.
Srikant and Agrawal, "Mining Generalized Association Rules", 1995.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basketry.data.arrays import Flags
from basketry.data.baskets import Baskets
from basketry.data.labels import Labels
from basketry.data.lists import ItemLists


@dataclass(frozen=True)
class Hierarchy:
    lineages: ItemLists
    """For each code: itself, then the groups that a basket with it gets."""
    above: ItemLists
    """For each code, the groups that it may not share a rule with."""
    notes: tuple[str, ...] = ()

    @classmethod
    def over(
        cls, baskets: Baskets, groups: Mapping[str, Sequence[Any]], above: Mapping[str, Sequence[Any]]
    ) -> tuple["Hierarchy", Baskets]:
        """The hierarchy and the baskets with their groups. Both mappings are keyed by the text of a label."""
        label_of = {str(group): group for label in baskets.labels for group in groups.get(str(label), ())}
        label_of |= {str(label): label for label in baskets.labels}
        labels = Labels.of(sorted(label_of.values() if len(set(map(type, label_of.values()))) == 1 else label_of))
        code_of = {str(label): code for code, label in enumerate(labels)}

        def codes(of: Mapping[str, Sequence[Any]], text: str) -> list[int]:
            return [code_of[name] for name in map(str, of.get(text, ())) if name in code_of]

        lineages = ItemLists.of([[code, *codes(groups, text)] for text, code in code_of.items()])
        own = lineages.take(np.array([code_of[str(label)] for label in baskets.labels], np.int64))
        grouped = replace(baskets, lists=expanded(baskets.lists, own, len(labels)), labels=labels)
        return cls(lineages, ItemLists.of([codes(above, text) for text in code_of])), grouped

    def as_tuples(self) -> tuple[tuple[int, ...], ...]:
        """The groups of each code."""
        return tuple(tuple(lineage[1:]) for lineage in self.lineages.labelled(list(range(len(self.lineages)))))

    def is_trivial(self, itemsets: ItemLists) -> Flags:
        """Whether each itemset holds an item together with one of its groups."""
        rows = itemsets.rows_of_codes()
        groups = self.above.take(itemsets.codes.astype(np.int64))
        asking = np.repeat(rows, groups.lengths())
        held, wanted = rows << 32 | itemsets.codes, asking << 32 | groups.codes
        trivial = np.zeros(len(itemsets), bool)
        trivial[asking[held[np.searchsorted(held[:-1], wanted)] == wanted]] = True
        return trivial


def lineages_of(ancestors: Sequence[Sequence[int]]) -> ItemLists:
    """The reverse of `Hierarchy.as_tuples`."""
    return ItemLists.of([(code, *groups) for code, groups in enumerate(ancestors)])


def expanded(baskets: ItemLists, becomes: ItemLists, n_items: int) -> ItemLists:
    """The baskets with each code replaced by its list in `becomes`, which holds codes below `n_items`."""
    items = becomes.take(baskets.codes.astype(np.int64))
    return ItemLists(items.offsets[baskets.offsets], items.codes).into_sets(np.arange(n_items, dtype=np.int32), n_items)
