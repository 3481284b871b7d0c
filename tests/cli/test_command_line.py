"""Help, wrong usage and bad input: the exit status, and one line that names the cause."""

import csv
import os
import re

import pytest

from support import refusal, stats, tilereel, trace, truth

GEMM = trace("gemm")


@pytest.mark.parametrize("command", ["render", "compare", "stats", "state", "export", "presets"])
def test_each_command_has_help_with_examples(command):
    assert f"tilereel {command} " in tilereel("--help").stdout
    result = tilereel(command, "--help")
    assert result.stdout.startswith(f"Usage: tilereel {command} ") and result.stderr == ""
    assert f"tilereel {command}" in result.stdout.split("Examples:")[1]
    assert tilereel("help", command).stdout == result.stdout


def test_version():
    assert re.fullmatch(r"tilereel \d+\.\d+\.\d+\n", tilereel("--version").stdout)


@pytest.mark.parametrize("arguments, cause", [
    ([], "no command"),
    (["stast", GEMM], "did you mean stats?"),
    ([GEMM], "a command comes first"),
    (["stats"], "no trace was given"),
    (["stats", GEMM, "--jsno"], "did you mean --json?"),
    (["stats", GEMM, "-json"], "write it as --json"),
    (["stats", GEMM, "--fps", "3"], "takes no --fps"),
    (["stats", GEMM, "--json", "--csv"], "not both"),
    (["stats", GEMM, "--links", "--sweep"], "give one"),
    (["stats", GEMM, "--tile"], "--tile"),
    (["stats", GEMM, "--tile", "Z:0,0"], "name one of the run's matrices"),
    (["stats", GEMM, "--tile", "A:8,0"], "has no tile there"),
    (["stats", GEMM, "--grid", "4"], "columns and rows"),
    (["stats", GEMM, "--grid", "0x4"], "columns and rows"),
    (["stats", GEMM, "--grid", "4x4"], "coordinates of its own"),
    (["stats", GEMM, "--rename", "A=B"], "already has a matrix B"),
    (["stats", GEMM, "--rename", "Z=Y"], "no matrix Z"),
    (["state", GEMM, "--at", "12"], "412.5ms"),
    (["state", GEMM, "--at", "1,5s"], "412.5ms"),
    (["state", GEMM, "--at", "-1ms"], "412.5ms"),
    (["state", GEMM, "--at", "nanms"], "412.5ms"),
    (["state", GEMM, "--at", "101%"], "412.5ms"),
    (["state", GEMM, "--at", "task:513"], "task:512"),
    (["state", GEMM, "--nodes", "gpu7"], "gpu7"),
    (["state", GEMM, "--matrix", "Z"], "Z"),
    (["presets", "drak"], "dark"),
    (["presets", "dark", "default"], "at most 1"),
])
def test_wrong_usage(arguments, cause):
    assert cause in refusal(*arguments, status=2)


@pytest.mark.parametrize("content, cause", [
    (None, "No such file"),
    (b"", "is empty"),
    (b"Dear reader,\nthis is a letter.\n", "is not a trace"),
    (b"\x89PNG\r\n\x1a\n" + bytes(100), "is not a trace"),
    (bytes(5000), "is not a trace"),
    (b"\x1f\x8b\x08\x00" + bytes(6) + b"\xff" * 50, "cannot be unpacked"),
])
def test_bad_file(tmp_path, content, cause):
    path = tmp_path / "prof_file_me_0"
    if content is not None:
        path.write_bytes(content)
    line = refusal("stats", path)
    assert line.startswith(f"tilereel: {path}: ") and cause in line


@pytest.mark.parametrize("text, cause", [
    ("fps = 10\r\nfsp = 10\r\n", "line 2: there is no key fsp; did you mean fps?"),
    ("title[fr] = Bonjour\n", "line 1: there is no key title[fr]"),
    ("fps 10\n[looks]\nfps = 10\n", "line 1: is not `key = value`"),
    ("[colors]\nload = green\n", "line 2: load = green: give one colour"),
    ("[looks]\nfps = 10\n", "line 2: there is no section [looks]"),
    ("base = mine.ini\n", "in a circle"),
])
def test_bad_preset(tmp_path, text, cause):
    (tmp_path / "mine.ini").write_text(text)
    assert cause in refusal("render", GEMM, "-o", "a.png", "--preset", "mine.ini", status=2,
                            cwd=tmp_path)


def test_folder_with_no_trace_and_device(tmp_path):
    assert "holds no trace" in refusal("stats", tmp_path)
    assert "is a device" in refusal("stats", os.devnull)


def test_state_needs_residency():
    assert "residency was not recorded" in refusal("state", trace("filtered"))


def test_operand_after_double_dash(tmp_path):
    (tmp_path / "--json").symlink_to(GEMM)
    assert "512 tasks" in tilereel("stats", "--", "--json", cwd=tmp_path).stdout


def test_moments_in_every_unit_agree():
    states = {tilereel("state", GEMM, "--csv", "--at", when).stdout
              for when in ("500ms", "0.5s", "500000us", "500 MS")}
    assert len(states) == 1
    assert states != {tilereel("state", GEMM, "--csv", "--at", "400ms").stdout}
    start = stats(GEMM)["window"]["from_ms"]
    assert (tilereel("state", GEMM, "--at", "0%").stdout
            == tilereel("state", GEMM, "--at", f"{start}ms").stdout)


def test_csv_has_the_true_figures():
    rows = {row["id"]: row
            for row in csv.DictReader(tilereel("stats", GEMM, "--csv").stdout.splitlines())}
    for node in truth("gemm")["derived"]["nodes"]:
        assert {key: rows[node["id"]][key] for key in node} == {
            key: str(value) for key, value in node.items()}


def test_selection_keeps_only_what_is_named():
    everything = tilereel("state", GEMM, "--csv").stdout.splitlines()
    chosen = tilereel("state", GEMM, "--csv", "--nodes", "GPU 1", "--matrix", "b").stdout
    wanted = [row for row in everything if row.startswith("r0n2,B,")]
    assert wanted and chosen.splitlines()[1:] == wanted
