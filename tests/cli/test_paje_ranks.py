"""Paje files from SimGrid and other writers."""

import subprocess

import pytest

from paje import DEFINITIONS, header
from support import need, refusal, stats, tilereel, trace, traffic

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


def states(path):
    return {state["name"]: (state["count"], state["duration_ms"])
            for state in stats(path, "--states")["states"]}


def test_set_state_ends_every_state_on_the_stack(written):
    path = written("7 0 a 1 0 host\n10 0 a S idle\n11 1 a S busy\n11 1.5 a S io\n10 2 a S off\n"
                   "8 10 a 1\n")
    assert states(path) == {"idle": (1, 2000), "busy": (1, 1000), "io": (1, 500), "off": (1, 8000)}


def test_stacked_states_are_those_of_pj_dump():
    found = states(trace("paje-simgrid-stacked-states"))
    assert [found[name][1] for name in ("free", "reconfigure", "violation-det")] == [
        53_550_000, 1_637_000, 99_761.146]


@pytest.mark.parametrize("value", ["r 4", "PMPI_Recv 4", "PMPI_Wait 4"])
def test_field_that_the_definition_lacks_is_no_part_of_a_state(written, value):
    path = written(RANKS + f"11 0 b S {value}\n17 1 L 0 PTP a k 4\n19 2 L 0 PTP b k\n12 2 b S\n")
    assert list(states(path)) == ["PMPI_Wait" if "Wait" in value else "PMPI_Recv"]
    assert stats(path)["nodes"][0]["wait_ms"] == 1000
    assert "is read without them" in tilereel("stats", path).stderr


def test_defined_values_tell_a_name_with_blanks_from_a_further_field(written):
    path = written('7 0 a 1 0 one\n6 1 S set "0 0 0"\n6 2 S "set up" "0 0 0"\n10 0 a S set up\n'
                   '10 1 a S 1 64\n10 3 a S step 2\n8 7 a 1\n')
    assert states(path) == {"set up": (1, 1000), "set": (1, 2000), "step 2": (1, 4000)}


def test_alias_of_a_links_value_is_no_size(written):
    path = written(RANKS + '6 8 L PTP "0 0 0"\n18 1 L 0 8 a k\n19 2 L 0 8 b k\n')
    assert stats(path)["nodes"][0]["loaded_bytes"] is None


def test_unit_of_an_unknown_writer_is_said(written):
    link = "17 1 L 0 PTP a k 8\n19 2 L 0 PTP b k\n"
    unknown = written("7 0 a 1 0 client\n7 0 b 1 0 server\n" + link)
    assert "seconds are assumed" in tilereel("stats", unknown, "--states", "--csv").stderr
    assert tilereel("stats", written(RANKS + link)).stderr == ""


def test_containers_alone_are_refused(written):
    assert "this SimGrid trace has no events" in refusal("stats", written(RANKS))


EZTRACE = """\
1 CT_Process 0 Process
1 CT_Thread CT_Process Thread
3 ST_Thread CT_Thread "Thread state"
6 STV_MPI_Recv ST_Thread Receiving "1 0 0"
6 STV_MPI_BCast ST_Thread MPI_BCast "0 1 0"
7 0 "P#0" CT_Process 0 "P#0"
7 0 t0 CT_Thread "P#0" "P#0_T#7"
7 0 "P#1" CT_Process 0 "P#1"
7 0 t1 CT_Thread "P#1" "P#1_T#7"
11 1 t1 ST_Thread STV_MPI_Recv
18 2.5 L_MPI_P2P 0 "src=0, dest=1, len=768, tag=1f" t0 k
19 3 L_MPI_P2P 0 "src=0, dest=1, len=768, tag=1f" t1 k
12 3 t1 ST_Thread
11 4 t0 ST_Thread STV_MPI_BCast
11 4.5 t1 ST_Thread STV_MPI_BCast
18 4 L_MPI_Coll 0 "src=0, dest=1" t0 c
19 6 L_MPI_Coll 0 "src=0, dest=1" t1 c
12 6 t0 ST_Thread
12 6 t1 ST_Thread
18 7 GOMP_Section_Link 0 section t0 s
19 8 GOMP_Section_Link 0 section t0 s
"""


def test_eztrace_has_milliseconds_sizes_in_values_and_links_that_are_no_messages(written):
    path = written(EZTRACE)
    found = stats(path)
    assert traffic(found) == [{"from": "r0n0", "to": "r1n0", "transfers": 1, "bytes": 768}]
    assert found["window"] == {"from_ms": 2.5, "to_ms": 3}
    assert [(node["wait_ms"], node["collective_ms"]) for node in found["nodes"]] == [
        (0, 2), (1.5, 1.5)]
    assert tilereel("stats", path).stderr == ""


def test_eztrace_run_of_collectives_alone():
    path = trace("paje-eztrace1-collectives")
    found = stats(path)
    assert found["links"] == [] and [node["loads"] for node in found["nodes"]] == [0] * 5
    assert round(found["window"]["to_ms"]) == 20
    assert "collectives but no send or receive" in tilereel("stats", path).stderr


def test_link_to_a_container_that_is_no_rank_is_not_dropped_in_silence(written):
    path = written(RANKS + "7 0 s 1 0 server\n17 1 L 0 PTP a k 8\n19 2 L 0 PTP b k\n"
                   "17 2 L 0 PTP a l 8\n19 3 L 0 PTP s l\n")
    [warning] = stats(path)["warnings"]
    assert "a link does not join two ranks" in warning


@pytest.mark.parametrize("form", ["{}", "site-{}.example.org"])
def test_pictures_call_containers_by_what_differs_in_their_names(written, tmp_path, form):
    need("pdftotext")
    path = written(f"7 0 x 1 0 {form.format('server')}\n7 0 y 1 0 {form.format('client')}\n"
                   "18 1 L 0 64 y k\n19 2 L 0 64 x k\n")
    tilereel("render", path, "-o", tmp_path / "a.pdf")
    words = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True).split()
    assert words.count("server") == words.count("client") == 3  # a row, a column and a disc
