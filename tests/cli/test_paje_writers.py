"""What particular writers of Paje mean: SimGrid's and Akypuera's keys, and PaRSEC's files."""

import json

import pytest

from paje import DEFINITIONS, header
from support import refusal, stats, tilereel, trace

HEADER = header({**DEFINITIONS,
                 17: "PajeStartLink Time Type Container Value StartContainer Key Size"})


def links(run):
    return {(int(link["from"][1:-2]), int(link["to"][1:-2])): (link["transfers"], link["bytes"])
            for link in run["links"]}


class SimGrid:
    """Writes as SimGrid does: an end takes the key of the earliest other end that has its numbers,
    or else a new one. A process's id is its rank plus 1."""

    def __init__(self, n_ranks):
        self.lines = ["#This file was generated using SimGrid", HEADER, "3 S 1 MPI_STATE",
                      *(f'7 0 c{rank} 1 0 "rank-{rank}"' for rank in range(n_ranks))]
        self.waiting, self.count = {}, 0

    def key(self, numbers, is_send):
        if self.waiting.get((numbers, not is_send)):
            return self.waiting[numbers, not is_send].pop(0)
        self.count += 1
        key = "_".join(map(str, (*numbers, self.count)))
        self.waiting.setdefault((numbers, is_send), []).append(key)
        return key

    def enter(self, time, rank, call):
        self.lines.append(f"11 {time} c{rank} S {call}")

    def leave(self, time, rank):
        self.lines.append(f"12 {time} c{rank} S")

    def send(self, time, rank, peer, size, tag=0):
        key = self.key((rank + 1, peer, tag), True)
        self.lines.append(f"17 {time} L 0 PTP c{rank} {key} {size}")

    def receive(self, time, rank, peer, tag=0):
        self.lines.append(f"19 {time} L 0 PTP c{rank} {self.key((peer, rank + 1, tag), False)}")

    def write(self, folder):
        (folder / "run.trace").write_text("\n".join(self.lines) + "\n")
        return folder / "run.trace"


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("peer_offset", [0, 1])  # a rank, or in other versions an id
def test_sendrecv_joins_the_ranks_that_the_program_named(tmp_path, n, peer_offset):
    run, expected = SimGrid(n), {}
    for time, shift in enumerate(range(1, n)):
        for rank in range(n):
            run.enter(time, rank, "PMPI_Sendrecv")
            run.send(time, rank, (rank + shift) % n + peer_offset, 100 * rank + shift)
            expected[rank, (rank + shift) % n] = (1, 100 * rank + shift)
        for rank in range(n):
            run.receive(time + 0.25, rank, (rank - shift) % n + peer_offset)
            run.leave(time + 0.25, rank)
    found = stats(run.write(tmp_path))
    assert links(found) == expected and found["warnings"] == []
    assert {link["busy_ms"] for link in found["links"]} == {250}


def test_sendrecv_pairs_with_a_plain_receive(tmp_path):
    run = SimGrid(3)
    run.enter(0, 1, "PMPI_Sendrecv")
    run.send(0, 1, 2, 64)
    run.send(0, 0, 1 + 1, 32)
    run.receive(1, 2, 1 + 1)
    run.receive(1, 1, 0)
    run.leave(1, 1)
    assert links(stats(run.write(tmp_path))) == {(0, 1): (1, 32), (1, 2): (1, 64)}


def test_a_receive_of_any_tag_and_a_send_with_no_receive(tmp_path):
    run = SimGrid(3)
    run.enter(0, 1, "PMPI_Recv")
    run.send(1, 0, 1 + 1, 1000, tag=7)
    run.send(1, 0, 2 + 1, 500, tag=7)
    run.receive(3, 1, 0 + 1, tag=-444)
    run.leave(3, 1)
    found = stats(run.write(tmp_path))
    assert links(found) == {(0, 1): (1, 1000), (0, 2): (1, 500)}
    assert [link["busy_ms"] for link in found["links"]] == [2000, None]
    assert found["nodes"][1]["wait_ms"] == 1000 and found["warnings"] == []
    assert "no receive was recorded for 1 message" in found["notes"][0]


