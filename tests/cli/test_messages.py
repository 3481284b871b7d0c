"""Pairing, waits, clocks and communicators, on OTF2 archives written for the purpose."""

import os
import random

import pytest

from otf2_writer import SELF, Archive
from support import stats, tilereel

pytestmark = pytest.mark.skipif("otf2" in os.environ.get("TILEREEL_WITHOUT", ""),
                                reason="tilereel was built without libotf2")


@pytest.fixture
def read(tmp_path):
    return lambda archive: stats(archive.write(tmp_path / "run"))


def links(found):
    return [(link["from"], link["to"], link["transfers"], link["bytes"]) for link in found["links"]]


def waits(found):
    return [(wait["node"], wait["from_ms"], wait["to_ms"]) for wait in found["worst"]["waits"]]


def window(found):
    return found["window"]["from_ms"], found["window"]["to_ms"]


def notes(found):
    return "\n".join(found["notes"])


def two_ranks(**options):
    run = Archive(2, **options)
    run.enter(0, 0, "main")
    run.enter(1, 0, "main")
    return run


def test_a_late_sender(read):
    run = two_ranks()
    run.send(0, 30, 1, size=5 << 30)
    run.receive(1, 10, 34, 0, size=5 << 30)
    found = read(run)
    assert links(found) == [("r0n0", "r1n0", 1, 5 << 30)]
    assert (window(found), waits(found)) == ((30, 34), [("r1n0", 10, 30)])
    assert "clocks" not in notes(found)


def test_large_ticks_lose_no_digit(read):
    run = two_ranks(resolution=10**9, offset=2**62 + 1)
    run.send(0, 1, 1)
    run.receive(1, 2, 3, 0)
    assert window(read(run)) == (0.000001, 0.000003)


def test_a_peer_is_a_rank_in_its_communicator(read):
    run = Archive(4)
    backwards = run.communicator([3, 1])
    run.send(1, 1, 0, size=1, communicator=backwards)
    run.send(1, 2, 0, size=2, communicator=run.communicator([1, 0], world_peers=True))
    bridge = run.communicator([0, 1], [3, 2])
    run.send(0, 3, 1, size=3, communicator=bridge)
    run.send(2, 4, 1, size=4, communicator=bridge)
    run.send(3, 5, 0, size=5, communicator=SELF)
    run.send(3, 6, 2**32 - 2)
    run.send(3, 7, 2, communicator=backwards)
    found = read(run)
    assert links(found) == [("r0n0", "r2n0", 1, 3), ("r1n0", "r0n0", 1, 2), ("r1n0", "r3n0", 1, 1),
                            ("r2n0", "r1n0", 1, 4), ("r3n0", "r3n0", 1, 5)]
    assert "the peer of 1 send or receive is no rank" in found["warnings"][0]


def test_local_definitions_map_ids_and_correct_clocks(read):
    run = two_ranks()
    backwards = run.communicator([1, 0])
    run.local = {0: ([backwards], 0), 1: ([SELF, backwards], 100)}
    run.send(0, 105, 0, communicator=0)
    run.receive(1, 1, 7, 1, communicator=1)
    found = read(run)
    assert links(found) == [("r0n0", "r1n0", 1, 8)]
    assert (window(found), waits(found)) == ((105, 107), [("r1n0", 101, 105)])
    assert "clocks" not in notes(found)


def test_tags_and_communicators_keep_messages_apart(read):
    run = two_ranks()
    other = run.communicator([0, 1])
    run.send(0, 10, 1)
    run.send(0, 20, 1, tag=1)
    run.send(0, 50, 1, communicator=other)
    run.receive(1, 1, 21, 0, tag=1)
    run.receive(1, 25, 51, 0, communicator=other)
    run.receive(1, 52, 53, 0)
    assert waits(read(run)) == [("r1n0", 25, 50), ("r1n0", 1, 20)]


def test_receives_match_in_the_order_they_were_posted(read):
    run = two_ranks()
    run.send(0, 10, 1)
    run.send(0, 40, 1)
    run.event(1, 1, "MpiIrecvRequest", 7)
    run.receive(1, 2, 41, 0)
    run.event(1, 42, "MpiIrecv", 0, 0, 0, 8, 7)
    assert waits(read(run)) == [("r1n0", 2, 40)]


def test_a_waitall_is_one_wait_for_its_last_sender(read):
    run = Archive(3)
    run.send(0, 10, 2)
    run.send(1, 30, 2)
    run.enter(2, 0, "MPI_Waitall")
    run.event(2, 31, "MpiIrecv", 0, 0, 0, 8, 1)
    run.event(2, 31, "MpiIrecv", 1, 0, 0, 8, 2)
    assert waits(read(run)) == [("r2n0", 0, 30)]


def test_a_wait_starts_in_the_probe(read):
    run = two_ranks()
    run.send(0, 30, 1)
    run.enter(1, 5, "MPI_Probe")
    run.leave(1, 31, "MPI_Probe")
    run.receive(1, 32, 33, 0)
    assert waits(read(run)) == [("r1n0", 5, 30)]


def test_waits_are_unknown_without_mpi_calls(read):
    run = two_ranks()
    run.event(0, 30, "MpiSend", 1, 0, 0, 8)
    run.event(1, 31, "MpiRecv", 0, 0, 0, 8)
    found = read(run)
    assert (found["nodes"][1]["wait_ms"], found["worst"]["waits"]) == (None, None)
    assert "waits are unknown" in found["warnings"][0]


