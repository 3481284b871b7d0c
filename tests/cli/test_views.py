"""What each view shows, read from its pixels. The answers come from truth.json, or from a log that
is small enough to work out by hand."""

import numpy
import pytest
from PIL import ImageColor

from pictures import (ABSENT, EVICTION, OWNER, decode, locate, squares_of, still, true_fills,
                      write_log)
from support import refusal, tilereel, trace, truth

BLACK_TO_WHITE = "--color=heat=#202020 #d0d0d0"


@pytest.fixture
def log(tmp_path):
    """Ten milliseconds on a 4x2 grid. In the upper row, tile x is loaded x times, stays for a
    millisecond each time, and is written while it last stays. The lower row is never loaded."""
    rows = [f"0,register,,A,{x},{y}" for x in range(4) for y in range(2)]
    rows += ["0,task,gpu0,,,,0.1", "9.9,task,gpu0,,,,10"]
    for x in range(1, 4):
        for turn in range(x):
            rows += [f"{1 + 2 * turn},load,gpu0,A,{x},0", f"{2 + 2 * turn},evict,gpu0,A,{x},0"]
        rows.append(f"{2 * x - 0.8},task,gpu0,A,{x},0,{2 * x - 0.6},write")
    return write_log(tmp_path / "log.csv", rows)


