"""Brings baskets and a result together: under one set of codes, and with the counts that the result already knows."""

from dataclasses import replace
from typing import Any

import numpy as np

from basketry.api.read import as_baskets
from basketry.association.hierarchy import expanded
from basketry.association.sides import Splits
from basketry.association.subsets import SubsetCounts
from basketry.core.support import count_support
from basketry.data.arrays import Codes, Ints
from basketry.data.baskets import Baskets
from basketry.data.labels import Labels
from basketry.data.lists import ItemLists
from basketry.data.result import Result
from basketry.data.rules import Rules
from basketry.errors import DataError, OptionError, option
from basketry.runtime.job import Job

_ROWS_CHECKED = 32


def codes_in(result: Result, labels: Labels) -> Codes:
    """The result's code for each label, or -1."""
    if labels is result.labels:
        return np.arange(len(labels), dtype=np.int32)
    return result.labels.find(labels)


def aligned(data: Any, result: Result, job: Job) -> Baskets:
    """The baskets under the codes of `result`, without the items that it does not know, and with their groups."""
    baskets, ancestors = as_baskets(data, job), result.ancestors if isinstance(result, Rules) else ()
    if baskets.labels is result.labels or (not ancestors and baskets.labels == result.labels):
        return baskets
    codes = codes_in(result, baskets.labels).tolist()
    becomes = ItemLists.of([[] if code < 0 else [code, *(ancestors[code] if ancestors else ())] for code in codes])
    return job.run(lambda _: expanded(baskets, becomes, result.labels))


def mined_baskets(result: Result, given: Any, job: Job) -> Baskets | None:
    """The baskets that `result` came from, if it holds them or they are given."""
    if given is None:
        return result.baskets
    baskets = aligned(given, result, job)
    if isinstance(result, Rules) and result.segment is not None and "segment" in baskets.attributes:
        from basketry.api.segments import in_segment

        baskets = in_segment(baskets, result.segment)
    some = result.take(np.unique(np.linspace(0, len(result) - 1, min(len(result), _ROWS_CHECKED)).astype(np.int64)))
    lists = Splits.of(some).itemsets() if isinstance(some, Rules) else some.stored["itemset"]
    assert isinstance(lists, ItemLists)
    if result.exact and (
        len(baskets) != result.n_baskets or (count_support(baskets.lists, lists, job) != some["count"]).any()
    ):
        raise DataError(
            f"{option('baskets')} ({len(baskets):,} of them) are not the {result.n_baskets:,} that gave these counts.\n"
            "Try: the data that was mined, read with the same options"
            + (", or recount to move the rules to other data" if isinstance(result, Rules) else "")
        )
    return baskets


def required_baskets(result: Result, given: Any, job: Job, purpose: str) -> Baskets:
    if (baskets := mined_baskets(result, given, job)) is None:
        raise lack_of_baskets(purpose, "rules")
    return baskets


def lack_of_baskets(purpose: str, result: str) -> OptionError:
    return OptionError(
        f"{purpose} needs the baskets, and these {result} do not hold them.\n"
        f"Try: {option('baskets')} with the data that was mined"
    )


def require_exact(exact: bool, what: str) -> None:
    if not exact:
        raise OptionError(
            f"{what} needs exact counts, and these are estimates.\nTry: rules.recount(baskets) first, on the whole data"
        )


def known_counts(rules: Rules, baskets: Baskets | None, job: Job) -> SubsetCounts:
    def build(_: object) -> SubsetCounts:
        table = rules.contingency
        lists = ItemLists.join([Splits.of(rules).itemsets(), rules.antecedents, rules.consequents])
        counts: Ints = np.concatenate([table.both, table.antecedent, table.consequent])
        return SubsetCounts(lists, counts, rules.n_baskets, baskets)

    return job.run(build)


def with_columns(rules: Rules, columns: dict[str, Any]) -> Rules:
    return replace(rules, stored={**rules.stored, **columns})
