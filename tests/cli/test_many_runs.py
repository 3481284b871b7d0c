"""Tables of many runs: their fields, their columns, and the runs that cannot be read."""

import csv
import gzip
import io
import json
import os
import pty
import shutil
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import pytest

from support import (CAMPAIGN, CAMPAIGN_KEY, SANITIZED, SHARED, THOROUGH, TILEREEL, capped,
                     hindsight, refusal, save_figures, stats, tilereel, trace)

TILE = 960 * 960 * 4
RELEASED_COLUMNS = (
    "label,makespan_ms,moved_bytes,loads,reloads,avoidable_reloads,evictions,loads_above_optimal,"
    "times_optimal,makespan_ratio,moved_bytes_ratio,loads_ratio,reloads_ratio,"
    "avoidable_reloads_ratio,evictions_ratio,loads_above_optimal_ratio,diverges_at_task,")
CAUSES = "first_loads", "placement_loads", "order_loads", "choice_loads", "other_loads"
TIMES = "computing_ms", "loading_ms", "making_room_ms", "idle_ms"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def table(*arguments, **options):
    return rows_of(tilereel("compare", *arguments, "--csv", **options).stdout)


def named(folder, *names):
    return [save_figures(folder / f"{name}.json", loads=1) for name in names]


@pytest.mark.parametrize("folder", [CAMPAIGN[0].parent, SHARED / "campaign"])
def test_each_row_has_the_figures_that_starpu_counted(folder):
    if not folder.exists():
        pytest.skip("the whole campaign is not shipped, and is not in ../shared")
    runs = sorted(folder.iterdir())
    rows = table(*runs, *CAMPAIGN_KEY)
    assert [f"{row['sched']}-n{row['n']}-m{row['mem']}" for row in rows] == [
        run.name for run in runs]
    for run, row in zip(runs, rows):
        reported, n = json.loads((run / "truth.json").read_text())["reported"], int(row["n"])
        makespan = float(row["makespan_ms"])
        assert int(row["loads"]) == sum(link["transfers"] for link in reported["links"])
        assert int(row["tasks"]) == reported["tasks"]
        assert int(row["flops"]) == pytest.approx((960 * n) ** 3 / 3, rel=1e-3)
        assert float(row["gflops"]) == pytest.approx((960 * n) ** 3 / 3e6 / makespan, rel=1e-3)
        assert int(row["working_set_bytes"]) == n * (n + 1) // 2 * TILE
        assert int(row["first_loads"]) == n * (n + 1) // 2
        assert sum(int(row[cause]) for cause in CAUSES) == int(row["loads"])
        assert int(row["bytes_above_optimal"]) == int(row["choice_loads"]) * TILE
        assert sum(float(row[kind]) for kind in TIMES) == pytest.approx(2 * makespan)
        if int(row["evictions"]) == 0:
            assert row["memory_bytes"] == ""
        else:
            assert 0.8 < int(row["memory_bytes"]) / (2 * int(row["mem"]) * 2**20) <= 1


def test_the_fields_come_first_and_the_released_columns_keep_their_order():
    assert tilereel("compare", *CAMPAIGN[:2], "--csv").stdout.startswith(RELEASED_COLUMNS)
    assert tilereel("compare", *CAMPAIGN[:2], *CAMPAIGN_KEY, "--csv").stdout.startswith(
        "sched,n,mem," + RELEASED_COLUMNS)


def test_policies_are_a_field_after_the_columns():
    rows = table(trace("versus-dmdas"), trace("versus-darts"), "--policy", "recorded", "--policy",
                 "lru")
    assert [list(row.items())[-3] for row in rows] == [
        ("policy", "recorded"), ("policy", "lru")] * 2
    nodes = hindsight("versus-darts")
    assert int(rows[3]["loads"]) - int(rows[3]["other_loads"]) == sum(
        node["lru_loads"] for node in nodes)


@pytest.mark.parametrize("flops, expected", [
    (["", ""], ("", "")),
    (["8e6", "2e6"], ("10000000", "1")),
    (["8e6", ""], ("8000000", "")),  # half of the time has no flops, so the rate is unknown
])
def test_flops_that_were_not_given_are_unknown(tmp_path, flops, expected):
    (tmp_path / "a.csv").write_text("time,event,node,matrix,x,y,end,flops\n"
                                    f"0,task,cpu,A,0,0,5,{flops[0]}\n"
                                    f"5,task,cpu,A,0,1,10,{flops[1]}\n")
    row = table(tmp_path / "a.csv", tmp_path / "a.csv")[1]
    assert (row["flops"], row["gflops"]) == expected


