"""`record`, with a shell in the place of a StarPU program, and what uses the settings it keeps."""

import csv
import io
import json
import os
import shutil
import signal
import subprocess
import tarfile

import pytest

from pictures import text_of
from support import ROOT, TILEREEL, refusal, stats, tilereel, trace, why

STORED = ROOT / "tests/traces/settings-version-1/starpu-settings.ini"


def program(name, then=""):
    """It leaves a recorded run where StarPU would, from another working folder."""
    return ["sh", "-c", f'cd / && test "$STARPU_FXT_TRACE" = 1 && '
                        f'cp "$0"/prof_file* "$STARPU_FXT_PREFIX"; {then}', trace(name)]


def environment(**variables):
    return {**os.environ, **{f"STARPU_{name}": str(value) for name, value in variables.items()}}


def record(folder, name, **variables):
    tilereel("record", "-o", folder, "--", *program(name), env=environment(**variables))
    return folder


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The runs were made with these settings: each GPU had 200 MiB."""
    folder = tmp_path_factory.mktemp("runs")
    return [record(folder / f"run{i}", f"versus-{name}", SCHED=name, LIMIT_CUDA_MEM=200)
            for i, name in enumerate(("dmdas", "lws"))]


def test_it_keeps_the_trace_and_the_settings_and_nothing_else(tmp_path):
    env = environment(SCHED="lws", LIMIT_CUDA_1_MEM=200, PREFETCH=0, HOSTNAME="secret")
    result = tilereel("record", "-o", "a/b c", "--", *program("versus-lws", "echo out"),
                      cwd=tmp_path, env={**env, "TOKEN": "secret"})
    assert result.stdout == "out\n" and "tilereel why 'a/b c'" in result.stderr
    run = stats(tmp_path / "a/b c")
    assert run.pop("settings") == {"STARPU_SCHED": "lws", "STARPU_LIMIT_CUDA_1_MEM": "200",
                                   "STARPU_PREFETCH": "0"}
    assert {**run, "settings": None} == stats(trace("versus-lws"))
    assert "secret" not in (tmp_path / "a/b c/starpu-settings.ini").read_text()


def test_an_earlier_run_is_never_replaced(runs, tmp_path):
    old = shutil.copytree(trace("gemm"), tmp_path / "old")
    for folder in runs[0], old:
        before = {path: path.read_bytes() for path in folder.iterdir()}
        assert "never replaced" in refusal("record", "-o", folder, "--", "touch", folder / "ran")
        assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("separator", [[], ["--"]])
def test_the_flags_of_the_program_are_its_own(tmp_path, separator):
    words = ["-o", "potrf", "--help", "--", "-q", ""]
    result = tilereel("record", "-o", tmp_path / "run", *separator,
                      *program("gemm", 'printf "%s," "$@"'), *words)
    assert result.stdout == ",".join(words) + ","


@pytest.mark.parametrize("command, status, cause", [
    (["true"], 1, "--with-fxt"), (["sh", "-c", "exit 7"], 7, "failed with status 7"),
    (["sh", "-c", "kill -TERM $$"], -signal.SIGTERM, "Terminated"),
    (["no-such-program"], 127, "cannot be run"), (["/"], 126, "cannot be run"),
    (["STARPU_SCHED=lws", "true"], 127, "set variables before")])
def test_with_no_trace_it_says_why_and_leaves_nothing(tmp_path, command, status, cause):
    assert cause in refusal("record", "-o", tmp_path / "run", "--", *command, status=status)
    assert not (tmp_path / "run").exists()


def test_a_trace_that_was_never_switched_on(tmp_path):
    said = refusal("record", "-o", tmp_path / "run", "--", *program("chameleon-untraced"))
    assert "never switched on" in said and "--trace" in said


def test_a_signal_reaches_the_program_whose_status_is_passed_on(tmp_path):
    waiting = program("gemm", "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done")
    with subprocess.Popen([TILEREEL, "record", "-o", tmp_path / "run", "--", *waiting],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        process.terminate()
        assert "512 tasks" in process.communicate(timeout=60)[1]
    assert process.returncode == 9


def test_settings_in_the_command_are_followed_or_else_withheld(tmp_path):
    env = environment(SCHED="eager")
    tilereel("record", "-o", tmp_path / "a", "env", "STARPU_SCHED=lws", *program("gemm"), env=env)
    assert stats(tmp_path / "a")["settings"] == {"STARPU_SCHED": "lws"}
    result = tilereel("record", "-o", tmp_path / "b", *program("gemm", "STARPU_SCHED=lws true"),
                      env=env)
    assert "no settings are kept" in result.stderr and stats(tmp_path / "b")["settings"] is None


def test_open_mpi_is_told_to_pass_the_variables_on(tmp_path):
    (tmp_path / "mpirun").symlink_to(shutil.which("env"))
    result = tilereel("record", "-o", tmp_path / "run", tmp_path / "mpirun",
                      *program("gemm", 'echo "$OMPI_MCA_mca_base_env_list"'),
                      env=environment(SCHED="lws"))
    assert {"STARPU_FXT_TRACE", "STARPU_FXT_PREFIX", "STARPU_SCHED"} <= set(
        result.stdout.strip().split(";"))


def test_titles_and_gauges_use_the_settings(runs, tmp_path):
    text = text_of(tmp_path, "render", runs[0])
    # 210 tiles of 3,686,400 bytes, on two GPUs of 200 MiB.
    assert "run0 (dmdas, 200 MiB a GPU)" in text and "of 200 MiB" in text
    assert "1.8 times their memory" in text
    assert "dmdas vs lws (200 MiB a GPU)" in text_of(tmp_path, "compare", *runs)
    assert "dmdas loses" in tilereel("why", runs[0], "--against", runs[1]).stdout


def test_a_limit_that_the_run_exceeded_is_not_shown(tmp_path):
    run = record(tmp_path / "run", "versus-lws", LIMIT_CUDA_MEM=20, LIMIT_OPENCL_MEM=900)
    text = text_of(tmp_path, "render", run)
    assert "of 5" in text and "20 MiB" not in text and "900 MiB" not in text
    assert "did not run with STARPU_LIMIT_CUDA_MEM=20;" in stats(run)["warnings"][0]


@pytest.mark.parametrize("name, warns", [("dmdaz", True), ("dmdas", False), ("my-own", False)])
def test_a_misspelt_scheduler(tmp_path, name, warns):
    result = tilereel("record", "-o", tmp_path, *program("gemm"), env=environment(SCHED=name))
    assert ("did you mean" in result.stderr) == warns


def test_forecasts_use_the_settings(runs, tmp_path):
    assert "twice the memory: STARPU_LIMIT_CUDA_MEM=400" in tilereel("why", runs[0]).stdout
    assert ([lever["makespan_ms"] for lever in why(runs[0])["levers"]]
            == [lever["makespan_ms"] for lever in why(trace("versus-dmdas"))["levers"]])
    # This run never filled its memory, so only the setting tells what nine tenths of it are.
    roomy = record(tmp_path / "run", "../campaign/dmdas-n8-m150", LIMIT_CUDA_MEM=150)
    assert stats(roomy, "--room", "0.9x")["totals"]["evictions"] == 0
    assert stats(trace("../campaign/dmdas-n8-m150"), "--room", "0.9x")["totals"]["evictions"] > 0


def test_settings_are_fields_however_a_run_is_stored(runs, tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_text(json.dumps(stats(record(tmp_path / "e", "versus-eager", SCHED="eager"))))
    with tarfile.open(tmp_path / "packed.tar.gz", "w:gz") as tar:
        tar.add(runs[1], "run")
    operands = [runs[0] / "prof_file_demo_0.xz", tmp_path / "packed.tar.gz", saved]
    rows = list(csv.DictReader(io.StringIO(tilereel("compare", *operands, "--csv").stdout)))
    assert list(rows[0])[0] == "label" and list(rows[0])[-2:] == ["sched", "gpu_mem"]
    assert [(row["label"], row["sched"], row["gpu_mem"]) for row in rows] == [
        ("dmdas, 200 MiB a GPU", "dmdas", "200 MiB"), ("lws, 200 MiB a GPU", "lws", "200 MiB"),
        ("eager, no GPU limit", "eager", "all")]
    chosen = json.loads(tilereel("compare", *operands, "--where", "sched!=lws", "--json").stdout)
    assert [run["fields"]["sched"] for run in chosen["runs"]] == ["dmdas", "eager"]
    for condition, count in ("gpu_mem=200", 2), ("gpu_mem<1GiB", 2), ("gpu_mem>=200", 3):
        assert tilereel("compare", *operands, "--where", condition, "--csv").stdout.count(
            "\n") == 1 + count


def test_runs_of_the_same_settings_keep_their_names(runs, tmp_path):
    again = shutil.copytree(runs[0], tmp_path / "again")
    lines = tilereel("compare", *runs, again).stdout.splitlines()
    assert [line.split()[:2] for line in lines[1:5]] == [
        ["run", "sched"], ["run0", "dmdas"], ["run1", "lws"], ["again", "dmdas"]]
    tilereel("compare", *runs, again, "-o", tmp_path / "table.md")
    assert "| again | dmdas |" in (tmp_path / "table.md").read_text()
    mixed = json.loads(tilereel("compare", runs[0], trace("versus-lws"), "--json").stdout)
    assert [(run["label"], run["fields"]) for run in mixed["runs"]] == [
        ("run0", {}), ("versus-lws", {})]


def test_a_setting_joins_a_key_only_where_it_adds_to_it(tmp_path):
    folders = [record(tmp_path / sched / f"n{n}", f"../campaign/{sched}-n{n}-m150", SCHED=sched,
                      LIMIT_CUDA_MEM=150) for sched in ("dmdas", "lws") for n in (8, 12)]

    def fields(key):
        return json.loads(tilereel("compare", *folders, "--key", key, "--json").stdout)["runs"][2]
    assert fields("{s}/n{n}")["fields"] == {"s": "lws", "n": "8"}
    assert fields("n{n}")["fields"] == {"n": "8", "sched": "lws"}
    assert fields("n{n}")["baseline"] == "dmdas/n8"


@pytest.fixture
def with_settings(tmp_path):
    def write(text):
        shutil.copy(trace("gemm") / "prof_file_demo_0.xz", tmp_path)
        (tmp_path / "starpu-settings.ini").write_bytes(text.encode())
        return tmp_path
    return write


@pytest.mark.parametrize("change", [
    str, lambda text: "\ufeff" + text.lower().replace("\n", "\r\n\r\n").replace("=", " =\xa0")])
def test_settings_of_version_1(with_settings, change):
    assert stats(with_settings(change(STORED.read_text())))["settings"] == {
        "STARPU_CUDA_PIPELINE": "2", "STARPU_LIMIT_CUDA_MEM": "200", "STARPU_PREFETCH": "1",
        "STARPU_SCHED": "dmdas"}


@pytest.mark.parametrize("line, cure", [
    ("version=2", "upgrade"), ("version=1 # checked", "a line of its own"),
    ("STARPU_LIMIT_CUDA_MEM=2GB", "such as 200"),
    ("STARPU_SHED=lws", "remove the line"), ("STARPU_SCHED=<b>", "such as dmdas")])
def test_a_mistake_in_the_settings_gets_its_line(with_settings, line, cure):
    said = refusal("stats", with_settings(f"# by hand\n{line}\n"))
    assert "starpu-settings.ini: line 2" in said and cure in said


def test_empty_settings_are_not_taken_for_the_defaults(with_settings):
    assert "is empty" in refusal("stats", with_settings(""))
