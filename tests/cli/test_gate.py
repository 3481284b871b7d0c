"""--fail-if: the exit status, and what it says."""

import json

import pytest

from support import recorded_bytes, refusal, save_figures, stats, tilereel, trace


@pytest.fixture
def runs(tmp_path):
    return [save_figures(tmp_path / "base.json", moved_bytes=100 << 20, gflops=50, makespan_ms=1000,
                         reloads=0, loads=20),
            save_figures(tmp_path / "new.json", moved_bytes=115 << 20, gflops=40, makespan_ms=1250,
                         reloads=3, evictions=7, loads=23)]


@pytest.mark.parametrize("condition, said", [
    ("moved_bytes>1.05x", "new: moved_bytes grew from 100 MiB in base to 115 MiB (1.150×)"),
    ("loads>1.15x", None),  # though 1.15 times 20 is less than 23 in floating point
    ("loads >= 1.15×", "loads grew from 20 in base to 23"),
    ("gflops<0.9x", "gflops fell from 50 in base to 40 (0.800×)"),
    ("gflops>0.9x", None),
    ("gflops>0.9 GFlop/s", "gflops fell"),
    ("reloads>2x", "reloads grew from 0 in base to 3, so"),
    ("moved_bytes>110MiB", "grew"),
    ("moved_bytes>0.2GB", None),
    ("makespan_ms>1.2s", "from 1.00 s in base to 1.25 s"),
    ("makespan_ms<1100", None),  # which holds only for the first run
    ("evictions>5", "new: evictions is 7, so evictions>5 holds"),
    ("loads_ratio>1.1", "loads grew from 20 in base to 23 (1.150×), so loads_ratio>1.1 holds"),
])
def test_conditions(runs, condition, said):
    result = tilereel("compare", *runs, "--fail-if", condition, status=3 if said else 0)
    assert said in result.stderr if said else result.stderr == ""
    assert "Ratios to base" in result.stdout


def test_each_condition_that_holds_is_told_and_the_table_is_written(runs, tmp_path):
    result = tilereel("compare", *runs, "--fail-if", "loads>1x", "--fail-if", "gflops<1x",
                      "--fail-if", "reloads>9", "-o", tmp_path / "a.md", status=3)
    assert result.stderr.count(", so ") == 2 and (tmp_path / "a.md").exists()


def test_a_gate_never_passes_for_lack_of_figures(runs, tmp_path):
    assert "base: evictions is unknown" in tilereel("compare", *runs, "--fail-if", "evictions>2x",
                                                    status=1).stderr
    result = tilereel("compare", tmp_path / "absent.json", *runs, "--fail-if", "loads>1x", status=1)
    assert "absent.json" in result.stderr and "holds" not in result.stderr
    result = tilereel("compare", *runs, tmp_path / "absent", "--fail-if", "loads>1x", status=1)
    assert "loads grew" in result.stderr


@pytest.mark.parametrize("condition, words", [
    ("moved_bytes", "in quotes"), ("moved>1.05x", "did you mean moved_bytes?"),
    ("loads>5%", "such as 1.05x"), ("loads>1,05x", "such as 1.05x"), ("loads>3GiB", "such as 2000"),
    ("gflops<0.95", "write 0.95x; for an amount, add its unit"), ("loads>1.05", "write 1.05x"),
])
def test_wrong_usage(runs, condition, words):
    assert words in refusal("compare", *runs, "--fail-if", condition, status=2)


def test_against_figures_of_the_first_release():
    base = trace("stats-version-1") / "cholesky-dmdas.json"
    gate = "--fail-if", "moved_bytes>1.05x"
    assert tilereel("compare", base, trace("cholesky-dmdas"), *gate).stderr == ""
    errors = tilereel("compare", base, trace("versus-eager"), *gate, status=3).stderr
    assert "moved_bytes grew" in errors and "different problems" in errors