def fills(folder, columns, command, *arguments):
    size, places = locate(folder, columns, command, *arguments)
    picture = still(folder, command, *arguments, BLACK_TO_WHITE)
    return {place: tuple(picture[y + 2, x + size // 2]) for place, (x, y) in places.items()}


@pytest.mark.parametrize("view, moment, ranks", [
    ("loads", "10ms", [0, 1, 2, 3]), ("loads", "3.5ms", [0, 1, 2, 2]),
    ("reloads", "10ms", [0, 0, 1, 2]), ("evictions", "3.5ms", [0, 1, 1, 1]),
    ("evictions", "10ms", [0, 1, 2, 3]), ("presence", "10ms", [0, 1, 2, 3]),
    ("order", "10ms", [0, 1, 2, 3]), ("age", "3.7ms", [0, 0, 1, 2])])
def test_heatmap_ranks_the_tiles(tmp_path, log, view, moment, ranks):
    shown = fills(tmp_path, 4, "render", log, "--view", view, "--at", moment, "--hide", "legend")
    assert all(shown[0, x, 1] == ABSENT for x in range(4))
    upper = [shown[0, x, 0] for x in range(4)]
    scale = [ABSENT, *sorted(set(upper) - {ABSENT})]
    assert [scale.index(fill) for fill in upper] == ranks


def test_transpose_swaps_rows_and_columns(tmp_path, log):
    shown = fills(tmp_path, 2, "render", log, "--transpose", "--at", "5.7ms",
                  "--hide", "legend,marks")
    assert [place for place, fill in shown.items() if fill == OWNER] == [(0, 0, 3)]


@pytest.mark.parametrize("flags, lower", [((), True), (("--transpose",), True),
                                          (("--no-transpose",), False)])
def test_a_lower_factor_from_chameleon_is_a_lower_triangle(tmp_path, flags, lower):
    _, places = locate(tmp_path, 12, "render", trace("chameleon-potrf-warmup"), "--nodes", "ram",
                       "--hide", "legend,marks", *flags)
    assert set(places) == {(0, x, y) for x in range(12) for y in range(12)
                           if (x <= y if lower else x >= y)}


def test_counts_start_at_from(tmp_path, log):
    shown = fills(tmp_path, 4, "render", log, "--view", "loads", "--from=4ms", "--hide=legend")
    assert [place for place, fill in shown.items() if fill != ABSENT] == [(0, 3, 0)]


def test_counts_end_with_the_write_backs_after_the_last_task(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        *(f"0,register,gpu0,A,{x},{y}" for x in range(2) for y in range(2)),
        "1,task,gpu0,A,0,0,2,write", "1,load,ram,A,1,1,,,gpu0", "3,load,ram,A,0,0,,,gpu0"])
    flags = ("render", log, "--view", "loads", "--nodes", "ram", "--hide", "legend")
    for more, loaded in (((), [(0, 0, 0), (0, 1, 1)]), (("--at", "2ms"), [(0, 1, 1)])):
        shown = fills(tmp_path, 2, *flags, *more)
        assert [place for place, fill in shown.items() if fill != ABSENT] == loaded


def test_traffic_has_senders_in_rows(tmp_path):
    log = write_log(tmp_path / "log.csv", [
        "0,load,r1n0,,,,1,,r0n0,100", "1,load,r2n0,,,,2,,r1n0,900", "2,load,r0n0,,,,3,,r2n0,400"])
    shown = fills(tmp_path, 3, "render", log, "--hide", "legend,marks,timeline")
    used = sorted((fill, y, x) for (_, x, y), fill in shown.items() if fill != ABSENT)
    assert [(sender, receiver) for _, sender, receiver in used] == [(0, 1), (2, 0), (1, 2)]


def test_difference_shows_which_run_holds_each_tile(tmp_path):
    def run(name, held):
        return write_log(tmp_path / name, [
            *(f"0,register,,A,{x},{y}" for x in range(2) for y in range(2)), "0,task,gpu0,,,,10",
            *(f"1,load,gpu0,A,{x},{y}" for x, y in held)])
    runs = run("a.csv", [(0, 0), (1, 0)]), run("b.csv", [(0, 0), (0, 1)])
    flags = ("compare", *runs, "--diff", "--hide", "legend,timeline")
    picture = still(tmp_path, *flags, "--color=first=#0000ff", "--color=second=#ff8000")
    first, second = (numpy.argwhere((picture == color).all(2))
                     for color in ((0, 0, 255), (255, 128, 0)))
    assert len(first) == len(second) == (numpy.ptp(first[:, 0]) + 1) ** 2
    # Rows and columns: the first run's tile is above and right of the second's.
    assert numpy.sign(first[0] - second[0]).tolist() == [-1, 1]


@pytest.mark.parametrize("view", ["state", "loads", "reloads", "evictions", "traffic"])
def test_the_same_run_differs_nowhere(tmp_path, view):
    def strongest(first, second):
        """How far any pixel leans towards the runs' colours, pure red and pure green."""
        tilereel("compare", trace(first), trace(second), "--diff", "--view", view,
                 "-o", tmp_path / "diff.gif", "--frames", 24, "--size", "640x360",
                 "--hide", "legend,timeline", "--color=first=#ff0000", "--color=second=#00ff00",
                 "--color=difference=#ff0000 #808080 #00ff00")
        frames = decode(tmp_path / "diff.gif").astype(numpy.int16)
        return abs(frames[..., 0] - frames[..., 1]).max()
    assert strongest("phases", "paje-phases") < 16
    assert strongest("versus-dmdas", "versus-lws") > 100


def test_each_run_of_a_comparison_is_on_its_own_clock(tmp_path):
    run = truth("cholesky-dmdas")["reported"]["snapshots"][1]
    start = 310.788239  # of its first task, in paje.trace
    flags = ("compare", trace("versus-eager"), trace("cholesky-dmdas"), "--nodes", "gpu0",
             "--hide", "marks,legend,timeline", "--at", f"{run['time_ms'] - start + 1e-6:.6f}ms")
    shown = fills(tmp_path, 20, *flags)
    second = {(1, x, y): fill for (grid, x, y), fill in shown.items() if grid == 1}
    assert len(second) == 136 and second == true_fills(run, second)


def test_one_eviction_in_a_million_tiles_is_seen(tmp_path):
    rows = [f"0,load,gpu0,A,{i},{j}" for i in range(1000) for j in (i, 999 - i)]
    log = write_log(tmp_path / "log.csv", [*rows, "5,evict,gpu0,A,500,500", "10,load,gpu0,A,1,0"])
    tilereel("render", log, "-o", tmp_path / "run.gif", "--frames", 21, "--size", "640x360",
             "--hide", "legend,timeline")
    red = (decode(tmp_path / "run.gif") == EVICTION).all(3).sum((1, 2))
    assert red[10] >= 8 and not red[:10].any() and not red[15:].any()


def test_caption_shows_only_in_its_interval(tmp_path):
    movies = []
    for text in ("One", "Another"):
        tilereel("render", trace("gemm"), "-o", tmp_path / "run.gif", "--frames", 11,
                 "--size", "640x360", "--caption", f"25%..65%={text}")
        movies.append(decode(tmp_path / "run.gif"))
    assert numpy.flatnonzero((movies[0] != movies[1]).any((1, 2, 3))).tolist() == [3, 4, 5, 6]


def test_followed_tile_is_framed_on_each_node(tmp_path):
    flags = ("render", trace("cholesky-dmdas"), "--tile", "A:3,5")
    squares = squares_of(tmp_path, 16, *flags)
    followed = (still(tmp_path, *flags) == ImageColor.getrgb("#d6219b")).all(2)
    framed = [place for place, (x, y, size) in squares.items()
              if followed[y - 1, x + size // 2] and followed[y + size, x + size // 2]]
    assert framed == [(node, 3, 5) for node in range(3)]


def test_grey_has_no_colour(tmp_path):
    for view in ("state", "overview", "loads", "traffic", "sweep"):
        picture = still(tmp_path, "compare", trace("versus-dmdas"), trace("versus-darts"),
                        "--view", view, "--preset", "ieee-wide", "--preset", "grey")
        assert numpy.ptp(picture, axis=2).max() <= 1 and picture.min() == 0


@pytest.mark.parametrize("run, view, cause", [
    ("filtered", "evictions", "does not record residency"), ("tau-fox", "state", "which tiles")])
def test_view_that_the_trace_cannot_fill(tmp_path, run, view, cause):
    message = refusal("render", trace(run), "--view", view, "-o", tmp_path / "run.gif")
    assert cause in message and "try --view" in message


def test_a_window_before_the_first_task_gets_a_warning(tmp_path):
    result = tilereel("render", trace("cholesky-dmdas"), "-o", tmp_path / "a.png", "--at", "100ms")
    assert "before the run's work starts, at 310.788239 ms" in result.stderr


def test_bars_and_limit_agree_on_which_nodes_do_the_work(tmp_path):
    """The GPU takes a tile and runs nothing, so RAM does the work."""
    log, pictures = tmp_path / "run.csv", []
    for gpu_load in (2, 3):
        log.write_text("time,event,node,matrix,x,y,bytes,end\n1,load,ram,A,0,0,4MiB\n"
                       f"1,task,ram,A,0,0,,5\n{gpu_load},load,gpu0,A,0,0,4MiB\n")
        pictures.append(still(tmp_path, "render", log, "--at", "100%", "--hide", "marks"))
    assert (pictures[0] == pictures[1]).all()
    said = tilereel("render", log, "--memory-limit", "2MiB", "-o", tmp_path / "run.png").stderr
    assert "--memory-limit gives ram" in said and "gives gpu0" not in said
