"""--fail-if: the exit status, and what it says."""

import pytest

from support import refusal, save_figures, tilereel, trace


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
    ("reloads>2x", "reloads grew from 0 in base to 3, so"),
    ("moved_bytes>110MiB", "grew"),
    ("moved_bytes>0.2GB", None),
    ("makespan_ms>1.2s", "from 1.00 s in base to 1.25 s"),
    ("makespan_ms<1100", None),  # which holds only for the first run
    ("evictions>5", "new: evictions is 7, so evictions>5 holds"),
    ("loads_ratio>1.1", "loads_ratio grew"),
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
    ("loads>5%", "such as 1.05x"), ("loads>1,05x", "such as 1.05x"), ("loads>3GiB", "such as"),
])
def test_wrong_usage(runs, condition, words):
    assert words in refusal("compare", *runs, "--fail-if", condition, status=2)


def test_against_figures_of_the_first_release():
    base = trace("stats-version-1") / "cholesky-dmdas.json"
    gate = "--fail-if", "moved_bytes>1.05x"
    assert tilereel("compare", base, trace("cholesky-dmdas"), *gate).stderr == ""
    errors = tilereel("compare", base, trace("versus-eager"), *gate, status=3).stderr
    assert "moved_bytes grew" in errors and "different problems" in errors
