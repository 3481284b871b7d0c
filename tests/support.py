"""What the tests share: the built program, and the recorded runs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TILEREEL = os.environ.get("TILEREEL", str(ROOT / "build" / "tilereel"))
SANITIZED = bool(os.environ.get("TILEREEL_SANITIZE"))
SHARED = ROOT.parent / "shared"


def tilereel(*arguments, status=0, **options):
    """Runs the program, checks its exit status unless that is None, and returns the result."""
    options.setdefault("timeout", 600)
    result = subprocess.run([TILEREEL, *map(str, arguments)], capture_output=True,
                            encoding="utf-8", **options)
    assert status is None or result.returncode == status, result.stderr
    return result


def stats(*arguments):
    return json.loads(tilereel("stats", *arguments, "--json").stdout)


def trace(name):
    """A recorded run's folder. Skips the test if the run is neither shipped nor in ../shared."""
    for folder in (ROOT / "examples/traces", ROOT / "tests/traces", SHARED / "traces",
                   SHARED / "public"):
        if (folder / name).exists():
            return folder / name
    pytest.skip(f"the run {name} is not shipped, and is not in ../shared")


def truth(name):
    return json.loads((trace(name) / "truth.json").read_text())
