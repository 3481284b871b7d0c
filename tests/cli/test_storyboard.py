"""Storyboards, and the one that `why` tells by itself."""

import os
import re
import shutil
import subprocess

import numpy
import pytest

from pictures import ABSENT, GPUS, decode, printed, probe, still
from support import CAMPAIGN, ROOT, TILEREEL, need, refusal, tilereel, trace, why

STORED = ROOT / "tests/traces/storyboard-version-1/talk.ini"
SMALL = ["--size", "480x270", "--fps", "2"]


@pytest.fixture
def board(tmp_path):
    """Writes a storyboard whose scenes start on line 6, beside links to some runs."""
    for name in "darts", "lws":
        (tmp_path / name).symlink_to(trace(f"versus-{name}"))

    def write(scenes, common="size = 640x360"):
        (tmp_path / "talk.ini").write_text(
            f"[storyboard]\nversion = 1\nruns = darts, lws\nfps = 10\n{common}\n{scenes}")
        return tmp_path / "talk.ini"
    return write


def pages(path):
    return [" ".join(page.split())
            for page in printed("pdftotext", "-layout", path, "-").split("\f")[:-1]]


def play(path):
    tilereel("storyboard", path, "-o", path.with_suffix(".gif"))
    return decode(path.with_suffix(".gif")).astype(int)


def test_a_stored_storyboard_of_version_1(tmp_path):
    result = tilereel("storyboard", STORED, "-o", tmp_path / "talk.gif", "--quiet")
    frames = decode(tmp_path / "talk.gif")
    assert result.stderr == "" and frames.shape == (20 + 25 + 10 + 20 + 10, 360, 640, 3)
    assert (frames[-1] == (255, 0, 255)).all(-1).any()

    tilereel("storyboard", STORED, "-o", tmp_path / "slides.pdf")
    wanted = ["darts pulls ahead of lws", "counting only tiles 4-13,10-19", "is evicted",
              "With 2× the room, the run would take about", "Loads into the GPUs, by cause"]
    found = pages(tmp_path / "slides.pdf")
    assert len(found) == 5 and all(text in page for text, page in zip(wanted, found))
    tilereel("storyboard", STORED, "-o", tmp_path / "slides/%d.png")
    assert sorted(os.listdir(tmp_path / "slides")) == [f"{i}.png" for i in range(5)]


def test_a_key_does_what_its_flag_does(board, tmp_path):
    path = board("[only]\nview = reloads\nnodes = gpu\nat = 40%\nlabel = A\nlabel = B\n")
    assert (play(path)[0] == still(
        tmp_path, "compare", trace("versus-darts"), trace("versus-lws"), "--size=640x360",
        "--fps=10", "--view=reloads", "--nodes=gpu", "--at=40%", "--label=A", "--label=B")).all()


def test_a_scene_that_only_plays_is_the_movie_of_its_flags(board, tmp_path):
    frames = play(board("[only]\nruns = lws\nlabel = versus-lws\nframes = 7\n"))
    tilereel("render", trace("versus-lws"), "--size=640x360", "--fps=10", "--frames=7", "-o",
             tmp_path / "flags.gif")
    assert (frames == decode(tmp_path / "flags.gif")).all()


def widest_tile(frame):
    """The longest run of an absent tile's colour in the lower half."""
    mask = numpy.pad((frame[180:330] == ABSENT).all(-1), ((0, 0), (1, 1))).astype(int)
    edges = numpy.diff(mask, axis=1)
    return (numpy.argwhere(edges < 0)[:, 1] - numpy.argwhere(edges > 0)[:, 1]).max()


def test_the_camera_moves_between_regions_of_the_same_runs(board):
    frames = play(board("[far]\nat = 50%\nhold = 1s\n"
                        "[near]\nat = 50%\nregion = 0-4,13-17\nhold = 4s",
                        "size = 640x360\nhide = timeline\nview = overview"))
    sides = [widest_tile(frame) for frame in frames[9:21]]
    assert sides == sorted(sides) and len(set(sides)) >= 8 and sides[-1] > 3 * sides[0]
    assert all((frame == GPUS[0]).all(-1).any() for frame in frames)


def test_other_cuts_are_short_fades(board):
    frames = play(board("[first]\nhold = 2s\n[second]\nview = result\nhold = 2s\n"))
    darkest = frames.sum(-1).min((1, 2))
    assert list(numpy.flatnonzero(darkest > darkest[0] + 60)) == [18, 19, 20, 21]
    assert darkest[18] < darkest[19] and darkest[20] > darkest[21]


@pytest.mark.parametrize("view", ["state", "result"])
def test_captions_in_seconds_of_the_scene(board, view):
    frames = play(board(f"[only]\nview = {view}\nhold = 4s\ncaption = 1s..1.95s=One\n"
                        "caption = 3s=STARPU_PREFETCH=0\n"))
    changes = numpy.flatnonzero((frames[1:] != frames[:-1]).any((1, 2, 3))) + 1
    assert list(changes) == [10, 20, 30]


