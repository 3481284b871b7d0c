"""Whatever goes wrong, no output is half-written, no temporary file is left, and an earlier output
is unharmed. Whatever is merely odd changes nothing."""

import functools
import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from fxt import Recording
from support import SANITIZED, THOROUGH, TILEREEL, recorded_bytes, refusal, slow, tilereel, trace

MOVIE = ["--frames", "6", "--size", "320x240"]
JOBS = {
    "a.gif": ["render", *MOVIE],
    "a.mp4": ["render", *MOVIE],
    "a.png": ["render", "--size", "320x240"],
    "%04d.png": ["render", *MOVIE],
    "a.csv": ["export"],
}
# As root, who may write anywhere, the program is run as `nobody`.
STRANGER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


class Day:
    """A trace, a folder for one kind of output, and a TMPDIR, all open to any user."""

    def __init__(self, root, name):
        self.root, self.name = root, name
        self.folder, self.scratch, self.trace = root / "out", root / "tmp", root / "run"
        for folder in (root, self.folder, self.scratch):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o777)
        self.trace.write_bytes(recorded_bytes("filtered"))
        self.trace.chmod(0o644)

    def arguments(self, *flags):
        return [*JOBS[self.name], self.trace, "-o", self.folder / self.name, *flags]

    def outputs(self):
        assert not list(self.scratch.iterdir())
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def good_outputs(self):
        """What an ordinary day gives. Each file is then replaced by an earlier output."""
        tilereel(*self.arguments())
        outputs = self.outputs()
        assert len(outputs) == (6 if "%" in self.name else 1) and all(outputs.values())
        for name in outputs:
            (self.folder / name).write_bytes(b"earlier")
        return outputs

    def as_stranger(self):
        return {"executable": shutil.copy(TILEREEL, self.root), **STRANGER}


@pytest.fixture(params=JOBS)
def day(request, monkeypatch):
    with tempfile.TemporaryDirectory() as root:
        day = Day(Path(root), request.param)
        monkeypatch.setenv("TMPDIR", str(day.scratch))
        yield day


