"""Recorded programs that are not dense linear algebra on equal tiles. The answers come from what
each program does, as its ORIGIN.txt says, and from StarPU's own counters."""

import csv
from collections import Counter

import pytest

from pictures import text_of
from support import refusal, stats, tilereel, trace, why

MIB = 2**20


def shapes(run):
    return [(matrix["columns"], matrix["rows"], matrix["tiles"]) for matrix in run["matrices"]]


def test_tensors_with_senseless_coordinates_are_whole_matrices():
    run = stats(trace("nntile-train"))
    assert [matrix["tiles"] for matrix in run["matrices"]] == [4] * 34
    assert run["working_set_bytes"] <= 400 * MIB and run["warnings"] == []
    assert any("make no sense and were passed over" in note for note in run["notes"])


def test_coordinates_past_the_limit_refuse_no_trace():
    assert [matrix["tiles"] for matrix in stats(trace("nntile-refused"))["matrices"]] == [4] * 98


def test_a_write_back_may_outlive_its_copy():
    """GPU 1 starts to write a tile back at 132.5 ms, loses it to a write on GPU 0 while RAM
    allocates, and sends it all the same."""
    run = stats(trace("nntile-train"))
    assert run["failed_laws"] == []
    assert [node["peak_bytes"] for node in run["nodes"]] == [288 * MIB, 96 * MIB, 96 * MIB]
    assert why(trace("nntile-train"))["eviction_counts"]["needless"] > 0


def test_a_grid_from_tags():
    run = stats(trace("hicma-mpi"))
    assert sorted(shapes(run)) == [(1, 8, 8), (8, 8, 36), (8, 8, 36), (8, 8, 36)]
    assert {matrix["grid_from"] for matrix in run["matrices"]} == {"MPI tags"}


def test_only_the_boundaries_of_a_stencil_travel():
    """M1 and M2 are the layers, and the rest their boundaries, which have the same coordinates."""
    path = trace("stencil-mpi")
    loads = [stats(path, "--matrix", f"M{number}")["nodes"] for number in range(1, 7)]
    assert [sum(node["loads"] for node in nodes) for nodes in loads] == [0, 0, 12, 12, 12, 12]
    assert [node["peak_bytes"] for node in stats(path)["nodes"]] == [115_600] * 2


@pytest.mark.parametrize("name, reference", [("tbfmm", [211, 294]),
                                             ("mixed-precision", [300, 272])])
def test_the_optimum_fits_in_the_bytes_of_the_recording(name, reference):
    """`reference` is what a separate replay loads when it evicts the furthest next use."""
    recorded, ideal = (stats(trace(name), "--policy", policy)["nodes"][1:]
                       for policy in ("recorded", "optimal"))
    for real, simulated, most in zip(recorded, ideal, reference, strict=True):
        assert simulated["peak_bytes"] <= real["peak_bytes"] and real["optimal_is_approximate"]
        assert 0.9 * most < simulated["loads"] == real["optimal_loads"] <= most


@pytest.mark.parametrize("policy", ["optimal", "starpu"])
def test_a_simulation_discards_what_the_program_does(tmp_path, policy):
    """The program invalidates this activation in each batch, and writes it anew in the next."""
    def discards(*flags):
        tilereel("export", trace("nntile-train"), *flags, "-o", tmp_path / "run.csv")
        with open(tmp_path / "run.csv", encoding="utf-8") as log:
            rows = [row for row in csv.DictReader(log)
                    if (row["matrix"], row["x"], row["y"]) == ("layer1.relu", "0", "0")]
        held, count = 0, 0
        for row in rows:
            held += (row["event"] == "gain") - (row["event"] in ("evict", "invalidate", "release"))
            count += row["event"] == "invalidate" and held == 0
        return count
    assert discards("--policy", policy) == discards() > 0


