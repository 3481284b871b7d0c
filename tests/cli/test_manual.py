"""The README and the manual: their commands run, and their links lead somewhere."""

import re

import pytest

from support import HAS_TIME, NO_TIME, ROOT, THOROUGH, run_script, tilereel, trace

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


# The commands that install are tried by test_install.py. The gallery's take long.
LEFT_OUT = ["installing.md"] if THOROUGH else ["installing.md", "gallery.md"]


@pytest.mark.parametrize("page", [page for page in PAGES
                                  if blocks(page, "sh") and page.name not in LEFT_OUT],
                         ids=lambda page: page.name)
def test_commands(page, tmp_path):
    if not HAS_TIME and page.name != "README.md":
        pytest.skip(NO_TIME)
    script = "".join(blocks(page, "sh"))
    if page.name == "README.md":
        script += "\n".join((ROOT / "scripts/demo").read_text().splitlines()[-4:])
    printed = run_script(script, tmp_path)
    for shown in blocks(page, "text"):
        for part in shown.split("...\n"):  # a line of dots stands for lines that are left out
            assert part in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
                              for text in headings]


def test_the_example_paper_quotes_the_tables():
    table = tilereel("compare", trace("versus-dmdas"), trace("versus-darts")).stdout
    quoted = re.findall(r"\d[\d.]*\\,(?:ms|GiB)|\b\d[\d,]* (?=under)",
                        (ROOT / "examples/paper/paper.tex").read_text())
    assert len(quoted) == 6 and all(text.replace("\\,", " ") in table for text in quoted)


def test_the_manual_has_each_view_that_the_help_lists():
    listed = re.search(r"--view NAME .*: (.*)", tilereel("render", "--help").stdout)[1]
    views = re.split(", | or ", listed)
    manual = (ROOT / "docs/views.md").read_text()
    assert len(views) >= 14 and [view for view in views if f"`{view}`" not in manual] == []
