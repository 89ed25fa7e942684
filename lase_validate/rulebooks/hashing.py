"""Finding many keys at once by their 64-bit hashes, with no Python object for any of them.

A text's hash is a polynomial in its bytes. So that of a key such as `NOUN VERB after` follows from
those of its parts, and the key itself is never spelled out.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from grewrules.columns import Column, Index, where

Hashes: TypeAlias = NDArray[np.uint64]

_BASE = np.uint64(0x9E3779B97F4A7C15)
_SPACE = np.uint64(ord(" "))
# The arrays for the bytes of so many slices stay in the processor's cache.
_AT_ONCE = 2_000
_HIGHEST = ~np.zeros(1, np.uint64)
_FEW = 500


def hashes_of_slices(data: NDArray[np.uint8], starts: Index, ends: Index) -> tuple[Hashes, Hashes]:
    """Each slice's hash, and the base to the power of its length."""
    sizes = ends - starts
    powers = np.append(np.uint64(1), np.full(sizes.max(initial=0), _BASE).cumprod())
    hashes = np.zeros(len(sizes), np.uint64)
    for first in range(0, len(sizes), _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        last = sizes[some].cumsum()
        places = np.arange(last[-1]) - (last - sizes[some]).repeat(sizes[some])
        sums = np.zeros(len(places) + 1, np.uint64)
        np.cumsum(powers[places] * data[starts[some].repeat(sizes[some]) + places], out=sums[1:])
        hashes[some] = sums[last] - sums[last - sizes[some]]
    return hashes, powers[sizes]


def hashes_of_keys(columns: Sequence[Column]) -> Hashes:
    """For each row, that of its fields with spaces between them."""
    parts = [(*c.values.remembered("hashes", partial(_of_texts, c.values)), c) for c in columns]
    hashes, _, column = parts.pop()
    keys = hashes[column.codes]
    for hashes, powers, column in reversed(parts):
        keys = hashes[column.codes] + powers[column.codes] * (_SPACE + _BASE * keys)
    return keys


def _of_texts(values: list[str | None]) -> tuple[Hashes, Hashes]:
    text = "\0".join([value or "_" for value in values])
    data = np.frombuffer(f"\0{text}\0".encode(), np.uint8)
    breaks = where(data == 0)
    return hashes_of_slices(data, breaks[:-1] + 1, breaks[1:])


class Finder:
    """Where each of some distinct numbers stands. One that is absent stands after the last."""

    def __init__(self, keys: Hashes) -> None:
        mixed = keys * _BASE
        order = mixed.argsort()
        self._keys = np.concatenate([mixed[order], _HIGHEST])
        self._places: Index = np.concatenate([order, [len(keys)]])

    def places(self, keys: Hashes) -> Index:
        mixed = keys * _BASE
        at = self._keys.searchsorted(mixed) if len(keys) < _FEW else self._sought(mixed)
        at[self._keys.take(at) != mixed] = -1
        return self._places.take(at)

    def _sought(self, mixed: Hashes) -> Index:
        """As a binary search would, from the first number that has the same highest bits."""
        shift, firsts = self._by_highest_bits
        at: Index = firsts.take((mixed >> shift).view(np.intp)).astype(np.intp)
        going = where(self._keys.take(at) < mixed)
        while len(going):
            at[going] += 1
            going = going[self._keys[at[going]] < mixed[going]]
        return at

    @cached_property
    def _by_highest_bits(self) -> tuple[np.uint64, NDArray[np.int32]]:
        shift = np.uint64(63 - len(self._keys).bit_length())
        sizes = np.bincount((self._keys >> shift).view(np.intp))
        return shift, (sizes.cumsum() - sizes).astype(np.int32)