def test_akypuera_is_known_and_a_receive_from_any_source_is_paired(tmp_path):
    (tmp_path / "a.paje").write_text(
        f"#AKY_GIT_VERSION 1\n{HEADER}7 0 a P 0 rank0\n7 0 b P 0 rank1\n"
        "17 1 L 0 PTP b 1_0_0 64\n19 1.5 L 0 PTP a -1_0_1\n")
    found = stats(tmp_path / "a.paje")
    assert links(found) == {(1, 0): (1, 64)} and found["links"][0]["busy_ms"] == 500
    assert found["warnings"] == []


def test_old_names_for_a_size_and_for_the_container_to_destroy(tmp_path):
    definitions = {**DEFINITIONS, 8: "PajeDestroyContainer Time Type Container",
                   17: "PajeStartLink Time Type Container Value StartContainer Key Volume"}
    (tmp_path / "a.trace").write_text(
        header(definitions) + "7 0 a H 0 alpha\n7 0 b H 0 beta\n17 1 L 0 data a k 1000.000000\n"
        "19 2 L 0 data b k\n8 3 H a\n")
    assert links(stats(tmp_path / "a.trace")) == {(0, 1): (1, 1000)}


@pytest.mark.parametrize("name, loads, moved", [("paje-akypuera", 4, 16052),
                                                ("paje-simgrid-2010-volume", 65, 600005000)])
def test_public_files(name, loads, moved):
    found = stats(trace(name))
    assert (found["totals"]["loads"], found["moved_bytes"], found["warnings"]) == (loads, moved, [])


def test_parsec_has_nanoseconds_processes_and_links_that_are_only_dependencies(tmp_path):
    (tmp_path / "paje.trace").write_text(HEADER + """\
1 A0 0 "Application"
1 A3 A0 "Stream"
3 A4 A3 "CT_ST"
5 A5 A0 A3 A3 "remote_DAG_LINK"
5 A6 A0 A3 A3 "MPI_Comm"
7 0 m0 A0 0 "M0"
7 0 t0 A0 m0 "M0T0"
7 0 c0 A0 m0 "M0MPI"
7 0 m1 A0 0 "M1"
7 0 t1 A0 m1 "M1T0"
7 0 c1 A0 m1 "M1MPI"
10 0 t0 A4 "gemm"
10 0 t1 A4 "Waiting"
10 4e+07 t0 A4 "Waiting"
10 5e+07 t1 A4 "gemm"
10 9e+07 t1 A4 "Waiting"
18 4e+07 A6 0 "" c0 "0"
19 4.8e+07 A6 0 "" c1 "0"
18 4e+07 A5 0 "" t0 "0"
19 5e+07 A5 0 "" t1 "0"
""")
    found = json.loads(tilereel("stats", tmp_path, "--json", "--states").stdout)
    assert [node["name"] for node in found["nodes"]] == ["rank 0", "rank 1"]
    assert links(found) == {(0, 1): (1, None)} and found["links"][0]["busy_ms"] == 8
    assert found["nodes"][1]["wait_ms"] is None  # a worker with no task waits for no sender
    assert [state["duration_ms"] for state in found["states"] if state["name"] == "gemm"] == [80]


@pytest.mark.parametrize("content, words", [
    (bytes(8) + b"#PARSEC BINARY PROFILE \0\0" + bytes(99), ["PaRSEC", "profile2h5.py", "--COMM"]),
    (b"\x89HDF\r\n\x1a\n" + bytes(99), ["HDF5", "h5totrace.py"]),
    (b"0 init\n0 send 1 42 1 1\n0 finalize\n", ["time-independent", "smpirun -trace"]),
    (b"ti.txt_files/1700000000.5_rank-0.txt\n", ["time-independent", "smpirun -trace"]),
])
def test_other_formats_of_those_tools_are_refused_by_name(tmp_path, content, words):
    (tmp_path / "run").write_bytes(content)
    assert all(word in refusal("stats", tmp_path) for word in words)
    (tmp_path / "another.csv").write_text("time,event,node,matrix,x,y\n1,load,gpu0,A,0,0\n")
    assert all(word in refusal("stats", tmp_path / "run") for word in words)
