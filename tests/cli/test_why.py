"""Hindsight, the account of time, and `why`. The answers come from a log that is small enough to
work out by reading it, and from the separate replays that made each hindsight.json."""

import csv
import lzma
import shlex

import numpy
import pytest
from PIL import ImageColor

from fxt import READ, THREAD, Recording
from pictures import decode, image, locate, still
from support import AWKWARD, ROOT, SHARED, THOROUGH, hindsight, refusal, stats, tilereel, trace, why

SMALL = trace("log-version-3") / "run.csv"
VERSUS = ["versus-darts", "versus-dmdas", "versus-eager", "versus-lws"]


def sentences(*arguments):
    return " ".join(tilereel("why", *arguments).stdout.split())


def changed(tmp_path, change):
    path = tmp_path / "run.csv"
    path.write_text("".join(map(change, SMALL.read_text().splitlines(keepends=True))))
    return path


def share(picture, color):
    return (picture == ImageColor.getrgb(color)).all(-1).mean()


def test_each_eviction_is_judged():
    keys = ("tile", "time_ms", "kind", "made_room_for", "better_victim", "needed_after_ms",
            "stall_ms")
    assert [tuple(eviction[key] for key in keys) for eviction in why(SMALL)["evictions"]] == [
        ("A:1,0", 7, "needless", "A:2,0", "A:0,0", 7, 3),
        ("A:2,0", 16, "forced", "A:3,0", None, 5, 2),
        ("A:0,0", 11, "harmless", "A:1,0", None, None, 0),
        ("A:3,0", 19, "harmless", "A:2,0", None, None, 0)]
    rows = csv.DictReader(tilereel("why", SMALL, "--csv", "--eviction", 2).stdout.splitlines())
    assert [(row["number"], row["tile"], row["stall_ms"]) for row in rows] == [("2", "A:2,0", "2")]


def test_time_and_loads_are_accounted_for():
    """Of the wait from 6 to 9, a third is making room, a third loading, and a third idle."""
    run, explained = stats(SMALL), why(SMALL)
    gpu = run["nodes"][1]
    assert gpu["time_ms"] == {"computing": 12, "loading": 8, "making_room": 1, "idle": 1}
    assert not gpu["time_is_estimate"] and gpu["wait_ms"] == 10
    assert (run["flops"], run["working_set_bytes"]) == (7000, 4000)
    assert [(link["busy_ms"], link["bytes_per_second"]) for link in run["links"]] == [(9, 666667)]
    assert explained["loads"] == {"total": 6, "first": 4, "placement": 0, "order": 1, "choices": 1,
                                  "migrations": 0}
    assert [explained[key] for key in ("bound_by", "makespan_ms", "floor_ms")] == [
        "computing", 22, 12]


def test_a_floor_set_by_loads(tmp_path):
    """Three loads of 10 ms follow the first task, and none could have been spared."""
    path = tmp_path / "run.csv"
    path.write_text("time,event,node,matrix,x,y,end,from,bytes\n" + "".join(
        f"{11 * x},load,gpu0,A,{x},0,{11 * x + 10},ram,1000\n"
        f"{11 * x + 10},task,gpu0,A,{x},0,{11 * x + 11}\n" for x in range(4)))
    assert why(path)["floor_ms"] == pytest.approx(30)


