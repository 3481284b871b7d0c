"""A build without libfxt or libotf2 says what is missing, and reads the other formats."""

import os

import pytest

from support import refusal, stats, trace, truth

WITHOUT = os.environ.get("TILEREEL_WITHOUT", "").split()


@pytest.mark.parametrize("library, name", [("fxt", "gemm"), ("otf2", "otf2-pdgemm-4")])
def test_format_is_read_or_its_library_is_named(library, name):
    if library in WITHOUT:
        assert f"built without lib{library}" in refusal("stats", trace(name))
    else:
        assert len(stats(trace(name))["links"]) == len(truth(name)["reported"]["links"])


def test_paje_needs_no_library():
    assert stats(trace("paje-phases"))["tasks"] == truth("paje-phases")["reported"]["tasks"]
