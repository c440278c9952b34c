# mypy: disable-error-code="valid-type,untyped-decorator,no-any-return"
"""Counts the itemsets of a `PrefixTree` in a block of baskets. Items are ranks: the higher, the rarer.

An itemset enters the tree rarest item first. The baskets that hold a node's itemset, its cover, are a bitset: its
parent's cover AND the column of its item. Below a common item, columns have a bit for every basket of the block. Below
a rare one they are built afresh over that item's baskets alone, which makes them short.
"""

from typing import Any

import cython
import numpy as np

from basketry.core.bits_inline import bit, popcount

_TILE_WORDS = cython.declare(cython.const[cython.longlong], 256)
_SCRATCH_WORDS = cython.declare(cython.const[cython.longlong], 1 << 17)
_WORDS_PER_SCANNED_ITEM = cython.declare(cython.const[cython.longlong], 6)


@cython.final
@cython.cclass
class BasketIndex:
    """Rows of ascending ranks, with the rows that hold each item, and a column of bits for each common item."""

    offsets: cython.const[cython.longlong][::1]
    ranks: cython.const[cython.int][::1]
    n_items: cython.int
    first_holder: cython.longlong[::1]
    holders: cython.int[::1]
    """The rows that hold `item` are `holders[first_holder[item]:first_holder[item + 1]]`."""
    scan_cost: cython.longlong[::1]
    """For each item, how many items come before it in its rows."""
    n_common: cython.int
    words: cython.longlong
    columns: cython.ulonglong[::1]

    def __init__(
        self, offsets: cython.const[cython.longlong][::1], ranks: cython.const[cython.int][::1], n_items: int
    ) -> None:
        self.offsets, self.ranks, self.n_items = offsets, ranks, n_items
        self.words = (offsets.shape[0] + 510) // 512 * 8
        self.n_common = min(n_items, ranks.shape[0] // max(1, self.words))
        self.columns = np.zeros(self.n_common * self.words, np.uint64)
        self.holders = np.empty(ranks.shape[0], np.int32)
        self.scan_cost = np.zeros(n_items, np.int64)
        self.first_holder = np.zeros(n_items + 2, np.int64)
        row: cython.int
        at: cython.longlong
        item: cython.int
        with cython.nogil:
            for at in range(ranks.shape[0]):
                self.first_holder[ranks[at] + 2] += 1
            for item in range(self.n_items):
                self.first_holder[item + 2] += self.first_holder[item + 1]
            for row in range(offsets.shape[0] - 1):
                for at in range(offsets[row], offsets[row + 1]):
                    item = ranks[at]
                    self.holders[self.first_holder[item + 1]] = row
                    self.first_holder[item + 1] += 1
                    self.scan_cost[item] += at - offsets[row] + 4
                    if item < self.n_common:
                        self.columns[item * self.words + (row >> 6)] |= bit(row)

    def count_pairs(self, first: cython.int, counts: cython.int[:, ::1], weight: cython.int) -> None:
        """Add the count of each pair `other < item` to `counts[item - first, other]`, for the items that have a row."""
        item: cython.int
        other: cython.int
        place: cython.longlong
        at: cython.longlong
        with cython.nogil:
            for item in range(first, first + counts.shape[0]):
                if item < self.n_common and item * self.words < _WORDS_PER_SCANNED_ITEM * self.scan_cost[item]:
                    for other in range(item):
                        counts[item - first, other] += weight * self.overlap(item * self.words, other * self.words)
                    continue
                for place in range(self.first_holder[item], self.first_holder[item + 1]):
                    at = self.offsets[self.holders[place]]
                    while self.ranks[at] != item:
                        counts[item - first, self.ranks[at]] += weight
                        at += 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def overlap(self, column: cython.longlong, other: cython.longlong) -> cython.int:
        count: cython.ulonglong = 0
        word: cython.longlong
        for word in range(self.words):
            count += popcount(self.columns[column + word] & self.columns[other + word])
        return cython.cast(cython.int, count)


@cython.final
@cython.cclass
class Counting:
    """One tree counted in one block. Columns are taken a tile of words at a time, so that covers stay in the cache."""

    item: cython.const[cython.int][::1]
    depth: cython.const[cython.int][::1]
    after: cython.const[cython.int][::1]
    index: BasketIndex
    stop: cython.const[cython.int][::1]
    counts: cython.int[::1]
    covers: cython.ulonglong[::1]
    """A tile for each depth."""
    own_column: cython.int[::1]
    """Each item's column in the index."""
    short_column: cython.int[::1]
    """Each item's column in `scratch`. Items that the subtree lacks share column 0, which is never read."""
    scratch: cython.ulonglong[::1]

    def __init__(self, tree: Any, index: BasketIndex, stop: object) -> None:
        self.item, self.depth, self.after = tree.item, tree.depth, tree.after
        self.index, self.stop = index, stop
        self.counts = np.zeros(len(tree.item), np.int32)
        covers = np.empty((tree.height + 1) * _TILE_WORDS, np.uint64)
        covers[:_TILE_WORDS] = 0xFFFF_FFFF_FFFF_FFFF
        self.covers = covers
        self.own_column = np.arange(index.n_items, dtype=np.int32)
        self.short_column = np.zeros(index.n_items, np.int32)
        self.scratch = np.empty(_SCRATCH_WORDS + index.n_items, np.uint64)

    def run(self) -> Any:
        """The count of each node."""
        top: cython.int = 1
        with cython.nogil:
            self.counts[0] = self.index.offsets.shape[0] - 1
            while top < self.item.shape[0]:
                self.count_subtree(top)
                top = self.after[top]
        return np.asarray(self.counts)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_subtree(self, top: cython.int) -> cython.void:
        item: cython.int = self.item[top]
        held: cython.longlong = self.index.first_holder[item + 1] - self.index.first_holder[item]
        nodes: cython.longlong = self.after[top] - top
        words: cython.longlong = self.index.words
        first: cython.longlong = 0
        tile: cython.longlong
        if nodes == 1 or held == 0:
            self.counts[top] = cython.cast(cython.int, held)
        elif item < self.index.n_common and (
            nodes * (words - held // 64) < _WORDS_PER_SCANNED_ITEM * self.index.scan_cost[item]
        ):
            while first < words:
                tile = min(_TILE_WORDS, words - first)
                self.intersect(top, self.covers, self.index.columns, self.own_column, words, first, tile)
                first += tile
        else:
            self.count_among_holders(top)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_among_holders(self, top: cython.int) -> cython.void:
        item: cython.int = self.item[top]
        first: cython.longlong = self.index.first_holder[item]
        end: cython.longlong = self.index.first_holder[item + 1]
        n_columns: cython.int = 1
        node: cython.int
        words: cython.longlong
        for node in range(top, self.after[top]):
            if not self.short_column[self.item[node]]:
                self.short_column[self.item[node]] = n_columns
                n_columns += 1
        while first < end and not self.stop[0]:
            words = min(_TILE_WORDS, self.scratch.shape[0] // n_columns, (end - first + 63) // 64)
            self.fill_columns(self.scratch, n_columns, words, item, first, min(end, first + 64 * words))
            self.intersect(top, self.covers, self.scratch, self.short_column, words, 0, words)
            first += 64 * words
        for node in range(top, self.after[top]):
            self.short_column[self.item[node]] = 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fill_columns(
        self,
        columns: cython.ulonglong[::1],
        n_columns: cython.int,
        words: cython.longlong,
        item: cython.int,
        first: cython.longlong,
        end: cython.longlong,
    ) -> cython.void:
        """Give each of `holders[first:end]` a bit in the columns of its items up to `item`."""
        at: cython.longlong
        place: cython.longlong
        other: cython.int
        for at in range(n_columns * words):
            columns[at] = 0
        for place in range(end - first):
            at, other = self.index.offsets[self.index.holders[first + place]], -1
            while other != item:
                other = self.index.ranks[at]
                columns[self.short_column[other] * words + (place >> 6)] |= bit(place)
                at += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def intersect(
        self,
        top: cython.int,
        covers: cython.ulonglong[::1],
        columns: cython.ulonglong[::1],
        column_of: cython.int[::1],
        stride: cython.longlong,
        first: cython.longlong,
        words: cython.longlong,
    ) -> cython.void:
        """Add to the counts of a subtree what `words` words of the columns hold, from word `first`."""
        node: cython.int = top
        end: cython.int = self.after[top]
        column: cython.longlong
        parent: cython.longlong
        word: cython.longlong
        both: cython.ulonglong
        count: cython.ulonglong
        while node < end and not self.stop[0]:
            column = column_of[self.item[node]] * stride + first
            parent = (self.depth[node] - 1) * _TILE_WORDS
            count = 0
            for word in range(words):
                both = covers[parent + word] & columns[column + word]
                covers[parent + _TILE_WORDS + word] = both
                count += popcount(both)
            self.counts[node] += cython.cast(cython.int, count)
            node = node + 1 if count else self.after[node]
