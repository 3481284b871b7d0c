"""Numbers that two commands, or a flag and its picture, both give."""

import re

import pytest

from pictures import text_of
from support import stats, tilereel, trace

PAIR = trace("versus-dmdas"), trace("versus-darts")


@pytest.mark.parametrize("name", ["disk-1.4", "chameleon-potrf-disk", "chameleon-potrf"])
def test_a_stall_longer_than_the_longest_wait_is_told_as_several(name):
    wait = stats(trace(name))["worst"]["waits"][0]
    longest = float(f"{wait['to_ms'] - wait['from_ms']:.3g}")
    stalls = re.findall(r"([\d.]+) ms stall(:|, in \d+ waits)", tilereel("why", trace(name)).stdout)
    assert stalls and all(float(stall) <= longest for stall, rest in stalls if rest == ":")
    if float(stalls[0][0]) > longest:
        assert f"{stalls[0][0]} ms in all:" in tilereel("why", trace(name), "--eviction", 1).stdout


def test_the_text_gives_a_transposed_matrix_its_own_rows():
    """The right-hand side has fewer columns than rows, and its first coordinate is the row."""
    run = trace("chameleon-posv-edges")
    side = min(stats(run)["matrices"], key=lambda matrix: matrix["rows"])
    assert side["transposed"] and side["rows"] < side["columns"]
    assert re.search(rf"{side['name']} +{side['rows']} +{side['columns']} ",
                     tilereel("stats", run).stdout)


@pytest.mark.parametrize("flags", [["--diff"], []])
def test_aligned_by_progress_a_share_is_one_of_the_tasks(tmp_path, flags):
    for share in 25, 60:
        assert f"{share}% of tasks done" in text_of(tmp_path, "compare", *PAIR, *flags, "--align",
                                                    "progress", "--at", f"{share}%")


def test_a_time_of_the_trace_gets_its_place_on_the_clock_of_a_comparison(tmp_path):
    start = stats(PAIR[0])["window"]["from_ms"]
    command = "compare", *PAIR, "-o", tmp_path / "a.png", "--at"
    assert "give --at 100ms" in tilereel(*command, f"{start + 100:.6f}ms").stderr
    assert "clock" not in tilereel(*command, f"{start / 2:.6f}ms").stderr


def test_a_window_from_diverge_to_diverge_spans_the_two_tasks(tmp_path):
    for name, last in ("a", "5,task,cpu,A,1,0,7"), ("b", "6,task,cpu,A,2,0,9"):
        (tmp_path / f"{name}.csv").write_text("time,event,node,matrix,x,y,end\n1,task,cpu,A,0,0,2\n"
                                              f"{last}\n20,task,cpu,A,0,0,21\n")
    text = text_of(tmp_path, "compare", tmp_path / "a.csv", tmp_path / "b.csv", "--from", "diverge",
                   "--to", "diverge", "--strip", 2)
    assert {4, 8} <= {float(time) for time in re.findall(r"([\d.]+) ms", text)}


@pytest.mark.parametrize("flags", [["--from", "0ms"], ["--to", "100s"],
                                   ["--from", "1us", "--to", "1min"]])
def test_a_window_that_holds_every_event_is_the_whole_run(flags):
    assert stats(trace("gemm"), *flags) == stats(trace("gemm"))


def test_the_time_before_the_first_task_lowers_no_rate():
    whole, half = stats(trace("gemm")), stats(trace("gemm"), "--from", "0ms", "--to", "50%")
    assert half["makespan_ms"] == pytest.approx(whole["makespan_ms"] / 2)
    assert half["totals"] == stats(trace("gemm"), "--to", "50%")["totals"]
