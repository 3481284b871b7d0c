"""Which flags give a web page, how large it is, and what it says where it leaves something out."""

import re

import pytest
from page import data_of
from pictures import write_log
from support import SANITIZED, THOROUGH, refusal, stats, tilereel, trace

RUN = "cholesky-dmdas"
VIEWS = ["state", "overview", "loads", "reloads", "evictions", "presence", "age", "next-use",
         "order", "owner", "traffic"]


def test_every_view_of_moments_can_be_chosen_in_the_page(page):
    page.make("render", trace(RUN), "--view", "order")
    assert page.texts("#view option") == VIEWS and page.address()["view"] == "order"
    pictures = set()
    for view in VIEWS:
        page.go(f"#t=60%&view={view}")
        pictures.add(page.each("#run-panels canvas", "e.toDataURL()")[-1])
    assert len(pictures) == len(VIEWS)


@pytest.mark.parametrize("runs, flags", [
    (["gemm"], ["--policy", "optimal", "--transpose", "--memory-limit", "90MiB", "--workers"]),
    (["disk-1.4"], ["--pace", "tasks", "--preset", "ieee-column", "--latex"]),
    (["phases"], ["--frames", 1, "--nodes", "gpu", "--hide", "title,clock,legend,timeline,counts"]),
    (["mpi-1.4"], ["--from", "task:10", "--to", "task:40", "--pace", "events"]),
    (["stock-spmv"], []), (["paje-1.3"], []), (["filtered"], []), (["tau-fox"], []),
    (["versus-lws", "versus-eager"], ["--diff", "--align", "progress", "--from", "diverge"]),
    (["gemm", "phases", "mpi-1.4"], []),
], ids=lambda words: " ".join(map(str, words)))
def test_each_view_is_painted_without_a_fault_whatever_the_runs_and_flags(page, runs, flags):
    page.make("render" if len(runs) == 1 else "compare", *map(trace, runs), *flags)
    for view in page.texts("#view option"):
        page.go(f"#t=task:{0 if runs == ['tau-fox'] else 20}&view={view}")
        page.press(".", "Right", "End", ",")
        assert not re.search(r"NaN|undefined|null|Infinity", page.text("#explorer")), view
        assert all(page.each("#run-panels canvas", "e.width > 20 && e.height > 20"))


def test_a_page_needs_no_room_on_a_canvas(tmp_path):
    command = ["compare", *[trace("gemm")] * 6, "--view", "state", "--size", "120x120", "-o"]
    assert "do not fit" in refusal(*command, tmp_path / "a.gif")
    tilereel(*command, tmp_path / "a.html")
    assert len(data_of(tmp_path / "a.html")["runs"]) == 6


def test_a_window_carries_only_its_own_events(page, tmp_path):
    tilereel("render", trace(RUN), "-o", tmp_path / "whole.html")
    window = "--from", "540ms", "--to", "630ms"
    page.make("render", trace(RUN), *window, at="#tile=A:3,5")
    assert page.path.stat().st_size < (tmp_path / "whole.html").stat().st_size - 30_000
    history = stats(trace(RUN), "--tile", "A:3,5", *window)["tile"]["events"]
    assert list(map(float, page.texts(".history .time"))) == [event["time_ms"] for event in history]
    assert "from 540 ms to 630 ms alone" in page.text("#details")
    assert page.rows("#details")[2][3] == "5/9"


def test_past_its_size_a_page_says_what_it_leaves_out(page, tmp_path):
    tilereel("render", trace(RUN), "-o", tmp_path / "whole.html")
    most = (tmp_path / "whole.html").stat().st_size - 20_000
    warning = page.make("render", trace(RUN), "--max-size", most).stderr
    notice = page.text("#omissions")
    end = re.search(r"as in --from ([\d.]+)ms", notice)[1]
    assert page.path.stat().st_size <= most and notice in warning
    page.press("End")
    assert page.time() == float(end) < stats(trace(RUN))["window"]["to_ms"]
    loads = stats(trace(RUN), "--to", f"{end}ms")["nodes"][1]["loads"]
    assert page.texts(".counts")[1].startswith(f"{loads} loads")
    assert "--max-size" in refusal("render", trace(RUN), "-o", page.path, "--max-size", "9kB")


def test_the_page_of_a_large_run_is_light_and_whole(tmp_path):
    tilereel("render", trace("large"), "-o", tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size <= 2_000_000
    assert data_of(tmp_path / "run.html")["runs"][0]["isWhole"]


@pytest.mark.skipif(SANITIZED or not THOROUGH, reason="it takes a million tiles")
def test_past_its_tiles_a_page_says_how_to_choose_others(tmp_path):
    log = write_log(tmp_path / "run.csv",
                    [f"{y},load,gpu0,A,{x},{y}" for y in range(1001) for x in range(1000)])
    warning = tilereel("render", log, "-o", tmp_path / "run.html").stderr
    data = data_of(tmp_path / "run.html")
    notice = data["omissions"][0]
    assert "1,000,000 of the 1,001,000 tiles" in notice and "--region" in notice
    assert notice in warning
    assert data["runs"][0]["nodes"][0]["loads"] == 1_000_000