@pytest.mark.parametrize("key, name, fields", [
    ("{sched}-n{n}", "dmda-nopf-n8", {"sched": "dmda-nopf", "n": "8"}),
    ("{sched}-{n}", "modular-heft-8", {"sched": "modular-heft", "n": "8"}),
    ("{n}-{sched}", "8-modular-heft", {"n": "8", "sched": "modular-heft"}),
    ("{sched}/n{n}/", "lws/n12", {"sched": "lws", "n": "12"}),
    ("{sched}.json", "lws", {"sched": "lws"}),
    ("*_{mem}(x)", "a_0.5(x)", {"mem": "0.5"}),
])
def test_fields_from_a_name(tmp_path, key, name, fields):
    found = json.loads(tilereel("compare", *named(tmp_path, name), "--key", key, "--json").stdout)
    assert found["runs"][0]["fields"] == fields


def test_a_trace_in_its_folder_has_the_folders_name():
    assert table(CAMPAIGN[0] / "prof_file_demo_0.xz", *CAMPAIGN_KEY)[0]["sched"] == "dmdas"


@pytest.mark.parametrize("flags, words", [
    (["--key", "{sched}-m{mem}"], "the name a-b-n8 does not fit --key '{sched}-m{mem}'"),
    (["--key", "{one}-{other}-n8*"], None),
    (["--key", "{one}-{other}"], "in two ways: one may be a or a-b"),
    (["--key", "{sched}{n}"], "put text between them"),
    (["--key", "{sched"], "{sched is no field"),
    (["--key", "sched"], "fields in braces"),
    (["--key", "{n}-{n}"], "stands twice"),
    (["--key", "{loads}"], "has a column loads already"),
    (["--where", "n=8"], "as with --key"),
    (["--key", "{sched}-n{n}", "--where", "size=8"], "give sched or n"),
    (["--key", "{sched}-n{n}", "--where", "n=8,9"], "no run has n=9; give 8"),
    (["--key", "{sched}-n{n}", "--where", "n>8"], "no run meets"),
    (["--key", "{sched}-n{n}", "--where", "sched>8"], "a-b is not a number"),
    (["--key", "{sched}-n{n}", "--where", "n"], "in quotes"),
    (["--key", "{sched}-n{n}", "--by", "shed"], "did you mean sched?"),
    (["--y", "moved"], "did you mean moved_bytes?"),
])
def test_wrong_usage(tmp_path, flags, words):
    runs = named(tmp_path, "a-b-n8") * 2
    if words:
        assert words in refusal("compare", *runs, *flags, status=2)
    else:
        assert table(*runs, *flags)[0]["other"] == "b"


@pytest.mark.parametrize("conditions, chosen", [
    (["n=8"], "a-8 b-8"), (["n = 8.0"], "a-8 b-8"), (["n>=12"], "a-12 a-16"), (["n!=8,12"], "a-16"),
    (["n=8,16,s=a"], "a-8 a-16"), (["n=8", "n=16", "s!=b"], "a-8 a-16"), (["n>8", "n<16"], "a-12"),
])
def test_where(tmp_path, conditions, chosen):
    rows = table(*named(tmp_path, "a-8", "a-12", "a-16", "b-8"), "--key", "{s}-{n}",
                 *[f"--where={condition}" for condition in conditions])
    assert " ".join(f"{row['s']}-{row['n']}" for row in rows) == chosen


def test_where_chooses_the_runs_of_a_movie(tmp_path):
    tilereel("compare", *CAMPAIGN, *CAMPAIGN_KEY, "--where", "n=8", "-o", tmp_path / "a.svg")
    assert "<title>dmdas vs eager vs lws</title>" in (tmp_path / "a.svg").read_text()


