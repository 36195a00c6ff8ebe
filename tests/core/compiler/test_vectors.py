"""Vector operations against numpy, with this processor's instructions and with the plainest."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from rummisim._core.compiler import vectors as v
from rummisim._core.compiler.arrays import dense_layer
from rummisim._core.compiler.structs import struct


@numba.njit
def _rearrange(ints, words, indices, chosen, out_ints, out_words):
    v.store_chosen(out_ints[0], 1, v.load(ints, 0), chosen)
    v.store(out_ints[1], 0, v.gather_near(ints, 2, v.load(indices, 0)))
    v.store_chosen(out_words[0], 1, v.load(words, 0), chosen & 0xFF)
    v.store(out_words[1], 0, v.gather(words, v.load_words(indices, 0)))


def check_rearranging():
    rng = np.random.default_rng(1)
    for chosen in [0, 0xFFFF, *rng.integers(1 << 16, size=50)]:
        ints, words = rng.integers(-99, 99, 18, np.int32), rng.integers(-(1 << 60), 1 << 60, 16)
        indices = rng.integers(v.WIDTH, size=16, dtype=np.int32)
        out_ints, out_words = np.zeros((2, 17), np.int32), np.zeros((2, 9), np.int64)
        _rearrange(ints, words, indices, chosen, out_ints, out_words)
        lanes = np.flatnonzero(chosen >> np.arange(v.WIDTH) & 1)
        assert list(out_ints[0, 1 : 1 + len(lanes)]) == list(ints[lanes])
        assert list(out_ints[1, : v.WIDTH]) == list(ints[2 + indices[: v.WIDTH]])
        assert list(out_words[0, 1 : 1 + sum(lanes < 8)]) == list(words[lanes[lanes < 8]])
        assert list(out_words[1, :8]) == list(words[indices[:8]])


def test_the_least_lane_is_taken_as_unsigned():
    least = numba.njit(lambda words: v.least_lane(v.load(words, 0)))
    assert least(np.array([9, -1, 1 << 40, 7, 3, 8, -5, 4])) == 3


def test_halves_are_counted_apart_and_words_are_rotated():
    @numba.njit
    def apply(ints, words):
        v.store(ints, 0, v.half_popcounts(v.load(ints, 0)))
        v.store(words, 0, v.rotated(v.load(words, 0), 16))
        return v.rotated(words[0], 48)

    ints, words = np.full(16, 0x0007_00FF, np.int32), np.full(8, 0x1234 << 48 | 5)
    assert apply(ints, words) == 0x1234 << 48 | 5
    assert set(ints[: v.WIDTH]) == {3 << 16 | 8} and set(words) == {0x5_1234}


def test_a_word_is_loaded_from_each_of_some_rows():
    record = np.zeros(1, [("rows", np.int8, (12, 27)), ("words", np.int64, 8)])[0]
    record["rows"] = np.random.default_rng(1).integers(-128, 128, (12, 27))
    numba.njit(lambda record: v.store(record.words, 0, v.load_rows(record.rows, 3, 6)))(record)
    assert record["words"].tobytes() == record["rows"][3:11, 6:14].tobytes()


def test_large_fields_begin_on_cache_lines():
    inner = struct(flag=np.bool_, bag=(np.int8, 128), count=np.int16)
    outer = struct(count=np.int64, pair=(inner, 2))
    assert [inner.fields[name][1] for name in inner.names] == [0, 64, 192]
    assert (inner.itemsize, outer.fields["pair"][1]) == (256, 64)


def test_lanes_are_chosen_and_gathered():
    check_rearranging()


@pytest.mark.slow
def test_the_same_on_a_processor_without_special_instructions():
    program = "from tests.core.compiler.test_vectors import check_rearranging; check_rearranging()"
    env = os.environ | {"NUMBA_CPU_NAME": "generic"}
    assert subprocess.run([sys.executable, "-c", program], env=env).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_a_layer_rounds_as_a_plain_loop_does(real):
    rng = np.random.default_rng(1)
    net = np.zeros(1, [("sums", real, (4,)), ("weights", real, (16,)), ("values", real, (3,))])[0]
    net["weights"], net["values"] = rng.normal(size=16), rng.normal(size=3)
    numba.njit(lambda net: dense_layer(net.sums, net.weights, net.values))(net)
    biases, *rows = net["weights"].reshape(4, 4)
    expected = sum((value * row for value, row in zip(net["values"], rows, strict=True)), biases)
    assert net["sums"].tolist() == expected.tolist()
