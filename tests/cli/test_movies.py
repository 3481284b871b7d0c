"""GIF, MP4, WebM and PNG frames, decoded by other programs than the one that wrote them."""

import os
import re
import subprocess

import numpy
import pytest
from PIL import Image, ImageSequence

from pictures import (ABSENT, GPUS, OWNER, SHARED, decode, image, locate, nearest, probe,
                      squares_of, still, true_fills)
from support import SANITIZED, refusal, slow, tilereel, trace, truth

RUN = "cholesky-dmdas"
SMALL = ("--size", "640x360")


@pytest.mark.parametrize("extension", ["gif", "mp4", "webm"])
def test_tiles_show_the_true_state(tmp_path, extension):
    squares = squares_of(tmp_path, 16, "render", trace(RUN), "--hide", "marks,timeline,title")
    assert len(squares) == 3 * 136
    snapshots = truth(RUN)["reported"]["snapshots"]
    for ends in zip(snapshots[::2], snapshots[1::2]):
        movie = tmp_path / f"run.{extension}"
        tilereel("render", trace(RUN), "-o", movie, "--hide", "marks,timeline,title",
                 "--frames", 12,
                 "--from", f"{ends[0]['time_ms']}ms", "--to", f"{ends[1]['time_ms']}ms")
        frames = decode(movie)
        assert len(frames) == 12
        for frame, snapshot in zip(frames[[0, -1]].astype(int), ends):
            for place, fill in true_fills(snapshot, squares).items():
                x, y, size = squares[place]
                centre = tuple(frame[y + size // 2, x + size // 2])
                assert fill == (centre if extension == "gif"
                                else nearest(centre, (ABSENT, SHARED, OWNER))), place


def test_gif_has_exactly_the_pixels_of_the_frames_and_the_stills(tmp_path):
    """The movie is long enough to be encoded in several batches."""
    flags = (trace(RUN), "--frames", 101, "--size", "960x540")
    tilereel("render", *flags, "-o", tmp_path / "run.gif")
    tilereel("render", *flags, "-o", tmp_path / "frames/%04d.png")
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == 101 and gif.info["loop"] == 0
        delays = []
        for index, frame in enumerate(ImageSequence.Iterator(gif)):
            delays.append(frame.info["duration"])
            assert (numpy.asarray(frame.convert("RGB"))
                    == image(tmp_path / f"frames/{index:04}.png")).all(), index
    assert delays == [40] * 100 + [2000]
    for index in (0, 50, 100):
        assert (still(tmp_path, "render", *flags, "--at", f"{index}%")
                == image(tmp_path / f"frames/{index:04}.png")).all()


@pytest.mark.parametrize("extension, codec", [("mp4", "h264"), ("webm", "vp9")])
def test_video_is_what_every_player_takes(tmp_path, extension, codec):
    movie = tmp_path / f"run.{extension}"
    tilereel("render", trace(RUN), "-o", movie, "--size", "641x361", "--duration=2s", "--fps=10")
    wanted = {"codec_name": codec, "pix_fmt": "yuv420p", "width": 642, "height": 362,
              "color_space": "bt709", "color_primaries": "bt709", "color_transfer": "bt709",
              "color_range": "tv", "nb_read_frames": "20", "r_frame_rate": "10/1"}
    assert wanted.items() <= probe(movie).items()
    if extension == "mp4":
        assert probe(movie)["profile"] in ("High", "Main", "Constrained Baseline")
        assert movie.read_bytes().index(b"moov") < movie.read_bytes().index(b"mdat")


@slow
def test_the_mp4_of_a_large_run_is_small_and_keeps_the_colours_of_its_tiles(tmp_path):
    size, places = locate(tmp_path, 40, "render", trace("large"), "--hide", "marks")
    xs, ys = (numpy.array(values) + size // 2 for values in zip(*places.values()))
    centres = []
    for name in ("run.gif", "run.mp4"):
        tilereel("render", trace("large"), "-o", tmp_path / name, "--frames", 375)
        centres.append(decode(tmp_path / name, every=25)[:, ys, xs].reshape(-1, 1, 3).astype(int))
    exact, decoded = (numpy.linalg.norm(each - [ABSENT, *GPUS], axis=2) for each in centres)
    plain = exact.min(1) == 0
    assert plain.sum() > 5000 and (exact.argmin(1) == decoded.argmin(1))[plain].all()
    assert size >= 10 and (tmp_path / "run.mp4").stat().st_size < 6_000_000


def test_a_size_that_players_refuse_gets_a_warning(tmp_path):
    flags = ("render", trace("gemm"), "-o", tmp_path / "run.mp4", "--frames", 1, "--size")
    assert "larger than many players decode" in tilereel(*flags, "4100x720").stderr
    assert "warning" not in tilereel(*flags, "4096x720").stderr


def test_small_text_survives_in_the_mp4(tmp_path):
    flags = (trace(RUN), "--frames", 51)
    tilereel("render", *flags, "-o", tmp_path / "run.mp4")
    error = (decode(tmp_path / "run.mp4")[25] - still(tmp_path, "render", *flags, "--at", "50%"))
    assert abs(error @ (0.2126, 0.7152, 0.0722))[:110].max() < 16  # the title and the figures


@pytest.mark.parametrize("extension", ["gif", "mp4", "webm", "html", "png", "pdf", "svg"])
def test_a_second_run_gives_the_same_bytes(tmp_path, extension):
    outputs = [tmp_path / f"{name}.{extension}" for name in "ab"]
    for output in outputs:
        tilereel("render", trace(RUN), "-o", output, *SMALL, "--duration", "2s")
    assert outputs[0].read_bytes() == outputs[1].read_bytes()


def test_max_size_is_met_and_reported(tmp_path):
    movie = tmp_path / "run.gif"
    result = tilereel("render", trace(RUN), "-o", movie, "--duration", "4s", "--max-size", "200kB")
    assert movie.stat().st_size <= 200_000
    said = re.search(r"from 1280×720, 100 frames at 25 fps to (\d+)×(\d+), (\d+) frames",
                     result.stderr)
    with Image.open(movie) as gif:
        assert (*gif.size, gif.n_frames) == tuple(map(int, said.groups()))


def test_max_size_out_of_reach_leaves_nothing(tmp_path):
    assert "over --max-size" in refusal("render", trace(RUN), "-o", tmp_path / "run.gif", *SMALL,
                                        "--duration", "2s", "--max-size", "1kB")
    assert not list(tmp_path.iterdir())


def test_poster_is_the_still_of_its_moment(tmp_path):
    flags = (trace(RUN), *SMALL, "--frames", 10, "--at", "30%")
    tilereel("render", *flags, "-o", tmp_path / "run.mp4", "--poster", tmp_path / "poster.png")
    assert probe(tmp_path / "run.mp4")["nb_read_frames"] == "10"
    assert (image(tmp_path / "poster.png") == still(tmp_path, "render", *flags)).all()


def test_max_size_costs_a_video_its_quality_first(tmp_path):
    flags = ("render", trace(RUN), "-o", tmp_path / "run.mp4", "--duration=2s", *SMALL)
    tilereel(*flags)
    limit = (tmp_path / "run.mp4").stat().st_size * 4 // 5
    assert "less exact colours" in tilereel(*flags, "--max-size", limit).stderr
    assert (tmp_path / "run.mp4").stat().st_size <= limit
    assert decode(tmp_path / "run.mp4").shape == (50, 360, 640, 3)


@pytest.mark.parametrize("name, files", [
    ("50%done.png", ["50%done.png"]), ("a%2dfile.png", ["a%2dfile.png"]),
    ("f%d.png", ["f0.png", "f1.png"]), ("%d_50%done.png", ["0_50%done.png", "1_50%done.png"]),
    ("%02dx.png", ["00x.png", "01x.png"])])
def test_percent_sign_that_starts_a_word_numbers_no_frames(tmp_path, name, files):
    tilereel("render", trace("gemm"), "-o", tmp_path / name, "--duration", "1s", "--fps", 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == files


@pytest.mark.parametrize("flags, lasts", [
    ("--frames 4 --duration 2s --fps 2", None), ("--frames 4 --duration 2s", None),
    ("--frames 4 --duration 2s --fps 10", "400 ms"), ("--frames 2 --duration 60s", "20.0 s")])
def test_duration_that_cannot_be_kept_gets_a_warning(tmp_path, flags, lasts):
    said = tilereel("render", trace("gemm"), "-o", tmp_path / "a.gif", "-q", *flags.split()).stderr
    assert ("is passed over" in said and f"last {lasts}" in said) if lasts else said == ""


WITHOUT_X264 = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
void *avcodec_find_encoder_by_name(const char *name)
{
    static int asked;
    void *(*real)(const char *) = dlsym(RTLD_NEXT, "avcodec_find_encoder_by_name");
    return strncmp(name, "libx264", 7) == 0 && asked++ == 0 ? NULL : real(name);
}
"""


def denying_x264(folder):
    """An environment in which FFmpeg, when first asked, denies that it has libx264."""
    if SANITIZED:
        pytest.skip("a sanitizer must be the first library")
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "deny.so"],
                   input=WITHOUT_X264.encode(), check=True)
    return os.environ | {"LD_PRELOAD": str(folder / "deny.so")}


def test_mp4_from_an_encoder_with_no_settings_of_its_own(tmp_path):
    """Debian's FFmpeg has no second H.264 encoder in software, so libx264 plays one."""
    flags = ("render", trace(RUN), *SMALL, "--frames", 5, "-o")
    tilereel(*flags, tmp_path / "usual.mp4")
    tilereel(*flags, tmp_path / "other.mp4", env=denying_x264(tmp_path))
    assert probe(tmp_path / "other.mp4")["codec_name"] == "h264"
    usual, other = (decode(tmp_path / name).astype(int) for name in ("usual.mp4", "other.mp4"))
    assert 0 < numpy.abs(usual - other).mean() < 2
