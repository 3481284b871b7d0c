"""The charts of many runs, and their tables for documents."""

import csv
import re

import numpy
import pytest

from pictures import printed, still, text_of
from support import (AWKWARD, CAMPAIGN, CAMPAIGN_KEY, recorded_bytes, refusal, save_figures,
                     tilereel, trace)

MIB = 1 << 20
SCALING = ["--view", "scaling", "--key", "{sched}-{n}-{rep}", "--hide", "title,legend",
           "--color", "runs=#ff0000 #ff0000", "--color", "muted=#0000ff",
           "--color", "absent=#00ff00"]


def runs_of(folder, loads, **more):
    """`loads` has the repeats for each n. The working set is n² MiB."""
    return [save_figures(folder / f"lws-{n}-{rep}.json", loads=count, working_set_bytes=n * n * MIB,
                         **more)
            for n, counts in loads.items() for rep, count in enumerate(counts)]


class Plot:
    """A chart whose line is red, whose grid is green, and whose axes and marks are blue."""

    def __init__(self, folder, runs, *flags, x_ends, y_top):
        picture = still(folder, "compare", *runs, *SCALING, "--y", "loads", *flags)
        self.red, green, self.blue = (
            numpy.abs(picture - color).sum(axis=2) < 150 for color in numpy.eye(3) * 255)
        self.bluish = picture[..., 2] - picture[..., 0] > 80  # a thin line may lie on two pixels
        self.top = numpy.flatnonzero(green.sum(axis=1) > 500)[0]
        self.bottom = numpy.flatnonzero(self.blue.sum(axis=1) > 500)[-1]
        axis = numpy.flatnonzero(self.blue[self.bottom] | self.red[self.bottom])
        self.right, self.y_top = axis[-1], y_top
        ticks = numpy.flatnonzero(self.blue[self.bottom + 2])
        self.left = ticks[ticks >= numpy.flatnonzero(green[self.top])[0]][0]
        self.x_ends = x_ends

    def values_at(self, x):
        """The values at which there is red."""
        low, high = self.x_ends
        column = round(self.left + (self.right - self.left) * (x - low) / (high - low))
        rows = numpy.flatnonzero(self.red[:, column - 3:column + 4].any(axis=1))
        return (self.bottom - rows) / (self.bottom - self.top) * self.y_top

    def marks(self):
        low, high = self.x_ends
        dashed = numpy.flatnonzero(self.bluish[self.top + 20:self.bottom - 20].sum(axis=0) > 150)
        return sorted({round(low + (high - low) * (x - self.left) / (self.right - self.left), 1)
                       for x in dashed})


def test_a_point_has_the_median_and_the_range_of_its_repeats(tmp_path):
    runs = runs_of(tmp_path, {10: [300], 20: [100, 200, 800], 30: [300]})
    plot = Plot(tmp_path, runs, "--x", "n", x_ends=(10, 30), y_top=800)
    assert plot.values_at(15).mean() == pytest.approx(250, abs=5)
    assert [plot.values_at(20).min(), plot.values_at(20).max()] == pytest.approx([100, 800], abs=5)
    assert "median and range of up to 3 runs" in text_of(tmp_path, "compare", *runs, *SCALING[:4],
                                                         "--y", "loads")


def test_the_optimum_is_dotted_under_the_line(tmp_path):
    runs = runs_of(tmp_path, {10: [780], 30: [780]}, loads_above_optimal=480)
    plot = Plot(tmp_path, runs, "--x", "n", x_ends=(10, 30), y_top=800)
    values = plot.values_at(20)
    assert values[values < 500].mean() == pytest.approx(300, abs=5)
    row = plot.red[round(plot.bottom - (plot.bottom - plot.top) * 3 / 8), plot.left:plot.right]
    assert 0.2 < row.mean() < 0.8


@pytest.mark.parametrize("flags, ends, expected", [
    ([], (0, 900), [200, 400]),
    (["--memory-limit", "300MiB"], (0, 900), [300, 600]),
    (["--x", "n"], (10, 30), [200 ** 0.5, 20]),
])
def test_marks_where_the_working_set_fills_the_memory(tmp_path, flags, ends, expected):
    runs = runs_of(tmp_path, {10: [100], 30: [800]}, memory_bytes=400 * MIB, working_nodes=2)
    marks = Plot(tmp_path, runs, *flags, x_ends=ends, y_top=800).marks()
    assert [marks[0], marks[-1]] == pytest.approx(expected, abs=ends[1] / 300)


def test_the_chart_of_the_campaign_names_its_lines_and_its_memory(tmp_path):
    text = text_of(tmp_path, "compare", *CAMPAIGN, *CAMPAIGN_KEY, "--view", "scaling", "--preset",
                   "ieee-column", "--latex")
    # Each GPU has 150 MiB, in which StarPU makes four chunks of nine tiles.
    for words in "GFlop/s", "Working set (MiB)", "dmdas", "eager", "lws", "2 GPUs (253 MiB)":
        assert text.count(words) == 1
    assert "GFlop/s against working set in dmdas vs eager vs lws, mem=150" in (
        tmp_path / "a.tex").read_text()


