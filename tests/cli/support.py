"""What the tests share: the built program, and the recorded runs."""

import json
import lzma
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TILEREEL = os.environ.get("TILEREEL", str(ROOT / "build" / "tilereel"))
SANITIZED = bool(os.environ.get("TILEREEL_SANITIZE"))
# CI sets it. The tests then try more damaged files, more moments and more runs.
THOROUGH = bool(os.environ.get("TILEREEL_THOROUGH"))
# CI also has time for the slow tests, which would take `scripts/test` past four minutes.
HAS_TIME = THOROUGH or SANITIZED
NO_TIME = "it is slow; set TILEREEL_THOROUGH=1"
slow = pytest.mark.skipif(not HAS_TIME, reason=NO_TIME)
SHARED = ROOT.parent / "shared"
CAMPAIGN = sorted((ROOT / "examples/campaign").iterdir())
CAMPAIGN_KEY = ["--key", "{sched}-n{n}-m{mem}"]
AWKWARD = '</script><b>&"\\%_'  # a name that no output may take for markup


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed; `scripts/install-packages ci` adds it")


def tilereel(*arguments, status=0, **options):
    """Runs the program, checks its exit status unless that is None, and returns the result."""
    options.setdefault("timeout", 600)
    result = subprocess.run([TILEREEL, *map(str, arguments)], capture_output=True,
                            encoding="utf-8", **options)
    assert status is None or result.returncode == status, result.stderr
    return result


def stats(*arguments):
    return json.loads(tilereel("stats", *arguments, "--json").stdout)


def why(*arguments):
    return json.loads(tilereel("why", *arguments, "--json").stdout)


def trace(name):
    """A recorded run's folder. Skips the test if the run is neither shipped nor in ../shared."""
    for folder in (ROOT / "examples/traces", ROOT / "tests/traces", SHARED / "traces",
                   SHARED / "programs", SHARED / "applications", SHARED / "public"):
        if (folder / name).exists():
            return folder / name
    pytest.skip(f"the run {name} is not shipped, and is not in ../shared")


def truth(name):
    return json.loads((trace(name) / "truth.json").read_text())


def hindsight(name):
    """What a separate replay found of each GPU's evictions, and of its loads under each policy."""
    return json.loads((trace(name) / "hindsight.json").read_text())["nodes"]


def traffic(run):
    """The links of what `stats` gave, with only the keys that a runtime's own counters have."""
    keys = "from", "to", "transfers", "bytes"
    return [{key: link[key] for key in keys} for link in run["links"]]


def refusal(*arguments, status=1, **options):
    """The one line with which the program refuses. It prints no result."""
    result = tilereel(*arguments, status=status, **options)
    lines = [line for line in result.stderr.splitlines() if ": warning: " not in line]
    assert result.stdout == "" and len(lines) == 1, result.stderr
    assert lines[0].startswith("tilereel: ")
    return lines[0]


def capped(memory_mib, seconds):
    """Options that run the program under caps on its memory and CPU time, and on each child's.
    A sanitizer needs far more of both, so it gets no cap on memory and a looser one on time."""
    def apply():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if SANITIZED else 1),) * 2)
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mib << 20,) * 2)
    return {"preexec_fn": apply}


def recorded_bytes(name, file="prof_file_demo_0"):
    """One file of a recorded run, unpacked."""
    return lzma.decompress((trace(name) / f"{file}.xz").read_bytes())


def save_figures(path, **totals):
    """Writes the least of a saved `stats --json` that stands for a run with those totals."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"totals": totals}))
    return path


def run_script(script, folder):
    """Runs commands of the manual in `folder`, as if it were the project's, and checks that each
    output was written. Returns what they printed."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "tests").symlink_to(ROOT / "tests")
    (folder / "build").mkdir()
    (folder / "build/tilereel").symlink_to(TILEREEL)
    result = subprocess.run(["bash", "-e", "-c", script], cwd=folder, capture_output=True,
                            text=True,
                            env={**os.environ, "PATH": f"{folder}/build:{os.environ['PATH']}"})
    assert result.returncode == 0, result.stderr
    for output in re.findall(r" -o (\S+)", script):
        assert any(path.stat().st_size for path in folder.rglob(Path(output).name)), output
    return result.stdout
