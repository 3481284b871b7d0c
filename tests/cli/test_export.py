"""`tilereel export`: the event log loses nothing, and the Paje file opens in Paje's own tools."""

import csv
import os
import random
import shutil
import subprocess
from collections import Counter

import pytest

from support import HAS_TIME, THOROUGH, stats, tilereel, trace, truth

STARPU = ["cholesky-dmdas", "versus-darts", "gemm", "phases", "disk-1.3", "disk-1.4",
          "stock-cholesky", "stock-sgemm", "stock-lu", "mpi-1.3", "mpi-1.4", "filtered", "killed",
          "paje-phases", "paje-mpi", "paje-1.3/paje.trace", "chameleon-potrf-repeated",
          "chameleon-gemm-mpi", "host-writes-evicted", "operand-in-ram", "partition-plan",
          "reduction", "stock-mpi-reduction", "stock-two-partitions", "stuck-after-last-task",
          "startup-tasks", "starvz-qr-mumps", "evict-by-hand", "hicma-mpi", "mapped-data",
          "nntile-train", "parallel-tasks", "stencil5-migrate", "tbfmm", "variable-size"]
OTHERS = ["otf2-pdgemm-4", "tau-fox", "paje-simgrid-fox", "log-version-1", "log-version-2",
          "log-version-3/run.csv", "log-version-4", "mpi-1.4/prof_file_demo_1.xz",
          "paje-1.3/trace.rec"]
AWKWARD = ["=SUM(A1)", "+1", "-x", "@a", "'=b", 'say "hi", twice', "é; ü", "B", "kernel0", "w0",
           "# no", "Waiting for data"]


def sample(name):
    folder, _, file = name.partition("/")
    return next(trace(folder).glob(file + "*")) if file else trace(folder)


def export(source, path, *flags):
    tilereel("export", source, "-o", path, *flags)
    return path


def figures(*arguments):
    return {key: value for key, value in stats(*arguments).items() if key != "format"}


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def awkward(tmp_path):
    cells = ["'" + name if name[0] in "=+-@'" else name for name in AWKWARD]
    rows = [[time, event, cell, cell, time, 0, time + 1, cell, cell]
            for time, cell in enumerate(cells) for event in ("load", "task")]
    return write_rows(tmp_path / "awkward.csv",
                      ["time event node matrix x y end worker name".split(), *rows])


@pytest.mark.parametrize("name", (STARPU + OTHERS)[::1 if HAS_TIME else 3])
def test_the_log_loses_nothing(tmp_path, name):
    source = sample(name)
    log = export(source, tmp_path / "run.csv")
    original = figures(source)
    assert figures(log) == original
    assert export(log, tmp_path / "again.csv").read_bytes() == log.read_bytes()
    if original["matrices"] and original["nodes"][0]["evictions"] is not None:
        for when in ("0%", "37%", "100%") if THOROUGH else ("37%",):
            assert (tilereel("state", log, "--at", when, "--csv").stdout ==
                    tilereel("state", source, "--at", when, "--csv").stdout)


@pytest.mark.parametrize("name", ["log-version-1", "gemm"])
def test_the_log_states_its_version(tmp_path, name):
    rows = rows_of(export(sample(name), tmp_path / "run.csv"))
    assert [row[rows[0].index("value")] for row in rows if row[1] == "version"] == ["4"]


def test_the_log_has_a_row_for_each_event(tmp_path):
    rows = rows_of(export(trace("cholesky-dmdas"), tmp_path / "run.csv"))
    assert rows[0][:6] == ["time", "event", "node", "matrix", "x", "y"]
    assert {len(row) for row in rows} == {len(rows[0])}
    times = [float(row[0]) for row in rows[1:]]
    assert times == sorted(times)
    counts = Counter((row[1], row[2]) for row in rows)
    for expected in truth("cholesky-dmdas")["derived"]["nodes"]:
        assert counts["load", expected["id"]] == expected["loads"]
        assert counts["evict", expected["id"]] == expected["evictions"]


def test_the_log_may_be_sorted_by_any_column(tmp_path):
    header, *rows = rows_of(export(trace("mpi-1.4"), tmp_path / "run.csv"))
    random.Random(1).shuffle(rows)
    assert figures(write_rows(tmp_path / "mixed.csv", [header, *rows])) == figures(trace("mpi-1.4"))


