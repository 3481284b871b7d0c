"""The source keeps the structure that docs/architecture.md describes."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIRST_SECTION = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
ROWS = re.findall(r"^\| (`\S+/`[^|]*)\|", FIRST_SECTION, re.M)
FOLDERS = [Path(folder) for row in ROWS for folder in re.findall(r"`(\S+)/`", row)]


def sources(*tops):
    """The text of each C file under those top folders, by its path in the project."""
    found = {path.relative_to(ROOT): path.read_text()
             for top in tops for path in (ROOT / top).rglob("*.[ch]")}
    assert found
    return found


PRODUCT = sources(*{folder.parts[0] for folder in FOLDERS})


def test_the_table_has_each_folder():
    assert {path.parent for path in PRODUCT} == set(FOLDERS)


def test_a_folder_includes_only_from_those_above_it():
    assert [(str(path), header) for path, text in PRODUCT.items()
            for header in re.findall(r'#include "(.*)"', text)
            if FOLDERS.index(Path(header).parent) > FOLDERS.index(path.parent)] == []


def test_pixels_stay_in_render():
    assert [path for path, text in sources("base", "replay", "layouts").items()
            if re.search(r"#include <(cairo|pango|png|libav)", text)] == []


def test_only_the_command_line_prints():
    assert [path for path, text in PRODUCT.items() if path.parts[0] != "cli"
            and re.search(r"^ +(printf|puts|g_print|g_printerr)\(|\bstderr\b", text, re.M)] == []


def test_a_type_has_one_definition():
    names = Counter(name for text in PRODUCT.values()
                    for name in re.findall(r"^(?:\}|typedef [\w ]+) (\w+);", text, re.M))
    assert "Run" in names and [name for name, count in names.items() if count > 1] == []
