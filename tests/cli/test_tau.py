"""TAU traces, and the files beside them and beside OTF2 archives that hold no timed messages."""

import io
import lzma
import shutil
import struct
import tarfile

import pytest

from support import stats, tilereel, trace, traffic, truth

EDF = """\
8 dynamic_trace_events
# FunctionId Group Tag "Name Type" Parameters
1 TAU_USER | IO 0 "say("-7 MPI_Barrier") " EntryExit
2 MPI 0 "MPI_Recv()  " EntryExit
3 MPI 0 "MPI_Allreduce()  " EntryExit
4 TAUEVENT 0 "MPI_Barrier size" TriggerValue
60000 TRACER 0 "EV_INIT" none
60003 TRACER 0 "FLUSH_CLOSE" none
60007 TAU_MESSAGE -7 "MESSAGE_SEND" par
60008 TAU_MESSAGE -8 "MESSAGE_RECV" par
"""
INIT, CLOSE, SEND, RECEIVE = 60000, 60003, 60007, 60008
EPOCH = 1_700_000_000_000_000


def envelope(peer, size, tag=0):
    return int.from_bytes(bytes([size & 255, size >> 8 & 255, tag & 255, peer & 255,
                                 size >> 16 & 255, size >> 24 & 3, tag >> 8, peer >> 8]), "little")


def write_thread(folder, rank, events, order="<", thread=0, edf=EDF, epoch=EPOCH):
    """Each event is (milliseconds, id, parameter)."""
    events = [(0, INIT, 3), *events, (100, CLOSE, 0)]
    (folder / f"events.{rank}.edf").write_bytes(edf.encode())
    (folder / f"tautrace.{rank}.0.{thread}.trc").write_bytes(b"".join(
        struct.pack(order + "iHHQQ", event, rank, thread, parameter % 2**64, epoch + time * 1000)
        for time, event, parameter in events))


def write_pair(folder, **options):
    message = (1 << 26) - 3, 0x1234
    write_thread(folder, 0, [(1, 1, 1), (30, SEND, envelope(1, *message)), (31, 1, -1),
                             (32, SEND, envelope(0xfffe, 1)), (33, 4, 1), (40, 3, 1), (47, 3, -1)],
                 **options)
    write_thread(folder, 1, [(10, 2, 1), (34, RECEIVE, envelope(0, *message)), (34, 2, -1),
                             (45, 3, 1), (47, 3, -1)], **options)


@pytest.fixture
def fox(tmp_path):
    return shutil.copytree(trace("tau-fox"), tmp_path / "fox", copy_function=shutil.copyfile)


def fox_links(*paths):
    return traffic(stats(*paths)) == truth("tau-fox")["reported"]["links"]


def refusal(*paths):
    lines = tilereel("stats", *paths, status=1).stderr.splitlines()
    assert len(lines) == 1
    return lines[0]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("edf", [EDF, "\ufeff" + EDF.replace("\n", "\r\n\r\n"),
                                 EDF.replace(" ", "\t")], ids=["plain", "windows", "tabs"])
def test_a_known_run(tmp_path, order, edf):
    write_pair(tmp_path, order=order, edf=edf)
    found = stats(tmp_path)
    assert traffic(found) == [{"from": "r0n0", "to": "r1n0", "transfers": 1, "bytes": 67108861}]
    assert found["window"] == {"from_ms": 30, "to_ms": 34}
    assert [node["wait_ms"] for node in found["nodes"]] == [0, 20]
    assert [node["collective_ms"] for node in found["nodes"]] == [7, 2]
    assert found["warnings"] == []


def test_peers_and_tags_have_sixteen_bits(tmp_path):
    write_thread(tmp_path, 0, [(5, SEND, envelope(300, 1, 0x101)), (9, SEND, envelope(300, 1, 1))])
    write_thread(tmp_path, 300, [(2, 2, 1), (10, RECEIVE, envelope(0, 1, 1)), (10, 2, -1)])
    found = stats(tmp_path)
    assert [link["to"] for link in found["links"]] == ["r300n0"]
    assert found["nodes"][300]["wait_ms"] == 7
    assert "ranks 1, 2, 3, 4, 5, 6, 7, 8 and 291 more" in found["warnings"][0]


def test_an_offset_clock_is_corrected(tmp_path):
    write_thread(tmp_path, 0, [(50, SEND, envelope(1, 8))])
    write_thread(tmp_path, 1, [])
    write_thread(tmp_path, 1, [(20, RECEIVE, envelope(0, 8))], thread=1)
    found = stats(tmp_path)
    assert found["window"] == {"from_ms": 50, "to_ms": 50}
    assert "by up to 30.0 ms (rank 1)" in found["notes"][0]
    assert [worker["node"] for worker in found["workers"]] == ["r0n0", "r1n0", "r1n0"]


