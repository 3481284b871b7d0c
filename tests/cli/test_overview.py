"""The overview, and the space that tiles get, read from the pixels and checked against the
snapshots of truth.json."""

import re

import numpy
import pytest

from fxt import Recording
from pictures import ABSENT, GPUS, MAGENTA, locate, squares_of, still, text_of, write_log
from support import tilereel, trace, truth

RACE = [f"versus-{name}" for name in ("darts", "lws", "dmdas", "eager")]


def true_holders(snapshot, x, y):
    """The colours of the GPUs that hold the tile. Node 0 is RAM."""
    return [GPUS[int(node.removeprefix("r0n")) - 1]
            for node, matrices in sorted(snapshot["resident"].items())
            if node != "r0n0" and [x, y] in matrices.get("A", [])]


@pytest.mark.parametrize("run, side, region", [
    ("versus-darts", 20, None), ("large", 40, None), ("versus-lws", 5, (3, 9))])
def test_a_tile_has_the_colours_of_the_gpus_that_hold_it(tmp_path, run, side, region):
    left, top = region or (0, 0)
    flags = ["render", trace(run), "--view=overview", "--hide=marks,legend,gauges,counts"]
    flags += [f"--region=A:{left}-{left + side - 1},{top}-{top + side - 1}"] * bool(region)
    size, places = locate(tmp_path, side, *flags)
    assert len(places) == (side * side if region else side * (side + 1) // 2)
    counts = set()
    for snapshot in truth(run)["reported"]["snapshots"][1::3]:
        picture = still(tmp_path, *flags, f"--at={snapshot['time_ms']}ms")
        for (_, x, y), (across, down) in places.items():
            halves = [tuple(picture[down + at, across + at]) for at in (2, size - 3)]
            holders = true_holders(snapshot, left + x, top + y)
            counts.add(len(holders))
            if len(holders) > 2:
                assert halves[0] == halves[1] and halves[0] not in (ABSENT, *GPUS)
            else:
                assert halves == (holders * 2 or [ABSENT] * 2)[:2], (x, y)
    assert counts >= {0, 1}


def test_the_race_is_one_grid_a_run_with_tiles_of_13_pixels(tmp_path):
    size, places = locate(tmp_path, 20, "compare", *map(trace, RACE), "--at=100%")
    assert size >= 13 and len(places) == 4 * 210


def test_state_still_gives_a_panel_for_each_node(tmp_path):
    text = text_of(tmp_path, "compare", *map(trace, RACE), "--view=state")
    assert text.count("GPU 1") == 4


def test_a_ram_that_only_stores_is_drawn_smaller(tmp_path):
    squares = squares_of(tmp_path, 16, "render", trace("cholesky-dmdas"), "--hide=marks")
    ram, first, second = (squares[grid, 0, 0][2] for grid in range(3))
    assert 2 * ram <= first == second


def test_each_of_64_ranks_has_a_colour_of_its_own(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        *(f"0,register,r{y % 8 * 8 + x % 8}n0,A,{x},{y}" for x in range(16) for y in range(16)),
        *(f"1,task,r{rank}n0,,,,2" for rank in range(64))])
    picture = still(tmp_path, "render", log, "--hide=legend,marks,title")
    # The tiles are the widest patches of colour; the key to the ranks is smaller.
    colors, areas = numpy.unique(picture.reshape(-1, 3), axis=0, return_counts=True)
    assert ((areas > 4 * 20 * 20) & (numpy.ptp(colors, axis=1) > 8)).sum() == 64


def test_a_tall_matrix_is_wrapped_until_each_tile_is_seen(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        f"{4 * y + x},load,gpu{x % 2},A,{x},{y}" for y in range(2000) for x in range(4)])
    flags = ("render", log, "--at=100%", "--hide=marks,legend,gauges")
    size, places = locate(tmp_path, 4, *flags)
    assert size >= 4 and len(places) == 8000 and "wrapped in bands" in text_of(tmp_path, *flags)


def test_pieces_with_no_grid_have_areas_that_go_with_their_sizes(tmp_path):
    run = Recording()
    for side in (16, 8, 4):
        run.use(run.register(shape=(side * side,)))
    picture = still(tmp_path, "render", run.write(tmp_path / "run"), "--hide=marks,legend",
                    "--nodes=ram", *MAGENTA)
    tiles = (picture == (255, 0, 255)).all(2)
    corners = numpy.argwhere(tiles & ~numpy.roll(tiles, 1, 0) & ~numpy.roll(tiles, 1, 1))
    large, middle, small = sorted((tiles[y:, x].argmin() for y, x in corners), reverse=True)[:3]
    assert large / middle == pytest.approx(2, rel=0.1) and small < 0.7 * middle


