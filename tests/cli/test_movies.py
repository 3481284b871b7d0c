"""GIF, MP4, WebM and PNG frames, decoded by other programs than the one that wrote them."""

import re

import numpy
import pytest
from PIL import Image, ImageSequence

from pictures import decode, image, locate, probe, still, true_fills
from support import refusal, tilereel, trace, truth

RUN = "cholesky-dmdas"
SMALL = ("--size", "640x360")


@pytest.mark.parametrize("extension, hidden, tolerance", [
    ("gif", "none", 0), ("gif", "marks", 0), ("mp4", "marks", 8), ("webm", "marks", 8)])
def test_tiles_show_the_true_state(tmp_path, extension, hidden, tolerance):
    size, places = locate(tmp_path, 16, "render", trace(RUN), "--hide", hidden)
    assert len(places) == 3 * 136
    # Marks leave the fill bare between the ring and the dot.
    across = size // 2 if hidden == "marks" else round(size * 0.2)
    snapshots = truth(RUN)["reported"]["snapshots"]
    for ends in zip(snapshots[::2], snapshots[1::2]):
        movie = tmp_path / f"run.{extension}"
        tilereel("render", trace(RUN), "-o", movie, "--hide", hidden, "--frames", 12,
                 "--from", f"{ends[0]['time_ms']}ms", "--to", f"{ends[1]['time_ms']}ms")
        frames = decode(movie)
        assert len(frames) == 12
        for frame, snapshot in zip(frames[[0, -1]].astype(int), ends):
            for place, fill in true_fills(snapshot, places).items():
                x, y = places[place]
                assert abs(frame[y + size // 2, x + across] - fill).max() <= tolerance, place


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


def test_small_tiles_keep_their_colours_in_the_mp4(tmp_path):
    flags = ("render", trace("large"), "--hide", "marks")
    size, places = locate(tmp_path, 1000, *flags)  # as one grid
    xs, ys = (numpy.array(values) + size // 2 for values in zip(*places.values()))
    centres = []
    for name in ("run.gif", "run.mp4"):
        tilereel(*flags, "-o", tmp_path / name, "--frames", 60)
        centres.append(decode(tmp_path / name)[:, ys, xs].astype(int))
    assert size == 5 and len(xs) == 5 * 820 and abs(centres[0] - centres[1]).max() <= 8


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
