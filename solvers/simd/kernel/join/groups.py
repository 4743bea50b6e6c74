"""Counts the pairs of words that share no bit, testing a whole group of them in a few instructions.

A *group* has as many words as a vector has bits. It is transposed, so that a vector is a set of
its members, and *plane* b is the set of those that have bit b. A *look-up* then holds, for each
value of six bits, the set of members that have none of them. The members that fit a word are the
intersection of one entry from each look-up. Such a word is a *query*.
"""

from solvers.simd.kernel.join.memory import Span, length
from solvers.simd.kernel.scalar import compiled, subroutine
from solvers.simd.kernel.vector import (
    Lanes,
    Vector,
    from_bit_set,
    lane_at,
    lane_bits,
    one_lane,
    popcounts,
    width,
)
from solvers.simd.layout import LOOKUP_BITS, LOOKUPS_AT

_ENTRIES = 1 << LOOKUP_BITS


@compiled
def group_size(words: Lanes) -> int:
    return int(width(words) * lane_bits(words))


@subroutine
def load_group(words: Lanes, scratch: Lanes, members: Span, bits: int) -> None:
    """Makes the look-ups for up to a group of members, which have only their lowest `bits`."""
    _transpose(words + members[0], scratch)
    _fill_lookups(scratch, _lookups(scratch), _first_members(words, length(members)), bits)


@subroutine
def count_fitting(words: Lanes, scratch: Lanes, queries: Span, bits: int) -> int:
    """Tests each query against the group that was loaded last."""
    # Each call has a constant number of look-ups, and so becomes a loop of its own.
    if _lookups_for(words, bits) == 5:
        return _count_fitting(words, queries, _lookups(scratch), 5)
    if _lookups_for(words, bits) == 6:
        return _count_fitting(words, queries, _lookups(scratch), 6)
    return _count_fitting(words, queries, _lookups(scratch), 7)


@compiled
def _lookups_for(words: Lanes, bits: int) -> int:
    return 5 if lane_bits(words) == 32 else max(5, (bits + LOOKUP_BITS - 1) // LOOKUP_BITS)


@compiled
def _lookups(scratch: Lanes) -> Lanes:
    return scratch + LOOKUPS_AT * width(scratch)


@compiled
def _count_fitting(words: Lanes, queries: Span, lookups: Lanes, how_many: int) -> int:
    """The inner loop."""
    step = width(words)
    pairs = popcounts(lookups[0] & 0)
    for at in range(queries[0], queries[1]):
        query = lane_at(words, at)
        fitting = lookups[(query & _ENTRIES - 1) * step]
        for lookup in range(1, how_many):
            entry = query >> lookup * LOOKUP_BITS & _ENTRIES - 1
            fitting &= (lookups + lookup * _ENTRIES * step)[entry * step]
        pairs += popcounts(fitting)
    total = 0
    for lane in range(group_size(words) // 64):
        total += one_lane(pairs, lane)
    return total


@compiled
def _fill_lookups(planes: Lanes, lookups: Lanes, members: Vector, bits: int) -> None:
    """Each plane doubles a look-up: the new entries are the old ones without its members."""
    step = width(planes)
    for lookup in range(_lookups_for(planes, bits)):
        entries = lookups + lookup * _ENTRIES * step
        entries[0] = members
        for bit in range(min(LOOKUP_BITS, bits - lookup * LOOKUP_BITS)):
            lacking = ~planes[(lookup * LOOKUP_BITS + bit) * step]
            for entry in range(1 << bit):
                entries[(entry + (1 << bit)) * step] = entries[entry * step] & lacking


@compiled
def _first_members(like: Lanes, count: int) -> Vector:
    """The set of a group's first members. Member m is in lane m % width, at bit m // width."""
    last = count - 1
    lane, bit = last % width(like), last // width(like)
    return from_bit_set((2 << lane) - 1, like) & 1 << bit | (1 << bit) - 1


@compiled
def _transpose(group: Lanes, planes: Lanes) -> None:
    """Each lane of these vectors is a square matrix of bits, transposed by exchanging blocks."""
    step, size = width(group), lane_bits(group)
    for row in range(size):
        planes[row * step] = group[row * step]
    # Eight vectors at a time stay in registers through three rounds.
    for first in range(0, size, 8):
        _exchange_blocks(planes + first * step, 1, 8)
    for first in range(8):
        _exchange_blocks(planes + first * step, 8, size // 8)


@compiled
def _exchange_blocks(rows: Lanes, apart: int, count: int) -> None:
    """The rounds among `count` rows that lie `apart`. Each swaps the two off-diagonal blocks."""
    step = apart * width(rows)
    for round_ in range(3):
        distance = 1 << round_
        shift = distance * apart
        for row in range(count):
            if not row & distance and distance < count:
                upper, lower = rows[row * step], rows[(row + distance) * step]
                changed = (upper >> shift ^ lower) & _low_blocks(shift)
                rows[row * step] = upper ^ changed << shift
                rows[(row + distance) * step] = lower ^ changed


@compiled
def _low_blocks(size: int) -> int:
    """Alternate runs of `size` ones and zeros, from the lowest bit."""
    mask = (1 << size) - 1
    for doubling in range(1, 6):
        if size << doubling < 64:
            mask |= mask << (size << doubling)
    return mask