def test_a_gauge_is_full_when_its_own_node_is(tmp_path):
    def run(name, tiles):
        return write_log(tmp_path / name, [
            *(f"0,register,,A,{x},{y},,,,1000" for x in range(4) for y in range(4)),
            *(f"1,load,gpu0,A,{i % 4},{i // 4}" for i in range(tiles)), "0,task,gpu0,,,,10"])
    picture = still(tmp_path, "compare", run("small.csv", 2), run("roomy.csv", 16), "--view=state",
                    "--hide=timeline,legend", "--color=muted=#00ff00")
    filled = (picture == (0, 255, 0)).all(2)
    row = filled[filled.sum(1).argmax()]
    small, roomy = numpy.diff(numpy.flatnonzero(numpy.diff(row)))[::2]
    assert small == roomy > 100


def test_a_difference_pairs_tiles_by_their_coordinates(tmp_path):
    runs = [write_log(tmp_path / f"{name}.csv", [f"0,load,gpu0,A,{x},0" for x in columns])
            for name, columns in (("a", (0, 10, 20)), ("b", (10, 20, 30)))]
    flags = ("compare", *runs, "--diff", "--hide=legend,timeline")
    picture = still(tmp_path, *flags, "--color=first=#0000ff", "--color=second=#ff8000")
    first, second = (numpy.flatnonzero((picture == color).all(2).any(0))
                     for color in ((0, 0, 255), (255, 128, 0)))
    assert (second[0] - first[0]) / len(first) == pytest.approx(3, abs=0.2)
    assert "different problems" in text_of(tmp_path, *flags)


def test_a_run_keeps_its_colour_whatever_it_is_compared_with(tmp_path):
    def colors(*runs):
        picture = still(tmp_path, "compare", *map(trace, runs), "--view=sweep")
        found, areas = numpy.unique(picture.reshape(-1, 3), axis=0, return_counts=True)
        commonest = numpy.argsort(areas * (numpy.ptp(found, axis=1) > 60))[-2:]
        return set(map(tuple, found[commonest]))
    one, other = colors(RACE[0], RACE[1]), colors(RACE[2], RACE[0])
    assert len(one & other) == 1 and not one & set(GPUS)


def test_gpus_have_rows_of_their_own_among_many_idle_workers(tmp_path):
    text = text_of(tmp_path, "render", trace("starvz-lu-gpu"), "--workers")
    assert "26 unused workers" in text and "+" not in text


def test_one_of_a_thing_is_not_plural(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        "0,load,gpu0,A,0,0", "1,evict,gpu0,A,0,0", "2,load,gpu0,A,0,0", "3,task,gpu0,A,0,0,4"])
    text = text_of(tmp_path, "render", log, "--at=100%", "--hide=timeline,legend")
    assert "1 tile " in text and not re.search("(tile|reload|eviction)s", text)


@pytest.mark.parametrize("view, flag", [
    ("sweep", "--from=10%"), ("sweep", "--matrix=A"), ("breakdown", "--workers"),
    ("traffic", "--transpose"), ("reloads", "--memory-limit=1GiB")])
def test_a_flag_with_no_effect_says_so(tmp_path, view, flag):
    flags = ("render", trace("gemm"), flag, "-o", tmp_path / "a.png")
    assert f"{flag.split('=')[0]} has no effect" in tilereel(*flags, "--view", view).stderr
    assert "warning" not in tilereel(*flags).stderr


def test_among_many_ranks_a_tile_shrinks_after_its_last_task(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        row for rank in range(16) for row in (
            f"0,register,r{rank}n0,A,{rank % 4},{rank // 4}",
            f"{rank},task,r{rank}n0,A,{rank % 4},{rank // 4},{rank + 1},read")])
    flags = ("render", log, "--view=overview", "--hide=legend,counts,timeline")
    areas = [(numpy.ptp(still(tmp_path, *flags, "--at", at), axis=2) > 8).sum()
             for at in ("0.5ms", "8.5ms", "16ms")]
    assert areas[2] < 0.6 * areas[0]
    assert areas[1] == pytest.approx((areas[0] + areas[2]) / 2, rel=0.05)


def test_a_small_race_still_names_its_runs(tmp_path):
    text = text_of(tmp_path, "compare", *map(trace, RACE), "--size=480x270",
                   "--hide=title,timeline")
    assert all(run.removeprefix("versus-") in text for run in RACE)


def test_runs_from_distant_folders_are_named_by_their_last_parts(tmp_path):
    (tmp_path / "a-folder-with-a-long-name").mkdir()
    runs = [write_log(tmp_path / path, ["0,load,gpu0,A,0,0", "1,task,gpu0,A,0,0,2"])
            for path in ("a-folder-with-a-long-name/first.csv", "second.csv")]
    assert "first vs second" in text_of(tmp_path, "compare", *runs)


@pytest.mark.parametrize("evicts", [False, True])
def test_times_are_estimates_where_evictions_have_no_recorded_cost(tmp_path, evicts):
    log = write_log(tmp_path / "log.csv", [
        "0,wait,gpu0,,,,2", "0,load,gpu0,A,0,0,2", "2,task,gpu0,A,0,0,5,read",
        *["6,evict,gpu0,A,0,0"] * evicts, "7,task,gpu0,,,,8"])
    text = text_of(tmp_path, "render", log, "--view=overview")
    assert "time so far" in text and ("(estimated)" in text) == evicts
