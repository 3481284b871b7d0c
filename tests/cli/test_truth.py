"""Each recorded run against its truth.json: the runtime's own counters and snapshots, and the
figures of a separate replay."""

import csv
import json
import lzma
import shutil
from collections import Counter

import pytest

from support import HAS_TIME, ROOT, SHARED, THOROUGH, tilereel, trace, truth

PLACES = [ROOT / "examples/traces", ROOT / "tests/traces"]
if THOROUGH:
    PLACES += [SHARED / "traces", SHARED / "programs", SHARED / "applications",
               SHARED / "public"]
# Too large or not ours to ship. Naming them makes their absence a reported skip.
ELSEWHERE = {"large", "huge", "killed", "starvz-lu", "starvz-lu-gpu", "starvz-qr-mumps",
             "pastix"}
FOUND = {path.parent.name for place in PLACES for path in place.glob("*/truth.json")}
RUNS = sorted((ELSEWHERE | FOUND) - (set() if THOROUGH else {"huge"}) if HAS_TIME else FOUND)


def unpacked(folder, target):
    """A copy of the run with no compression, and with none of the answers beside it."""
    for path in folder.rglob("*"):
        copy = target / path.relative_to(folder)
        if path.is_file() and path.suffix != ".json":
            copy.parent.mkdir(parents=True, exist_ok=True)
            opener = lzma.open if path.suffix == ".xz" else open
            with opener(path, "rb") as source, open(str(copy).removesuffix(".xz"), "wb") as sink:
                shutil.copyfileobj(source, sink)
    return target


def like(found, wanted):
    return {key: found[key] for key in wanted}


def by_ends(links):
    return sorted(links, key=lambda link: (link["from"], link["to"]))


def check_matrices(found, wanted, further):
    """`further` is how many workspaces may appear beside the wanted matrices."""
    left = list(found)
    for matrix in wanted:
        alike = [other for other in left if matrix.items() <= other.items()]
        assert alike, (matrix, found)
        left.remove(alike[0])
    assert len(left) <= further, left


def check_figures(found, wanted):
    assert found["failed_laws"] == []
    if "tasks" in wanted:
        assert found["tasks"] == wanted["tasks"]
    if "matrices" in wanted:
        check_matrices(found["matrices"], wanted["matrices"], wanted.get("further_matrices", 0))
    if "links" in wanted:
        keys = {key for link in wanted["links"] for key in link}
        assert by_ends(like(link, keys) for link in found["links"]) == by_ends(wanted["links"])
    nodes = {node["id"]: node for node in found["nodes"]}
    for node in wanted.get("nodes", []):
        for key, value in node.items():
            if isinstance(value, dict):
                assert 0 < nodes[node["id"]][key] <= value["at_most"]
            else:
                assert nodes[node["id"]][key] == value, (node["id"], key)


@pytest.mark.parametrize("name", RUNS)
def test_run_agrees_with_its_truth(name, tmp_path):
    answers = truth(name)
    wanted = {**answers.get("derived", {}), **answers.get("reported", {})}
    result = tilereel("stats", trace(name), "--json")
    found = json.loads(result.stdout)
    check_figures(found, wanted)
    assert answers.get("warns", "") in result.stderr
    assert ("incomplete" in result.stderr) == (answers.get("warns") == "incomplete")

    plain = unpacked(trace(name), tmp_path / "run")
    check_figures(json.loads(tilereel("stats", plain, "--json").stdout), wanted)
    for snapshot in wanted.get("snapshots", []):
        table = tilereel("state", plain, "--at", f"{snapshot['time_ms']}ms", "--csv").stdout
        rows = list(csv.reader(table.splitlines()))
        assert rows[0] == ["node", "matrix", "x", "y", "state"]
        resident = [(node, matrix, str(x), str(y))
                    for node, matrices in snapshot["resident"].items()
                    for matrix, tiles in matrices.items() for x, y in tiles]
        assert sorted(tuple(row[:4]) for row in rows[1:]) == sorted(resident)
        copies = Counter(place[1:] for place in resident)
        for row in rows[1:]:
            assert row[4] == ("owner" if copies[tuple(row[1:4])] == 1 else "shared")
    shutil.rmtree(plain)
