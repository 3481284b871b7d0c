"""Past a limit comes a quick, clear refusal; below it, little memory and time."""

import json
import re
import subprocess
import tarfile

import pytest

from fxt import READ, Recording, text
from support import ROOT, capped, refusal, slow, tilereel, trace

CAPS = capped(256, 10)


def test_manual_states_each_limit():
    source = (ROOT / "base/limits.h").read_text().replace("UINT64_C", "").replace("INT64_C", "")
    defined = {name: int(number) << int(shift or 0) for name, number, shift
               in re.findall(r"#define (LIMIT_\w+) \(*(\d+)\)?(?: << (\d+))?", source)}
    shifts = {"": 0, " KiB": 10, " MiB": 20, " GiB": 30, " TiB": 40}
    stated = {name: int(number.replace(",", "")) ** int(power or 1) << shifts[unit]
              for number, power, unit, name in re.findall(
                  r"\| ([\d,]+)(?:\^(\d+))?( .iB)?[^|]*\| `(LIMIT_\w+)`",
                  (ROOT / "docs/limits.md").read_text())}
    assert len(defined) == source.count("#define") and stated == defined


def late(run):
    run.time += 2**56
    run.register()


@pytest.mark.parametrize("overdo, cause", [
    (lambda run: run.emit(0x5122, 64, 0), "limit is 64"),
    (lambda run: run.register(home=2**31 - 1), "limit is 64"),
    (lambda run: run.register(size=2**44 + 1), "more than 16.0 TiB"),
    (lambda run: run.emit(0x5133, 0, 1, 2**63, 1, 0, run.register()), "more than 16.0 TiB"),
    (lambda run: run.join(0, 2**40), "limit is 4096 ranks"),
    (lambda run: run.emit(0x5205, 2**31, 0, 8), "below 4096"),
    (lambda run: [run.emit(0x5100, 0x100, n, n, 0, n) for n in range(262_145)], "262,144 workers"),
    (late, "more than a year"),
])
def test_fxt_past_a_limit(tmp_path, overdo, cause):
    run = Recording()
    overdo(run)
    assert cause in refusal("stats", run.write(tmp_path / "run"), **CAPS)


def test_far_apart_tiles_and_many_ranks_cost_little(tmp_path):
    run = Recording()
    run.join(4094, 4095)
    count = 30_000
    run.task(*[(run.register("A", (n * 60_000, -n * 60_000)), READ) for n in range(count)])
    found = json.loads(tilereel("stats", run.write(tmp_path / "run"), "--json", **CAPS).stdout)
    assert [found["matrices"][0][key] for key in ("columns", "rows", "tiles")] == [count] * 3
    assert len(found["nodes"]) == 4096


@pytest.mark.parametrize("describe", [
    lambda n: {"name": f"name{n}x", "at": (0, 0)},
    lambda n: {"name": "A", "at": (0, 0)},
    lambda n: {"name": "A", "at": (0, 0, n)},
    lambda n: {"shape": (n + 1, 8)},
], ids=["names", "twins", "slices", "shapes"])
@slow
def test_very_many_matrices_cost_little(tmp_path, describe):
    run = Recording()
    for n in range(50_000):
        run.task((run.register(**describe(n)), READ))
    found = json.loads(tilereel("stats", run.write(tmp_path / "run"), "--json", **CAPS).stdout)
    assert sum(matrix["tiles"] for matrix in found["matrices"]) == 50_000
    assert len(found["matrices"]) <= 257


@slow
def test_a_name_for_each_tile_costs_little(tmp_path):
    run = Recording()
    for n in range(400_000):
        run.emit(0x511D, n + 1, *text(f"A({n // 500},{n % 500})"))
    found = json.loads(tilereel("stats", run.write(tmp_path / "run"), "--json", **CAPS).stdout)
    assert (found["matrices"][0]["columns"], found["matrices"][0]["rows"]) == (500, 800)


def bomb(path, start):
    """`start`, and then 32 GiB of zeros, in about a megabyte."""
    def packed(data):
        return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout
    path.write_bytes(packed(start) + packed(bytes(32 << 20)) * 1024)
    return path


def test_packed_file_that_swells(tmp_path):
    path = bomb(tmp_path / "bomb", Recording().write(tmp_path / "run").read_bytes())
    assert "1000 times its size" in refusal("stats", path, **CAPS)
    with path.open("rb") as file:
        assert "1000 times its size" in refusal("stats", "-", stdin=file, **CAPS)


@pytest.mark.parametrize("name", ["file", "..", "deep/" * 40 + "file"])
def test_tarball_that_swells(tmp_path, name):
    member = tarfile.TarInfo(name)
    member.size = 32 << 30
    assert "1000 times its size" in refusal("stats", bomb(tmp_path / "a", member.tobuf()), **CAPS)


def test_tarball_with_too_many_members(tmp_path):
    member = tarfile.TarInfo("folder")
    member.type = tarfile.DIRTYPE
    (tmp_path / "a.tar").write_bytes(member.tobuf() * 100_001 + bytes(1024))
    assert "more than 100000 files" in refusal("stats", tmp_path / "a.tar", **CAPS)


def test_search_through_too_many_files(tmp_path):
    """Each link is another way into the same thousand files."""
    (tmp_path / "files").mkdir()
    (tmp_path / "top").mkdir()
    for n in range(1000):
        (tmp_path / "files" / str(n)).touch()
        (tmp_path / "top" / str(n)).symlink_to("../files")
    assert "more than 100000 files" in refusal("stats", tmp_path / "top", **CAPS)


@pytest.mark.parametrize("flag, value, limit", [
    ("--frames", "100001", "100000"),
    ("--size", "8193x720", "8192"),
    ("--size", "1e300x720", "8192"),
    ("--strip", "25", "24"),
    ("--duration", "4001s", "100"),
])
def test_picture_past_a_limit(tmp_path, flag, value, limit):
    line = refusal("render", trace("gemm"), "-o", tmp_path / "a.gif", flag, value, status=2, **CAPS)
    assert limit in line and not list(tmp_path.iterdir())


def test_endless_preset(tmp_path):
    line = refusal("render", trace("gemm"), "-o", tmp_path / "a.gif", "--preset", "/dev/zero",
                   **CAPS)
    assert "at most 64.0 KiB" in line


def test_presets_that_multiply(tmp_path):
    for n in range(12):
        (tmp_path / f"{n}.ini").write_text("base = " + f"{n + 1}.ini," * 10)
    (tmp_path / "12.ini").touch()
    line = refusal("render", trace("gemm"), "-o", tmp_path / "a.gif", "--preset",
                   tmp_path / "0.ini", status=2, **CAPS)
    assert "hundreds of others" in line


def test_too_many_runs(tmp_path):
    assert "at most 10,000" in refusal("compare", *["run"] * 10001, status=2, **CAPS)
    message = refusal("compare", *["run"] * 7, "-o", tmp_path / "a.gif", status=2, **CAPS)
    assert "at most 6" in message and "--where" in message and "--view scaling" in message


def test_too_many_fields():
    key = "-".join(f"{{f{i}}}" for i in range(17))
    assert "16 fields" in refusal("compare", "a", "b", "--key", key, status=2, **CAPS)


def test_saved_figures_that_are_too_large(tmp_path):
    with (tmp_path / "a.json").open("wb") as file:
        file.write(b"{")
        file.truncate(257 << 20)
    result = tilereel("compare", tmp_path / "a.json", trace("gemm"), status=1, **CAPS)
    assert "a.json: is over 256 MiB" in result.stderr
