"""A cut or corrupt file gives a result or a clear error, and never a crash or a hang."""

import json
import lzma
import random
import shutil
import struct

import pytest

from fxt import Recording, header
from support import ROOT, THOROUGH, capped, recorded_bytes, refusal, slow, tilereel, truth

SHIPPED = sorted(folder for place in ("examples", "tests")
                 for folder in (ROOT / place / "traces").iterdir()
                 if any(path.suffix != ".json" for path in folder.glob("*")))
CORRUPTIONS, CUTS = (150, 18) if THOROUGH else (40, 2)


def outcome(path):
    """The figures, or None after one clear line."""
    result = tilereel("stats", path, "--json", status=None, **capped(1024, 20))
    if result.returncode == 0:
        return json.loads(result.stdout)
    lines = result.stderr.splitlines()
    assert result.returncode == 1 and result.stdout == "", result.stderr
    assert len(lines) == 1 and lines[0].startswith("tilereel: ") and str(path) in lines[0]
    return None


def contents(path):
    if path.suffix == ".xz":
        return path.stem, lzma.decompress(path.read_bytes())
    return path.name, path.read_bytes()


@pytest.mark.parametrize("folder", SHIPPED, ids=lambda folder: folder.name)
@slow
def test_sample_cut_anywhere(folder, tmp_path):
    files = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".json":
            name, data = contents(path)
            copy = tmp_path / "run" / path.relative_to(folder).with_name(name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            files[copy] = data
    is_fxt = any(path.name.startswith("prof_file") for path in files)
    whole = is_fxt and outcome(tmp_path / "run")
    chance = random.Random(folder.name)
    for attempt in range(CUTS):
        path, data = chance.choice(list(files.items()))
        path.write_bytes(data[:chance.randint(0, len(data) if attempt % 3 else 600)])
        found = outcome(tmp_path / "run")
        path.write_bytes(data)
        if found and whole and path.name.startswith("prof_file"):
            assert found["warnings"] and (found["tasks"] or 0) <= (whole["tasks"] or 0)
    shutil.rmtree(tmp_path / "run")


def test_cut_fxt_keeps_the_good_part_and_says_so(tmp_path):
    data = recorded_bytes("gemm")
    counts = []
    for size in (len(data) // 2, len(data) * 3 // 4, len(data) - 1):
        (tmp_path / "run").write_bytes(data[:size])
        found = outcome(tmp_path / "run")
        assert "incomplete" in found["warnings"][0]
        counts.append(found["tasks"])
    assert 0 < counts[0] < counts[1] < counts[2] == truth("gemm")["reported"]["tasks"]


@pytest.mark.parametrize("region", [400, None], ids=["header", "events"])
def test_corrupt_fxt(tmp_path, region):
    data = recorded_bytes("mpi-1.4")
    chance = random.Random(1)
    outcomes = set()
    for _ in range(CORRUPTIONS):
        corrupt = bytearray(data)
        for _ in range(chance.choice((1, 3, 30))):
            corrupt[chance.randrange(region or len(data))] = chance.choice((0, 1, 0x7F, 0xFF))
        (tmp_path / "run").write_bytes(corrupt)
        outcomes.add(outcome(tmp_path / "run") is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize("filler", [b"\0", b"\xee"])
def test_hole_ends_the_trace_with_a_warning(tmp_path, filler):
    """Left alone, libfxt reads through the hole and finds its step again, short of a task."""
    run = Recording()
    tile = run.use(run.register("A", (0, 0)))
    start = run.write(tmp_path / "run").stat().st_size
    run.use(tile)
    run.use(tile)
    data = bytearray(run.write(tmp_path / "run").read_bytes())
    data[start:start + 432] = filler * 432
    (tmp_path / "run").write_bytes(data + bytes(4096))
    found = outcome(tmp_path / "run")
    assert found["tasks"] == 1 and "cut or damaged" in found["warnings"][0]


def test_header_on_which_libfxt_never_returns(tmp_path):
    """A block of no length, inside the header, is entered again and again."""
    path = Recording().write(tmp_path / "run")
    data = bytearray(path.read_bytes())
    struct.pack_into("<QI", data, len(header()) - 16, 0, 0x77)
    path.write_bytes(data)
    assert "damaged" in refusal("stats", path, **capped(1024, 20))


@pytest.mark.parametrize("architecture, machine", [(0, "32-bit"), (0x20000, "big-endian")])
def test_foreign_words_are_refused_and_not_misread(tmp_path, architecture, machine):
    line = refusal("stats", Recording().write(tmp_path / "run", architecture))
    assert machine in line and "starpu_fxt_tool" in line
