"""Recorded OTF2 archives: whole, packed and damaged."""

import collections
import gzip
import lzma
import os
import random
import re
import shutil
import subprocess
import tarfile

import pytest

from support import THOROUGH, stats, tilereel, trace, traffic, truth

pytestmark = pytest.mark.skipif("otf2" in os.environ.get("TILEREEL_WITHOUT", ""),
                                reason="tilereel was built without libotf2")

RUNS = ["otf2-pdgemm-4", "otf2-pdgemm-16", "otf2-scorep-pingpong-2", "otf2-scorep-stencil4d-32",
        "otf2-scorep-stencil4d-64"]

STATISTICS = """\
PatternName      Count  Mean  Median  Minimum  Maximum  Sum  Variance  Quartil25  Quartil75
mpi_latesender   9 0.01 0.01 0.001 0.25 0.4 0.001 0.002 0.02
- cnode 3 enter: 1.5 exit: 1.75 duration: 0.25 rank: 2

mpi_latereceiver 2 0.3 0.3 0.1 0.5 0.6 0.04 0.1 0.5
- cnode 4 enter: 3.5 exit: 3.0 duration: 0.5 rank: 1
- cnode: 5 enter: 0.5 exit: 0.6 duration: 0.1
"""


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(trace("otf2-pdgemm-4"), tmp_path / "a b", copy_function=shutil.copyfile)


def same_links(path):
    return traffic(stats(path)) == truth("otf2-pdgemm-4")["reported"]["links"]


@pytest.mark.parametrize("name", RUNS)
def test_links_are_the_reported_ones(name):
    found = stats(trace(name))
    assert traffic(found) == truth(name)["reported"]["links"]
    assert found["warnings"] == []
    assert not any("drift" in note for note in found["notes"])


@pytest.mark.skipif(not shutil.which("otf2-print"), reason="otf2-tools is not installed")
@pytest.mark.parametrize("name", RUNS)
def test_time_in_collectives_is_that_of_otf2_print(name):
    listing = subprocess.run(["otf2-print", "-A", *trace(name).glob("*.otf2")], check=True,
                             capture_output=True, text=True).stdout
    resolution = int(re.search(r"Ticks per Seconds: (\d+)", listing)[1])
    ticks = collections.Counter()
    for edge, location, time in re.findall(r"^MPI_COLLECTIVE_(\w+) +(\d+) +(\d+)", listing, re.M):
        ticks[int(location)] += int(time) if edge == "END" else -int(time)
    nodes = stats(trace(name))["nodes"]
    wanted = [ticks[location] * 1000 / resolution for location in sorted(ticks)] or [0] * len(nodes)
    assert [node["collective_ms"] for node in nodes] == pytest.approx(wanted, abs=1e-5)


def test_what_the_trace_cannot_tell_is_null():
    found = stats(trace("otf2-pdgemm-16"))
    assert (found["tasks"], found["matrices"]) == (None, [])
    assert [node["id"] for node in found["nodes"]] == [f"r{rank}n0" for rank in range(16)]
    for key in "evictions", "reloads", "avoidable_reloads", "peak_tiles", "optimal_loads":
        assert {node[key] for node in found["nodes"]} == {None}


def test_the_anchor_may_be_named_from_its_own_folder(copy):
    assert tilereel("stats", "eztrace_log.otf2", cwd=copy).stdout == tilereel("stats", copy).stdout


def test_every_file_may_be_packed(copy, tmp_path):
    for index, path in enumerate([path for path in copy.rglob("*") if path.is_file()]):
        module, ending = [(gzip, ".gz"), (lzma, ".xz")][index % 2]
        path.with_name(path.name + ending).write_bytes(module.compress(path.read_bytes()))
        path.unlink()
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    tilereel("stats", copy, env=os.environ | {"TMPDIR": str(scratch)})
    assert list(scratch.iterdir()) == []
    assert same_links(copy)


def test_a_tarball(copy, tmp_path):
    with tarfile.open(tmp_path / "run.tgz", "w:gz") as tarball:
        tarball.add(copy, "experiment")
    assert same_links(tmp_path / "run.tgz")


@pytest.mark.parametrize("keep", [None, 0, 700])
def test_a_lost_rank_is_unknown_and_its_peers_stand_in(copy, keep):
    path = copy / "eztrace_log/536870911.evt"
    if keep is None:
        path.unlink()
    else:
        os.truncate(path, keep)
    found = stats(copy)
    assert "incomplete: events of rank 1 " in found["warnings"][0]
    assert (found["nodes"][1]["loads"], found["nodes"][1]["wait_ms"]) == (None, None)
    assert same_links(copy)


