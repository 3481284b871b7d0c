"""Which files an output may replace."""

import re
import shutil

import pytest

import paje
from support import refusal, tilereel, trace

LOG = "time,event,node,matrix,x,y,end\n1,load,gpu0,A,0,0,2\n3,task,gpu0,A,0,0,{}\n"
SHORT = "--frames", "2", "--size", "480x360"


@pytest.fixture(autouse=True)
def logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for end, name in enumerate("abc", 4):
        (tmp_path / f"{name}.csv").write_text(LOG.format(end))


def refused_and_kept(path, *arguments):
    before = path.read_bytes()
    said = refusal(*arguments)
    assert path.read_bytes() == before and path.name in said
    return said


def test_no_output_replaces_a_trace(tmp_path):
    assert "is a trace" in refused_and_kept(tmp_path / "a.csv", "compare", "-o", "a.csv", "b.csv",
                                            "c.csv")
    refused_and_kept(tmp_path / "a.csv", "export", "-o", "a.csv", "b.csv")
    paje.write(tmp_path)
    refused_and_kept(tmp_path / "paje.trace", "export", "a.csv", "-o", "paje.trace")
    shutil.copy(trace("gemm") / "prof_file_demo_0.xz", tmp_path / "run.png")
    refused_and_kept(tmp_path / "run.png", "render", "a.csv", "-o", "run.png")
    refused_and_kept(tmp_path / "run.png", "render", "a.csv", "-o", "a.gif", "--poster", "run.png")


@pytest.mark.parametrize("extension", ["csv", "trace"])
def test_an_export_is_replaced_only_by_another(tmp_path, extension):
    one, two = tmp_path / f"one.{extension}", tmp_path / f"two.{extension}"
    tilereel("export", "a.csv", "-o", one)
    tilereel("export", "a.csv", "-o", two)
    tilereel("export", "b.csv", "-o", two)
    assert one.read_bytes() != two.read_bytes()
    refused_and_kept(one, "export", "-o", one, two)  # as `export -o *.csv` has it
    for _ in range(2):
        tilereel("export", one, "-o", f"copy.{extension}")
    if extension == "csv":
        refused_and_kept(one, "compare", "-o", one, "a.csv", "b.csv")


@pytest.mark.parametrize("command", [
    ["compare", "a.csv", "b.csv", "-o", "t.csv"], ["compare", "a.csv", "b.csv", "-o", "t.tex"],
    ["render", "a.csv", "-o", "talk.gif", "--latex", *SHORT],
])
def test_a_rerun_works(command):
    tilereel(*command)
    result = tilereel(*(word.replace("a.csv", "c.csv") for word in command))
    assert "kept" not in result.stderr and "Wrote" in result.stderr


def test_a_poster_that_was_not_named_replaces_only_a_poster(tmp_path):
    poster, movie = tmp_path / "talk-poster.pdf", ["render", "a.csv", "-o", "talk.gif", "--latex"]
    poster.write_text("%PDF-1.4 my own")
    assert "--poster" in refused_and_kept(poster, *movie, *SHORT)
    tilereel("render", "b.csv", "-o", poster)
    refused_and_kept(poster, *movie, *SHORT)
    assert not (tmp_path / "talk.gif").exists()
    tilereel(*movie, *SHORT, "--poster", poster)
    (tmp_path / "talk.tex").unlink()
    tilereel(*movie, *SHORT)


def test_a_poster_and_a_snippet_of_release_1_1_are_still_tilereels(tmp_path):
    """Its posters were plain stills, and its snippets had no checksum."""
    movie, snippet = ["render", "a.csv", "-o", "talk.gif", "--latex", *SHORT], tmp_path / "talk.tex"
    tilereel(*movie)
    written = snippet.read_text()
    snippet.write_text(re.sub(r"%.*Checksum.*\n", "", written))
    tilereel("render", "a.csv", "-o", "talk-poster.pdf")
    assert "kept" not in tilereel(*movie).stderr and snippet.read_text() == written


def test_a_table_and_a_snippet_do_not_replace_each_other(tmp_path):
    table = "compare", "a.csv", "b.csv", "-o", "res.tex"
    figure = "compare", "a.csv", "b.csv", "--view", "breakdown", "-o", "res.pdf", "--latex"
    tilereel(*table)
    assert "is a table" in refused_and_kept(tmp_path / "res.tex", *figure)
    (tmp_path / "res.tex").unlink()
    tilereel(*figure)
    assert "is the snippet of a figure" in refused_and_kept(tmp_path / "res.tex", *table)


@pytest.mark.parametrize("edit", [lambda text: text.replace(r"\caption{", r"\caption{Mine. "),
                                  lambda text: text + "As the figure shows, ...\n"])
def test_an_edited_snippet_is_kept_and_its_figure_is_drawn_again(tmp_path, edit):
    snippet = tmp_path / "fig.tex"
    tilereel("render", "a.csv", "-o", "fig.pdf", "--latex")
    edited, figure = edit(snippet.read_text()), (tmp_path / "fig.pdf").read_bytes()
    snippet.write_text(edited)
    assert "fig.tex: may have been edited, and is kept" in tilereel(
        "render", "b.csv", "-o", "fig.pdf", "--latex").stderr
    assert snippet.read_text() == edited and (tmp_path / "fig.pdf").read_bytes() != figure
