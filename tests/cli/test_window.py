"""The default window is where the work is."""

import pytest

from fxt import Recording
from page import data_of
from pictures import still
from support import stats, tilereel, trace


def frame_times(tmp_path, *arguments):
    """The milliseconds that each frame shows, from the web page's own list."""
    tilereel(*arguments, "-o", tmp_path / "run.html", "--frames", "101", "--size", "480x270")
    return [frame["time"] / 10**6 for frame in data_of(tmp_path / "run.html")["clock"]["frames"]]


def bursts(path, starts):
    """At each start, ten tasks of a millisecond, each after a load."""
    rows = [f"{start + i},{event},gpu0,A,{i},{y},{start + i + length}"
            for y, start in enumerate(starts) for i in range(10)
            for event, length in (("load", 0), ("task", 1))]
    path.write_text("time,event,node,matrix,x,y,end\n" + "\n".join(rows) + "\n")
    return path


def test_start_up_tasks_are_left_out_but_counted(tmp_path):
    run = Recording()
    run.task(name="init")
    run.time += 10**9
    run.use(run.register("A", (0, 0)))
    run.time += 10**9
    run.task(name="finalize")
    found = stats(run.write(tmp_path / "run"))
    assert (found["tasks"], found["window"]) == (3, {"from_ms": 1015, "to_ms": 1017})


def test_without_operands_the_work_follows_the_start_of_the_recording():
    assert stats(trace("startup-tasks"))["window"] == {"from_ms": 1004, "to_ms": 1011}


def test_a_movie_skips_a_long_idle_stretch(tmp_path):
    times = frame_times(tmp_path, "render", bursts(tmp_path / "run.csv", (0, 1000)))
    assert (times[0], times[-1]) == (0, 1010) and times == sorted(times)
    assert 1 <= sum(10 < time < 1000 for time in times) <= 3


@pytest.mark.parametrize("flags", [("--from", "0"), ("--to", "100%")])
def test_a_chosen_window_skips_nothing(tmp_path, flags):
    times = frame_times(tmp_path, "render", bursts(tmp_path / "run.csv", (0, 1000)), *flags)
    assert times == pytest.approx([10.1 * frame for frame in range(101)])


def test_a_comparison_skips_only_what_is_idle_in_every_run(tmp_path):
    first, second = bursts(tmp_path / "a.csv", (0, 1000)), bursts(tmp_path / "b.csv", (0, 100))
    times = frame_times(tmp_path, "compare", first, second)
    assert sum(100 <= time <= 110 for time in times) >= 5
    assert sum(110 < time < 1000 for time in times) <= 3


@pytest.mark.parametrize("gap", [3, 1000])
def test_a_default_still_shows_work(tmp_path, gap):
    path = bursts(tmp_path / "run.csv", (0, 10 + gap))
    flags = ("--hide", "timeline,legend,clock,title")
    drawn = still(tmp_path, "render", path, *flags)
    assert any((drawn == still(tmp_path, "render", path, "--at", f"{time}ms", *flags)).all()
               for time in (9.5, 10 + gap, 10.5 + gap))


def test_a_hang_is_shown_to_its_end(tmp_path):
    """One task runs from 18 to 20 ms. From 21 ms its worker waits, while two tiles evict each other
    every 7 ms."""
    found = stats(trace("stuck-after-last-task"))
    assert found["window"] == {"from_ms": 18, "to_ms": 2821}
    assert found["thrashing"] == {"from_ms": 20, "to_ms": 2821, "reloads": 398}
    assert found["nodes"][1]["wait_ms"] == 2800
    worst = found["worst"]["reloading"][0]
    assert worst["to_ms"] - worst["from_ms"] == pytest.approx(140, abs=1)
    assert worst["reloads"] in (20, 21)
    assert any("thrashing" in warning for warning in found["warnings"])
    assert frame_times(tmp_path, "render", trace("stuck-after-last-task"))[-1] == 2821


def test_write_backs_after_the_last_task_are_no_thrashing():
    assert stats(trace("disk-1.4"))["thrashing"] is None
