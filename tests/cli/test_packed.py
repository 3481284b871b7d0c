"""A run gives the same figures however it is packed, named or piped."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import tarfile

import pytest

from support import recorded_bytes, refusal, stats, tilereel, trace

FILES = [f"prof_file_demo_{rank}" for rank in range(4)]
PACKERS = {
    "": lambda data: data,
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: subprocess.run(["zstd"], input=data, capture_output=True,
                                        check=True).stdout,
}


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


def tarball(members, tar_format=tarfile.PAX_FORMAT):
    """`members` maps a name to bytes, or to the type and the target of a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tar_format) as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname = content
                content = b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def ranks(prefix=""):
    return {prefix + file: recorded_bytes("mpi-1.4", file) for file in FILES}


def written(path, data):
    path.write_bytes(data)
    return path


def piped(path):
    return subprocess.Popen(["cat", path], stdout=subprocess.PIPE)


@pytest.mark.parametrize("ending", PACKERS)
def test_file_is_told_by_content_from_a_name_or_a_pipe(tmp_path, ending):
    path = written(tmp_path / "misnamed.txt", PACKERS[ending](recorded_bytes("stock-sgemm")))
    wanted = tilereel("stats", trace("stock-sgemm"), "--json").stdout
    assert tilereel("stats", path, "--json").stdout == wanted
    with path.open("rb") as file:
        assert tilereel("stats", "-", "--json", stdin=file).stdout == wanted
    for name in ("-", "/dev/stdin"):
        with piped(path) as cat:
            assert tilereel("stats", name, "--json", stdin=cat.stdout).stdout == wanted


@pytest.mark.parametrize("ending", PACKERS)
def test_tarball(tmp_path, ending):
    path = written(tmp_path / f"run.tar{ending}", PACKERS[ending](tarball(ranks("run/"))))
    assert stats(path) == stats(trace("mpi-1.4"))
    with piped(path) as cat:
        assert '"tasks": 220' in tilereel("stats", "-", "--json", stdin=cat.stdout).stdout


@pytest.mark.parametrize("tar_format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("prefix", ["", "./", "/home/me/scratch/project/runs/today/", "../../",
                                    "résultats 100%/", "long" * 40 + "/"])
def test_tarball_with_any_path_to_the_run(tmp_path, prefix, tar_format):
    path = written(tmp_path / "run.tar", tarball(ranks(prefix), tar_format))
    assert stats(path) == stats(trace("mpi-1.4"))


def test_tarball_of_packed_files_and_clutter(tmp_path):
    members = {f"run/{name}.gz": gzip.compress(data) for name, data in ranks().items()}
    members |= {"run/._prof_file_demo_0": b"\0\5\26\7", "run/job.log": b"done\n", "run/empty": b""}
    assert stats(written(tmp_path / "run.tar", tarball(members))) == stats(trace("mpi-1.4"))


def test_hard_link_in_a_tarball_is_its_file(tmp_path):
    members = ranks("run/")
    members[".store"] = members.pop(f"run/{FILES[2]}")
    members[f"run/{FILES[2]}"] = (tarfile.LNKTYPE, ".store")
    assert stats(written(tmp_path / "run.tar", tarball(members))) == stats(trace("mpi-1.4"))


def test_tarball_touches_nothing_outside(tmp_path):
    kept = written(tmp_path / "kept", b"mine")
    members = {"door": (tarfile.SYMTYPE, str(tmp_path)), "door/kept": b"theirs",
               "twin": (tarfile.LNKTYPE, str(kept)), "./twin": b"theirs", str(kept): b"theirs",
               f"../../{os.path.relpath(tmp_path, tmp_path.parent)}/kept": b"theirs"}
    assert "not a trace" in refusal("stats", written(tmp_path / "a.tar", tarball(members)))
    assert kept.read_bytes() == b"mine"


def test_tarball_with_two_runs_lists_them(tmp_path):
    line = refusal("stats", written(tmp_path / "all.tar", tarball(ranks("a/") | ranks("b/"))))
    assert "all.tar/a, " in line and "all.tar/b)" in line


def test_cut_tarball(tmp_path):
    data = tarball(ranks())
    assert "cut or damaged" in refusal("stats", written(tmp_path / "a.tar", data[:len(data) // 2]))


@pytest.mark.parametrize("ending", [".gz", ".xz", ".zst"])
def test_cut_packing_is_noticed_even_when_the_trace_looks_whole(tmp_path, ending):
    data = PACKERS[ending](recorded_bytes("gemm") + os.urandom(1 << 20))
    path = written(tmp_path / "run", data[:-1000])
    assert "incomplete" in tilereel("stats", path).stderr
    with piped(path) as cat:
        assert "incomplete" in tilereel("stats", "-", stdin=cat.stdout).stderr


def test_folder_says_why_its_file_cannot_be_read(tmp_path):
    written(tmp_path / "prof_file_me_0.xz", lzma.compress(recorded_bytes("gemm"))[:200])
    assert "prof_file_me_0.xz: cannot be unpacked" in refusal("stats", tmp_path)


def test_empty_standard_input():
    assert "standard input: is empty" in refusal("stats", "-", input="")


def test_no_place_to_unpack(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    assert "set TMPDIR" in refusal("stats", trace("gemm"))


def test_link_to_its_own_folder_ends(tmp_path):
    (tmp_path / "loop").symlink_to(".")
    assert "holds no trace" in refusal("stats", tmp_path)


def test_zstd_with_a_long_window_is_not_called_damaged(tmp_path):
    packed = subprocess.run(["zstd", "--long=28"], input=recorded_bytes("gemm"),
                            capture_output=True, check=True).stdout
    for path in (written(tmp_path / "prof_file_me_0.zst", packed), tmp_path):
        line = refusal("stats", path)
        assert "zstd -d --long=31" in line and "copy it again" not in line


def test_file_that_cannot_be_read_beside_a_trace_is_named(tmp_path):
    written(tmp_path / "prof_file_me_0", recorded_bytes("mpi-1.4"))
    written(tmp_path / "prof_file_me_1.xz", lzma.compress(recorded_bytes("mpi-1.4"))[:200])
    assert "prof_file_me_1.xz: cannot be unpacked" in tilereel("stats", tmp_path).stderr


STARVZ = {
    "paje.worker_state.csv": b"Nature, ResourceId, Type, Start, End, Duration, Depth, Value\n",
    "rec.tasks.csv": b"Control,JobId,SubmitOrder,SubmitTime,Handles,MPIRank,Name\n",
    "application.parquet": b"PAR1\x15\x04",
}


@pytest.mark.parametrize("name", STARVZ)
def test_starvz_tables_are_refused_as_such_and_hide_no_trace(tmp_path, name):
    written(tmp_path / name, STARVZ[name])
    written(tmp_path / "platform_file.rec",
            b"%rec: memory_workers\n\nMemoryNode: 0\nName: NUMA 0\n\nModel: gemm\nFootprint: 8\n")
    line = refusal("stats", tmp_path)
    assert "StarVZ" in line and "give the prof_file_*" in line
    (tmp_path / "fxt").mkdir()
    written(tmp_path / "fxt/prof_file_me_0", recorded_bytes("gemm"))
    assert "512 tasks" in tilereel("stats", tmp_path).stdout
