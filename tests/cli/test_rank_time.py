"""What is said of the time of an MPI program's ranks."""

import os
import re

import pytest

from otf2_writer import Archive
from pictures import printed
from support import refusal, stats, tilereel, trace

pytestmark = pytest.mark.skipif("otf2" in os.environ.get("TILEREEL_WITHOUT", ""),
                                reason="tilereel was built without libotf2")


def shares(run):
    said = " ".join(tilereel("why", run).stdout.split())
    return tuple(map(int, re.search(r"spent (\d+)% .* sender, and (\d+)% in collectives",
                                    said).groups()))


def test_shares_are_of_the_time_that_the_run_is_said_to_take(tmp_path):
    archive = Archive(2)
    archive.collective(0, 0, 50)
    archive.collective(1, 49, 50)
    archive.send(0, 60, 1)
    archive.receive(1, 50, 61, 0)
    archive.send(1, 69, 0)
    archive.receive(0, 65, 70, 1)
    assert "took 10.0 ms" in tilereel("why", archive.write(tmp_path)).stdout
    assert shares(tmp_path) == (20, 0)  # 4 ms of 2 × 10


def test_shares_are_of_ranks_however_many_threads_they_have(tmp_path):
    archive = Archive(2)
    archive.send(0, 0, 1)
    archive.receive(1, 0, 0, 0)
    for thread in range(1, 4):
        archive.send((0, thread), 100, 1, tag=thread)
        archive.receive((1, thread), 0, 100, 0, tag=thread)
    archive.collective(1, 80, 100, "BCAST")
    assert shares(archive.write(tmp_path)) == (40, 10)


def test_shares_of_real_runs():
    assert sum(shares(trace("otf2-pdgemm-16"))) <= 100
    assert shares(trace("otf2-scorep-thread-multiple") / "run.tar.xz") == (0, 50)


@pytest.mark.parametrize("operation", ["CREATE_HANDLE", "DESTROY_HANDLE"])
def test_init_and_finalize_are_no_collectives(tmp_path, operation):
    archive = Archive(2)
    for rank in 0, 1:
        archive.collective(rank, 0, 500, operation)
        archive.collective(rank, 510, 511)
    archive.send(0, 512, 1)
    archive.receive(1, 512, 513, 0)
    assert [node["collective_ms"] for node in stats(archive.write(tmp_path))["nodes"]] == [1, 1]


def test_a_trace_of_collectives_alone_is_refused_a_picture_for_that(tmp_path):
    archive = Archive(2)
    for rank in 0, 1:
        archive.collective(rank, 0, 5)
    said = refusal("render", archive.write(tmp_path / "run"), "-o", tmp_path / "a.png")
    assert "holds only collectives" in said and "StarPU" not in said


def test_the_time_between_messages_is_not_called_idle(tmp_path):
    archive = Archive(2)
    for time in (*range(0, 40, 2), *range(5000, 5040, 2)):
        archive.send(0, time, 1)
        archive.receive(1, time, time + 1, 0)
    run = archive.write(tmp_path / "run")
    tilereel("render", run, "-o", tmp_path / "a.pdf", "--frames", 2, "--workers")
    tilereel("export", run, "-o", tmp_path / "a.trace")
    text = printed("pdftotext", tmp_path / "a.pdf", "-")
    assert "between transfers" in text and "idle" not in text
    assert '"Idle or computing"' in (tmp_path / "a.trace").read_text()
