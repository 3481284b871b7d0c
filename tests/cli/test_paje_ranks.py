"""Paje files from SimGrid and other writers."""

import pytest

from paje import DEFINITIONS, header
from support import stats, tilereel, trace, traffic

HEADER = header({**DEFINITIONS, 13: "PajeResetState Time Container Type",
                 17: "PajeStartLink Time Type Container Value StartContainer Key Size"})
RANKS = '3 S 1 MPI_STATE\n7 0 a 1 0 "rank-3"\n7 0 b 1 0 "rank-0"\n6 r S PMPI_Recv "1 0 0"\n'


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "run.trace").write_text(HEADER + text)
        return tmp_path / "run.trace"
    return write


def test_ranks_come_from_names_and_times_are_seconds(written):
    found = stats(written(RANKS + "17 0.5 L 0 PTP a k 4096\n19 2 L 0 PTP b k\n"))
    assert traffic(found) == [{"from": "r3n0", "to": "r0n0", "transfers": 1, "bytes": 4096}]
    assert found["window"] == {"from_ms": 500, "to_ms": 2000}
    assert found["matrices"] == []


def test_waits_for_a_late_sender_and_in_a_collective(written):
    found = stats(written(RANKS + "11 1 b S r\n17 1.25 L 0 PTP a k 8\n19 2 L 0 PTP b k\n12 2 b S\n"
                          "11 2 b S r\n17 1.5 L 0 PTP a l 8\n19 3 L 0 PTP b l\n12 3 b S\n"
                          "11 3 b S PMPI_Allreduce\n12 3.5 b S\n"))
    assert (found["nodes"][0]["wait_ms"], found["nodes"][0]["collective_ms"]) == (250, 500)


def test_links_with_no_size_have_unknown_bytes(written):
    path = written(RANKS + "18 1 L 0 PTP a k\n19 2 L 0 PTP b k\n")
    assert stats(path)["nodes"][0]["loaded_bytes"] is None
    assert "display-sizes" in tilereel("stats", path).stderr


def test_platform_links_are_not_messages(written):
    found = stats(written(RANKS + "7 0 h H 0 host\n7 0 w K 0 wire\n"
                          "18 0 T 0 topology h 0\n19 0 T 0 topology w 0\n"
                          "17 1 L 0 PTP a k 8\n19 2 L 0 PTP b k\n"))
    assert [link["transfers"] for link in found["links"]] == [1]


def test_other_containers_become_nodes_by_their_links_on_any_clock(written):
    found = stats(written("7 1700000000 x 1 0 client\n7 1700000000 y 1 0 server\n"
                          "18 1700000000.000000001 L 0 64 y k\n19 1700000001 L 0 64 x k\n"))
    assert [(node["id"], node["name"], node["loaded_bytes"]) for node in found["nodes"]] == [
        ("r0n0", "client", 64), ("r1n0", "server", 0)]
    assert found["window"] == {"from_ms": 0.000001, "to_ms": 1000}


def test_states_of_any_file(written):
    path = written('3 S 1 Phase\n7 0 a 1 0 one\n7 0 b 1 0 two\n'
                   '10 3 a S solve#2\n10 1 a S "set up"\n11 3.5 a S io\n12 3.75 a S\n8 4 a 1\n'
                   '10 0 b S "set up"\n11 1 b S io\n13 2 b S\n10 5 b S =done\n9 6 E b x\n')
    table = tilereel("stats", path, "--states", "--csv").stdout.splitlines()
    assert sorted(table[1:]) == ["'=done,1,Phase,1000", "io,2,Phase,1250", "set up,2,Phase,4000",
                                 "solve#2,1,Phase,1000"]
    assert "has no links" in tilereel("stats", path).stderr


def test_simgrid_states():
    states = stats(trace("paje-simgrid-fox"), "--states")["states"]
    assert {state["name"]: state["count"] for state in states} == {
        "PMPI_Init": 4, "PMPI_Barrier": 8, "PMPI_Send": 12, "PMPI_Recv": 12, "PMPI_Finalize": 4}
