"""Data flows one way, as docs/architecture.md draws it."""

import re

import pytest

from support import ROOT

LAYERS = ["base", "replay", "layouts", "presets", "render", "cli"]


def sources(folder):
    found = {path: path.read_text() for path in (ROOT / folder).rglob("*.[ch]")}
    assert found
    return found.items()


@pytest.mark.parametrize("folder, allowed", [
    *((layer, LAYERS[:index + 1]) for index, layer in enumerate(LAYERS)),
    ("replay/readers", ["base", "replay/readers"]), ("layouts", ["layouts"])])
def test_includes(folder, allowed):
    for path, text in sources(folder):
        for header in re.findall(r'#include "(.*)"', text):
            assert header.startswith(tuple(allowed)), path


@pytest.mark.parametrize("folder", ["base", "replay", "layouts"])
def test_pixels_stay_in_render(folder):
    for path, text in sources(folder):
        assert not re.search(r"#include <(cairo|pango|png|libav)", text), path


@pytest.mark.parametrize("folder", LAYERS[:-1])
def test_only_the_command_line_prints(folder):
    for path, text in sources(folder):
        assert not re.search(r"^ +(printf|puts|g_print|g_printerr)\(|\bstderr\b", text, re.M), path
