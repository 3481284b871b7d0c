"""The path, the causes of idle time and the use of memory. The logs are small enough to work out
by reading them; the figures of recorded runs come from a separate replay."""

import pytest
from PIL import ImageColor

from pictures import still, text_of
from support import ROOT, refusal, stats, tilereel, trace, why

PARTS = "computing_ms", "transfers_ms", "making_room_ms", "submission_ms", "unexplained_ms"
HEADER = "time,event,node,matrix,x,y,end,from,bytes,kind,worker,task,name\n"

# Rank 1's second task waits for a message, which leaves 1 ms after its data was written. Its third
# is submitted 4 ms after that has ended, and its data takes 2 ms to come from the disk.
TWO_RANKS = HEADER + """0,records,,,,,,,,waits
0,register,rank 0,A,0,0,,,100
0,register,rank 1,A,1,0,,,100
0,register,rank 1 disk,A,2,0,,,100
0,task,rank 0,A,0,0,4,,,write,,a,make
0,task,rank 1,A,1,0,1,,,write,,b,make
5,load,rank 1,A,0,0,15,rank 0
15,task,rank 1,A,0,0,17,,,read,,c,take
21,load,rank 1,A,2,0,23,rank 1 disk
21,wait,rank 1,,,,23
23,task,rank 1,A,2,0,24,,,read,,d,take
0,submit,,,,,,,,,,a
0,submit,,,,,,,,,,b
0,submit,,,,,,,,,,c
21,submit,,,,,,,,,,d
"""


def write(tmp_path, text):
    path = tmp_path / "run.csv"
    path.write_text(text)
    return path


def parts(explained):
    return [explained["path"][key] for key in PARTS]


def test_the_path_of_a_small_run(tmp_path):
    explained = why(write(tmp_path, TWO_RANKS))
    assert parts(explained) == [7, 12, 0, 4, 1] and explained["bound_by"] == "transfers"
    assert explained["path"]["kernels"] == [{"name": "make", "ms": 4}, {"name": "take", "ms": 3}]
    assert explained["path"]["links"] == [{"from": "r0n0", "to": "r1n0", "ms": 10},
                                          {"from": "r1n1", "to": "r1n0", "ms": 2}]
    assert explained["longest_chain_ms"] == 6


def test_each_idle_stretch_has_its_cause(tmp_path):
    """Rank 1 waits for the message from 1 to 15, less the unexplained millisecond, and then for
    the program. Rank 0 is done at 4, and waits for the last task, while anything is done for it."""
    assert why(write(tmp_path, TWO_RANKS))["idle_by"] == {
        "task_ms": 15, "message_ms": 13, "submission_ms": 4 + 4, "unexplained_ms": 1 + 1,
        "ranks": [{"rank": 1, "for_rank": 0, "ms": 13}]}


def test_a_window_has_its_own_answer(tmp_path):
    path = write(tmp_path, TWO_RANKS)
    late = why(path, "--from", "16ms")
    assert parts(late) == [2, 2, 0, 4, 0] and late["bound_by"] == "idle"
    assert (late["makespan_ms"], late["longest_chain_ms"]) == (8, 1)
    assert why(path, "--to", "4ms")["bound_by"] == "computing"
    assert "none of the run" in refusal("why", path, "--from", "24ms", status=2)


def submitted_every(period, length, count, workers):
    return "".join(f"{i * period},submit,,,,,,,,,,t{i}\n"
                   f"{i * period},task,ram,,,,{i * period + length},,,,w{i % workers},t{i},work\n"
                   for i in range(count))


def test_a_program_that_submits_too_slowly_bounds_the_run(tmp_path):
    """Some task is always running, but the program waits for none of them."""
    explained = why(write(tmp_path, HEADER + submitted_every(1, 3.5, 50, 8)))
    assert parts(explained) == [3.5, 0, 0, 49, 0] and explained["bound_by"] == "idle"


def test_a_program_that_waits_for_each_task_is_not_blamed_for_them(tmp_path):
    assert parts(why(write(tmp_path, HEADER + submitted_every(4, 3, 10, 2)))) == [30, 0, 0, 9, 0]


