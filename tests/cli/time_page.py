#!/usr/bin/python3 -B
"""time_page.py PAGE REPEATS

For the benchmark: prints the seconds in which Chromium opens the page, and the milliseconds of its
median and its slowest seek. Each is a median over the repeats."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser, wait_for

# Each seek lasts from a new address until its moment is drawn, with a tile's details beside it.
SEEKS = """(async () => {
    const seeks = [];
    for (const view of ["state", "overview", "next-use", "reloads"]) {
        for (const percent of [50, 10, 90, 30, 70]) {
            const start = performance.now();
            location.hash = `#t=${percent}%&view=${view}&tile=A:20,60`;
            await new Promise((done) => addEventListener("hashchange", done, {once: true}));
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            // The first is no seek, but the change to that view.
            if (percent !== 50) seeks.push(performance.now() - start);
        }
    }
    return seeks;
})()"""


def time_once(browser, page):
    browser.go("about:blank")
    start = time.perf_counter()
    browser.go(page.as_uri())
    wait_for(lambda: browser.run("document.getElementById('loading').hidden"))
    browser.settle()
    opening, seeks = time.perf_counter() - start, browser.run(SEEKS)
    return opening, statistics.median(seeks), max(seeks)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    chromium = Browser("chromium", Path(folder))
    try:
        chromium.resize(1366, 768)
        timings = [time_once(chromium, Path(sys.argv[1])) for _ in range(int(sys.argv[2]))]
    finally:
        chromium.close()
print(*map(statistics.median, zip(*timings)))
