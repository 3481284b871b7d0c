"""What the values of --key mean: sizes, times, versions, and repeats."""

import csv
import re

import pytest

from pictures import printed
from support import refusal, save_figures, tilereel

SIZES = ["512MB", "900MB", "1GB", "2GiB", "16GB"]


def runs_of(folder, values):
    return [save_figures(folder / f"a-{value}.json", loads=1 + values.index(value))
            for value in sorted(values)]


def column(name, *arguments):
    rows = csv.DictReader(tilereel("compare", *arguments, "--csv").stdout.splitlines())
    return sorted(row[name] for row in rows)


@pytest.mark.parametrize("field, values", [
    ("mem", SIZES), ("n", ["0", "900k", "1M"]), ("delay", ["80us", "500ms", "2s"]),
    ("starpu", ["1.1", "1.9", "1.10"]), ("ver", ["1.2", "1.10"]), ("starpu", ["1.4.2", "1.4.12"]),
    ("share", ["0.10", "0.25", "0.5"]),
])
def test_values_are_in_their_own_order(tmp_path, field, values):
    runs, key = runs_of(tmp_path, values), f"{{s}}-{{{field}}}"
    shown = tilereel("compare", *runs, "--key", key, "--by", "s").stdout
    assert re.findall(r"^  a +(\S+)", shown, re.M) == values
    where = f"{field}>={values[1]}"
    assert column(field, *runs, "--key", key, "--where", where) == sorted(values[1:])
    assert column(field, *runs, "--key", key, "--where", f"{field}={values[0]}") == values[:1]


def test_a_size_may_be_given_in_another_unit_but_not_in_none(tmp_path):
    arguments = *runs_of(tmp_path, SIZES), "--key", "{s}-{mem}", "--where"
    assert column("mem", *arguments, "mem=2048MiB") == ["2GiB"]
    assert "900 is not a size with its unit" in refusal("compare", *arguments, "mem>900", status=2)


def chart_text(folder, *arguments):
    tilereel("compare", *arguments, "--view", "scaling", "--y", "loads", "-o", folder / "a.pdf")
    return printed("pdftotext", "-layout", folder / "a.pdf", "-")


def test_a_chart_goes_by_size(tmp_path):
    text = chart_text(tmp_path, *runs_of(tmp_path, ["900MB", "2GB", "3GB"]), "--key", "{s}-{mem}",
                      "--x", "mem")
    assert re.findall(r"\d+[MG]B", text) == ["900MB", "2GB", "3GB"]


def test_axes_take_titles(tmp_path):
    arguments = *runs_of(tmp_path, ["100", "200"]), "--key", "{s}-{mem}", "--x", "mem"
    titles = "--x-title", "GPU memory (MiB)", "--y-title", "Tiles fetched"
    text = chart_text(tmp_path, *arguments, *titles, "--latex")
    assert "GPU memory (MiB)" in text and "Tiles fetched" in text and "Loads" not in text
    assert r"\caption{Tiles fetched against GPU memory (MiB)" in (tmp_path / "a.tex").read_text()
    assert "shapes a picture" in refusal("compare", *arguments, *titles, status=2)


def test_a_field_of_words_counts_no_repeats(tmp_path):
    runs = runs_of(tmp_path, ["dmdas", "eager", "lws"])
    result = tilereel("compare", *runs, "--key", "{s}-{run}", "-o", tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text().splitlines()[2:] == [
        "| dmdas | **1** |", "| eager | 2 |", "| lws | 3 |"]
    assert "{run} is for a count of repeats" in result.stderr
    tilereel("compare", *runs_of(tmp_path, ["r1", "r2", "r10"]), "--key", "{s}-{run}", "-o",
             tmp_path / "a.md")
    assert "Medians of up to 3 runs" in (tmp_path / "a.md").read_text()


def test_a_latex_row_may_start_with_any_character(tmp_path):
    names = ["α=1", "Δ", "界", " [x]", "ж"]
    tilereel("compare", *runs_of(tmp_path, list("abcde")), *(f"--label={name}" for name in names),
             "-o", tmp_path / "table.tex")
    (tmp_path / "a.tex").write_text(r"\documentclass{article}\usepackage{booktabs}"
                                    r"\begin{document}\input{table}\end{document}")
    printed("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex", cwd=tmp_path)
    text = printed("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert all(name in text for name in ("α=1", "[U+754C]", "[x]"))


def test_many_runs_with_nodes_are_told_what_stands_in_the_way(tmp_path):
    said = refusal("compare", *runs_of(tmp_path, list("abcdefg")), "--view", "breakdown", "--nodes",
                   "gpu", "-o", tmp_path / "a.png", status=2)
    assert "leave out --nodes" in said and "--view breakdown" not in said