def test_an_incomplete_trace_does_not_pass_as_a_run_that_moved_less(tmp_path):
    whole, cut, saved = trace("gemm"), tmp_path / "cut", tmp_path / "saved.json"
    data = recorded_bytes("gemm")
    cut.write_bytes(data[:len(data) * 2 // 3])
    saved.write_text(tilereel("stats", cut, "--json").stdout)
    for pair in (whole, cut), (cut, whole), (whole, saved):
        assert "its trace is incomplete, so loads>1.05x cannot be judged" in tilereel(
            "compare", *pair, "--fail-if", "loads>1.05x", status=1).stderr


def test_each_run_of_a_campaign_has_its_own_baseline(tmp_path):
    loads = {"old/a-8": 10, "old/a-16": 100, "new/a-8": 12, "new/a-16": 90}
    runs = [save_figures(tmp_path / f"{name}.json", loads=count) for name, count in loads.items()]
    flags = "--key", "{version}/{sched}-{n}", "--by", "version", "--fail-if"
    errors = tilereel("compare", *runs, *flags, "loads>1.05x", status=3).stderr
    assert "loads grew from 10 in old/a-8 to 12" in errors and "holds for 1 run" in errors
    assert "loads is 100" in tilereel("compare", *runs, *flags, "loads>95", status=3).stderr
    assert "old/a-16: no run is like for like" in tilereel("compare", *runs[:3], *flags, "loads>2x",
                                                           status=1).stderr


def test_a_lone_run_is_tested_against_an_amount(runs):
    tilereel("compare", runs[0], "--fail-if", "loads>20")
    tilereel("compare", runs[0], "--fail-if", "loads>19", status=3)
    tilereel("compare", runs[0], "--fail-if", "loads>1x", status=1)


def test_runs_with_the_same_tasks_diverge_at_none():
    gate = "--fail-if", "diverges_at_task>0"
    tilereel("compare", trace("versus-dmdas"), trace("versus-dmdas"), *gate)
    tilereel("compare", trace("versus-dmdas"), trace("versus-darts"), *gate, status=3)


def one_rank_of_two(folder):
    (folder / "lacks").write_bytes(recorded_bytes("mpi-1.3"))
    return "mpi-1.3", [folder / "lacks"]


def first_half(folder):
    (folder / "cut").write_bytes(recorded_bytes("gemm")[:len(recorded_bytes("gemm")) // 2])
    return "gemm", [folder / "cut"]


def a_window(_):
    return "gemm", [trace("gemm"), "--to", "50%"]


@pytest.mark.parametrize("make, caveat", [
    (one_rank_of_two, "ranks_missing"), (first_half, "cut"), (a_window, "part")])
def test_less_than_a_whole_run_passes_no_gate_in_any_form(tmp_path, make, caveat):
    name, arguments = make(tmp_path)
    report = stats(*arguments)
    assert (report["caveats"], stats(trace(name))["caveats"]) == ([caveat], [])
    (tmp_path / "reworded.json").write_text(json.dumps({**report, "warnings": []}))
    del report["caveats"]
    (tmp_path / "of-1.1.json").write_text(json.dumps(report))
    forms = [tmp_path / "reworded.json", tmp_path / "of-1.1.json"]
    if caveat != "part":
        tilereel("export", *arguments, "-o", tmp_path / "run.csv")
        forms += [*arguments, tmp_path / "run.csv"]
    for form in forms:
        result = tilereel("compare", trace(name), form, "--csv", "--fail-if", "moved_bytes>1.05x",
                          status=1)
        assert "cannot be judged" in result.stderr
        assert [row.split(",")[-3] for row in result.stdout.splitlines()[1:]] == ["0", "1"]
    said = "only a part of the run" if caveat == "part" else "the trace is incomplete"
    assert f"  reworded: {said}." in tilereel("compare", trace(name), forms[0], "--label", "whole",
                                              "--label", "reworded").stdout


@pytest.mark.parametrize("version, caveats", [(3, ["cut"]), (4, [])])
def test_only_an_old_log_is_known_to_be_cut_by_its_warning(tmp_path, version, caveats):
    (tmp_path / "run.csv").write_text(
        f"time,event,node,matrix,x,y,value\n0,version,,,,,{version}\n"
        "0,warning,,,,,a: the trace is incomplete: it is cut\n1,load,gpu0,A,0,0,\n")
    assert stats(tmp_path / "run.csv")["caveats"] == caveats
