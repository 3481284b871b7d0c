"""What a default movie says: its headline, its race, its gauges and the result that ends it."""

import itertools
import re

import numpy
import pytest
from PIL import ImageColor

from pictures import OWNER, SHARED, decode, still, text_of
from support import stats, tilereel, trace, truth, why


def working(run):
    gpus = [node for node in run["nodes"] if node["kind"].lower() == "gpu" and node["tasks"]]
    return gpus or [node for node in run["nodes"] if node["tasks"]]


def share(name, activity):
    times = [node["time_ms"] for node in working(stats(trace(name)))]
    return sum(time[activity] for time in times) / sum(sum(time.values()) for time in times)


def overflow(name, memory=None):
    run = stats(trace(name))
    return run["working_set_bytes"] / (memory or sum(node["peak_bytes"] for node in working(run)))


def expected_headline(name):
    if name == "versus-dmdas":
        return (f"The GPUs wait for data {share(name, 'loading'):.0%} of the time: the matrix is "
                f"{overflow(name):.1f} times what they hold")
    if name == "nntile-train":
        return (f"The GPUs spend {share(name, 'making_room'):.0%} of the time making room in "
                f"memory: the data is {overflow(name):.1f} times what they hold")
    if name == "cholesky-roomy":
        return f"Nothing is wrong: the GPUs compute {share(name, 'computing'):.0%} of the time"
    told = why(trace(name))
    all_time = sum(told["time_ms"].values())
    if name == "chameleon-geqrf":
        return (f"The GPUs wait for other tasks {told['idle_by']['task_ms'] / all_time:.0%} of the "
                "time: the CPUs' tasks set the pace")
    return (f"The ranks wait for messages {told['idle_by']['message_ms'] / all_time:.0%} of the "
            f"time: a chain of {told['path']['messages']} messages sets the pace")


@pytest.mark.parametrize("name", ["versus-dmdas", "nntile-train", "cholesky-roomy",
                                  "chameleon-geqrf", "chameleon-potrf-mpi"])
def test_the_headline_has_the_numbers_of_stats_and_why(tmp_path, name):
    headline = expected_headline(name)
    assert text_of(tmp_path, "render", trace(name)).startswith(f"{headline} {name} ")
    assert why(trace(name))["headline"] == headline
    assert headline in " ".join(tilereel("why", trace(name)).stdout.split())


def test_a_known_limit_takes_the_place_of_the_peak(tmp_path):
    text = text_of(tmp_path, "render", trace("versus-dmdas"), "--memory-limit", "200MiB")
    assert f"the matrix is {210 * 960 * 960 * 4 / (400 << 20):.1f} times their memory" in text
    assert len(re.findall(r"\d+ of 200 MiB", text)) == 2


def test_a_gauge_says_what_full_is(tmp_path):
    text = text_of(tmp_path, "render", trace("cholesky-dmdas"))
    for node in truth("cholesky-dmdas")["derived"]["nodes"][1:]:
        assert f" of {node['peak_tiles']} tiles" in text


def test_the_headline_of_a_race(tmp_path):
    lws, darts = (stats(trace(f"versus-{name}"))["makespan_ms"] for name in ("lws", "darts"))
    waits = [f"{share(f'versus-{name}', 'loading'):.0%}" for name in ("darts", "lws")]
    assert text_of(tmp_path, "compare", trace("versus-lws"), trace("versus-darts")).startswith(
        f"darts wins by {lws - darts:.0f} ms: it waits for data {waits[0]} of the time, and lws "
        f"{waits[1]} ")


@pytest.mark.parametrize("arguments, start", [
    (["render", "--title", "Mine"], "Mine Each square"),
    (["render", "--preset", "ieee-wide"], "RAM"),
    (["render", "--view", "reloads"], "versus-dmdas"),
    (["render", "--from", "50%"], "versus-dmdas"),
    (["render", "--nodes", "gpu0"], "versus-dmdas"),
    (["compare", trace("gemm")], "gemm vs versus-dmdas"),
], ids=["title", "paper", "other view", "window", "one node", "other problem"])
def test_no_finding_stands_over_what_it_is_not_about(tmp_path, arguments, start):
    text = text_of(tmp_path, *arguments, trace("versus-dmdas"))
    assert text.startswith(start) and "of the time" not in text


def test_a_default_movie_keeps_its_length_and_ends_on_the_result(tmp_path):
    flags = [trace("versus-dmdas"), "--size", "640x360"]
    tilereel("render", *flags, "--fps", 4, "-o", tmp_path / "run.gif")
    frames = decode(tmp_path / "run.gif").astype(int)
    assert len(frames) == 60
    assert numpy.abs(frames[-1] - still(tmp_path, "render", *flags, "--view=result")).mean() < 0.5
    wait, computing = ((frames[-1] == color).all(-1).sum(1).max()
                       for color in (ImageColor.getrgb("#dd7a22"), (167, 174, 182)))
    assert wait / computing == pytest.approx(
        share("versus-dmdas", "loading") / share("versus-dmdas", "computing"), abs=0.02)


@pytest.mark.parametrize("order, side", [(["darts", "lws"], 0), (["lws", "darts"], 1)])
def test_the_leader_is_plain(tmp_path, order, side):
    """Its heading has a dark ground, which is the widest thing of that colour."""
    for moment in "30%", "90%":
        picture = still(tmp_path, "compare", *(trace(f"versus-{name}") for name in order),
                        "--at", moment, "--color=text=#010101")
        widths = [(half == 1).all(-1).sum(1).max() for half in numpy.hsplit(picture[90:], 2)]
        assert widths[side] > 280 and widths[1 - side] < 150


def test_evictions_do_not_drown_the_resident_tiles(tmp_path):
    picture = still(tmp_path, "render", trace("versus-dmdas"), "--nodes=gpu", "--hide=timeline")
    resident = sum((picture == color).all(-1).sum() for color in (OWNER, SHARED))
    red, green, blue = picture.transpose(2, 0, 1)
    evicted = ((red > green + 5) & (abs(green - blue) < 12)).sum()
    assert 0 < evicted < resident / 2


def test_a_colour_has_one_role():
    text = tilereel("presets", "default").stdout
    roles = {role: re.findall("#\\w{6}", colors)
             for role, colors in re.findall(r"^(\w+) = (#.*)", text, re.M) if role != "heat"}
    assert len(roles) > 15
    for (a, of_a), (b, of_b) in itertools.combinations(roles.items(), 2):
        assert not set(of_a) & set(of_b), (a, b)