def test_unlike_runs_at_one_point_get_a_warning_and_a_note(tmp_path):
    runs = [save_figures(tmp_path / f"lws-{mem}.json", moved_bytes=mem, working_set_bytes=5)
            for mem in (100, 200)]
    flags = "--key", "{sched}-{mem}", "--view", "scaling"
    assert "--where mem=VALUE" in tilereel("compare", *runs, *flags,
                                           "-o", tmp_path / "a.png").stderr
    assert "median and range over mem" in text_of(tmp_path, "compare", *runs, *flags)


def test_runs_that_lack_the_figure_are_left_out_with_a_warning(tmp_path):
    runs = runs_of(tmp_path, {10: [5], 20: [None]})
    assert "leaves out 1 run whose working_set_bytes or loads is unknown" in tilereel(
        "compare", *runs, *SCALING, "--y", "loads", "-o", tmp_path / "a.png").stderr
    assert "STARPU_FLOPS" in refusal("compare", *runs, *SCALING, "--y", "gflops", "-o",
                                     tmp_path / "b.png")


@pytest.mark.parametrize("flags, words", [
    (["--view", "scaling", "--by", "n", "-o", "a.png"], "13 lines"),
    (["--view", "scaling", "--y", "sched", "-o", "a.png"], "is text"),
    (["--view", "scaling", "--y", "loads,reloads", "-o", "a.png"], "one --y"),
    (["-o", "a.xlsx"], "or for a table .csv, .md or .tex"),
    (["--view", "scaling", "-o", "a.gif"], "makes a figure"),
    (["--view", "scaling", "-o", "a.html"], "makes a figure"),
    (["--view", "scaling", "-o", "a.tex"], "write a .pdf"),
    (["--where", "n<3", "--x", "n", "-o", "a.png"], "add --view scaling"),
])
def test_wrong_usage(tmp_path, flags, words):
    runs = runs_of(tmp_path, {n: [n] for n in range(1, 14)}, moved_bytes=1)
    assert words in refusal("compare", *runs, "--key", "{sched}-{n}-*", *flags,
                            status=2, cwd=tmp_path)


def test_a_lone_run_has_no_scaling(tmp_path):
    assert "`tilereel compare`" in refusal("render", trace("gemm"), "--view", "scaling", "-o",
                                           tmp_path / "a.png", status=2)


def test_the_breakdown_has_a_group_for_each_size_and_the_median_of_repeats(tmp_path):
    runs = [save_figures(tmp_path / f"{sched}-{n}-{rep}.json", loads=base + n + more, other_loads=0,
                         first_loads=base + n + more, placement_loads=0)
            for sched, base in (("lws", 1000), ("eager", 2000)) for n in (12, 8)
            for rep, more in enumerate((900, 0, 100))]
    tilereel("compare", *runs, "--key", "{sched}-{n}-{rep}", "--view", "breakdown",
             "-o", tmp_path / "a.pdf")
    text = printed("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert re.findall(r"(n=\d+)? +(lws|eager) +(\d,\d+)", text) == [
        ("n=8", "lws", "1,108"), ("", "eager", "2,108"),
        ("n=12", "lws", "1,112"), ("", "eager", "2,112")]
    assert "the median" in text


def test_more_bars_than_fit(tmp_path):
    runs = runs_of(tmp_path, {n: [n] for n in range(200)}, first_loads=0)
    assert "choose runs with --key and --where" in refusal("compare", *runs, "--view", "breakdown",
                                                           "-o", tmp_path / "a.png")


@pytest.fixture
def four_runs(tmp_path):
    figures = {"b-12": (3 << 30, 70, 7), "a-12": (4 << 30, 90, 7), "b-8": (1 << 29, 10, None),
               "a-8": (1 << 28, 20.5, 5)}
    return [*(save_figures(tmp_path / f"{name}.json", moved_bytes=moved, gflops=gflops, loads=loads)
              for name, (moved, gflops, loads) in figures.items()), "--key", "{sched}-{n}"]


