"""PDF, SVG and LaTeX, as poppler and pdflatex see them."""

import re
import shutil

from xml.etree import ElementTree

import pytest

from pictures import image, printed, still, text_of
from support import AWKWARD, ROOT, TILEREEL, need, refusal, slow, tilereel, trace, truth

WIDTHS = {"ieee-column": 251.06, "ieee-wide": 514.07, "acm-column": 240.25, "acm-wide": 504.40,
          "lncs": 345.83, "beamer": 453.54}
CLASSES = {"ieee-column": "[conference]{IEEEtran}", "ieee-wide": "[conference]{IEEEtran}",
           "lncs": "{llncs}"}
COMPSOC = "[conference,compsoc]{IEEEtran}"


def page_info(pdf):
    info = printed("pdfinfo", pdf)
    return (int(re.search(r"Pages: +(\d+)", info)[1]),
            float(re.search(r"Page size: +([\d.]+)", info)[1]))


def check_fonts(pdf):
    fonts = printed("pdffonts", pdf).splitlines()[2:]
    assert fonts and all(line.split()[-5] == "yes" and "Type 3" not in line for line in fonts)


def typeset(folder, preamble, body):
    (folder / "main.tex").write_text(
        f"\\documentclass{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n")
    log = printed("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex", cwd=folder,
                  errors="replace")
    assert "Overfull" not in log and "too large" not in log and "page group" not in log
    return printed("pdftotext", folder / "main.pdf", "-")


@pytest.mark.parametrize("preset", WIDTHS)
def test_preset_has_its_width_and_no_small_text(tmp_path, preset):
    pdf = tmp_path / "figure.pdf"
    tilereel("compare", trace("versus-dmdas"), trace("versus-darts"), "-o", pdf, "--preset", preset)
    assert page_info(pdf) == (1, pytest.approx(WIDTHS[preset], abs=0.01))
    check_fonts(pdf)
    fonts = ElementTree.fromstring(printed("pdftohtml", "-xml", "-zoom", "3", "-stdout", pdf))
    assert min(int(font.get("size")) for font in fonts.iter("fontspec")) >= 3 * 7


@pytest.mark.parametrize("preset", CLASSES)
def test_snippet_fits_the_publishers_class_from_another_folder(tmp_path, preset):
    (tmp_path / "figures").mkdir()
    tilereel("render", trace("gemm"), "-o", tmp_path / "figures/a b.pdf", "--preset", preset,
             "--latex")
    text = typeset(tmp_path, CLASSES[preset] + "\\usepackage{graphicx}",
                   "Text.\\input{figures/a b}")
    assert "Tiles resident on each node in gemm" in text and "shared copy" in text


@pytest.mark.parametrize("view", ["state", "overview", "loads", "age", "owner", "traffic", "sweep"])
def test_pdf_looks_like_the_png(tmp_path, view):
    flags = (trace("cholesky-dmdas"), "--view", view, "--size", "1280x720")
    tilereel("render", *flags, "-o", tmp_path / "figure.pdf")
    printed("pdftocairo", "-png", "-r", "96", "-singlefile", "figure.pdf", "pdf", cwd=tmp_path)
    error = abs(image(tmp_path / "pdf.png") - still(tmp_path, "render", *flags)).max(2)
    assert (error > 64).mean() < 0.003  # the edges of letters


def test_animation_has_a_page_for_each_frame(tmp_path):
    tilereel("render", trace("gemm"), "-o", tmp_path / "a.pdf", "--frames", 7)
    assert page_info(tmp_path / "a.pdf")[0] == 7
    done = re.findall(r"(\d+)\s+of\s+512", printed("pdftotext", "-layout", tmp_path / "a.pdf", "-"))
    assert (len(done), done[0], done[-1]) == (7, "0", "512")


def test_strip_labels_its_moments_and_has_one_legend(tmp_path):
    tilereel("render", trace("cholesky-dmdas"), "-o", tmp_path / "a.pdf", "--strip", 3,
             "--from", "420ms", "--to", "720ms")
    text = printed("pdftotext", "-layout", tmp_path / "a.pdf", "-")
    assert re.findall(r"([457][27]0)(?:\.0)? ms", text) == ["420", "570", "720"]
    assert text.count("shared copy") == 1


@pytest.mark.parametrize("example, pages", [("paper", 2), ("talk", 3)])
@slow
def test_example_builds(tmp_path, example, pages):
    need("pdflatex")
    folder = shutil.copytree(ROOT / "examples" / example, tmp_path / example)
    (tmp_path / "traces").symlink_to(ROOT / "examples/traces")
    printed("make", "-C", folder, "clean", "all", f"TILEREEL={TILEREEL}")
    log = (folder / f"{example}.log").read_text(errors="replace")
    assert "Overfull" not in log and "undefined" not in log
    assert page_info(folder / f"{example}.pdf")[0] == pages
    check_fonts(folder / f"{example}.pdf")


def test_names_stay_text_in_the_svg(tmp_path):
    tilereel("render", trace("gemm"), "--rename", f"A={AWKWARD}", "-o", tmp_path / "a.svg")
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert f"({AWKWARD}, 8×8 tiles" in svg.find("{*}desc").text
    assert svg.find(".//{*}b") is None


