"""`why --against`, and the moments `gap` and `diverge`."""

import json

import pytest

from pictures import text_of
from support import refusal, tilereel, trace, why

HEADER = "time,event,node,matrix,x,y,end,from,bytes,kind,name\n"


def loading_run(path, waits, kind):
    """Twenty tasks of 1 ms on one GPU. `waits` has how long some of them wait for their tile."""
    rows, time = ["0,records,,,,,,,,waits make_room\n"], 0
    for x in range(20):
        wait = waits.get(x, 0)
        rows += [f"{time},load,gpu0,A,{x},0,{time + wait},ram,100,{kind}\n",
                 f"{time},wait,gpu0,,,,{time + wait}\n",
                 f"{time + wait},task,gpu0,A,{x},0,{time + wait + 1},,,read,work\n"]
        time += wait + 1
    path.write_text(HEADER + "".join(rows))
    return path


@pytest.fixture
def pair(tmp_path):
    return (loading_run(tmp_path / "slow.csv", {4: 2, 12: 6}, "demand"),
            loading_run(tmp_path / "fast.csv", {}, "prefetch"))


def sentences(*arguments):
    return " ".join(tilereel("why", *arguments).stdout.split())


def test_the_gap_and_where_it_opens(pair):
    slow, fast = pair
    gap = why(slow, "--against", fast)["against"]
    assert gap["gap_ms"] == 8
    assert gap["gap_by"] == {"computing": 0, "loading": 8, "making_room": 0, "idle": 0}
    assert gap["opens"] == pytest.approx({"from_share": 0.6, "to_share": 0.65, "gap_ms": 6})
    assert gap["differences"] == [{"name": "prefetched_share", "run": 0, "other": 1}]
    back = why(fast, "--against", slow)["against"]
    assert (back["gap_ms"], back["gap_by"]["loading"]) == (-8, -8)
    for run, other in pair, pair[::-1]:
        assert sentences(run, "--against", other).startswith("slow loses 8.00 ms to fast")
    assert "within 1% of each other" in sentences(slow, "--against", slow)


def test_a_part_is_held_against_the_same_share_of_the_other(pair):
    slow, fast = pair
    assert why(slow, "--against", fast, "--to", "task:10")["against"]["gap_ms"] == pytest.approx(2)
    part = why(fast, "--against", slow, "--from", "gap", "--to", "gap")
    assert (part["makespan_ms"], part["against"]["gap_ms"]) == pytest.approx((1, -6))


def test_gap_is_a_moment(pair, tmp_path):
    """The slow run ends its twelfth task at 14 ms, and its thirteenth at 21."""
    shown = text_of(tmp_path, "compare", *pair[::-1], "--at", "gap")
    assert "slow loses 6.00 ms to fast between 60% and 65% of the tasks" in shown
    assert "17.5" in shown
    assert "--against" in refusal("why", pair[0], "--from", "gap", status=2)


def test_why_lws_loses_to_darts():
    explained = why(trace("versus-lws"), "--against", trace("versus-darts"))["against"]
    assert explained["gap_ms"] == pytest.approx(184, abs=1)
    assert sum(explained["gap_by"].values()) == pytest.approx(explained["gap_ms"])
    assert explained["differences"][0] == {"name": "prefetched_share", "run": 0,
                                           "other": pytest.approx(0.92, abs=0.005)}
    early = why(trace("versus-dmdas"), "--against", trace("versus-lws"))["against"]
    assert early["differences"][0]["name"] == "early_memory_share"


def test_a_gap_is_not_divided_where_one_trace_tells_less(pair):
    slow, fast = pair
    lines = fast.read_text().splitlines(keepends=True)
    fast.write_text("".join(line for line in lines if "wait" not in line))
    gap = why(slow, "--against", fast)["against"]
    assert gap["gap_ms"] == 8 and set(gap["gap_by"].values()) == {None}


@pytest.mark.parametrize("other, flags, status, cause", [
    ("gemm", [], 1, "different problems"),
    ("otf2-pdgemm-4", [], 1, "has no tasks"),
    ("mpi-1.4", ["--policy", "lru"], 1, "has no forecast of time"),
    ("versus-darts", ["--csv"], 2, "leave out --csv"),
])
def test_refusals(other, flags, status, cause):
    assert cause in refusal("why", trace("versus-lws"), "--against", trace(other), *flags,
                            status=status)


def divergence(tmp_path, *runs):
    """A run gives each node its tiles in order, and the time at which it starts on them."""
    for name, run in zip("ab", runs):
        (tmp_path / f"{name}.csv").write_text(HEADER + "".join(
            f"{start + 2 * place},task,{node},A,{x},0,{start + 2 * place + 1},,100,write,work\n"
            for node, (start, tiles) in run.items() for place, x in enumerate(tiles)))
    printed = tilereel("compare", tmp_path / "a.csv", tmp_path / "b.csv", "--json").stdout
    found = json.loads(printed)["runs"][1]["divergence"]
    return found and (found["differs"], found["time_ms"],
                      *(found[key] and found[key]["description"]
                        for key in ("in_first_run", "in_this_run")))


FIRST = {"gpu0": (0, [0, 1, 2]), "gpu1": (1, [3, 4, 5])}


@pytest.mark.parametrize("second, expected", [
    ({"gpu1": (0, [0, 1, 2]), "gpu0": (1, [3, 4, 5])}, None),
    ({"gpu0": (3, [0, 1, 2]), "gpu1": (0, [3, 4, 5])}, None),
    ({"gpu1": (0, [0, 2, 1]), "gpu0": (1, [3, 4, 5])},
     ("tiles", 2, "work(A:1,0) on gpu0", "work(A:2,0) on gpu1")),
    ({"gpu0": (0, [0, 1]), "gpu1": (1, [3, 4, 5, 2])},
     ("node", 4, "work(A:2,0) on gpu0", "work(A:2,0) on gpu1")),
    ({"gpu0": (0, [0, 1, 2]), "gpu1": (1, [3, 4])}, ("count", 5, "work(A:5,0) on gpu1", None)),
    ({"gpu0": (0, [0, 1, 2]), "ram": (1, [3, 4, 5])},
     ("node", 1, "work(A:3,0) on gpu1", "work(A:3,0) on ram")),
])
def test_runs_diverge_where_a_worker_s_own_tasks_do(tmp_path, second, expected):
    assert divergence(tmp_path, FIRST, second) == expected


def test_slower_kernels_are_not_blamed_on_the_order_of_the_tasks(tmp_path):
    for name, length in ("slow", 15), ("quick", 10):
        (tmp_path / f"{name}.csv").write_text(
            "time,event,node,matrix,x,y,end,kind\n,records,,,,,,tasks uses loads residency waits\n"
            + "".join(f"{i * length},task,ram,A,0,0,{(i + 1) * length},write\n"
                      for i in range(9)))
    said = " ".join(tilereel("why", tmp_path / "slow.csv", "--against",
                             tmp_path / "quick.csv").stdout.split())
    assert "kernels' own time" in said and "order and placement" not in said
