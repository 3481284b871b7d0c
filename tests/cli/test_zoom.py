"""Looking closer: regions, windows, iterations, single events, and marks slow enough to follow."""

import json
import re

import numpy
import pytest

from pictures import (EVICTION, decode, locate, printed, probe, still, text_of, true_fills,
                      write_log)
from support import refusal, stats, tilereel, trace, truth

RUN = "cholesky-dmdas"


@pytest.fixture
def log(tmp_path):
    """A GPU with room for one tile loads A:0,0, A:1,0, B:0,0 and A:0,0 again, at 10, 20, 30 and
    40 ms. Each is 100 bytes."""
    tiles = ["A,0,0", "A,1,0", "B,0,0", "A,0,0"]
    rows = [f"0,register,ram,{tile},,,,100" for tile in tiles[:3]]
    for i, tile in enumerate(tiles):
        time = 10 * i + 10
        rows += [f"{time - 1},evict,gpu0,{tiles[i - 1]}"] * (i > 0)
        rows += [f"{time},load,gpu0,{tile},,,ram", f"{time + 1},task,gpu0,{tile},{time + 8},read"]
    return write_log(tmp_path / "log.csv", rows)


def test_a_region_shows_the_true_state_of_its_tiles(tmp_path):
    flags = ("render", trace(RUN), "--region=2-6,8-13", "--nodes=gpu", "--hide=marks,legend")
    size, places = locate(tmp_path, 5, *flags)
    tiles = {(grid + 1, x + 2, y + 8): corner for (grid, x, y), corner in places.items()}
    assert len(tiles) == 2 * 5 * 6
    for snapshot in truth(RUN)["reported"]["snapshots"][::2]:
        picture = still(tmp_path, *flags, f"--at={snapshot['time_ms']}ms")
        assert true_fills(snapshot, tiles) == {
            tile: tuple(picture[y + size // 2, x + size // 2]) for tile, (x, y) in tiles.items()}


@pytest.mark.parametrize("flags, loads, reloads, evictions", [
    ((), 4, 1, 3), (("--matrix=B",), 1, 0, 1), (("--region=A:0-0,0-0",), 2, 1, 1),
    (("--from=20ms", "--to=35ms"), 2, 0, 1), (("--from=25ms", "--matrix=A"), 1, 1, 1)])
def test_stats_counts_only_what_is_chosen(log, flags, loads, reloads, evictions):
    totals = stats(log, *flags)["totals"]
    assert [totals[key] for key in ("loads", "reloads", "evictions", "moved_bytes")] == [
        loads, reloads, evictions, 100 * loads]
    assert (totals["times_optimal"] is None) == bool(flags)


def test_the_matrices_of_a_run_add_up_to_its_true_counts():
    parts = [stats(trace("gemm"), "--matrix", name)["nodes"] for name in "ABC"]
    for index, node in enumerate(truth("gemm")["derived"]["nodes"]):
        for key in ("loads", "loaded_bytes", "reloads", "evictions"):
            assert sum(part[index][key] for part in parts) == node[key]


def test_figures_beside_a_grid_count_what_is_drawn(tmp_path, log):
    flags = ("render", trace("gemm"), "--view=reloads", "--hide=timeline,legend,clock")
    assert truth("gemm")["derived"]["nodes"][1]["reloads"] == 128
    assert "128" in text_of(tmp_path, *flags)
    assert "128" not in text_of(tmp_path, *flags, "--matrix=A")
    traffic = ("render", log, "--view=traffic", "--hide=timeline,legend")
    assert "400" in text_of(tmp_path, *traffic)
    assert "300" in text_of(tmp_path, *traffic, "--matrix=A")


@pytest.mark.parametrize("region, cause", [("90-99,0-5", "no tile"), ("Z:0-1,0-1", "Z"),
                                           ("3", "such as 4-9,10-15")])
def test_a_region_that_cannot_be_meant(region, cause):
    assert cause in refusal("stats", trace("gemm"), "--region", region, status=2)


def test_the_timeline_shows_the_window_and_the_whole_run_in_an_inset(tmp_path):
    text = text_of(tmp_path, "render", trace(RUN), "--from=500ms", "--to=510ms")
    assert "504 ms" in text and "Whole run" in text and "700 ms" not in text


def test_an_iteration_lasts_from_its_first_task_to_its_last(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("time,event,node,matrix,x,y,end,iteration\n" + "".join(
        f"{time},task,gpu0,A,0,0,{time + 1},{iteration}\n"
        for time, iteration in ((0, 0), (2, 1), (4, 0), (6, 1), (8, 2))))
    assert stats(log, "--from=iteration:1", "--to=iteration:1")["window"] == {
        "from_ms": 2, "to_ms": 7}
    assert "iteration" in refusal("stats", log, "--from=iteration:3", status=2)


def test_iterations_that_start_again_are_told_apart():
    """The program factorises three times, with pauses from 1360.3 to 1877.5 ms and from 2040.7 to
    2557.9 ms."""
    for name, start, end in (("1", 0, 1360.3), ("1#2", 1877.5, 2040.7), ("1#3", 2557.9, 3000)):
        window = stats(trace("chameleon-potrf-repeated"), f"--from=iteration:{name}",
                       f"--to=iteration:{name}")["window"]
        assert start < window["from_ms"] < window["to_ms"] < end


def test_sub_iterations_divide_an_iteration():
    """An epoch has two batches."""
    epoch, first, second = (
        stats(trace("nntile-train"), f"--from=iteration:{name}", f"--to=iteration:{name}")["window"]
        for name in ("1", "1.0", "1.1"))
    assert epoch == {"from_ms": first["from_ms"], "to_ms": second["to_ms"]} != first


def test_iterations_are_the_same_in_fxt_in_paje_and_after_export(tmp_path):
    tilereel("export", trace("chameleon-potrf-mpi"), "-o", tmp_path / "log.csv")
    windows = [stats(run, "--from=iteration:2", "--to=iteration:2")["window"] for run in (
        trace("chameleon-potrf-mpi"), trace("paje-chameleon-potrf-mpi"), tmp_path / "log.csv")]
    # The first start and the last end of the tasks that tasks.rec gives that iteration.
    assert windows == [{"from_ms": 506.375446, "to_ms": 645.382674}] * 3


def test_pace_events_names_one_event_a_frame(tmp_path, log):
    flags = ("render", log, "--pace=events", "--from=19ms", "--to=30ms")
    tilereel(*flags, "-o", tmp_path / "run.mp4")
    assert probe(tmp_path / "run.mp4")["nb_read_frames"] == "5"
    tilereel(*flags, "--frames=5", "--hide=legend,timeline", "-o", tmp_path / "run.pdf")
    pages = printed("pdftotext", "-layout", tmp_path / "run.pdf", "-").split("\f")[:-1]
    for page, words in zip(pages, ("evicts A:0,0", "loads A:1,0", "(A:1,0) on gpu0 starts",
                                   "evicts A:1,0", "loads B:0,0"), strict=True):
        assert words in page
    assert "skips some" in tilereel(*flags, "--frames=2", "-o", tmp_path / "run.gif").stderr


def test_divergence_is_on_the_clock_that_at_takes_and_says_what_differs(tmp_path):
    def run(name, start, *nodes):
        return write_log(tmp_path / name, [
            f"{start + 10 * i},task,{node},A,{i},0,{start + 10 * i + 5},read"
            for i, node in enumerate(nodes)])
    runs = run("a.csv", 100, "gpu0", "gpu1", "gpu0"), run("b.csv", 700, "gpu0", "gpu1", "gpu1")
    divergence = json.loads(tilereel("compare", *runs, "--json").stdout)["runs"][1]["divergence"]
    assert (divergence["time_ms"], divergence["in_this_run"]["start_ms"]) == (20, 20)
    assert "differs in its node" in tilereel("compare", *runs).stdout
    text = text_of(tmp_path, "compare", *runs, "--at=diverge")
    assert re.search(r"\b20\.0+ ms", text)
    assert re.search("a runs .* on gpu0, and b .* on gpu1", text)


def test_fast_evictions_glow_and_slow_ones_point_at_their_loads(tmp_path):
    def has_crosses(*window):
        tilereel("render", trace(RUN), "-o", tmp_path / "run.gif", "--size=640x360",
                 "--hide=timeline,legend", "--fps=2", *window)
        return (decode(tmp_path / "run.gif") == EVICTION).all(3).any()
    slow = ("--from=500ms", "--to=510ms")
    assert not has_crosses() and has_crosses(*slow)
    assert "made room for" in text_of(tmp_path, "render", trace(RUN), *slow)


def test_an_arrow_joins_an_evicted_tile_to_the_one_that_took_its_place(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        *(f"0,register,,A,{x},{y}" for x in range(5) for y in range(2)), "0,task,gpu0,,,,1000",
        "1,load,gpu0,A,0,0", "500,evict,gpu0,A,0,0", "501,load,gpu0,A,4,0"])
    size, places = locate(tmp_path, 5, "render", log, "--hide=legend,marks")
    x, y = places[0, 2, 0]
    for moment, crossed in (("502ms", True), ("900ms", False)):
        picture = still(tmp_path, "render", log, "--hide=legend", "--at", moment)
        assert (numpy.ptp(picture[y:y + size, x + size // 2], axis=0).max() > 100) == crossed


def test_a_busy_network_leaves_out_the_arrows_that_would_cross(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        f"0,load,r{to}n0,,,,10,,r{sender}n0,8"
        for sender in range(16) for to in range(16) if to != sender])
    drawn = re.search(r"(\d+) of 240 arrows", text_of(tmp_path, "render", log, "--at=5ms"))
    # Sixteen points can be joined by at most 3 × 16 - 6 lines that do not cross, each both ways.
    assert 48 <= int(drawn[1]) <= 84
