"""Forecasts of time: against a case worked by hand, and against what real runs took.
tests/unit/test_timed_simulation.c tries the simulation on random programs."""

import csv
import io
import json
import re
import subprocess
import sys

import pytest

from support import (CAMPAIGN, CAMPAIGN_KEY, SHARED, THOROUGH, TILEREEL, need, refusal,
                     save_figures, stats, tilereel, trace, why)

# A load takes 2 ms and a task 3 ms. The GPU has room for two tiles, and fetches nothing ahead.
THREE_TASKS = """time,event,node,matrix,x,y,end,from,bytes,kind
0,register,ram,A,0,0,,,1000
0,register,ram,A,1,0,,,1000
0,register,ram,A,2,0,,,1000
0,load,gpu0,A,0,0,2,ram
2,invalidate,ram,A,0,0
2,task,gpu0,A,0,0,5,,,read write
5,load,gpu0,A,1,0,7,ram
7,task,gpu0,A,1,0,10,,,read
10,evict,gpu0,A,1,0
10,load,gpu0,A,2,0,12,ram
12,task,gpu0,A,2,0,15,,,read
"""


@pytest.fixture
def three_tasks(tmp_path):
    (tmp_path / "run.csv").write_text(THREE_TASKS)
    return tmp_path / "run.csv"


def exported_rows(path, *flags):
    tilereel("export", path, *flags, "-o", path.with_name("what-if.csv"))
    with open(path.with_name("what-if.csv"), encoding="utf-8") as log:
        return list(csv.DictReader(log))


@pytest.mark.parametrize("flags, tasks", [
    ("--bandwidth 1x", [(2, 5), (7, 10), (12, 15)]),
    ("--bandwidth 2x", [(1, 4), (5, 8), (9, 12)]),
    ("--gpu-speed 2x", [(2, 3.5), (5.5, 7), (9, 10.5)]),
    # The oldest tile was written, so it goes to RAM from 10 to 12 before the third can come.
    ("--policy lru", [(2, 5), (7, 10), (14, 17)]),
    # The second tile comes during the first task. The third has to wait for the first to be
    # written back, from 5 to 7.
    ("--lookahead 1", [(2, 5), (5, 8), (9, 12)]),
    ("--lookahead 1 --room 1.5x", [(2, 5), (5, 8), (8, 11)]),
    # Each load of 8 ms starts as the task before its own does.
    ("--lookahead 1 --room 3tiles --bandwidth 0.25x", [(8, 11), (16, 19), (24, 27)]),
])
def test_three_tasks_by_hand(three_tasks, flags, tasks):
    rows = exported_rows(three_tasks, *flags.split())
    assert [(float(row["time"]), float(row["end"]))
            for row in rows if row["event"] == "task"] == tasks
    run = stats(three_tasks, *flags.split())
    assert run["makespan_ms"] == tasks[-1][1] - tasks[0][0]
    assert run["forecast"]["replay_error"] == 0
    assert run["forecast"]["low_ms"] < run["makespan_ms"] < run["forecast"]["high_ms"]
    assert run["failed_laws"] == [] and stats(three_tasks)["forecast"] is None


def test_two_gpus_share_the_bus_that_they_shared_in_the_recording(tmp_path):
    """A load takes 2 ms alone, and 4 ms beside another."""
    lines = ["time,event,node,matrix,x,y,end,from,bytes"]
    lines += [f"0,register,ram,A,{x},0,,,1000" for x in range(4)]
    for x, (gpu, load, start, end) in enumerate([
            (0, 0, 4, 5), (1, 0, 4, 7), (0, 5, 7, 8), (1, 7, 9, 10)]):
        lines += [f"{load},load,gpu{gpu},A,{x},0,{start},ram",
                  f"{start},task,gpu{gpu},A,{x},0,{end}"]
    (tmp_path / "run.csv").write_text("\n".join(lines) + "\n")
    rows = exported_rows(tmp_path / "run.csv", "--gpu-speed", "2x")
    # The tasks now end at 4.5 and 5.5 ms. So each later load has 1 ms alone and 2 ms in company.
    assert [(float(row["time"]), float(row["end"])) for row in rows if row["event"] == "load"] == [
        (0, 4), (0, 4), (4.5, 7.5), (5.5, 8.5)]


def test_the_levers_of_dmdas_are_near_the_real_runs():
    real = {"--bandwidth 2x": 579, "--room 2x": 584, "--policy optimal": 668,
            "--lookahead 3": 726, "--gpu-speed 2x": 822}
    report = why(trace("versus-dmdas"))
    assert [lever["flags"] for lever in report["levers"]] == list(real)
    for lever in report["levers"]:
        assert lever["helps"]
        assert lever["makespan_ms"] == pytest.approx(real[lever["flags"]], rel=0.12)
        run = stats(trace("versus-dmdas"), *lever["flags"].split())
        assert (run["makespan_ms"], run["forecast"]["low_ms"]) == (
            lever["makespan_ms"], lever["low_ms"])
    # Real runs took 674 ms with 88 tiles, 584 ms with 106, and 545 ms with 135.
    assert 88 < report["enough_room_bytes"] / 3686400 <= 120


