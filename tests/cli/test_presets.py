"""Presets give the same picture as the flags that they stand for."""

import configparser

import pytest

from pictures import probe, still
from support import ROOT, tilereel, trace

VERSION_1 = ROOT / "tests/traces/preset-version-1/all.ini"
NAMES = sorted(path.stem for path in (ROOT / "presets").glob("*.ini"))


def test_a_stored_preset_of_version_1_equals_its_flags(tmp_path):
    flags, section = [], ""
    for line in VERSION_1.read_text().splitlines()[1:]:
        key, _, value = line.partition(" = ")
        if not value:
            section = key
        elif section == "[colors]":
            flags.append(f"--color={key}={value}")
        elif key == "base":
            flags += [f"--preset={name}" for name in value.split(", ")]
        elif key not in ("version", "at") and value != "false":  # a strip has its own moments
            flags.append(f"--{key}" if value == "true" else f"--{key}={value}")
    runs = ("compare", trace("versus-dmdas"), trace("versus-lws"))
    picture = still(tmp_path, *runs, "--preset", VERSION_1)
    assert picture.shape == (900, 1500, 3) and tuple(picture[0, 0]) == (16, 16, 16)
    assert (picture == still(tmp_path, *runs, *flags)).all()


def test_list_names_each_preset():
    assert [line.split()[0] for line in tilereel("presets").stdout.splitlines()] == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_printed_preset_is_an_ini_file_to_start_from(tmp_path, name):
    (tmp_path / "own.ini").write_text(tilereel("presets", name).stdout)
    assert configparser.ConfigParser().read(tmp_path / "own.ini")
    assert (still(tmp_path, "render", trace("gemm"), "--preset", tmp_path / "own.ini")
            == still(tmp_path, "render", trace("gemm"), "--preset", name)).all()


def test_later_presets_and_then_flags_override(tmp_path):
    (tmp_path / "base.ini").write_text("size = 700x400\n[colors]\nbackground = #010203\n")
    (tmp_path / "own.ini").write_text("base = base.ini\nsize = 800x500\n")
    flags = ("render", trace("gemm"), "--preset", "dark", "--preset", tmp_path / "own.ini")
    picture = still(tmp_path, *flags)
    assert picture.shape[:2] == (500, 800) and tuple(picture[0, 0]) == (1, 2, 3)
    assert still(tmp_path, "render", "--size", "900x600", *flags[1:]).shape[:2] == (600, 900)


@pytest.mark.parametrize("name, keys, frames, rate", [
    ("run.mp4", {"frames": 100, "duration": "2s"}, "100", "50/1"),
    ("run.mp4", {"duration": "2s", "fps": 4}, "8", "4/1"),
    ("run.gif", {"at": "50%"}, "1", None),
])
def test_keys_time_a_movie_as_flags_do(tmp_path, name, keys, frames, rate):
    (tmp_path / "own.ini").write_text("".join(f"{key} = {keys[key]}\n" for key in keys))
    made = set()
    for flags in (["--preset", "own.ini"], [f"--{key}={keys[key]}" for key in keys]):
        tilereel("render", trace("gemm"), "-o", name, "--size=320x240", *flags, cwd=tmp_path)
        stream = probe(tmp_path / name)
        assert stream["nb_read_frames"] == frames and rate in (None, stream["r_frame_rate"])
        made.add((tmp_path / name).read_bytes())
    assert len(made) == 1


def test_a_presets_moment_gives_way_to_a_movie(tmp_path):
    (tmp_path / "own.ini").write_text("at = 50%\nframes = 3\nsize = 320x240\n")
    flags = ("render", trace("gemm"), "--preset", tmp_path / "own.ini")
    assert "`at` is passed over" in tilereel(*flags, "-o", tmp_path / "run.mp4").stderr
    assert probe(tmp_path / "run.mp4")["nb_read_frames"] == "3"
    tilereel(*flags, "-o", tmp_path / "run.gif", "--frames", 4)
    assert probe(tmp_path / "run.gif")["nb_read_frames"] == "4"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_preset_as_people_type_it(tmp_path, end):
    title = "dmdas ; lws # " + "long " * 60 + "end"
    lines = ["\ufeff  [ Preset ]", "; a comment", "Size=640x360", f'    title = "{title}"', "",
             "\t--Font_Size = 12"]
    (tmp_path / "own.ini").write_bytes(end.join(lines).encode())
    flags = ("render", trace("gemm"), "-o", tmp_path / "run.svg")
    tilereel(*flags, "--preset", tmp_path / "own.ini")
    from_preset = (tmp_path / "run.svg").read_text()
    tilereel(*flags, "--size", "640x360", "--title", title, "--font-size", 12)
    assert f"<title>{title}</title>" in from_preset == (tmp_path / "run.svg").read_text()
