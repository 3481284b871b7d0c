"""The tables of `compare` and the analyses of `stats`, against truth.json and logs that are small
enough to work out by hand."""

import csv
import json

import pytest

from support import refusal, stats, tilereel, trace, truth

VERSUS = [f"versus-{name}" for name in ("dmdas", "lws", "eager", "darts")]


def compare(*arguments):
    return json.loads(tilereel("compare", *arguments, "--json").stdout)["runs"]


def write_log(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(("time,event,node,matrix,x,y,end,kind,name,bytes", *rows, "")))
    return path


def test_totals_and_ratios_are_the_true_ones():
    runs = compare(*map(trace, VERSUS))
    rows = csv.DictReader(tilereel("compare", *map(trace, VERSUS), "--csv").stdout.splitlines())
    assert [run["label"] for run in runs] == ["dmdas", "lws", "eager", "darts"]
    for name, run, row in zip(VERSUS, runs, rows, strict=True):
        for key in ("loads", "reloads", "avoidable_reloads", "evictions", "loaded_bytes"):
            own, first = (sum(node[key] for node in truth(each)["derived"]["nodes"])
                          for each in (name, VERSUS[0]))
            key = key.replace("loaded", "moved")
            assert run["totals"][key] == int(row[key]) == own
            assert run["ratios"][key] == pytest.approx(own / first)
        assert run["totals"]["loads_above_optimal"] == sum(
            node["loads"] - node["optimal_loads"] for node in truth(name)["derived"]["nodes"][1:])


@pytest.mark.parametrize("other", ["phases", "paje-phases"])
def test_the_same_run_differs_nowhere(other):
    first, second = compare(trace("phases"), trace(other))
    assert second["diverges"] is False and second["warnings"] == []
    assert second["ratios"] == pytest.approx(dict.fromkeys(first["ratios"], 1))


def test_first_task_that_differs(tmp_path):
    def run(name, *columns):
        return write_log(tmp_path / name / "log.csv", *(
            f"{time},task,gpu0,A,{x},0,{time + 1},read,gemm" for time, x in enumerate(columns)))
    _, second = compare(run("one", 0, 1, 2, 3), run("other", 0, 1, 3, 2))
    assert second["label"] == "other" and second["divergence"]["task"] == 3
    assert second["divergence"]["in_this_run"]["description"] == "gemm(A:3,0) on gpu0"


@pytest.mark.parametrize("other, cause", [("gemm", "problem"), ("disk-1.4", "workers")])
def test_runs_that_are_not_alike_get_a_warning(other, cause):
    assert cause in tilereel("compare", trace("cholesky-dmdas"), trace(other)).stderr


def test_tiles_at_other_coordinates_with_the_same_sum_are_another_problem(tmp_path):
    runs = [write_log(tmp_path / f"{name}.csv", *(f"0,load,gpu0,A,{x},0" for x in columns))
            for name, columns in (("a", (0, 30)), ("b", (10, 20)))]
    assert "different problems" in tilereel("compare", *runs).stderr


def test_diff_takes_two_runs(tmp_path):
    assert "two" in refusal("compare", *map(trace, VERSUS), "--diff", "-o", tmp_path / "a.png",
                            status=2)


@pytest.fixture
def thrashing(tmp_path):
    """Tasks read tiles 0 1 2 0 1 2, through an LRU memory of two tiles, which misses every time.
    Belady's rule needs 4 loads. Tile 1 is the largest. Tile 3 is prefetched for nothing."""
    rows = []
    for time, x in enumerate((0, 1, 2, 0, 1, 2)):
        rows += [f"{10 * time},evict,gpu0,A,{(x + 1) % 3},0"] * (time >= 2)
        rows += [f"{10 * time + 1},load,gpu0,A,{x},0,,,,{1000 + 500 * (time == 4)}",
                 f"{10 * time + 2},task,gpu0,A,{x},0,{10 * time + 9},read,gemm"]
    return write_log(tmp_path / "log.csv", *(f"0,register,,A,{x},0,,,,1000" for x in range(4)),
                     *rows, "60,evict,gpu0,A,1,0", "61,load,gpu0,A,3,0,,prefetch,,1000",
                     "62,evict,gpu0,A,3,0", "19,wait,gpu0,,,,22", "40,wait,gpu0,,,,42")


def test_loads_are_split_by_cause(thrashing):
    [node] = stats(thrashing)["nodes"]
    assert {"loads": 7, "optimal_loads": 4, "compulsory_loads": 3, "order_loads": 1,
            "choice_loads": 3, "reloads": 3, "wasted_prefetches": 1, "wait_ms": 5,
            "optimal_is_approximate": True}.items() <= node.items()
    assert [point["optimal_loads"] for point in node["sweep"]] == [6, 4, 3]
    assert node["sweep"][1]["bytes"] == node["peak_bytes"]


def test_worst_moments(thrashing):
    worst = stats(thrashing)["worst"]
    assert worst["reloading"][0]["from_ms"] <= 41 <= worst["reloading"][0]["to_ms"]
    # Each wait goes on for a millisecond after its tile has come, which is no waiting for data.
    assert [(wait["from_ms"], wait["to_ms"]) for wait in worst["waits"]] == [(19, 21), (40, 41)]
    held = tilereel("state", thrashing, "--at", "worst", "--csv").stdout.splitlines()[1:]
    assert sorted(row.split(",")[2] for row in held) == ["0", "1"]


def test_one_tiles_life(thrashing):
    table = tilereel("stats", thrashing, "--tile", "A:0,0", "--csv").stdout
    rows = csv.DictReader(table.splitlines())
    assert [(row["time_ms"], row["event"]) for row in rows] == [
        ("0", "registered"), ("1", "load"), ("1", "resident"), ("2", "read"), ("20", "evicted"),
        ("31", "reload"), ("31", "resident"), ("32", "read"), ("50", "evicted")]


def test_write_backs_do_not_count_against_a_run_whose_cpus_ran_tasks():
    gpus = truth("cholesky-dmdas")["derived"]["nodes"][1:]
    run, _ = compare(trace("cholesky-dmdas"), trace("gemm"))
    assert run["nodes"][0]["tasks"] > 0 and run["totals"]["times_optimal"] == pytest.approx(
        sum(node["loads"] for node in gpus) / sum(node["optimal_loads"] for node in gpus))