def test_events_are_not_read_without_their_local_definitions(tmp_path):
    run = shutil.copytree(trace("otf2-scorep-pingpong-2"), tmp_path / "run")
    (run / "traces").chmod(0o755)
    for path in run.glob("traces/*.def"):
        path.unlink()
    assert "missing" in tilereel("stats", run, status=1).stderr


def test_a_lone_anchor(copy):
    shutil.rmtree(copy / "eztrace_log")
    assert "the folder of events eztrace_log is not" in tilereel("stats", copy, status=1).stderr
    (copy / "eztrace_log").mkdir()
    assert "eztrace_log is empty" in tilereel("stats", copy, status=1).stderr
    (copy / "eztrace_log.def").unlink()
    assert "eztrace_log.def is not beside it" in tilereel("stats", copy, status=1).stderr


def test_a_run_that_never_wrote_its_anchor(copy):
    (copy / "eztrace_log.otf2").unlink()
    (copy / "eztrace_log.def").unlink()
    assert "when the run ends normally" in tilereel("stats", copy, status=1).stderr


def test_two_archives_are_two_runs(copy):
    shutil.copy(copy / "eztrace_log.otf2", copy / "other.otf2")
    assert "several runs" in tilereel("stats", copy, status=1).stderr


@pytest.mark.parametrize("name", ["eztrace_log.otf2", "eztrace_log.def", "eztrace_log/0.def",
                                  "eztrace_log/0.evt"])
def test_damage_gives_a_result_or_one_line(copy, name):
    whole = (copy / name).read_bytes()
    chance = random.Random(name)
    for attempt in range(24 if THOROUGH else 4):
        damaged = bytearray(whole)
        if attempt % 2:
            del damaged[chance.randrange(len(whole)):]
        else:
            for _ in range(3):
                damaged[chance.randrange(len(whole))] = chance.randrange(256)
        (copy / name).write_bytes(damaged)
        result = tilereel("stats", copy, status=None)
        lines = result.stderr.splitlines()
        assert all(line.startswith("tilereel: ") for line in lines)
        assert result.returncode == 0 or (result.returncode, len(lines)) == (1, 1)
        if attempt % 2 and result.returncode == 0:
            assert same_links(copy)


def test_a_program_without_mpi():
    assert "used no MPI" in tilereel("stats", trace("otf2-scorep-gpu-no-mpi"), status=1).stderr


@pytest.mark.parametrize("text", [STATISTICS, "\ufeff" + STATISTICS.replace("\n", "\r\n"),
                                  STATISTICS.replace(" ", "\t"), STATISTICS.replace("\n", "\r")],
                         ids=["plain", "windows", "tabs", "returns"])
def test_scalasca_findings_are_listed_worst_first(copy, text):
    (copy / "trace.stat").write_bytes(text.encode())
    found = stats(copy)
    assert [(each["name"], each["from_ms"], each["to_ms"], each["duration_ms"], each["rank"])
            for each in found["worst"]["reported"]] == [("mpi_latereceiver", 3000, 3500, 500, 1),
                                                        ("mpi_latesender", 1500, 1750, 250, 2),
                                                        ("mpi_latereceiver", 500, 600, 100, None)]
    assert found["warnings"] == []
    assert re.search(r"Scalasca.*\n.*\n +3000.000000 +3500.000000 +500 ms +1 +mpi_latereceiver",
                     tilereel("stats", copy).stdout)


def test_a_finding_that_makes_no_sense_is_reported(copy):
    (copy / "trace.stat").write_text(STATISTICS.replace("1.75", "1,75"))
    found = stats(copy)
    assert len(found["worst"]["reported"]) == 2
    assert "trace.stat: line 3:" in found["warnings"][0]


def test_a_real_list_of_findings(copy):
    shutil.copy(trace("cube-scalasca-trace-stat") / "trace.stat", copy)
    reported = stats(copy)["worst"]["reported"]
    assert len(reported) == 16
    assert (reported[0]["name"], reported[0]["rank"]) == ("mpi_wait_nxn", 11)
    assert "and 6 more" in tilereel("stats", copy).stdout


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_line_end_after_each_file(copy, ending):
    for path in copy.rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes() + ending)
    assert same_links(copy) and stats(copy)["warnings"] == []


def test_score_p_archive_with_line_ends():
    links = stats(trace("otf2-scorep2-trailing-newline"))["links"]
    assert sum(link["transfers"] for link in links) == 1440
    assert sum(link["bytes"] for link in links) == 23_592_600
