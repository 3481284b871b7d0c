"""StarPU's .rec files with no paje.trace."""

import csv
import shutil

import pytest

from paje import DATA, TASKS, handle, records, task, write
from support import stats, tilereel, trace


def shapes(found):
    return [(m["name"], m["columns"], m["rows"], m["tiles"]) for m in found["matrices"]]


def tasks_on(path, tile):
    events = stats(path, "--tile", tile)["tile"]["events"]
    return [event["task"] for event in events if event["task"]]


@pytest.mark.parametrize("change", [
    str, str.lower, str.rstrip, lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff# a run\n%rec: Task\n\n\n" + text.replace(": ", " :\t").replace(" :", ":"),
    lambda text: text.replace(".", ",").replace("\n\n", "\n \n\n"),
])
def test_tasks_move_over_the_tiles(tmp_path, change):
    found = stats(write(tmp_path, None, change(DATA), change(TASKS)))
    assert [shape[1:] for shape in shapes(found)] == [(2, 2, 3)]
    assert (found["tasks"], found["window"]) == (2, {"from_ms": 4, "to_ms": 11})
    assert [(node["tasks"], node["loads"], node["evictions"]) for node in found["nodes"]] == [
        (0, None, None), (2, None, None)]
    assert tasks_on(tmp_path, "0,0") == ["potrf", "trsm"]


def test_a_recursive_task_is_left_out(tmp_path):
    tasks = records(task("split", 1, 2, "a0", "RW", RecursiveTask=1),
                    task("potrf", 3, 4, "a0", "RW", RecursiveTask=0))
    assert tasks_on(write(tmp_path, None, DATA, tasks), "0,0") == ["potrf"]


def test_one_warning_names_the_cure(tmp_path):
    warnings = tilereel("stats", write(tmp_path, None) / "tasks.rec").stderr.splitlines()
    assert len(warnings) == 1 and "-memory-states" in warnings[0]


def test_address_that_serves_two_tiles(tmp_path):
    write(tmp_path, None, records(handle("a0", "0 0"), handle("a0", "0 0", "B")),
          records(task("late", 20, 21, "a0", "R"), task("first", 1, 2, "a0", "W"),
                  task("second", 3, 4, "a0", "R"), task("last", 22, 23, "a0", "R")))
    assert tasks_on(tmp_path, "A:0,0") == ["first", "second"]
    assert tasks_on(tmp_path, "B:0,0") == ["late", "last"]


@pytest.mark.parametrize("name, tiles", [("paje-phases", ["A:3,5", "A:0,0", "M:7,7", "M:1,0"]),
                                         ("paje-mpi", ["A:3,5"])])
def test_recorded_tasks_land_on_the_tiles_that_paje_gives_them(tmp_path, name, tiles):
    for file in "data.rec.xz", "tasks.rec.xz":
        shutil.copy(trace(name) / file, tmp_path)
    assert stats(tmp_path)["matrices"] == stats(trace(name))["matrices"]
    for tile in tiles:
        assert tasks_on(tmp_path, tile) == tasks_on(trace(name), tile) != []


@pytest.mark.parametrize("places, wanted", [
    (["-1 0", "18446744073709551614 1", "4294967295 1"], [("A", 2, 2, 3)]),
    (["0 0", "1 0", "9000000000 2100000000"], [("A", 2, 2, 3)]),
    (["0", "1", "2"], [("A", 3, 1, 3)]),
    (["0 0", "1000000 0", "0 2000000000"], [("A", 2, 2, 3)]),
    (["0 0 0", "1 0 0", "0 0 1"], [("A[0]", 2, 1, 2), ("A[1]", 1, 1, 1)]),
])
def test_odd_coordinates(tmp_path, places, wanted):
    data = records(*map(handle, ["a0", "b0", "c0"], places))
    assert shapes(stats(write(tmp_path, None, data))) == wanted


def test_parts_are_placed_in_a_whole_that_is_listed_after_them(tmp_path):
    parts = [handle(address, "", Size=128, Description="M8x4x4", ParentHandle="c0")
             for address in ("a0", "b0")]
    whole = handle("c0", "", Description="M8x8x4", ParentHandle=0)
    found = stats(write(tmp_path, None, records(*parts, whole)))
    assert shapes(found) == [("A", 2, 1, 2)]
    assert found["matrices"][0]["grid_from"] == "partitioning"


@pytest.mark.parametrize("data, tasks, words", [
    (DATA, None, "data.rec: lists the tiles, but nothing"),
    (DATA.replace("\n\n", "\n"), TASKS, "data.rec: line 6: a second Handle"),
    (DATA.replace("256", "1,024"), TASKS, 'data.rec: line 4: Size has "1,024"'),
    (DATA.replace("1 1", "1,1"), TASKS, 'data.rec: line 17: Coordinates has "1,1"'),
    (DATA, TASKS.replace("R R", "R"), "tasks.rec: line 16: Handles"),
    (DATA, TASKS.replace("StartTime: 9", "StartTime: 9 ms"), "tasks.rec: line 14: StartTime"),
], ids=range(6))
def test_refusals_name_the_place(tmp_path, data, tasks, words):
    assert words in tilereel("stats", write(tmp_path, None, data, tasks), status=1).stderr


def totals(text):
    return {row["Name"]: (int(row["Count"]), row["Type"], float(row["Duration"]))
            for row in csv.DictReader(text.splitlines())}


def states_of(path):
    return totals(tilereel("stats", path, "--states", "--csv").stdout)


@pytest.mark.parametrize("file", ["trace.rec.xz", "paje.trace.xz"])
def test_states_are_those_of_starpus_script(file):
    folder = trace("paje-1.3")
    assert states_of(folder / file) == totals((folder / "state-stats.csv").read_text())


def test_states_cover_every_rank():
    found = states_of(trace("paje-mpi") / "trace.rec.xz")
    assert found["Initializing"][0] == 4
    assert sum(count for count, kind, _ in found.values() if kind == "Task") == 220


def test_states_count_only_while_profiling(tmp_path):
    events = [("SetState", "Sleeping", 0), ("ProgEvent", "start_profiling", 10),
              ("SetState", "gemm", 11), ("SetState", "Idle", 13),
              ("ProgEvent", "stop_profiling", 14), ("ProgEvent", "start_profiling", 50),
              ("SetState", "gemm", 52), ("ProgEvent", "stop_profiling", 55)]
    (tmp_path / "trace.rec").write_text(records(
        *({"E": kind, "N": name, "C": "Any", "W": 0, "S": time} for kind, name, time in events)))
    assert states_of(tmp_path) == {"gemm": (2, "Any", 5), "Idle": (1, "Any", 3)}
    assert "holds only the workers' states" in tilereel("stats", tmp_path).stderr