def test_runs_that_cannot_be_read_are_named_and_skipped(tmp_path):
    (tmp_path / "empty").mkdir()
    runs = [CAMPAIGN[0], tmp_path / "absent", CAMPAIGN[4], tmp_path / "empty", CAMPAIGN[8]]
    result = tilereel("compare", *runs, "--csv", status=1)
    assert [row["loads"] for row in rows_of(result.stdout)] == [
        row["loads"] for row in table(*runs[::2])]
    errors = result.stderr.splitlines()
    assert "absent: No such file" in errors[0] and "empty: holds no trace" in errors[1]
    assert "2 of 5 runs could not be read" in errors[2]

    result = tilereel("compare", *runs[1:3], "--json", status=1)
    found = json.loads(result.stdout)
    assert [run["ratios"]["loads"] for run in found["runs"]] == [1]
    assert [run["path"] for run in found["skipped"]] == [str(runs[1])]
    assert "so the first run is" in result.stderr

    tilereel("compare", *runs, "--view", "scaling", "-o", tmp_path / "a.png", status=1)
    assert (tmp_path / "a.png").exists()
    result = tilereel("compare", runs[1], runs[3], "-o", tmp_path / "a.csv", status=1)
    assert "no run could be read" in result.stderr and not (tmp_path / "a.csv").exists()


def start_on_a_pipe(tmp_path):
    """Starts a table whose second run is a pipe that stays open. Returns the program, the process
    that reads the pipe, and the pipe."""
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "tmp").mkdir()
    process = subprocess.Popen([TILEREEL, "compare", CAMPAIGN[3], tmp_path / "pipe", "--csv"],
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                               env={**os.environ, "TMPDIR": str(tmp_path / "tmp")})
    pipe = (tmp_path / "pipe").open("w")
    return process, int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()), pipe


def test_a_run_whose_reading_is_killed_costs_only_itself(tmp_path):
    process, reader, pipe = start_on_a_pipe(tmp_path)
    with pipe:
        os.kill(reader, signal.SIGKILL)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 1 and len(rows_of(output)) == 1
    assert "pipe: its reading was cut short: killed" in errors


def test_a_signal_ends_the_readers_too_and_leaves_no_file(tmp_path):
    process, _, pipe = start_on_a_pipe(tmp_path)
    with pipe:
        # The reader makes its folder only once the pipe is open.
        deadline = time.monotonic() + 60
        while not os.listdir(tmp_path / "tmp"):
            assert time.monotonic() < deadline
            time.sleep(0.002)
        process.terminate()
        process.communicate(timeout=60)  # which waits for the reader to close its standard error
    assert process.returncode == -signal.SIGTERM and not list((tmp_path / "tmp").iterdir())


def test_tarballs_are_unpacked_a_few_at_a_time(tmp_path):
    with tarfile.open(tmp_path / "run.tar", "w") as tar:
        tar.add(CAMPAIGN[3], "run")
    (tmp_path / "tmp").mkdir()
    process = subprocess.Popen([TILEREEL, "compare", *[tmp_path / "run.tar"] * 60, "-o",
                                tmp_path / "a.csv"],
                               env={**os.environ, "TMPDIR": str(tmp_path / "tmp")})
    most = 0
    while process.poll() is None:
        most = max(most, len(os.listdir(tmp_path / "tmp")))
        time.sleep(0.002)
    assert process.returncode == 0 and 0 < most <= 10 and not os.listdir(tmp_path / "tmp")
    assert {row["loads"] for row in rows_of((tmp_path / "a.csv").read_text())} == {"117"}


def test_as_many_runs_as_the_limit(tmp_path):
    count = 10000 if THOROUGH and not SANITIZED else 300
    names = [save_figures(tmp_path / f"s{i % 3}-{i}.json", loads=i).name for i in range(count)]
    tilereel("compare", *names, "--key", "{s}-{n}", "--view", "scaling", "--x", "n", "--y", "loads",
             "-o", "a.pdf", cwd=tmp_path, **capped(200, 60))
    rows = table(*names, cwd=tmp_path, **capped(100, 60))
    assert [int(row["loads"]) for row in rows] == list(range(count))


def test_a_warning_that_many_runs_share_is_summed_up():
    warnings = tilereel("compare", *[trace("filtered")] * 20).stderr.splitlines()
    assert len(warnings) == 7 * len(stats(trace("filtered"))["warnings"]) > 0
    assert "and for 14 more runs: " in warnings[-1]