def test_a_cut_log_is_reported(tmp_path):
    log = export(trace("gemm"), tmp_path / "run.csv")
    whole = log.read_bytes()
    for size in range(len(whole) // 7, len(whole) - 100, len(whole) // 7):
        log.write_bytes(whole[:size])
        assert "incomplete" in tilereel("stats", log).stderr


def test_corrections_are_kept(tmp_path):
    flags = ["--rename", "A=Left", "--grid", "B=16x2"]
    log = export(trace("gemm"), tmp_path / "run.csv", *flags)
    assert figures(log) == figures(trace("gemm"), *flags)


def test_formulas_stay_text_and_come_back_unchanged(tmp_path, awkward):
    log = export(awkward, tmp_path / "run.csv")
    assert [cell for row in rows_of(log) for cell in row if cell[:1] in tuple("=+-@")] == []
    run = stats(log, "--states")
    for key in "matrices", "nodes", "workers", "states":
        assert sorted(item["name"] for item in run[key]) == sorted(AWKWARD)


def run_tool(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300,
                          env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})


def dump(path):
    return [line.split(", ") for line in run_tool("pj_dump", path).stdout.splitlines()]


PAJE = ["cholesky-dmdas", "mpi-1.4", "paje-phases", "paje-mpi", "tau-fox", "log-version-1",
        "paje-unknown-container/never-created.trace"]


@pytest.mark.parametrize("name", PAJE)
def test_pj_dump_finds_the_transfers_tasks_and_memory(tmp_path, name):
    run = stats(sample(name))
    lines = dump(export(sample(name), tmp_path / "run.trace"))
    links = [line for line in lines if line[0] == "Link"]
    assert len(links) == sum(link["transfers"] for link in run["links"])
    assert sum(int(line[6]) for line in links) == sum(link["bytes"] for link in run["links"])
    kernels = [line for line in lines if line[0] == "State"
               and not line[7].startswith(("Idle", "Waiting", "In a collective"))]
    assert len(kernels) == (run["tasks"] or 0)
    assert sum(float(line[5]) for line in kernels) == pytest.approx(
        sum(worker["busy_ms"] or 0 for worker in run["workers"]), abs=1e-3)
    for node in run["nodes"]:
        levels = [float(line[6]) for line in lines
                  if line[:2] == ["Variable", node["name"] + " memory"]]
        assert max(levels, default=0) == pytest.approx((node["peak_bytes"] or 0) / 2**20, abs=1e-3)


@pytest.mark.parametrize("name", PAJE)
def test_vite_finds_no_error(tmp_path, name):
    result = run_tool("vite", export(sample(name), tmp_path / "run.trace"), "-e",
                      tmp_path / "run.svg")
    assert "\n0 errors and 0 warnings" in result.stdout + result.stderr


def test_awkward_names_do_not_break_paje(tmp_path, awkward):
    path = export(awkward, tmp_path / "run.trace")
    kernels = {state["name"] for state in stats(path, "--states")["states"]}
    assert kernels >= {name.replace('"', "'") for name in AWKWARD}
    assert len([line for line in dump(path) if line[0] == "Event"]) == len(AWKWARD)


@pytest.mark.parametrize("name", ["cholesky-dmdas", "disk-1.4", "mpi-1.4"])
def test_tilereel_reads_its_own_paje(tmp_path, name):
    original, again = stats(trace(name)), stats(export(trace(name), tmp_path / "run.trace"))
    for key in "tasks", "window", "links", "workers":
        assert again[key] == original[key]


@pytest.mark.parametrize("output, status, cause", [
    (None, 2, "no output was given"),
    ("run.xlsx", 2, "use .csv for the event log, or .trace for a Paje file"),
    ("absent/run.csv", 1, "create its folder first"),
    ("awkward.csv", 1, "is one of the inputs"),
])
def test_refusals_leave_every_file_alone(tmp_path, awkward, output, status, cause):
    before = awkward.read_bytes()
    flags = ["-o", tmp_path / output] if output else []
    assert cause in tilereel("export", awkward, *flags, status=status).stderr
    assert (list(tmp_path.iterdir()), awkward.read_bytes()) == ([awkward], before)