def test_enough_room_is_enough_and_less_is_not():
    enough = why(trace("versus-lws"))["enough_room_bytes"]
    unlimited, at, below = (stats(trace("versus-lws"), "--room", room)["makespan_ms"]
                            for room in ("1000x", f"{enough}B", f"{enough * 8 // 10}B"))
    assert at <= 1.1 * unlimited < below


def test_the_commands_that_why_suggests_run(tmp_path):
    text = tilereel("why", trace("disk-1.4")).stdout
    assert "STARPU_LIMIT_CPU_MEM" in text
    commands = [line.split()[1:] for line in text.splitlines() if "--what-if" in line]
    assert commands
    for command in commands:
        tilereel(*command, "--frames", 2, cwd=tmp_path)


def test_nothing_helps_a_run_that_its_cpus_hold_up():
    assert "Nothing would help" in tilereel("why", trace("chameleon-geqrf")).stdout
    levers = why(trace("chameleon-geqrf"))["levers"]
    assert len(levers) == 5 and not any(lever["helps"] for lever in levers)


def test_how_much_of_a_gap_each_lever_closes():
    """dmdas took 956 ms and darts 603 ms. With optimal evictions, dmdas really took 668 ms."""
    for first, second in ("versus-dmdas", "versus-darts"), ("versus-darts", "versus-dmdas"):
        against = why(trace(first), "--against", trace(second))["against"]
        closes = {lever["flags"]: lever["closes"] for lever in against["levers"]}
        assert closes["--policy optimal"] == pytest.approx((956 - 668) / (956 - 603), abs=0.1)
        assert against["order_and_placement_ms"] == pytest.approx(668 - 603, abs=35)


@pytest.mark.parametrize("name, flags, least, most", [
    ("chameleon-potrf-mpi", ["--bandwidth", "2x"], 0.5, 0.8),  # 80% of its path is messages
    ("disk-1.4", ["--room", "10x"], 0.5, 0.8),  # its two CPUs compute for 55% of the time
    ("gemm", ["--room", "10x"], 0.9, 1),  # its GPUs compute for 93% of the time
])
def test_messages_a_disk_and_hints(name, flags, least, most):
    run = stats(trace(name), *flags)
    assert least < run["makespan_ms"] / stats(trace(name))["makespan_ms"] < most
    assert run["failed_laws"] == []


@pytest.mark.parametrize("name", ["versus-dmdas", "gemm"])
def test_the_starpu_policy_makes_the_recorded_loads(name):
    """dmdas prefetches far ahead, and gemm calls starpu_data_wont_use()."""
    for real, replayed in zip(stats(trace(name))["nodes"],
                              stats(trace(name), "--policy", "starpu")["nodes"], strict=True):
        assert replayed["loads"] == pytest.approx(real["loads"], rel=0.05)


@pytest.mark.parametrize("name", ["stock-mpi-reduction", "chameleon-potrf-mpi"])
def test_messages_replay_at_their_own_times(name):
    """Those of the first carry a reduction's buffers, which are no tiles."""
    assert stats(trace(name), "--bandwidth", "1x")["makespan_ms"] == pytest.approx(
        stats(trace(name))["makespan_ms"], rel=0.05)


def test_only_the_buffers_of_the_runtime_take_time_to_allocate(tmp_path):
    """RAM takes 2 ms to get a buffer for the GPU's result, and none for the tiles at home."""
    (tmp_path / "run.csv").write_text(
        "time,event,node,matrix,x,y,end,from,bytes,kind\n"
        + "".join(f"0,register,ram,B,{x},0,,,1000\n" for x in range(20))
        + "0,gain,gpu0,C,0,0,,,1000\n0,task,gpu0,C,0,0,1,,,write\n1,allocate,ram,,,,3\n"
        "3,load,ram,C,0,0,4,gpu0\n4,task,ram,C,0,0,5,,,read\n")
    assert stats(tmp_path / "run.csv", "--bandwidth", "2x")["makespan_ms"] == 1 + 2 + 0.5 + 1


def test_the_real_families():
    if not (SHARED / "forecast").exists() or not THOROUGH:
        pytest.skip("it takes the thorough tests, and the real runs in ../shared")
    subprocess.run([sys.executable, SHARED / "tools/check-forecast", TILEREEL,
                    *(SHARED / "forecast").iterdir()], check=True)


