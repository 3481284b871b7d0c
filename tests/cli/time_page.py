#!/usr/bin/python3 -B
"""time_page.py PAGE REPEATS

For the benchmark: prints the seconds in which Chromium opens the page, and the milliseconds of its
slowest seek. Both are medians over the repeats. Debian's Python has the packages that it needs."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from browser import Browser, wait_for

# Each seek lasts from a new address until its moment is drawn, with a tile's details beside it.
SEEKS = """(async () => {
    let slowest = 0;
    for (const view of ["state", "overview", "next-use", "reloads"]) {
        for (const percent of [50, 10, 90, 30, 70]) {
            const start = performance.now();
            location.hash = `#t=${percent}%&view=${view}&tile=A:20,60`;
            await new Promise((done) => addEventListener("hashchange", done, {once: true}));
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            // The first is no seek, but the change to that view.
            if (percent !== 50) slowest = Math.max(slowest, performance.now() - start);
        }
    }
    return slowest;
})()"""


def time_once(browser, page):
    browser.go("about:blank")
    start = time.perf_counter()
    browser.go(page.as_uri())
    wait_for(lambda: browser.run("document.getElementById('loading').hidden"))
    browser.settle()
    return time.perf_counter() - start, browser.run(SEEKS)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    chromium = Browser("chromium", Path(folder))
    try:
        chromium.resize(1366, 768)
        timings = [time_once(chromium, Path(sys.argv[1])) for _ in range(int(sys.argv[2]))]
    finally:
        chromium.close()
print(*map(statistics.median, zip(*timings)))
