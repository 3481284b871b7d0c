"""The task graph: from FxT, from tasks.rec, from a log, and from the operands."""

import csv
import json

import pytest

from fxt import READ, THREAD, WRITE, Recording, text
from support import refusal, tilereel, trace, why

HEADER = "time,event,node,matrix,x,y,end,kind,worker,task,value\n"


def write(tmp_path, rows):
    path = tmp_path / "run.csv"
    path.write_text(HEADER + rows)
    return path


def exported(path, tmp_path):
    tilereel("export", path, "-o", tmp_path / "exported.csv")
    return list(csv.DictReader((tmp_path / "exported.csv").open()))


def edges_between_tasks(rows):
    """Pairs of the task before and the task after, through any syncs."""
    syncs = {row["task"] for row in rows if row["event"] == "sync"}
    before = {}
    for row in rows:
        if row["event"] == "depend":
            found = before[row["value"]] if row["value"] in syncs else {row["value"]}
            before.setdefault(row["task"], set()).update(found)
    return {(first, task) for task in before.keys() - syncs for first in before[task]}


def named_edges(path, tmp_path):
    rows = exported(path, tmp_path)
    names = {row["task"]: row["name"] for row in rows if row["event"] == "task"}
    return sorted(names[first] + names[second] for first, second in edges_between_tasks(rows))


@pytest.mark.parametrize("name", ["cholesky-dmdas", "cholesky-roomy"])
def test_cholesky_has_the_graph_of_its_operands(tmp_path, name):
    """With 16 columns of tiles, gemm has 1,575 dependencies, trsm and syrk 225 each, and potrf 15.
    The deepest chain has a potrf for each column, and a trsm and a syrk between them."""
    rows = exported(trace(name), tmp_path)
    writers, of_operands = {}, set()
    for row in rows:
        if row["event"] == "use":
            tile = row["x"], row["y"]
            of_operands |= {(writers[tile], row["task"])} if tile in writers else set()
            writers.update({tile: row["task"]} if "write" in row["kind"] else {})
    assert len(of_operands) == 2040 and edges_between_tasks(rows) == of_operands

    bare = tmp_path / "bare.csv"
    lines = (tmp_path / "exported.csv").read_text().splitlines(keepends=True)
    bare.write_text("".join(line for line in lines if line.split(",")[1] not in ("depend", "sync")))
    stated, inferred = why(trace(name)), why(bare)
    assert stated["graph"] == {"from": "trace", "dependencies": 2040, "depth": 46}
    assert inferred["graph"] == {**stated["graph"], "from": "operands"}
    assert inferred["longest_chain_ms"] == stated["longest_chain_ms"]


@pytest.mark.parametrize("name", ["versus-darts", "chameleon-potrf-mpi", "nntile-train", "tbfmm",
                                  "stock-cg", "parallel-tasks", "partition-plan", "hicma-mpi"])
def test_the_graph_obeys_the_times_and_survives_export(tmp_path, name):
    result = tilereel("why", trace(name), "--json")
    assert "dependency" not in result.stderr
    rows = exported(trace(name), tmp_path)
    tasks = {row["task"]: row for row in rows if row["event"] == "task"}
    edges = edges_between_tasks(rows)
    assert edges and all(float(tasks[a]["end"]) <= float(tasks[b]["time"]) for a, b in edges)
    assert sum(row["event"] == "submit" for row in rows) == len(tasks)
    assert why(tmp_path / "exported.csv") == json.loads(result.stdout)


@pytest.mark.parametrize("paje, fxt", [("paje-1.3", "disk-1.3"), ("paje-mpi", "mpi-1.4"),
                                       ("paje-phases", "phases"), ("paje-dev", "cholesky-darts")])
def test_tasks_rec_gives_the_graph_of_the_fxt_file(paje, fxt):
    found, expected = why(trace(paje)), why(trace(fxt))
    assert found["graph"] == expected["graph"] and found["graph"]["from"] == "trace"
    assert found["path"]["submission_ms"] == pytest.approx(expected["path"]["submission_ms"],
                                                           abs=0.01)


def run_jobs(run, *names, verbose=True):
    """A job's number is its name's code."""
    for name in names:
        run.emit(0x512B, ord(name), THREAD, *text(name))
        run.emit(0x5102, ord(name), 0, 0, 0)
        if verbose:
            run.emit(0x513E, 0, 0, 0, 0, 0, 0, ord(name))
        run.emit(0x5103, ord(name))


def depend(run, *pairs):
    for before, after in pairs:
        run.emit(0x5113, ord(before), ord(after), 0, 1, *text("task"))


def test_dependencies_pass_through_jobs_that_never_run(tmp_path):
    run = Recording()
    depend(run, "aS", "bS", "ST", "Tc", "Td", "dU", "Ve")
    run_jobs(run, *"abcde")
    path = run.write(tmp_path / "prof_file")
    assert named_edges(path, tmp_path) == ["ac", "ad", "bc", "bd"]
    assert why(path)["graph"]["depth"] == 2