def test_runs_of_other_sizes_get_a_warning_unless_a_field_tells_them_apart():
    assert "different problems" in tilereel("compare", *CAMPAIGN[:2]).stderr
    assert tilereel("compare", *CAMPAIGN[:2], *CAMPAIGN_KEY).stderr == ""
    assert "different problems" in tilereel("compare", CAMPAIGN[0], CAMPAIGN[5], "--key",
                                            "{sched}-n*").stderr


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    subprocess.run([TILEREEL, "compare", *CAMPAIGN[3::4], "--csv"], stderr=theirs, check=True,
                   stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm"})
    shown = os.read(ours, 10000).decode()
    assert f"[{'#' * 20}{'-' * 10}] run 2 of 3" in shown and shown.endswith("\r\033[K")


def test_a_table_never_replaces_a_file_of_a_run(tmp_path):
    for name in "a", "b":
        (tmp_path / name).mkdir()
        shutil.copy(trace("log-version-3") / "run.csv", tmp_path / name)
    before = (tmp_path / "b/run.csv").read_bytes()
    for name in "a", "b":
        assert "is one of the inputs" in refusal("compare", tmp_path / "a", tmp_path / "b", "-o",
                                                 tmp_path / name / "run.csv")
        assert (tmp_path / name / "run.csv").read_bytes() == before


@pytest.mark.parametrize("spell", [
    lambda text: text.encode(),
    lambda text: b"\xef\xbb\xbf\r\n" + text.replace("\n", "\r\n").encode(),
    lambda text: gzip.compress(json.dumps(json.loads(text), sort_keys=True).encode()),
])
def test_saved_figures_stand_for_their_run(tmp_path, spell):
    (tmp_path / "base").write_bytes(spell(tilereel("stats", CAMPAIGN[1], "--json").stdout))
    saved, run = table(tmp_path / "base", CAMPAIGN[1])
    assert {**saved, "label": ""} == {**run, "label": ""} and saved["loads"] == "1427"


def test_figures_that_the_first_release_saved_go_as_far_as_their_keys():
    saved, run = table(trace("stats-version-1") / "cholesky-dmdas.json", trace("cholesky-dmdas"))
    known = RELEASED_COLUMNS.split(",")[1:9] + ["tasks", "order_loads", "choice_loads"]
    assert all(saved[column] == run[column] != "" for column in known)
    assert saved["gflops"] == saved["working_set_bytes"] == saved["idle_ms"] == ""


@pytest.mark.parametrize("text, words", [
    ('{"moved_bytes": 1,\n"nodes": [', "line 2: "),
    ('{"runs": []}', "save each run by itself"),
    ('{"bound_by": "idle"}', "not that of `tilereel stats --json`"),
    ('{"totals": {"loads": "12"}}', "totals.loads is not a number"),
    ('{"moved_bytes": 1, "nodes": [{"loads": -1}]}', "nodes[0].loads is not a number"),
])
def test_json_that_is_no_runs_figures(tmp_path, text, words):
    (tmp_path / "a.json").write_text(text)
    assert words in tilereel("compare", CAMPAIGN[3], tmp_path / "a.json", status=1).stderr


def test_saved_figures_make_no_movie_and_no_simulation(tmp_path):
    [saved] = named(tmp_path, "a")
    assert "only in the tables and charts" in refusal("compare", saved, saved,
                                                      "-o", tmp_path / "a.gif")
    assert "a simulation needs the tasks" in tilereel("compare", saved, saved, "--policy", "lru",
                                                      status=1).stderr


def test_figures_of_a_part_of_a_run_get_a_warning(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(stats(CAMPAIGN[3], "--to", "50%")))
    assert "saved for a part of the run" in tilereel("compare", tmp_path / "a.json",
                                                     CAMPAIGN[3]).stderr


def test_a_size_is_rounded_alike_in_text_and_in_markdown(tmp_path):
    runs = [save_figures(tmp_path / f"{size}.json", moved_bytes=size << 17) for size in (53, 55)]
    tilereel("compare", *runs, "-o", tmp_path / "a.md")
    for text in tilereel("compare", *runs).stdout, (tmp_path / "a.md").read_text():
        assert "6.62" in text and "6.88" in text  # 6.625 and 6.875 MiB, each to the even digit
