"""What worked with each earlier release still works. tests/releases/record stored the samples, with
that release's own program."""

import csv
import json
import lzma
import re

import pytest

from pictures import still
from support import HAS_TIME, ROOT, run_script, slow, stats, tilereel, trace

# By release, the results that have since been corrected; docs/upgrading.md tells users of them.
# Their keys must stay, with values of the same type.
SINCE_1_1 = (r"worst\.waits|needless_evictions|time_ms\.\w+$|"
             r"\b(computing|loading|making_room|idle|floor)_ms$|"
             r"divergence\.|diverges_at_task|bound_by")
CORRECTED = {"1.0.0": SINCE_1_1 + r"|tile\.events",
             "1.1.0": SINCE_1_1}
PROSE = r"(notes|warnings)$"


def samples(part):
    """Pairs of a release and one of its samples of that kind; with no time, of the latest."""
    found = []
    for path in sorted((ROOT / "tests/releases").glob(f"*/{part}.json.xz"))[0 if HAS_TIME else -1:]:
        stored = json.loads(lzma.decompress(path.read_bytes()))
        named = stored if isinstance(stored, dict) else {each["command"]: each for each in stored}
        found += [pytest.param(path.parent.name, name, sample, id=f"{path.parent.name} {name}")
                  for name, sample in named.items()]
    assert found
    return pytest.mark.parametrize("release, name, sample", found)


def check_kept(release, old, new, path=""):
    """`new` has all that `old` has. It may have further keys."""
    corrected = re.search(f"{CORRECTED.get(release, PROSE)}|{PROSE}", path)
    if isinstance(old, dict):
        for key, value in old.items():
            check_kept(release, value, new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert isinstance(new, list) and (corrected or len(old) == len(new)), path
        for pair in zip(old, new):
            check_kept(release, *pair, path)
    elif corrected:
        assert None in (old, new) or isinstance(old, str) == isinstance(new, str), path
    else:
        assert old == new, path


@samples("flags")
def test_commands_keep_their_flags(release, name, sample):
    listed = re.findall(r"^  ((?:-., )?--[a-z-]+)", tilereel(name, "--help").stdout, re.M)
    assert sample and set(sample) <= set(listed)


@samples("manual")
@slow
def test_documented_commands_run(release, name, sample, tmp_path):
    run_script(sample, tmp_path)


@samples("answers")
def test_statuses_fields_and_figures(release, name, sample):
    output = tilereel(*name.split(), status=sample["status"], cwd=ROOT).stdout
    if not sample["output"]:
        assert output == ""
    elif "--json" in name:
        check_kept(release, json.loads(sample["output"]), json.loads(output))
    else:
        old = list(csv.reader(sample["output"].splitlines()))
        new = [row[:len(old[0])] for row in csv.reader(output.splitlines())]
        if release == "1.0.0" and "--tile" in name:
            new = [row for row in new if row[1] != "released"]
        assert new[0] == old[0] and len(new) == len(old)
        for column, title in enumerate(old[0]):
            if not re.search(CORRECTED[release], title):
                assert [row[column] for row in new] == [row[column] for row in old], title


@samples("presets")
def test_stored_presets(release, name, sample, tmp_path):
    (tmp_path / "own.ini").write_text(sample["text"])
    for preset in (tmp_path / "own.ini", name):
        picture = still(tmp_path, "render", trace("gemm"), "--preset", preset)
        assert (picture.shape[1], list(picture[0, 0])) == (sample["width"], sample["background"])


@samples("logs")
def test_exported_logs(release, name, sample, tmp_path):
    (tmp_path / "run.csv").write_text(sample["text"])
    check_kept(release, json.loads(sample["stats"]), stats(tmp_path / "run.csv"))