def test_a_worker_waits_for_the_task_that_the_program_waits_for(tmp_path):
    """Worker q's second task is submitted 1 ms after p's long one has ended."""
    explained = why(write(tmp_path, HEADER + """0,records,,,,,,,,waits
0,task,ram,,,,10,,,,p,a
0,task,ram,,,,2,,,,q,b
11,task,ram,,,,12,,,,q,c
0,submit,,,,,,,,,,a
0,submit,,,,,,,,,,b
11,submit,,,,,,,,,,c
"""))
    assert [explained["idle_by"][key] for key in ("task_ms", "submission_ms")] == [8 + 1, 1 + 1]


def test_a_load_waits_for_room_and_for_the_load_before_it(tmp_path):
    explained = why(write(tmp_path, HEADER + """0,task,gpu0,A,0,0,1,,100,write
1,make_room,gpu0,,,,4
4,load,gpu0,A,1,0,6,ram,100
6,load,gpu0,A,2,0,8,ram,100
8,task,gpu0,A,2,0,9,,,read
"""))
    assert parts(explained) == [2, 4, 3, 0, 0]


def test_tasks_that_take_no_time_share_an_instant(tmp_path):
    rows = "0,task,ram,A,0,0,2,,,write,p\n" + "2,task,ram,A,0,0,2,,,read write,q\n" * 50
    explained = why(write(tmp_path, HEADER + rows + "2,task,ram,A,0,0,3,,,read,r\n"))
    assert parts(explained) == [3, 0, 0, 0, 0] and explained["graph"]["depth"] == 52


def test_a_message_that_names_no_tile_is_on_the_path(tmp_path):
    explained = why(write(tmp_path, HEADER + """0,task,rank 0,A,0,0,2,,100,write
2,load,rank 1,,,,9,rank 0,100
9,task,rank 1,A,1,0,10,,100,write
"""))
    assert parts(explained) == [3, 7, 0, 0, 0]


def test_loading_for_a_task_that_had_long_been_ready(tmp_path):
    """Each load takes 2 ms. The second task is ready from the start, and the third 0.5 ms before
    its load starts."""
    explained = why(write(tmp_path, HEADER + """0,task,gpu0,A,0,0,5,,100,write,,a
5,load,gpu0,A,1,0,7,ram,100
5,wait,gpu0,,,,7
7,task,gpu0,A,1,0,10,,,read,,b
9.5,ready,,,,,,,,,,c
10,load,gpu0,A,2,0,12,ram,100
10,wait,gpu0,,,,12
12,task,gpu0,A,2,0,13,,,read,,c
"""))
    assert (explained["time_ms"]["loading"], explained["late_loading_ms"]) == (4, 2.5)


MEMORY = HEADER + """0,gain,gpu0,A,0,0,,,100
0,task,gpu0,A,0,0,2,,,write
1,load,gpu0,A,1,0,,,100
2,load,gpu0,A,2,0,,,200
4,task,gpu0,A,0,0,5,,,read
6,evict,gpu0,A,2,0
7,resize,,A,1,0,,,300
8,task,gpu0,A,1,0,10,,,read
"""


def test_the_use_of_memory(tmp_path):
    """The room is 400 bytes, for 10 ms. A:0,0 works for 5 ms and is spent for 5. A:1,0 is early for
    6 ms at 100 bytes and 1 ms at 300, and works for 2 ms. A:2,0 stays for 4 ms, unused."""
    path = write(tmp_path, MEMORY)
    expected = {"working": 1100, "early": 900, "unused": 800, "spent": 500, "empty": 700}
    assert stats(path)["nodes"][0]["memory_use"] == pytest.approx(
        {use: amount / 4000 for use, amount in expected.items()})
    assert list(stats(path, "--from", "8ms")["nodes"][0]["memory_use"].values()) == pytest.approx(
        [0.75, 0, 0, 0.25, 0])
    slices = why(path)["memory_use_over_time"]
    assert [piece["unused"] for piece in slices] == pytest.approx([0] * 4 + [0.5] * 8 + [0] * 8)


def test_the_use_of_memory_is_unknown_after_a_cut(tmp_path):
    assert stats(write(tmp_path, MEMORY + "10,cut\n"))["nodes"][0]["memory_use"] is None
    assert stats(trace("filtered"))["nodes"][1]["memory_use"] is None