def capping(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


def room(size):
    return capping(resource.RLIMIT_FSIZE, size)


def test_disk_fills_at_the_start_in_the_middle_or_at_the_last_byte(day):
    good = day.good_outputs()
    size = max(map(len, good.values()))
    for limit in (0, size // 2, size - 1):
        line = refusal(*day.arguments(), **room(limit))
        assert str(day.folder) in line and "free some space" in line
        assert day.outputs() == dict.fromkeys(good, b"earlier")


def test_disk_fills_while_unpacking(day):
    day.trace = trace("gemm")
    assert "set TMPDIR" in refusal(*day.arguments(), **room(100_000))
    assert day.outputs() == {}


def test_results_to_a_full_disk():
    with open("/dev/full", "w") as full:
        result = subprocess.run([TILEREEL, "stats", trace("gemm")], stdout=full,
                                stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "No space left" in result.stderr


def has_begun(folder):
    try:
        return any(path.stat().st_size for path in folder.rglob(".tilereel-*"))
    except FileNotFoundError:
        return False


def interrupt(arguments, number, ready, **options):
    """Sends the signal once `ready`. Returns the exit status."""
    with subprocess.Popen([TILEREEL, *arguments], stderr=subprocess.DEVNULL,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
                          **options) as process:
        while process.poll() is None and not ready():
            time.sleep(0.001)
        process.send_signal(number)
        return process.wait(60)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGUSR1])
def test_signal_in_mid_encode(day, number):
    good = day.good_outputs()
    flags = ["--size", "6000x6000"] if day.name == "a.png" else ["--frames", "9999"]
    if day.name == "a.csv":
        flags, run = [], Recording()
        tile = run.register("A" * 200, (0, 0))
        for _ in range(20_000):
            run.evict(run.use(tile))
        run.write(day.trace)
    # A short job can finish before the signal arrives.
    for _ in range(5):
        status = interrupt(day.arguments(*flags), number, lambda: has_begun(day.folder))
        if day.name not in ("a.png", "a.csv") or (day.folder / day.name).read_bytes() == b"earlier":
            break
        (day.folder / day.name).write_bytes(b"earlier")
    assert status == -number
    assert day.outputs() == dict.fromkeys(good, b"earlier")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGUSR2", "SIGALRM", "SIGPWR", "SIGRTMIN"])
def test_signal_while_waiting_for_input(day, name):
    day.trace = "-"
    status = interrupt(day.arguments(), signal.Signals[name], lambda: any(day.scratch.iterdir()),
                       stdin=subprocess.PIPE)
    assert status == -signal.Signals[name] and day.outputs() == {}


@functools.cache
def least_address_space():
    """In MiB, with which the system can load the program."""
    return next(size for size in range(32, 4096, 4) if tilereel(
        "--version", status=None, **capping(resource.RLIMIT_AS, size << 20)).returncode == 0)


def rising_limits(*arguments):
    """Runs the program with ever more memory. Yields after each refusal, and ends with success."""
    if SANITIZED:
        pytest.skip("a sanitizer reserves terabytes")
    for size in range(least_address_space(), 4096, 2 if THOROUGH else 24):
        result = tilereel(*arguments, status=None, **capping(resource.RLIMIT_AS, size << 20))
        if result.returncode == 0:
            assert result.stdout == tilereel(*arguments).stdout
            return
        # A library's own threads may complain too, before that line or after it.
        assert result.returncode == 1 and re.search("tilereel: .*out of memory", result.stderr)
        assert "damaged" not in result.stderr and "incomplete" not in result.stderr
        yield
    pytest.fail("no limit was enough")


def test_lack_of_memory_is_told_and_changes_no_output(day):
    good = day.good_outputs()
    refusals = [day.outputs() for _ in rising_limits(*day.arguments())]
    assert refusals == [dict.fromkeys(good, b"earlier")] * len(refusals)
    assert day.outputs() == good and (refusals or day.name == "a.csv")


@pytest.mark.parametrize(("spare_mib", "status"), [(16, 1), (1024, -signal.SIGABRT)])
def test_late_crash_is_blamed_on_memory_only_when_little_is_left(tmp_path, spare_mib, status):
    """Fontconfig aborts some calls after the one that ran out, when errno has changed."""
    if SANITIZED:
        pytest.skip("a sanitizer reserves terabytes")
    limit = capping(resource.RLIMIT_AS, (least_address_space() + spare_mib) << 20)
    with subprocess.Popen([TILEREEL, "stats", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                          env=os.environ | {"TMPDIR": str(tmp_path)}, text=True,
                          **limit) as process:
        while process.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.001)
        process.send_signal(signal.SIGABRT)
        assert process.wait(60) == status
        assert ("out of memory" in process.stderr.read()) == (status == 1)


@pytest.mark.parametrize("name", ["otf2-pdgemm-16", "mpi-1.4", "paje-phases"])
def test_lack_of_memory_in_a_reader_is_not_damage(name):
    assert list(rising_limits("stats", trace(name)))


@pytest.mark.parametrize("name", ["mpi-1.4", "otf2-pdgemm-16", "paje-phases"])
@slow
def test_few_open_files_are_not_damage(name):
    whole = tilereel("compare", trace(name), trace(name), "--csv")
    for count in range(5, 14):
        result = tilereel("compare", trace(name), trace(name), "--csv", status=None,
                          **capping(resource.RLIMIT_NOFILE, count))
        if result.returncode != 0 and count < 9:
            assert result.returncode == 1 and "ulimit -n" in result.stderr
            assert "damaged" not in result.stderr
        else:
            assert (result.stdout, result.stderr) == (whole.stdout, whole.stderr)


def test_output_through_a_dangling_link(day):
    good = day.good_outputs()
    (day.root / "kept").mkdir()
    for name in good:
        (day.folder / name).unlink()
        (day.folder / name).symlink_to(f"../kept/{name}")
    tilereel(*day.arguments())
    assert {path.name: path.read_bytes() for path in (day.root / "kept").iterdir()} == good
    assert all((day.folder / name).is_symlink() for name in good)


def test_output_that_is_a_ring_of_links(tmp_path):
    (tmp_path / "a.csv").symlink_to("a.csv")
    assert "not a regular file" in refusal("export", trace("gemm"), "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").is_symlink()


def run_into_closed_pipe(*arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        return subprocess.run([TILEREEL, *arguments], stdout=pipe, stderr=pipe).returncode


def test_closed_pipe_or_no_streams_at_all(day):
    good = day.good_outputs()
    assert run_into_closed_pipe(*day.arguments()) == 0
    assert day.outputs() == good
    subprocess.run([TILEREEL, *day.arguments()], preexec_fn=lambda: os.closerange(0, 3), check=True)
    assert day.outputs() == good


def test_results_to_a_closed_pipe():
    assert run_into_closed_pipe("state", trace("gemm"), "--csv") == 0


def test_read_only_folder(day):
    good = day.good_outputs()
    day.folder.chmod(0o555)
    assert "Permission denied; write elsewhere" in refusal(*day.arguments(), **day.as_stranger())
    assert day.outputs() == dict.fromkeys(good, b"earlier")


def test_no_writable_home(day, monkeypatch):
    good = day.good_outputs()
    monkeypatch.setenv("HOME", str(day.root / "absent" / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    options = day.as_stranger()
    day.root.chmod(0o555)
    assert "Fontconfig" not in tilereel(*day.arguments(), **options).stderr
    assert day.outputs() == good


def test_no_fonts(day, monkeypatch):
    good = day.good_outputs()
    (day.root / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{day.root}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(day.root / "fonts.conf"))
    result = tilereel(*day.arguments(), status=None)
    about_fonts = [line for line in result.stderr.splitlines() if "font" in line.lower()]
    if day.name == "a.csv":
        assert (result.returncode, about_fonts, day.outputs()) == (0, [], good)
        return
    assert len(about_fonts) == 1 and about_fonts[0].startswith("tilereel: "), result.stderr
    assert result.returncode in (0, 1) and day.outputs().keys() == good.keys()
    assert {data == b"earlier" for data in day.outputs().values()} == {result.returncode == 1}


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if not Path("/usr/share/i18n/locales/fr_FR").exists():
        pytest.skip("the French locale's source is not installed (Debian: locales)")
    subprocess.run(["localedef", "-i", "fr_FR", "-f", "UTF-8", folder / "fr_FR.UTF-8"], check=True)
    settings = {"LOCPATH": str(folder), "LC_ALL": "fr_FR.UTF-8", "LANG": "fr_FR.UTF-8",
                "LANGUAGE": "fr"}
    assert subprocess.check_output(["locale", "decimal_point"], env=settings) == b",\n"
    return settings


def test_french_locale(day, french):
    good = day.good_outputs()
    tilereel(*day.arguments(), env=os.environ | french)
    assert day.outputs() == good


def test_french_locale_in_results_and_flags(french):
    for command in (["stats"], ["stats", "--json"], ["state", "--at", "0.5s"]):
        assert (tilereel(*command, trace("gemm"), env=os.environ | french).stdout
                == tilereel(*command, trace("gemm")).stdout)


def test_invalid_utf8_and_escapes_in_names(day):
    """They give what their clean forms give. Standard error is decoded strictly."""
    def outputs(name):
        run = Recording()
        run.use(run.register(name, (0, 0)))
        day.trace = run.write(day.root / os.fsdecode(name))
        result = tilereel(*day.arguments())
        assert "\x1b" not in result.stderr + result.stdout and "WARNING" not in result.stderr
        return day.outputs()

    assert outputs(b"\x1b[31m<b>&\xff\n%s") == outputs("\ufffd[31m<b>&\ufffd\ufffd%s".encode())
    day.trace = day.root / os.fsdecode(b"absent\x1b[2J\xff")
    assert "absent\ufffd[2J\ufffd: No such file" in refusal(*day.arguments())


@pytest.mark.parametrize("odd", ["my run 100%", "%s%n %20x", "file:é\udcff"])
def test_odd_folders(day, odd, monkeypatch):
    good = day.good_outputs()
    monkeypatch.chdir(day.root)
    day.folder = Path(odd)
    day.folder.mkdir()
    tilereel(*day.arguments())
    assert day.outputs() == good


def test_output_never_replaces_its_input(day):
    before = day.trace.read_bytes()
    for name in day.good_outputs():
        (day.folder / name).unlink()
        os.link(day.trace, day.folder / name)
    assert "never overwritten" in refusal(*day.arguments())
    assert set(day.outputs().values()) == {before}
