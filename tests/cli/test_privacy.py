"""No output that is passed on holds a path or a user's name."""

import csv
import json
import os
import shutil

import pytest

import paje
from support import recorded_bytes, save_figures, tilereel, trace


def cut_fxt(folder):
    data = recorded_bytes("gemm")
    (folder / "prof_file_alice_0").write_bytes(data[:len(data) // 2])


def faulty_paje(folder):
    paje.write(folder, paje.PAJE + "99 what\n10 14", data=None, tasks=paje.TASKS + "nonsense\n")


def cut_log(folder):
    (folder / "alice.csv").write_text(
        "time,event,node,matrix,x,y\n0,start,,,,\n1,load,gpu0,A,0,0\n")


@pytest.mark.parametrize("make", [cut_fxt, faulty_paje, cut_log])
def test_a_warning_names_its_file_only_on_the_terminal(tmp_path, make):
    run = tmp_path / "alice" / "run"
    run.mkdir(parents=True)
    make(run)
    assert str(run) in tilereel("export", run, "-o", tmp_path / "out.csv").stderr
    outputs = [(tmp_path / "out.csv").read_text(), tilereel("stats", run, "--json").stdout,
               tilereel("why", run, "--json").stdout,
               tilereel("compare", run, trace("gemm"), "--json").stdout]
    for text in outputs:
        assert "incomplete" in text and "alice" not in text and tmp_path.name not in text


def test_a_path_that_an_earlier_release_stored_is_not_passed_on(tmp_path):
    warning = "/home/alice/run/prof_file_alice_2: the trace is incomplete: it is cut"
    (tmp_path / "old.csv").write_text("time,event,node,matrix,x,y,value\n0,version,,,,,3\n"
                                      f"0,warning,,,,,{warning}\n1,load,gpu0,A,0,0,\n")
    (tmp_path / "saved.json").write_text(json.dumps({"totals": {}, "warnings": [warning]}))
    runs = json.loads(tilereel("compare", tmp_path / "old.csv", tmp_path / "saved.json",
                               "--json").stdout)["runs"]
    for run in runs:
        assert run["warnings"][0] == "the FxT file of rank 2: the trace is incomplete: it is cut"
        assert run["caveats"] == ["cut"]


@pytest.mark.parametrize("paths, labels", [
    (["work/alice/base", "scratch/jobs/77/new"], ["base", "new"]),
    (["x/old/lws", "y/z/new/lws"], ["old", "new"]),
    (["old/runs/a", "new/runs/a", "old/runs/b", "far/away/c"], ["old/a", "new/a", "old/b", "c"]),
    (["a/run-n8", "b/run-n12"], ["n8", "n12"]),
])
def test_labels_are_the_shortest_that_tell_the_runs_apart(tmp_path, paths, labels):
    runs = [save_figures(tmp_path / f"{path}.json", loads=1) for path in paths]
    output = tilereel("compare", *runs, "--csv").stdout
    assert [row["label"] for row in csv.DictReader(output.splitlines())] == labels


def test_a_run_in_the_home_folder_is_not_named_after_it(tmp_path):
    home = tmp_path / "alice"
    home.mkdir()
    shutil.copy(trace("gemm") / "prof_file_demo_0.xz", home / "prof_file_alice_0.xz")
    for operand in ".", "prof_file_alice_0.xz":
        tilereel("render", operand, "-o", "a.svg", "--latex", cwd=home,
                 env={**os.environ, "HOME": str(home)})
        assert "alice" not in (home / "a.svg").read_text() + (home / "a.tex").read_text()


def test_a_run_in_another_users_home_is_not_named_after_it(tmp_path):
    home = tmp_path / "home" / "alice"
    home.mkdir(parents=True)
    shutil.copy(trace("gemm") / "prof_file_demo_0.xz", home / "prof_file_alice_0.xz")
    tilereel("render", home / "prof_file_alice_0.xz", "-o", tmp_path / "a.svg", "--latex")
    assert "alice" not in (tmp_path / "a.tex").read_text()