def test_the_figures_of_a_separate_replay():
    messages = why(trace("chameleon-potrf-mpi"))["path"]
    assert (messages["transfers_ms"], messages["messages"]) == (pytest.approx(762, abs=2), 18)
    factorisation = why(trace("chameleon-geqrf"))["path"]
    assert factorisation["computing_ms"] >= 2425 and factorisation["kernels"][0]["name"] == "dtpqrt"
    prefetching = why(trace("versus-dmdas"))["memory_use"]
    assert prefetching["early"] + prefetching["unused"] == pytest.approx(0.36, abs=0.02)
    assert why(trace("versus-eager"))["memory_use"]["spent"] == pytest.approx(0.72, abs=0.02)
    unexplained = why(trace("mpi-1.4"))
    assert unexplained["path"]["unexplained_ms"] > unexplained["makespan_ms"] / 2


@pytest.mark.parametrize("folder", sorted(
    truth.parent for top in ("examples", "tests") for truth in ROOT.glob(f"{top}/traces/*/prof*_0*")
    if "untraced" not in truth.parent.name), ids=lambda folder: folder.name)
def test_the_parts_add_up(folder):
    explained = why(folder)
    makespan = explained["makespan_ms"]
    assert sum(parts(explained)) == pytest.approx(makespan) and min(parts(explained)) >= 0
    assert 0 < explained["longest_chain_ms"] <= makespan
    for key, total in ("kernels", "computing_ms"), ("links", "transfers_ms"):
        times = [entry["ms"] for entry in explained["path"][key]]
        assert times == sorted(times, reverse=True)
        assert sum(times) == pytest.approx(explained["path"][total])
    if explained["idle_by"]:
        idle = [time for key, time in explained["idle_by"].items() if key != "ranks"]
        assert sum(idle) == pytest.approx(explained["time_ms"]["idle"])
    if explained["memory_use"]:
        assert sum(explained["memory_use"].values()) == pytest.approx(1)


def widest(picture, color):
    return (picture == ImageColor.getrgb(color)).all(-1).sum(1).max()


def test_the_view_is_to_scale_and_says_its_finding(tmp_path):
    flags = ["render", write(tmp_path, TWO_RANKS), "--view", "path"]
    picture = still(tmp_path, *flags, "--color=message=#ff0000", "--color=submission=#00ff00",
                    "--color=wait=#0000ff")
    assert widest(picture, "#ff0000") / widest(picture, "#00ff00") == pytest.approx(2.5, rel=0.05)
    assert widest(picture, "#00ff00") / widest(picture, "#0000ff") == pytest.approx(2, rel=0.05)
    assert "42% of this run is one message" in text_of(tmp_path, *flags)
    assert "50% of this part is waiting for tasks" in text_of(tmp_path, *flags, "--from", "16ms")
    titled = text_of(tmp_path, *flags, "--title", "Mine")
    assert "Mine" in titled and "42% of it is one message" in titled


def test_the_workers_waits_have_the_colours_of_their_causes(tmp_path):
    """One row waits 15 ms for a task, and each 4 ms for the program."""
    picture = still(tmp_path, "render", write(tmp_path, TWO_RANKS), "--workers", "--from", "0%",
                    "--color=dependency=#ff0000", "--color=submission=#00ff00",
                    "--color=message=#0000ff", "--color=kernels=#ff00ff,#00ffff")
    assert widest(picture, "#ff0000") / widest(picture, "#00ff00") == pytest.approx(3.75, rel=0.05)
    arrow = (picture == ImageColor.getrgb("#0000ff")).all(-1).any(0).nonzero()[0]
    assert (arrow.max() - arrow.min()) / widest(picture, "#00ff00") == pytest.approx(2.5, rel=0.15)
    assert widest(picture, "#ff00ff") / widest(picture, "#00ffff") == pytest.approx(4 / 3, rel=0.05)


@pytest.mark.parametrize("name, flags, cause", [
    ("otf2-pdgemm-4", [], "does not record tasks"),
    ("mpi-1.4", ["--policy", "lru"], "has no forecast of time"),
])
def test_a_run_with_no_path_is_refused_by_the_view(tmp_path, name, flags, cause):
    assert cause in refusal("render", trace(name), "--view", "path", *flags, "-o",
                            tmp_path / "path.png")
    assert why(trace(name), *flags)["path"] is None
    assert "Its path" not in tilereel("why", trace(name), *flags).stdout
