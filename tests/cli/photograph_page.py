#!/usr/bin/python3 -B
"""photograph_page.py ADDRESS PNG

For scripts/gallery: saves what Chromium shows of a page."""

import sys
import tempfile
from pathlib import Path

from browser import Browser, wait_for
from PIL import Image

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    chromium = Browser("chromium", Path(folder))
    try:
        chromium.resize(1280, 680)
        chromium.go(sys.argv[1])
        wait_for(lambda: chromium.run("document.getElementById('loading').hidden"))
        chromium.settle()
        Image.fromarray(chromium.screenshot().astype("uint8")).save(sys.argv[2], optimize=True)
    finally:
        chromium.close()