def test_a_tag_stands_for_its_latest_job(tmp_path):
    """Tag 2 waits for tag 1, whose job comes later. Both are then used again."""
    run = Recording()
    for first, second in "ab", "cd":
        if first == "c":
            run.emit(0x5111, 1, ord(first))
        run.emit(0x5112, 2, 1)
        run.emit(0x5111, 2, ord(second))
        if first == "a":
            run.emit(0x5111, 1, ord(first))
        run_jobs(run, first, second)
    assert named_edges(run.write(tmp_path / "prof_file"), tmp_path) == ["ab", "cd"]


def test_a_job_whose_end_waits_holds_up_its_successors(tmp_path):
    run = Recording()
    depend(run, "ac")
    run_jobs(run, "a", "b")
    run.emit(0x5188, ord("b"), ord("a"))
    run_jobs(run, "c")
    assert named_edges(run.write(tmp_path / "prof_file"), tmp_path) == ["ac", "bc"]


def test_a_trace_that_lacks_some_dependencies_goes_by_the_operands(tmp_path):
    """Without TASK_VERBOSE, StarPU leaves out those on a job that has already ended."""
    run = Recording()
    tile = run.register()
    depend(run, "ab")
    run_jobs(run, "a", "b", verbose=False)
    for mode in WRITE, READ, READ | WRITE:
        run.task((tile, mode), node=0)
    assert why(run.write(tmp_path / "prof_file"))["graph"] == {
        "from": "operands", "dependencies": 3, "depth": 3}


def test_a_writer_follows_the_readers_and_a_message_joins_two_ranks(tmp_path):
    """a, b and d lie on one chain of 1 + 2 + 4 ms. c reads a's result on the other rank, and d
    does not wait for it."""
    path = tmp_path / "run.csv"
    path.write_text("time,event,node,matrix,x,y,end,kind,from\n"
                    "0,register,rank 0,A,0,0\n"
                    "0,task,rank 0,A,0,0,1,write\n"
                    "1,task,rank 0,A,0,0,3,read\n"
                    "1,load,rank 1,A,0,0,2,,rank 0\n"
                    "2,task,rank 1,A,0,0,5,read\n"
                    "6,task,rank 0,A,0,0,10,write\n")
    explained = why(path)
    assert (explained["graph"]["dependencies"], explained["longest_chain_ms"]) == (4, 7)


TASKS = "0,task,ram,,,,2,,p,a\n0,task,ram,,,,5,,q,b\n5,task,ram,,,,6,,p,c\n6,task,ram,,,,9,,q,d\n"


def test_a_log_states_its_graph_in_any_order(tmp_path):
    rows = ",depend,,,,,,,,c,all\n,depend,,,,,,,,all,a\n,depend,,,,,,,,all,b\n,sync,,,,,,,,all\n"
    explained = why(write(tmp_path, rows + TASKS))
    assert (explained["graph"]["depth"], explained["longest_chain_ms"]) == (2, 6)


def test_a_column_of_tasks_may_have_been_saved_as_real_numbers(tmp_path):
    rows = ("0,task,ram,,,,2,,p,1.0\n2,task,ram,,,,5,,q,1e+05\n5,task,ram,,,,6,,p,3.0\n"
            ",depend,,,,,,,,1e+05,1\n,depend,,,,,,,,3.0,100000\n")
    assert why(write(tmp_path, rows))["longest_chain_ms"] == 6


def test_a_dependency_that_the_times_deny_is_left_out(tmp_path):
    path = write(tmp_path, TASKS + ",depend,,,,,,,,b,a\n,depend,,,,,,,,d,a\n")
    result = tilereel("why", path, "--json")
    assert "1 task started before a dependency had ended" in result.stderr
    assert json.loads(result.stdout)["graph"]["dependencies"] == 1


def test_tasks_that_wait_for_each_other_are_reported(tmp_path):
    path = write(tmp_path, TASKS + ",depend,,,,,,,,c,a\n,depend,,,,,,,,a,c\n")
    result = tilereel("why", path, "--json")
    assert "1 task started before a dependency had ended" in result.stderr
    assert json.loads(result.stdout)["longest_chain_ms"] == 5  # b alone
    assert named_edges(path, tmp_path) == ["tasktask"]


@pytest.mark.parametrize("row, cause", [
    (",depend,,,,,,,,c,a b", "no task row has this row's value"),
    (",depend,,,,,,,,z,a", "no task row has this row's task"),
    (",sync,,,,,,,,a", "line 2 has the same task"),
    ("7,submit,,,,,,,,c", "the task starts at 5 ms"),
    ("1,ready,,,,,,,,z", "no task row has this row's task"),
])
def test_impossible_rows(tmp_path, row, cause):
    message = refusal("why", write(tmp_path, TASKS + row + "\n"))
    assert "line 6" in message and cause in message