def test_a_chart_of_a_folder_of_runs(board, tmp_path):
    (tmp_path / "campaign").symlink_to(CAMPAIGN[0].parent)
    path = board("[chart]\nheadline = Past its memory\nruns = campaign/*\nview = scaling\n"
                 "key = {sched}-n{n}-m{mem}\ncaption = n=8 fits\n")
    tilereel("storyboard", path, "-o", tmp_path / "a.pdf")
    [page] = pages(tmp_path / "a.pdf")
    assert page.startswith("Past its memory") and "eager" in page and "n=8 fits" in page


def test_each_run_is_read_once(board, tmp_path):
    need("strace")
    path = board("[a]\nframes = 2\n[b]\nruns = lws\nwhat-if = room=2x\nhold = 1s\n"
                 "[c]\nview = breakdown\n[d]\nview = scaling\ny = loads\n")

    def openings(*arguments):
        subprocess.run(["strace", "-f", "-e", "trace=openat", "-o", tmp_path / "calls", TILEREEL,
                        *arguments, "-o", tmp_path / "a.pdf"], check=True, capture_output=True,
                       env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
        return len(re.findall(r"lws/prof_file", (tmp_path / "calls").read_text()))
    assert openings("storyboard", path) == openings("render", tmp_path / "lws") > 0


@pytest.mark.parametrize("scenes, line, cure", [
    ("[a]\nheadlin = x", 7, "did you mean headline?"),
    ("[a]\n\nview = stat", 8, "did you mean state?"),
    ("[a]\nhold = soon", 7, "give a length such as 15s"),
    ("[a]\nruns = darts, absent", 7, "paths are from the storyboard's folder"),
    ("[a]\nsize = 800x600", 7, "move it under [storyboard]"),
    ("[a]\nview = state\nhold = 1s\nview = loads", 9, "given on line 7 already"),
    ("[a]\noutput = x.mp4", 7, "give it as a flag"),
    ("[a]\njust words", 7, "is not `key = value`"),
    ("[a]\ncaption = 2s..40%=x", 7, "give both ends so"),
    ("[a]\nduration = 3s\ncaption = 5s=x\nnodes = gpu", 8, "give a time within that"),
    ("[a]\n[b]\nregion = 40-50,40-50\nduration = 2s", 8, "40-50,40-50"),
    ("[a]\nnodes = gpu7\nview = state", 7, "gpu7"),
    ("[a]\nheadline = x\neviction = 1", 8, "give this scene its own `runs`"),
    ("[a]\nlabel = one", 7, "a `label` line for each run"),
    ("[a]\npreset = absent", 7, "give an INI file, or one of"),
    ("version = 2\n[a]", 6, "upgrade it"),
    ("[storybord]", 6, "did you mean [storyboard]"),
])
def test_a_mistake_gets_its_line_and_its_cure(board, tmp_path, scenes, line, cure):
    result = tilereel("storyboard", board(scenes), "-o", tmp_path / "a.gif", status=None)
    [message] = result.stderr.splitlines()
    assert result.returncode in (1, 2) and f"talk.ini: line {line}: " in message and cure in message
    assert sorted(os.listdir(tmp_path)) == ["darts", "lws", "talk.ini"]


def test_a_file_as_people_save_it(board):
    path = board("[race]\nheadline = A; B # C\nduration = 1s\n")
    clean = play(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n\r\n  ")
                     .replace(b"[storyboard]", b"[ StoryBoard ]").replace(b"runs =", b"Runs:")
                     .replace(b"darts, lws", b"darts; lws").replace(b"A; B # C", b'"A; B # C"'))
    assert (play(path) == clean).all()


def test_one_picture_cannot_hold_the_scenes(board, tmp_path):
    assert "slides/%02d.png" in refusal("storyboard", board("[a]"), "-o", tmp_path / "a.png",
                                        status=2)


RACE = ["versus-lws", "--against", "versus-darts"]


def run_arguments(words):
    return [word if word.startswith("-") else trace(word) for word in words]


@pytest.mark.parametrize("runs, flags", [
    (RACE, []), (["versus-lws"], ["--preset", "dark", "--title", "'Mine'", "--no-transpose"]),
    (["chameleon-potrf-mpi"], ["--frames", "9", "--bandwidth", "2x"])])
def test_the_written_story_plays_to_the_same_bytes(tmp_path, runs, flags):
    arguments = ["why", *run_arguments(runs), *SMALL, *flags, "-o"]
    (tmp_path / "in").mkdir()
    tilereel(*arguments, tmp_path / "told.gif")
    tilereel(*arguments, tmp_path / "in/talk.ini")
    tilereel("storyboard", "in/talk.ini", "-o", "played.gif", cwd=tmp_path)
    assert (tmp_path / "told.gif").read_bytes() == (tmp_path / "played.gif").read_bytes()
    count = int(probe(tmp_path / "told.gif")["nb_read_frames"])
    assert count == 9 if "--frames" in flags else 30 * 2 < count < 60 * 2


def slides_of(folder, *runs):
    tilereel("why", *run_arguments(runs), "-o", folder / "talk.ini")
    tilereel("storyboard", folder / "talk.ini", "-o", folder / "slides.pdf")
    return pages(folder / "slides.pdf")


def test_the_story_of_early_prefetches(tmp_path):
    told = why(trace("versus-dmdas"))
    fits, run, cause, result, race, forecast = slides_of(tmp_path, "versus-dmdas")
    assert fits.startswith("The matrix does not fit on the GPUs 210 tiles, and each of 2 GPUs")
    assert run.startswith(told["headline"]) and result.startswith(told["headline"])
    ahead = told["memory_use"]["early"] + told["memory_use"]["unused"]
    assert cause.startswith(f"Prefetches come too early: {ahead:.0%} of the memory")
    for page in race, forecast:
        assert "simulated forecast" in page and page.startswith(
            f"Links twice as fast would help most: "
            f"about {round(told['levers'][0]['makespan_ms'], -1):.0f} "
            f"ms, not {told['makespan_ms']:.0f} ms")


def test_the_story_of_a_chain_of_messages(tmp_path):
    path = why(trace("chameleon-potrf-mpi"))["path"]
    assert (f"a chain of {path['messages']} takes {path['messages_ms']:.0f} ms"
            in slides_of(tmp_path, "chameleon-potrf-mpi")[2])


def test_the_story_of_an_eviction(tmp_path):
    told = why(trace("versus-lws"))
    on_gpus = [each for each in told["evictions"] if each["node"] != "r0n0"]
    stalls = sum(each["stall_ms"] or 0 for each in on_gpus) / told["time_ms"]["loading"]
    needless = next(each for each in on_gpus if each["kind"] == "needless")
    cause = slides_of(tmp_path, "versus-lws")[2]
    assert cause.startswith(f"{stalls:.0%} of the wait for data")
    assert f"{needless['tile']} is evicted" in cause


def test_the_story_of_a_run_that_nothing_would_help(tmp_path):
    assert "would not help" in slides_of(tmp_path, "chameleon-geqrf")[-1]


def test_a_story_does_not_deny_that_much_more_memory_would_help(tmp_path):
    # Its data is 4.8 times what the GPUs hold, so twice the memory is not nearly enough.
    assert "only much more memory would help" in slides_of(tmp_path, "tbfmm")[-1]
    assert "Only much more memory would help" in tilereel("why", trace("tbfmm")).stdout


def test_a_run_that_thrashes_is_not_said_to_fit(tmp_path):
    assert not any("fits" in page for page in slides_of(tmp_path, "stuck-after-last-task"))


def test_a_story_of_a_given_duration_keeps_it_at_any_rate(tmp_path):
    tilereel("why", trace("gemm"), "--duration", "8s", "-o", tmp_path / "talk.ini")
    tilereel("storyboard", tmp_path / "talk.ini", "--size", "480x270", "--fps", "10",
             "-o", tmp_path / "a.mp4")
    assert abs(len(decode(tmp_path / "a.mp4")) - 80) <= 2


@pytest.mark.parametrize("keys, cure", [
    ("caption = 1s..5s: Watch", "1s..5s=TEXT"), ("caption = 1s-5s=Watch", "1s..5s=TEXT"),
    ("frames = 9\nduration = 5s", "gives the length already")])
def test_what_would_silently_be_misread_is_refused(board, tmp_path, keys, cure):
    assert cure in refusal("storyboard", board(f"[a]\n{keys}"), "-o", tmp_path / "a.gif", status=2)


def test_the_story_of_a_race(tmp_path):
    gap = why(*run_arguments(RACE))["against"]["gap_ms"]
    _, race, cause, result, _, forecast = slides_of(tmp_path, *RACE)
    assert race.startswith("darts pulls ahead of lws")
    assert "none of the loads are prefetches in lws, against 92% in darts" in cause
    assert result.startswith(f"darts wins by {gap:.0f} ms") and "would help lws" in forecast


def test_an_edited_storyboard_is_never_replaced(tmp_path):
    path = tmp_path / "talk.ini"
    tilereel("why", trace("gemm"), "-o", path)
    tilereel("why", trace("disk-1.4"), "-o", path)
    edited = path.read_text().replace("hold = 5s", "hold = 9s")
    path.write_text(edited)
    assert "is not replaced" in refusal("why", trace("gemm"), "-o", path)
    assert path.read_text() == edited and "disk-1.4" in edited


def test_runs_with_awkward_paths(tmp_path):
    runs = [shutil.copytree(trace("gemm"), tmp_path / name) for name in ("a, [b]*", "'c'")]
    tilereel("why", runs[0], "--against", runs[1], "-o", tmp_path / "talk.ini")
    tilereel("storyboard", tmp_path / "talk.ini", "-o", tmp_path / "a.pdf")
    assert any("tie" in page and "a, [b]*" in page for page in pages(tmp_path / "a.pdf"))
    assert str(tmp_path) not in (tmp_path / "talk.ini").read_text()


def test_the_story_of_a_run_in_several_files(tmp_path):
    files = sorted(trace("mpi-1.4").glob("prof_file*"))
    tilereel("why", *files, *SMALL, "-o", tmp_path / "a.gif")
    assert "in a folder" in refusal("why", *files, "-o", tmp_path / "a.ini", status=2)
