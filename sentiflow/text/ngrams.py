"""Which n-grams each text holds, as hash buckets. Presence says more about sentiment than count."""

import threading

import numpy as np

from sentiflow.arrays import Ints, Ragged, compiled

_BITS = 24
BUCKETS = 1 << _BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_scratch = threading.local()


def ngram_buckets(tokens: Ragged, longest: int) -> Ragged:
    if not hasattr(_scratch, "seen"):
        # One bit for each bucket, so that it stays in the CPU's cache. Every row clears its own.
        _scratch.seen = np.zeros(BUCKETS // 8, np.uint8)
    return Ragged(*_distinct_ngrams(tokens.values, tokens.offsets, longest, _scratch.seen))


@compiled
def _distinct_ngrams(ids: Ints, rows: Ints, longest: int, seen: Ints) -> tuple[Ints, Ints]:
    buckets = np.empty(len(ids) * longest + 1, np.int32)
    offsets = np.zeros(len(rows), np.int64)
    count = 0
    for row in range(len(rows) - 1):
        end = rows[row + 1]
        for first in range(rows[row], end):
            state = np.uint64(0)
            for last in range(first, min(first + longest, end)):
                state = (state ^ (state >> np.uint64(29)) ^ np.uint64(ids[last])) * _MIXER
                bucket = np.int32(state >> np.uint64(64 - _BITS))
                bit = 1 << (bucket & 7)
                buckets[count] = bucket
                count += seen[bucket >> 3] & bit == 0
                seen[bucket >> 3] |= bit
        for held in buckets[offsets[row] : count]:
            seen[held >> 3] = 0
        offsets[row + 1] = count
    return buckets[:count], offsets