def test_one_worker_that_always_computes_bounds_the_run(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text(SMALL.read_text() + "2,task,ram,A,0,0,30,,,read,slow\n")
    assert why(path)["bound_by"] == "computing"
    assert "computing on CPUs, all in" in sentences(path)


def test_a_copy_that_is_overwritten_before_it_is_read_is_dead(tmp_path):
    path = changed(tmp_path, lambda line: line.replace("read,t6", "write,t6"))
    assert why(path)["eviction_counts"] == {"total": 4, "harmless": 3, "needless": 1, "forced": 0,
                                            "requested": 0, "unknown": 0}


@pytest.mark.parametrize("name", [*VERSUS, "gemm", "cholesky-dmdas"])
def test_counts_of_recorded_runs(name):
    nodes = {node["id"]: node for node in stats(trace(name))["nodes"]}
    for expected in hindsight(name):
        for key in "harmless_evictions", "needless_evictions":
            assert nodes[expected["id"]][key] == expected[key]


@pytest.mark.parametrize("name", VERSUS)
def test_the_same_kernels_take_the_same_time_under_any_scheduler(name):
    """The performance models that drove these runs put their kernels at 1,041 ms."""
    run, explained = stats(trace(name)), why(trace(name))
    gpus = run["nodes"][1:]
    assert sum(gpu["first_loads"] for gpu in gpus) == 210
    assert sum(gpu["time_ms"]["computing"] for gpu in gpus) == pytest.approx(1041, rel=0.04)
    assert run["flops"] == pytest.approx(19200**3 / 3, rel=0.01)
    for gpu in gpus:
        assert sum(gpu["time_ms"].values()) == pytest.approx(explained["makespan_ms"])
    stalls = [eviction["stall_ms"] for eviction in explained["evictions"]]
    assert stalls == sorted(stalls, reverse=True)
    assert 0 < sum(stalls) < explained["time_ms"]["loading"]
    assert explained["time_is_estimate"] and 0 < explained["floor_ms"] < explained["makespan_ms"]


def test_computing_leaves_out_the_time_of_allocating():
    """The kernels are worth 873 ms, and a run of them with ample memory took 443."""
    path = SHARED / "forecast/chameleon-gemm/base"
    if not path.exists():
        pytest.skip(f"{path} is not shipped")
    explained = why(path)
    assert explained["time_ms"]["computing"] == pytest.approx(873, rel=0.08)
    assert explained["floor_ms"] <= 443


def test_a_copy_that_is_being_sent_is_no_better_victim(tmp_path):
    """A:0,0 is dead from 3 on, and on its way to RAM when A:1,0 is evicted at 7."""
    path = changed(tmp_path, lambda row: row + "6,load,ram,A,0,0,8,gpu0\n" * row.startswith("7,ev"))
    first = why(path)["evictions"][0]
    assert (first["tile"], first["kind"], first["better_victim"]) == ("A:1,0", "forced", None)


def test_a_cut_trace_gives_no_verdict_that_the_whole_run_denies(tmp_path):
    whole = ROOT / "examples/campaign/dmdas-n12-m150"
    recording = lzma.decompress(next(whole.glob("prof_file*")).read_bytes())
    (tmp_path / "cut").write_bytes(recording[:len(recording) // 2])
    explained = why(tmp_path / "cut")
    true, told = ({(row["node"], row["time_ms"], row["tile"]): row["kind"] for row in rows}
                  for rows in (why(whole)["evictions"], explained["evictions"]))
    assert len(told) == 106 and all(kind in (None, true[key]) for key, kind in told.items())
    assert explained["eviction_counts"]["unknown"] == list(told.values()).count(None) > 0
    assert explained["eviction_counts"]["harmless"] is None


def test_evicting_goes_to_the_worker_whose_thread_does_it(tmp_path):
    run = Recording(gpus=2)
    first, second = run.use(run.register()), run.register()
    run.load(second, node=2)
    run.emit(0x5158, 1, THREAD + 2, first)
    run.invalid(first, 1)
    run.emit(0x5159, 1, THREAD + 2, first)
    run.task((second, READ), node=2)
    nodes = stats(run.write(tmp_path / "prof_file"))["nodes"]
    assert [node["time_ms"]["making_room"] for node in nodes] == [0, 0, 2]


@pytest.mark.parametrize("name, phrases", [
    ("versus-dmdas", ["is bound by transfers", "as estimated", "1,720 of a tile that was needed",
                      "before their task needed them", "STARPU_PREFETCH=0"]),
    ("versus-lws", ["No load was a prefetch"]),
    ("disk-1.4", ["RAM made", "from Disk to RAM"]),
    ("mpi-1.4", ["The ranks made", "Nothing was evicted", "of its path is unexplained"]),
    ("chameleon-potrf-mpi", ["80% of its path is 18 messages", "rank 3 waits most for rank 2"]),
    ("chameleon-geqrf", ["computing on CPUs, led by dtpqrt"]),
    ("pastix", ["gaps between tiny tasks", "led by cblk_dgemmsp and by solve_blok_dgemm"]),
    ("phases", ["waiting for tasks to be submitted", "For either side alone, add --to"]),
    ("chameleon-potrf-warmup", ["The GPUs made"]),
    ("plu-outofcore", ["55% of its path is loads, messages and making room", "The costliest"]),
    ("stencil-gpu", ["bound by its memory", "mostly by allocating"]),
    ("filtered", ["does not record residency", "STARPU_FXT_EVENTS"]),
    ("paje-simgrid-fox", ["names no tiles"]),
])
def test_one_screen_for_any_run(name, phrases):
    lines = tilereel("why", trace(name)).stdout.splitlines()
    assert len(lines) <= 44 and all(len(line) <= 100 for line in lines if "tilereel" not in line)
    text = " ".join(" ".join(lines).split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_what_a_poorer_trace_cannot_tell_is_null(tmp_path):
    explained = why(trace("filtered"))
    assert explained["evictions"] is None and explained["eviction_counts"]["needless"] is None
    path = changed(tmp_path, lambda line: "" if "wait" in line or "make_room" in line else line)
    explained = why(path)
    assert explained["idle_by"] is None and explained["evictions"][0]["stall_ms"] is None
    assert explained["time_ms"] == {"computing": 12, "loading": None, "making_room": None,
                                    "idle": None}
    assert explained["path"]["unrecorded"] == ["making_room_ms", "submission_ms"]


def test_a_printed_command_plays_its_eviction(tmp_path):
    path = changed(tmp_path, str).rename(tmp_path / "it's a run.csv")
    [command] = [shlex.split(line) for line in tilereel("why", path).stdout.splitlines()
                 if line.strip().startswith("tilereel why")]
    assert command[-2:] == ["-o", "why.mp4"]
    assert "A:1,0 is evicted, though fourth needs it here in 7.00 ms" in sentences(*command[2:-2])


def test_the_movie_tells_its_steps_in_turn(tmp_path):
    """The second step and the fourth add to the eviction's colour. A still has all the steps."""
    flags = [SMALL, "--eviction", 1, "--size", "640x360", "--color", "eviction=#ff00ff", "--hide",
             "clock"]
    tilereel("why", *flags, "--frames", 40, "-o", tmp_path / "why.gif")
    frames = decode(tmp_path / "why.gif")
    shares = [share(frame, "#ff00ff") for frame in frames]
    key_alone = shares[0]
    assert shares[6] == key_alone < shares[14] < shares[-1]
    assert numpy.array_equal(frames[-1], still(tmp_path, "why", *flags))


@pytest.mark.parametrize("extension", ["svg", "html", *(["pdf", "mp4"] if THOROUGH else [])])
def test_the_movie_in_other_formats(tmp_path, extension):
    quoted = '"' + AWKWARD.replace('"', '""') + '"'
    path = changed(tmp_path, lambda line: line.replace("fourth", quoted))
    output = tmp_path / f"why.{extension}"
    frames = [] if extension in ("svg", "pdf") else ["--frames", 10]
    tilereel("why", path, "-o", output, "--size", "640x360", *frames)
    assert output.stat().st_size > 1000 and AWKWARD.encode() not in output.read_bytes()


@pytest.mark.parametrize("name, flags, status, cause", [
    ("gemm", ["--eviction", 440], 2, "has 439 evictions"),
    ("gemm", ["--size", "640x360"], 2, "add -o OUT"),
    ("mpi-1.4", ["-o", "why.png"], 1, "evicted nothing"),
    ("filtered", ["--csv"], 1, "does not record residency"),
])
def test_refusals(tmp_path, name, flags, status, cause):
    assert cause in refusal("why", trace(name), *flags, status=status, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_next_use_marks_dead_tiles_and_loud_evictions(tmp_path):
    """At 7 ms A:0,0 is dead, and A:1,0 goes though it is needed. At 11 ms A:0,0 goes."""
    view = ["render", SMALL, "--view", "next-use", "--hide", "legend"]
    size, corners = locate(tmp_path, 4, *view, "--at", "0.5ms")

    def tiles(when):
        picture = still(tmp_path, *view, "--at", when, "--color=dead=#00ff00",
                        "--color=eviction=#ff00ff")
        return [picture[y:y + size, x:x + size] for _, (x, y) in sorted(corners.items())]

    needless, harmless = tiles("7ms"), tiles("11ms")
    assert [share(tile, "#00ff00") > 0.2 for tile in needless] == [True, False, False, False]
    assert [share(tile, "#ff00ff") > 0.05 for tile in needless] == [False, True, False, False]
    assert share(harmless[0], "#ff00ff") == 0 and len(numpy.unique(harmless[0][..., 0])) > 1


def test_a_stall_is_drawn_without_the_making_of_room_within_it(tmp_path):
    """Making room takes the middle third of the stall from 11 to 14."""
    path = changed(tmp_path, lambda row: row + "12,make_room,gpu0,,,,13\n" * row.startswith("11,w"))
    widths = []
    for run in SMALL, path:
        red = (still(tmp_path, "why", run) == ImageColor.getrgb("#cc3322")).all(-1)
        widths.append(red.sum(1).max())
    assert widths[1] / widths[0] == pytest.approx(2 / 3, abs=0.05)


def test_the_bars_of_the_breakdown_are_to_scale(tmp_path):
    """One of six loads is a choice; of 22 ms, 8 are loading and 1 is making room."""
    colors = {"eviction": "#ff00ff", "reload": "#00ffff", "wait": "#00ff00", "room": "#ff0000"}
    tilereel("render", SMALL, "--view", "breakdown", "-o", tmp_path / "bars.png",
             *(f"--color={role}={color}" for role, color in colors.items()))
    picture = image(tmp_path / "bars.png")
    widths = {role: (picture == ImageColor.getrgb(color)).all(-1).sum(1).max()
              for role, color in colors.items()}
    assert widths["eviction"] == pytest.approx(widths["reload"], abs=2)
    assert widths["wait"] / widths["room"] == pytest.approx(8, rel=0.05)
    assert widths["eviction"] * 6 == pytest.approx(widths["wait"] * 22 / 8, rel=0.08)
