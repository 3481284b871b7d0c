"""libfxt and libotf2 run in child processes, which must bear whatever tilereel itself bears."""

import json
import os
import signal
import subprocess

import pytest

from support import TILEREEL, trace, truth

WITHOUT = os.environ.get("TILEREEL_WITHOUT", "")
RUNS = [pytest.param(name, marks=pytest.mark.skipif(library in WITHOUT, reason=f"no lib{library}"))
        for name, library in [("mpi-1.4", "fxt"), ("otf2-pdgemm-16", "otf2")]]


@pytest.mark.parametrize("name", RUNS)
def test_hangups_under_nohup(name, tmp_path):
    """A closing terminal sends SIGHUP to the whole process group."""
    with open(tmp_path / "stats.json", "w") as output, subprocess.Popen(
            [TILEREEL, "stats", trace(name), "--json"], stdout=output, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        while process.poll() is None:
            os.killpg(process.pid, signal.SIGHUP)
    assert process.returncode == 0
    found = json.loads((tmp_path / "stats.json").read_text())
    assert found["warnings"] == []
    assert (sum(link["bytes"] for link in found["links"])
            == sum(link["bytes"] for link in truth(name)["reported"]["links"]))


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("closed", [2, 3], ids=["input and output", "all three"])
def test_closed_standard_streams(name, closed, tmp_path):
    command = [TILEREEL, "export", trace(name), "-q", "-o"]
    subprocess.run([*command, tmp_path / "open.csv"], check=True)
    subprocess.run([*command, tmp_path / "closed.csv"], check=True,
                   preexec_fn=lambda: os.closerange(0, closed))
    assert (tmp_path / "closed.csv").read_text() == (tmp_path / "open.csv").read_text()