def test_both_forms_of_a_run_agree(fox):
    assert fox_links(fox)
    assert stats(fox)["nodes"] == stats(fox / "fox.trc")["nodes"]
    assert stats(fox) == stats(*sorted(fox.glob("tautrace.*")))
    assert stats(fox / "fox.trc", fox / "tau.edf")["warnings"] == []


def test_packed_files_and_a_tarball(fox, tmp_path):
    for path in list(fox.iterdir()):
        path.with_name(path.name + ".xz").write_bytes(lzma.compress(path.read_bytes()))
        path.unlink()
    with tarfile.open(tmp_path / "fox.tar", "w") as tarball:
        tarball.add(fox, "fox")
    assert fox_links(fox) and fox_links(fox / "fox.trc.xz") and fox_links(tmp_path / "fox.tar")


@pytest.mark.parametrize("keep", [0, 24, 240, 251, 647])
def test_a_cut_rank_is_said_to_be(fox, keep):
    path = fox / "tautrace.1.0.0.trc"
    path.write_bytes(path.read_bytes()[:keep])
    assert "incomplete: events of rank 1 " in stats(fox)["warnings"][0]
    assert fox_links(fox)


def test_definitions_that_are_missing_cut_or_foreign(fox):
    (fox / "events.2.edf").unlink()
    assert "does not define the events of" in refusal(fox)
    (fox / "tau.edf").unlink()
    assert "needs events.2.edf" in refusal(fox)
    assert "needs the merged .edf" in refusal(fox / "fox.trc")
    (fox / "events.2.edf").write_text((fox / "events.1.edf").read_text().split("60007")[0])
    assert "events.2.edf does not define" in refusal(fox)


def test_two_runs_are_not_mixed(fox, tmp_path):
    write_pair(tmp_path)
    assert "different runs" in refusal(fox, tmp_path)
    shutil.copy(fox / "fox.trc", fox / "again.trc")
    assert "several runs" in refusal(fox / "fox.trc", fox / "again.trc")


def test_a_file_left_by_an_earlier_run(tmp_path):
    write_pair(tmp_path)
    write_thread(tmp_path, 2, [(5, SEND, envelope(0, 8))], epoch=EPOCH - 60 * 10**6)
    assert "ranks 0 and 2 ran 59.9 s apart" in stats(tmp_path)["warnings"][0]


def test_a_rank_past_the_limit(tmp_path):
    write_thread(tmp_path, 4096, [])
    assert "more than 4,096 ranks" in refusal(tmp_path)


def test_a_process_whose_peers_were_spawned():
    assert "holds one process" in refusal(trace("tau-spawn-parent-1"))


def cubex():
    content, data = io.BytesIO(), b"CUBEX.DATA" + bytes(8)
    with tarfile.open(fileobj=content, mode="w", format=tarfile.USTAR_FORMAT) as tarball:
        member = tarfile.TarInfo("0.data")
        member.size = len(data)
        tarball.addfile(member, io.BytesIO(data))
    return content.getvalue()


UNTIMED = {
    "Cube profile": cubex(),
    "TAU profile": b"3 templated_functions_MULTI_TIME\n# Name Calls Subrs\n",
    "SLOG2": b"\0\x0aSLOG 2.0.6\0\2",
    "VTF": b"CLKPERIOD 1.0E-06\nNCPUS 4\n",
    "worst waits": b"PatternName Count Mean\n",
}


@pytest.mark.parametrize("kind", UNTIMED)
def test_a_file_with_no_timed_messages_says_what_to_record(tmp_path, kind):
    (tmp_path / "file").write_bytes(UNTIMED[kind])
    for path in tmp_path, tmp_path / "file":
        message = refusal(path)
        assert message.startswith(f"tilereel: {tmp_path}/file: is ") and kind in message
        assert "TAU_TRACE=1" in message or "SCOREP_ENABLE_TRACING=true" in message


@pytest.mark.parametrize("kind", UNTIMED)
def test_it_stands_for_the_trace_beside_it(fox, kind):
    (fox / "file").write_bytes(UNTIMED[kind])
    assert fox_links(fox / "file")
    assert "TAU trace beside it" in stats(fox / "file")["warnings"][0]
    assert stats(fox)["warnings"] == []


def test_a_real_cube_profile():
    path = trace("cube-kripke-8") / "profile.cubex"
    assert refusal(path) == refusal(path.parent)
    assert "is a Cube profile" in refusal(path)