def test_the_room_that_a_refusal_advises_does_for_every_node():
    advised = refusal("stats", trace("tbfmm"), "--room", "1MiB").split()[-1]
    assert stats(trace("tbfmm"), "--room", advised)["failed_laws"] == []


def test_the_sweep_marks_the_peak_in_bytes():
    path = trace("chameleon-geqrf")
    rows = csv.DictReader(tilereel("stats", path, "--sweep", "--csv").stdout.splitlines())
    marked = {row["node"]: int(row["bytes"]) for row in rows if list(row.values())[4] == "1"}
    assert round(marked["r0n1"] / MIB) == 165 and round(marked["r0n2"] / MIB) == 166


def test_tiles_grow():
    """They have 180 MiB when registered. A separate replay finds 219.8 MiB in RAM at the starts of
    tasks, and the limit is 250."""
    ram = stats(trace("variable-size"))["nodes"][0]
    assert 219.8 * MIB <= ram["peak_bytes"] <= 250 * MIB


def test_evictions_that_the_program_asks_for_blame_nobody():
    explained = why(trace("evict-by-hand"))
    requested = [row for row in explained["evictions"] if row["kind"] == "requested"]
    assert len(requested) == explained["eviction_counts"]["requested"] == 17 + 19
    assert {(row["tile"][0], row["made_room_for"], row["better_victim"]) for row in requested} == {
        ("C", None, None)}


def test_migrations_are_named():
    """Each of the 25 tiles goes to the next rank and comes back. Of the 108 loads, 42 bring nothing
    new that a task reads."""
    path = trace("stencil5-migrate")
    assert 25 <= why(path)["loads"]["migrations"] <= 42
    events = Counter(row["event"] for row in stats(path, "--tile", "2,2")["tile"]["events"])
    assert events["migrated"] == 2


def test_every_worker_of_a_parallel_task_computes():
    explained = why(trace("parallel-tasks"))
    assert explained["bound_by"] == "computing"
    assert explained["time_ms"]["computing"] > 0.95 * 2 * explained["makespan_ms"]


@pytest.mark.parametrize("policy", ["recorded", "lru"])
def test_a_mapped_copy_takes_no_load_and_leaves_its_home_valid(policy):
    run = stats(trace("mapped-data"), "--policy", policy)
    assert run["failed_laws"] == []
    assert [(node["loads"], node["optimal_loads"]) for node in run["nodes"]] == [(0, 0), (0, 0)]


def test_allocating_is_making_room():
    """487 of the 1,012 ms of write-backs are spent allocating in RAM."""
    explained = why(trace("mixed-precision"))
    assert explained["allocating_ms"] == pytest.approx(487, rel=0.05)
    assert "by allocating" in " ".join(tilereel("why", trace("mixed-precision")).stdout.split())


def test_unnamed_data_is_grouped_by_its_place_among_the_operands():
    """The tree is registered twice, in 95 handles: three for each of 21 groups of cells, of which
    two have no task, and two for each of 16 groups of particles."""
    sizes = Counter(matrix["tiles"] for matrix in stats(trace("tbfmm"))["matrices"])
    assert (sizes[19], sizes[16]) == (6, 4)


def test_names_with_a_prefix_form_a_table(tmp_path):
    words = text_of(tmp_path, "render", trace("nntile-train")).split()
    assert {"layer", "weight", "weight.grad", "relu.grad"} <= set(words)
    assert not any("…" in word for word in words)


def test_the_default_still_shows_the_work(tmp_path):
    """One task runs for the first half of this run."""
    words = text_of(tmp_path, "render", trace("qr-mumps")).split()
    assert 100 < int(words[words.index("706") - 2]) < 600


@pytest.mark.parametrize("name", ["nntile-train", "tbfmm", "variable-size", "stencil5-migrate"])
def test_an_exported_log_gives_the_same_verdicts(tmp_path, name):
    tilereel("export", trace(name), "-o", tmp_path / "run.csv")
    assert why(tmp_path / "run.csv") == why(trace(name))
