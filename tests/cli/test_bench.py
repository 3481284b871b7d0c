"""The benchmark's generator makes the runs that it claims to, and its command prints a table."""

import subprocess

import pytest

from support import ROOT, TILEREEL, stats, tilereel


def bench(build, *arguments):
    return subprocess.run([ROOT / "tests/bench/run", "--tilereel", TILEREEL, "--build", build,
                           *arguments], capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench")
    result = bench(folder, "--traces", folder, "large-*")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("| skipped | large is not in") == 4
    return folder


@pytest.fixture
def generate(build, tmp_path):
    def generate(kind, size):
        subprocess.run([build / "tools/generate", kind, str(size), tmp_path / kind], check=True)
        return tmp_path / kind
    return generate


def test_the_cholesky_is_one_run_in_both_formats(generate):
    fxt, paje = stats(generate("fxt", 12)), stats(generate("paje", 12))
    assert (fxt["tasks"], fxt["warnings"]) == (12 * 13 * 14 // 6, [])
    assert fxt["matrices"][0]["tiles"] == 12 * 13 // 2
    for key in "tasks", "matrices", "links":
        assert paje[key] == fxt[key]
    for key in "evictions", "reloads", "peak_tiles":
        assert [node[key] for node in paje["nodes"]] == [node[key] for node in fxt["nodes"]]


def test_the_sweep_has_a_few_lone_evictions(generate):
    path = generate("sweep", 48)
    ram, gpu, disk = stats(path)["nodes"]
    assert (ram["loads"], ram["reloads"], ram["peak_tiles"]) == (48 * 64, 48 * 16, 48 * 6)
    assert (gpu["evictions"], disk["peak_tiles"]) == (5, 48 * 48)
    assert "line" not in tilereel("stats", path).stderr


def test_the_runs_of_many_ranks(generate):
    tiled, bare = stats(generate("ranks", 16)), stats(generate("messages", 16))
    assert (tiled["tasks"], len(tiled["nodes"]), tiled["warnings"]) == (24 * 25 * 26 // 6, 16, [])
    assert (bare["matrices"], bare["warnings"]) == ([], [])
    assert [node["loads"] for node in bare["nodes"]] == [3 + 4] * 16


def test_a_row_gives_its_figures_beside_their_targets(build, generate, tmp_path):
    """Whether the time is met is not this test's business."""
    stats(generate("fxt", 4))
    (tmp_path / "huge").mkdir()
    generate("fxt", 12).rename(tmp_path / "huge/prof_file_test_0")
    result = bench(build, "--traces", tmp_path, "--repeats", "1", "huge-stats")
    time, memory = (line.split(" | ") for line in result.stdout.splitlines()[2:])
    assert (time[1], time[3], memory[1], memory[3]) == ("time", "0.70", "memory", "200")
    assert 1 < float(memory[2].removesuffix(" MB")) < 200 and memory[4] == "yes"
    assert result.returncode == (time[4] == "NO")