def test_a_forecast_is_a_whole_run_that_survives_export(tmp_path):
    flags = ["--room", "2x", "--bandwidth", "2x"]
    run, report = stats(trace("cholesky-dmdas"), *flags), why(trace("cholesky-dmdas"), *flags)
    assert run["simulated"] == "starpu policy, 2× the room, links 2× as fast"
    assert sum(run["nodes"][1]["time_ms"].values()) == pytest.approx(run["makespan_ms"])
    assert report["path"]["unexplained_ms"] < run["makespan_ms"] / 10
    assert (report["forecast"], report["levers"]) == (run["forecast"], None)
    tilereel("export", trace("cholesky-dmdas"), *flags, "-o", tmp_path / "run.csv")
    again = stats(tmp_path / "run.csv")
    assert all(again[key] == run[key] for key in ("forecast", "simulated", "totals", "nodes"))
    assert "itself simulated" in refusal("stats", tmp_path / "run.csv", "--gpu-speed", "2x")


def test_an_exported_recording_gives_the_same_forecast(tmp_path):
    tilereel("export", trace("gemm"), "-o", tmp_path / "run.csv")
    assert (stats(tmp_path / "run.csv", "--room", "0.8x")["totals"]
            == stats(trace("gemm"), "--room", "0.8x")["totals"])


def test_no_forecast_where_the_path_is_unexplained():
    run = stats(trace("mpi-1.4"), "--policy", "optimal")
    assert (run["forecast"], run["makespan_ms"], run["totals"]["makespan_ms"]) == (None,) * 3
    assert "unexplained" in run["no_forecast"]
    assert why(trace("mpi-1.4"))["levers"] is None
    for command in ["why"], ["stats", "--policy", "optimal"]:
        text = tilereel(command[0], trace("mpi-1.4"), *command[1:]).stdout
        assert "no forecast" in text and "path is unexplained" in " ".join(text.split())
    assert "unexplained" in refusal("stats", trace("mpi-1.4"), "--bandwidth", "2x")


def test_no_forecast_where_the_replay_misses(three_tasks):
    """This runtime evicts a tile that the next task needs, which no simulation does."""
    three_tasks.write_text(THREE_TASKS + "".join(
        f"{at},evict,gpu0,A,2,0\n{at},load,gpu0,A,2,0,{at + 2},ram\n"
        f"{at + 2},task,gpu0,A,2,0,{at + 3},,,read\n" for at in range(15, 45, 3)))
    assert "with nothing changed" in stats(three_tasks, "--room", "2x")["no_forecast"]