def test_markdown_marks_the_best_of_each_size(four_runs, tmp_path):
    tilereel("compare", *four_runs, "-o", tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text() == (
        "| n | sched | GFlop/s | moved (GiB) | loads |\n|---:|---|---:|---:|---:|\n"
        "| 8 | b | 10.0 | 0.50 | – |\n| 8 | a | **20.5** | **0.25** | 5 |\n"
        "| 12 | b | 70.0 | **3.00** | 7 |\n| 12 | a | **90.0** | 4.00 | 7 |\n")


def test_latex_has_the_columns_of_y_between_rules(four_runs, tmp_path):
    tilereel("compare", *four_runs, "--y", "gflops", "-o", tmp_path / "a.tex")
    assert (tmp_path / "a.tex").read_text().splitlines()[2:] == [
        r"\begin{tabular}{rlr}", r"\toprule", r"n & sched & GFlop/s \\", r"\midrule",
        r"8 & b & 10.0 \\", r"8 & a & \textbf{20.5} \\", r"\midrule",
        r"12 & b & 70.0 \\", r"12 & a & \textbf{90.0} \\", r"\bottomrule", r"\end{tabular}"]


def test_a_table_does_not_replace_the_paper(four_runs, tmp_path):
    (tmp_path / "paper.tex").write_text("My paper")
    assert "not replaced" in refusal("compare", *four_runs, "-o", tmp_path / "paper.tex")
    assert (tmp_path / "paper.tex").read_text() == "My paper"


def test_a_simulated_run_is_marked_in_a_table(tmp_path):
    tilereel("compare", trace("gemm"), "--policy", "recorded", "--policy", "lru", "--label", "a",
             "--label", "b", "-o", tmp_path / "a.md")
    text = (tmp_path / "a.md").read_text()
    assert "| a |" in text and r"| b\* |" in text and r"\* Simulated" in text


def test_a_table_has_the_median_of_repeats(tmp_path):
    runs = [save_figures(tmp_path / f"{sched}-{rep}.json", loads=count)
            for sched, counts in (("a", [1, 50, 60]), ("b", [30, 40]))
            for rep, count in enumerate(counts)]
    tilereel("compare", *runs, "--key", "{sched}-{rep}", "-o", tmp_path / "a.md")
    assert (tmp_path / "a.md").read_text().splitlines()[2:] == [
        "| a | 50 |", "| b | **35** |", "", "Medians of up to 3 runs."]


def test_an_incomplete_run_is_marked_and_is_never_the_best(tmp_path):
    data = recorded_bytes("versus-darts")
    (tmp_path / "cut").write_bytes(data[:len(data) // 2])
    runs = (trace("versus-dmdas"), trace("versus-darts"), tmp_path / "cut",
            "--label=a", "--label=b", "--label=c")
    tilereel("compare", *runs, "--y", "reloads", "-o", tmp_path / "a.md")
    lines = (tmp_path / "a.md").read_text().splitlines()
    assert ["**" in line for line in lines[2:5]] == [False, True, False]
    assert lines[4].startswith("| c‡ |") and lines[-1] == "‡ The trace is incomplete."
    tilereel("compare", *runs, "-o", tmp_path / "a.tex")
    assert r"c\textdaggerdbl{} &" in (tmp_path / "a.tex").read_text()
    rows = csv.DictReader(tilereel("compare", *runs, "--csv").stdout.splitlines())
    assert [row["incomplete"] for row in rows] == ["0", "0", "1"]
    assert "c: the trace is incomplete" in text_of(tmp_path, "compare", *runs, "--view", "scaling")


def test_runs_with_other_memories_are_not_taken_for_repeats(tmp_path):
    runs = [save_figures(tmp_path / f"lws-{size}.json", moved_bytes=1, working_set_bytes=5,
                         memory_bytes=size) for size in (100, 200)]
    assert "over sizes of memory" in text_of(tmp_path, "compare", *runs, "--key", "{sched}-*",
                                             "--view", "scaling")


def test_hiding_the_marks_leaves_only_the_lines(tmp_path):
    text = text_of(tmp_path, "compare", *CAMPAIGN[:4], *CAMPAIGN_KEY, "--view", "scaling", "--hide",
                   "marks")
    assert "GFlop/s" in text and "dotted" not in text and "GPU" not in text


def test_a_narrow_breakdown_keeps_the_whole_names_of_its_groups(tmp_path):
    runs = [save_figures(tmp_path / f"{sched}-{16 + mem % 7}-{mem}.json", loads=9, other_loads=0,
                         first_loads=9, placement_loads=0, makespan_ms=1, idle_ms=1)
            for sched in ("dmdas", "eager", "lws") for mem in range(100, 107)]
    text = text_of(tmp_path, "compare", *runs, "--key", "{sched}-{n}-{mem}", "--view", "breakdown",
                   "--preset", "ieee-column")
    assert all(f"mem={mem}" in text for mem in range(100, 107)) and "…" not in text


def test_names_stay_text(tmp_path):
    names = [AWKWARD, "[1]|*a*$x^2$", "*=1+2", "=1+2"]
    runs = [*runs_of(tmp_path, {1: [1, 2, 3, 4]}), *(f"--label={name}" for name in names)]
    for extension in "tex", "md", "csv":
        tilereel("compare", *runs, "-o", tmp_path / f"table.{extension}")
    with (tmp_path / "table.csv").open() as file:
        assert [row["label"] for row in csv.DictReader(file)] == [*names[:3], "'=1+2"]
    lines = (tmp_path / "table.md").read_text().splitlines()
    cells = [line.split(" | ")[0][2:] for line in lines[2:]]
    assert cells == [r'&lt;/script&gt;&lt;b&gt;&amp;"\\%\_', r"\[1\]\|\*a\*\$x\^2\$",
                     r"\*=1+2", "=1+2"]
    (tmp_path / "a.tex").write_text(r"\documentclass{article}\usepackage[T1]{fontenc}"
                                    r"\usepackage{times,booktabs}"
                                    r"\begin{document}\input{table}\end{document}")
    printed("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex", cwd=tmp_path)
    text = printed("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert all(name in text for name in names)