def test_names_stay_text_in_latex(tmp_path):
    tilereel("render", trace("gemm"), "--rename", f"A={AWKWARD}", "-o", tmp_path / "a.png",
             "--latex")
    assert AWKWARD in typeset(
        tmp_path, "{article}\\usepackage[T1]{fontenc}\\usepackage{times,graphicx}", "\\input{a}")


def test_snippet_never_replaces_the_users_own_file(tmp_path):
    (tmp_path / "paper.tex").write_text("My paper")
    assert "not replaced" in refusal("render", trace("gemm"), "-o", tmp_path / "paper.pdf",
                                     "--latex")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My paper"]


def test_a_crowded_map_of_reloads_keeps_its_count_of_reloads(tmp_path):
    runs = [f"versus-{name}" for name in ("dmdas", "lws", "eager", "darts")]
    text = text_of(tmp_path, "compare", *map(trace, runs), "--view=reloads", "--preset=ieee-column")
    for run in runs:
        assert f"{truth(run)['derived']['nodes'][1]['reloads']:,} reloads" in text
    assert "RAM evicted nothing" in text


def test_a_finished_run_shows_its_true_total(tmp_path):
    text = text_of(tmp_path, "compare", trace("versus-lws"), trace("versus-eager"), "--at=90%",
                   "--view=state")
    moved = sum(link["bytes"] for link in truth("versus-lws")["reported"]["links"])
    assert f"{moved / 2**30:.2f} GiB moved 1st in 787 ms" in text


def test_a_low_figure_has_its_whole_legend(tmp_path):
    text = text_of(tmp_path, "compare", trace("versus-dmdas"), trace("versus-darts"), "--diff",
                   "--view=reloads", "--preset=ieee-column")
    assert "more in darts" in text and "counts are darts less dmdas" in text


@pytest.mark.parametrize("view", ["state", "traffic", "sweep"])
def test_unknown_sizes_are_not_drawn_as_zero(tmp_path, view):
    (tmp_path / "log.csv").write_text(
        "time,event,node,matrix,x,y,from\n0,load,gpu0,A,0,0,ram\n1,task,gpu0,A,0,0\n"
        "2,load,gpu0,A,1,0,ram\n3,task,gpu0,A,1,0\n")
    text = text_of(tmp_path, "render", tmp_path / "log.csv", "--view", view)
    assert re.search("tiles|transfers", text) and not re.search(r"\bB\b", text)


def test_a_figure_of_many_nodes_fits_the_smallest_page(tmp_path):
    tilereel("render", trace("mpi-1.4"), "-o", tmp_path / "a.pdf", "--preset=lncs", "--workers",
             "--strip=4", "--latex")
    typeset(tmp_path, "{llncs}\\usepackage{graphicx}", "Text.\\input{a}")


def test_two_figures_fit_one_page_of_the_narrower_compsoc_column(tmp_path):
    for name in "ab":
        tilereel("render", trace("gemm"), "-o", tmp_path / f"{name}.pdf", "--preset=ieee-column",
                 "--view=reloads", "--latex")
    typeset(tmp_path, COMPSOC + "\\usepackage{graphicx}", "Text.\\input{a}\\input{b}")
    assert page_info(tmp_path / "main.pdf")[0] == 1


@pytest.mark.parametrize("flags, floats", [
    (("--preset=ieee-wide", "--size=514x300pt"), True), (("--preset=beamer",), False),
    (("--preset=beamer", "--size=15x7cm"), False), (("--size=16x9cm",), False)])
def test_only_a_slide_does_not_float(tmp_path, flags, floats):
    tilereel("render", trace("gemm"), "-o", tmp_path / "a.pdf", "--latex", *flags)
    assert ("\\begin{figure*}" in (tmp_path / "a.tex").read_text()) == floats


def test_a_slides_snippet_centres_nothing_around_it(tmp_path):
    tilereel("render", trace("gemm"), "-o", tmp_path / "a.pdf", "--latex", "--preset=beamer")
    typeset(tmp_path, "{article}\\usepackage{graphicx}\\parindent0pt",
            "First\\par Before \\input{a}After")
    words = printed("pdftotext", "-bbox", tmp_path / "main.pdf", "-")
    lefts = re.findall(r'xMin="([\d.]+)".*>(?:First|Before|After)<', words)
    assert len(lefts) == 3 and len(set(lefts)) == 1


def test_a_title_that_is_given_is_drawn_whatever_the_preset_hides(tmp_path):
    flags = ("render", trace("gemm"), "--preset=lncs", "--title=Xylophone")
    assert "Xylophone" in text_of(tmp_path, *flags)
    assert "Xylophone" not in text_of(tmp_path, *flags, "--hide=title")


def test_a_strip_of_runs_names_each_run_and_moment_once(tmp_path):
    text = text_of(tmp_path, "compare", trace("versus-dmdas"), trace("versus-darts"), "--strip=2",
                   "--from=123ms", "--to=456ms", "--hide=title,timeline")
    assert [text.count(name) for name in ("dmdas", "darts", "123", "456")] == [1, 1, 1, 1]


def test_the_caption_of_a_count_names_its_window(tmp_path):
    tilereel("render", trace("cholesky-dmdas"), "--view=reloads", "--from=500ms", "--to=600ms",
             "--latex", "-o", tmp_path / "a.pdf")
    assert "from 500.0 ms to 600.0 ms" in (tmp_path / "a.tex").read_text()