def test_the_ideal_run_finishes_first(tmp_path):
    need("pdftotext")
    tilereel("compare", trace("versus-dmdas"), "--policy", "recorded", "--policy", "optimal",
             "--at", "100%", "-o", tmp_path / "end.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "end.pdf", "-"], text=True)
    assert re.search(r"1st in\s+~680 ms", text) and re.search(r"2nd in\s+956", text)
    assert "With optimal evictions, the run would take about 680 ms, not 956 ms" in text
    assert "simulated forecast: optimal policy, room for" in text


def test_tables_round_a_forecast_and_never_make_it_bold(tmp_path):
    runs = [trace("versus-dmdas"), trace("versus-lws"), "--what-if", "bandwidth=2x"]
    tilereel("compare", *runs, "-o", tmp_path / "table.md")
    *rows, _, note = (tmp_path / "table.md").read_text().splitlines()[2:]
    assert ["**" in row for row in rows] == [False, False, True, False]
    assert "| \\~610 |" in rows[1] and "Changed\\: links 2× as fast" in note
    assert "~610 ms" in tilereel("compare", *runs).stdout
    table = list(csv.DictReader(io.StringIO(tilereel("compare", *runs, "--csv").stdout)))
    assert [bool(row["forecast_low_ms"]) for row in table] == [False, True, False, True]


@pytest.mark.parametrize("condition", ["makespan_ms>1.05x", "makespan_ratio>1.05", "gflops<10"])
def test_a_forecast_passes_no_gate_on_time(tmp_path, condition):
    result = tilereel("compare", trace("versus-dmdas"), "--what-if", "room=2x",
                      "--fail-if", condition, status=1)
    assert "is no measurement" in result.stderr
    (tmp_path / "ideal.json").write_text(json.dumps(stats(trace("versus-dmdas"), "--room", "2x")))
    tilereel("compare", trace("versus-dmdas"), tmp_path / "ideal.json", "--fail-if", condition,
             status=1)
    tilereel("compare", trace("versus-dmdas"), tmp_path / "ideal.json", "--fail-if", "loads>1x")


def test_a_simulated_run_that_release_1_1_saved_has_no_time(tmp_path):
    for name in "old", "other":
        save_figures(tmp_path / f"{name}.json", makespan_ms=168, gflops=3028, loads=10)
    saved = json.loads((tmp_path / "old.json").read_text())
    (tmp_path / "old.json").write_text(json.dumps({**saved, "simulated": "lru policy"}))
    old, other = csv.DictReader(io.StringIO(
        tilereel("compare", tmp_path / "old.json", tmp_path / "other.json", "--csv").stdout))
    assert (old["makespan_ms"], old["gflops"], old["loads"]) == ("", "", "10")
    assert other["makespan_ms"] == "168"


def test_what_if_as_people_type_it(three_tasks):
    runs = json.loads(tilereel("compare", three_tasks, "--json", "--what-if", "GPU_speed = 2X",
                               "--what-if", "lookahead=1; room=gpu0=3tiles").stdout)["runs"]
    assert [(run["label"], run["makespan_ms"]) for run in runs] == [
        ("recorded", 13), ("simulated GPUs 2× as fast", 8.5),
        ("simulated 3 tiles on gpu0, lookahead 1", 9)]


@pytest.mark.parametrize("flags, status, cause", [
    (["--what-if", "memory=2x"], 2, "give room, policy, bandwidth"),
    (["--what-if", "2x"], 2, "such as room=2x"),
    (["--what-if", ""], 2, "such as room=2x"),
    (["--what-if", "bandwidth=2"], 2, "with its x"),
    (["--what-if", "bandwidth=0x"], 2, "from 0.001x"),
    (["--what-if", "lookahead=-1"], 2, "a count of tasks"),
    (["--what-if", "policy=lru,policy=fifo"], 2, "once for each run"),
    (["--what-if", "room=2x,room=3x"], 2, "twice for all nodes"),
    (["--what-if", "room=2x", "--what-if", "room=2x"], 2, "given twice"),
    (["--what-if", "room=0.1x"], 1, "needs 1 tile at once"),
    (["--policy", "recorded", "--bandwidth", "2x"], 2, "--bandwidth is for a simulated run"),
])
def test_refusals(three_tasks, flags, status, cause):
    assert cause in tilereel("compare", three_tasks, *flags, status=status).stderr


def test_the_figure(tmp_path):
    need("pdftotext")
    tilereel("render", trace("versus-dmdas"), "--view", "forecast", "-o", tmp_path / "help.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "help.pdf", "-"], text=True)
    for words in "As recorded", "956 ms", "Twice the memory", "Enough memory", "never used":
        assert words in text
    assert "unexplained" in refusal("render", trace("mpi-1.4"), "--view", "forecast",
                                    "-o", tmp_path / "none.png")
    assert "no GPU at work" in refusal("stats", trace("disk-1.4"), "--gpu-speed", "2x")


def test_tiles_that_outlived_all_tasks_still_do():
    table = tilereel("state", trace("versus-dmdas"), "--room", "2x", "--at", "100%", "--csv").stdout
    assert len({tuple(row.split(",")[1:4]) for row in table.splitlines()[1:]}) == 210


def test_two_forecasts_that_overlap_are_not_told_apart():
    text = tilereel("why", trace("versus-lws"), "--against", trace("versus-darts"),
                    "--room", "2x").stdout
    assert "lws is simulated" in text and "too close for a forecast" in text


def test_a_speed_is_not_dropped_where_there_is_no_forecast():
    assert "no forecast" in refusal("stats", trace("mpi-1.4"), "--policy", "lru",
                                    "--bandwidth", "2x")


def test_other_flags_leave_the_recorded_run_of_a_what_if_alone(three_tasks):
    runs = json.loads(tilereel("compare", three_tasks, "--json", "--room", "3tiles",
                               "--what-if", "lookahead=1").stdout)["runs"]
    assert [run["makespan_ms"] for run in runs] == [13, 9]


def test_a_chart_of_many_forecasts_says_what_was_changed(tmp_path):
    need("pdftotext")
    tilereel("compare", *CAMPAIGN, *CAMPAIGN_KEY, "--room", "2x", "--view", "scaling",
             "-o", tmp_path / "chart.pdf")
    assert "2× the room" in subprocess.check_output(["pdftotext", tmp_path / "chart.pdf", "-"],
                                                    text=True)


def test_ranks_drop_what_they_received_as_they_did():
    """Chameleon flushes each tile that a rank received. Kept, they would double the peaks."""
    for real, replayed in zip(stats(trace("chameleon-potrf-mpi"))["nodes"],
                              stats(trace("chameleon-potrf-mpi"), "--bandwidth", "1x")["nodes"],
                              strict=True):
        assert (replayed["loads"], replayed["invalidations"]) == (
            real["loads"], real["invalidations"])
        assert replayed["peak_tiles"] == pytest.approx(real["peak_tiles"], abs=3)
