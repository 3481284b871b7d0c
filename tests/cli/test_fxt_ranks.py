"""The FxT files of an MPI run."""

import itertools
import json

import pytest

from fxt import READ, THREAD, Recording
from support import refusal, stats, tilereel, trace, traffic, truth

FILES = sorted(trace("mpi-1.4").glob("prof_file_*"))


def test_any_order_gives_the_same_figures():
    wanted = stats(trace("mpi-1.4"))
    for order in itertools.permutations(FILES):
        assert stats(*order) == wanted


def test_rank_comes_from_the_file_and_not_its_name(tmp_path):
    for number, file in enumerate(reversed(FILES)):
        (tmp_path / f"prof_file_me_{number}").symlink_to(file)
    assert stats(tmp_path) == stats(trace("mpi-1.4"))


@pytest.mark.parametrize("missing", range(4))
def test_missing_rank_is_unknown_and_the_rest_is_right(missing):
    result = tilereel("stats", *FILES[:missing], *FILES[missing + 1:], "--json")
    assert f"rank {missing} of 4 is missing" in result.stderr
    found = json.loads(result.stdout)
    node = found["nodes"][missing]
    assert node["id"] == f"r{missing}n0"
    assert node["tasks"] is node["evictions"] is node["peak_tiles"] is node["loads"] is None
    assert ({(link["from"], link["to"]): link["bytes"] for link in found["links"]}
            == {(link["from"], link["to"]): link["bytes"]
                for link in truth("mpi-1.4")["reported"]["links"]})


def test_mixed_runs_are_listed_apart():
    other = sorted(trace("mpi-1.3").glob("prof_file_*"))
    line = refusal("stats", FILES[0], other[0], FILES[1], other[1])
    assert f"2 runs: (1) {FILES[0]} {FILES[1]} (2) {other[0]} {other[1]};" in line
    assert "2 runs" in refusal("stats", trace("gemm"), trace("phases"))
    assert "2 runs" in refusal("stats", FILES[0], FILES[0])


def test_runs_of_one_size_are_told_apart_by_their_key(tmp_path):
    for rank in range(2):
        recording = Recording()
        recording.join(rank, 2, key=100 + rank)
        recording.write(tmp_path / f"rank{rank}")
    assert "2 runs" in refusal("stats", tmp_path)


def test_clocks_are_aligned_on_the_barrier(tmp_path):
    """Rank 1 starts a second early, on a host whose clock is a day ahead."""
    for rank in range(2):
        recording = Recording(gpus=0)
        recording.time += rank * 10**9
        recording.join(rank, 2)
        tile = recording.register("A", (0, 0), home=-rank)
        if rank == 0:
            recording.emit(0x5205, 0x100, 1, 7, 256, 0, 0, tile, THREAD)
        else:
            recording.emit(0x521B, 0, 7, 0, tile, THREAD)
        recording.task((tile, READ), node=0)
        recording.events = [(time + rank * 86400 * 10**9, *rest)
                            for time, *rest in recording.events]
        recording.write(tmp_path / f"rank{rank}")
    found = stats(tmp_path)
    assert found["makespan_ms"] == 2
    assert found["matrices"][0]["tiles"] == 1
    assert traffic(found) == [{"from": "r0n0", "to": "r1n0", "transfers": 1, "bytes": 256}]