def test_a_cancelled_send_is_no_message(read):
    run = two_ranks()
    run.event(0, 1, "MpiIsend", 1, 0, 0, 100, 7)
    run.event(0, 2, "MpiRequestCancelled", 7)
    run.event(0, 3, "MpiIsend", 1, 0, 0, 8, 7)
    assert links(read(run)) == [("r0n0", "r1n0", 1, 8)]


def test_threads_are_workers_of_their_rank(read):
    run = two_ranks()
    run.send((0, 1), 9, 1)
    run.receive((1, 1), 2, 10, 0)
    found = read(run)
    assert links(found) == [("r0n0", "r1n0", 1, 8)]
    assert sorted((worker["node"], worker["wait_ms"]) for worker in found["workers"]) == [
        ("r0n0", 0), ("r0n0", 0), ("r1n0", 0), ("r1n0", 7)]


def test_collectives_are_time_and_no_link(read):
    run = two_ranks()
    run.collective(0, 1, 9, "BCAST", 4096)
    run.collective(1, 6, 9, "BCAST", 4096)
    found = read(run)
    assert (found["links"], found["moved_bytes"], waits(found)) == ([], 0, [])
    assert [node["collective_ms"] for node in found["nodes"]] == [8, 3]
    assert "collectives but no send" in found["warnings"][0]


def test_what_the_tracer_left_out_is_said(read):
    run = two_ranks()
    run.send(0, 1, 1)
    run.receive(1, 1, 2, 0)
    run.enter(0, 3, "MPI_Sendrecv")
    run.leave(0, 4, "MPI_Sendrecv")
    run.event(0, 5, "RmaPut", 0, 1, 2048, 0)
    one_sided, sendrecv = read(run)["warnings"]
    assert "1 one-sided or device transfer of 2.00 KiB" in one_sided
    assert "MPI_Sendrecv (1 call)" in sendrecv


def test_ranks_that_never_communicate(tmp_path):
    result = tilereel("stats", two_ranks().write(tmp_path / "run"), status=1)
    assert "no MPI messages" in result.stderr


def test_offsets_add_up_along_a_chain(read):
    run = Archive(3)
    run.enter(2, 0, "main")
    run.send(2, 100, 1)
    run.receive(1, 40, 40, 2)
    run.send(1, 45, 0)
    run.receive(0, 5, 5, 1)
    found = read(run)
    assert "2 ranks moved forward, by up to 100 ms (rank 0)" in notes(found)
    assert window(found) == (100, 105)


def test_a_barrier_holds_a_rank_that_receives_nothing(read):
    run = Archive(2)
    run.collective(0, 0, 2)
    run.collective(1, 502, 503)
    run.send(0, 10, 1)
    run.receive(1, 504, 511, 0)
    found = read(run)
    assert "1 rank moved forward, by up to 500 ms (rank 0)" in notes(found)
    assert (window(found), waits(found)) == ((10, 11), [("r1n0", 4, 10)])


def test_a_broadcast_holds_no_rank(read):
    run = Archive(2)
    run.collective(0, 0, 2, "BCAST", 8)
    run.collective(1, 502, 503, "BCAST", 8)
    assert "clocks" not in notes(read(run))


def test_a_receive_with_no_send_moves_no_clock(read):
    run = two_ranks()
    run.send(0, 500, 1)
    run.receive(1, 1, 2, 0)
    run.receive(1, 501, 502, 0)
    found = read(run)
    assert "corrected" not in notes(found)
    assert "no send was recorded for 1 receive" in found["warnings"][0]


def test_drift_is_shared_between_the_two_directions(read):
    run = two_ranks()
    run.send(0, 100, 1)
    run.receive(1, 70, 70, 0)
    run.send(1, 1000, 0)
    run.receive(0, 1020, 1020, 1)
    found = read(run)
    assert "1 rank moved forward, by up to 25.0 ms (rank 1)" in notes(found)
    assert "2 messages would arrive up to 5.00 ms before" in notes(found)
    assert window(found) == (100, 1025)


def test_many_ranks_with_drifting_clocks(tmp_path):
    """The run lasts 10 s. Clocks start up to 5 s apart, and gain up to 10 ms over the run."""
    chance = random.Random(1)
    run = Archive(256, resolution=10**6)
    for rank in range(256):
        start, rate = chance.randrange(5 * 10**6), 1 + chance.random() / 1000
        for step in range(11):
            time, way = start + int(step * 10**6 * rate), [1, -1, 16, -16][step % 4]
            run.send(rank, time, (rank + way) % 256)
            run.receive(rank, time, time + 50, (rank - way) % 256)
    folder = run.write(tmp_path / "run")
    found = stats(folder)
    assert found["makespan_ms"] == pytest.approx(10000, abs=100)
    assert "clocks drift" in notes(found)
    assert len(found["nodes"]) == len(tilereel("stats", folder, "--csv").stdout.splitlines()) - 1
    assert len(tilereel("stats", folder).stdout.splitlines()) < 60


def test_a_topology_gives_the_process_grid(read):
    run = Archive(6)
    run.send(0, 1, 1)
    run.topology = run.communicator(range(6)), (2, 3), [divmod(rank, 3) for rank in range(6)]
    assert "topology gives a process grid of 3 columns by 2 rows" in notes(read(run))


def test_too_many_ranks(tmp_path):
    run = Archive(4097)
    run.events = {(0, 0): []}
    assert "more than 4,096 ranks" in tilereel("stats", run.write(tmp_path / "r"), status=1).stderr
