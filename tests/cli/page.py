"""A page in a browser, as its tests see it, and their fixtures."""

import base64
import json
import re
import zlib
from urllib.parse import parse_qsl

import numpy
import pytest
from browser import Browser, wait_for
from pictures import ABSENT, OWNER, SHARED
from support import HAS_TIME, NO_TIME, SANITIZED, tilereel

DESKTOP, PHONE = (1366, 768), (390, 720)
FOLLOW = (0xd6, 0x21, 0x9b)  # the colour of the ring around what is chosen
# A sanitizer watches only the making of a page, which is the same for every browser.
BROWSERS = ["chromium"] if SANITIZED else ["chromium", "firefox"]
QUICK = "chromium", "test_page_links"  # the browser and the tests that are never left out
SIZES = {"desktop": DESKTOP} if SANITIZED else {"desktop": DESKTOP, "phone": PHONE}
everywhere = pytest.mark.parametrize("page", SIZES.values(), ids=SIZES, indirect=True)


def data_of(path):
    """The JSON at the start of a page's packed data."""
    packed = re.search(r'id="data"[^>]*>([^<]*)', path.read_text())[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)).split(b"\0")[0])


class Page:
    def __init__(self, browser, folder, size=DESKTOP):
        self.browser, self.path, self.size = browser, folder / "run.html", size
        self.pointer = "touch" if min(size) < 500 else "mouse"
        self.press = browser.press

    def make(self, *arguments, at=""):
        result = tilereel(*arguments, "-o", self.path)
        self.open(at)
        return result

    def open(self, fragment="", whole=True):
        self.browser.resize(*self.size)
        self.browser.go("about:blank")
        self.browser.go(self.path.as_uri() + fragment)
        if whole:
            wait_for(lambda: "is loading" not in self.text("#loading") or self.shows("#explorer"))
            assert self.shows("#explorer"), self.text("#loading")
        self.browser.settle()

    def go(self, fragment):
        """As by editing the address."""
        self.browser.run(f"""new Promise((done) => {{
            addEventListener("hashchange", () => done(), {{once: true}});
            location.hash = {json.dumps(fragment)}}})""")
        self.browser.settle()

    def each(self, selector, value):
        """The JavaScript `value` of each element `e`."""
        return self.browser.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {value})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        return " ".join(" ".join(self.texts(selector)).split())

    def shows(self, selector):
        return any(self.each(selector, "e.getClientRects().length > 0"))

    def rows(self, selector):
        return self.each(f"{selector} tbody tr", "[...e.cells].map((cell) => cell.textContent)")

    def boxes(self, selector):
        """The left, top, right and bottom of each, in the window."""
        return self.each(selector,
                         "(({left, top, right, bottom}) => [left, top, right, bottom])"
                         "(e.getBoundingClientRect())")

    def place(self, selector, index=0, across=0.5, down=0.5):
        """A point of the element, once that is in sight."""
        self.browser.run(f"document.querySelectorAll({json.dumps(selector)})[{index}]"
                         ".scrollIntoView({block: 'nearest'})")
        left, top, right, bottom = self.browser.run(
            f"(({{left, top, right, bottom}}) => [left, top, right, bottom])(document"
            f".querySelectorAll({json.dumps(selector)})[{index}].getClientRects()[0])")
        return left + across * (right - left), top + down * (bottom - top)

    def tap(self, target, index=0):
        """A click or a tap, as suits the size, on a point or an element."""
        self.browser.stroke(self.pointer,
                            [self.place(target, index) if isinstance(target, str) else target])

    def find(self, name):
        self.tap("#find")
        self.press("Control+a", *name, "Enter")

    def address(self):
        """Its keys and values, once it holds the moment and the view that are shown."""
        self.browser.run("new Promise((done) => setTimeout(done, 400))")
        return dict(parse_qsl(self.browser.run("location.hash")[1:]))

    def time(self):
        """In milliseconds, as a screen reader gets it."""
        return float(self.each("#scrubber", "e.getAttribute('aria-valuenow')")[0])

    def grids(self, columns, fills=(ABSENT, SHARED, OWNER)):
        """A screenshot, and the centre of each cell by (canvas, x, y), found from its pixels. Each
        canvas must have one square grid, whose outermost cells have those fills."""
        self.place("#run-panels")
        shot, centres = self.browser.screenshot(), {}
        for index, box in enumerate(self.boxes("#run-panels canvas")):
            left, top, right, bottom = map(int, box)
            mask = sum((shot[top:bottom, left:right] == fill).all(2) for fill in fills) > 0
            solid = mask[:-2, :-2] & mask[2:, 2:] & mask[:-2, 2:] & mask[2:, :-2] & mask[1:-1, 1:-1]
            ys, xs = numpy.nonzero(solid)
            pitch = (xs.max() + 3.5 - xs.min()) / columns
            centres |= {(index, x, y): (int(left + xs.min() + (x + 0.45) * pitch),
                                        int(top + ys.min() + (y + 0.45) * pitch))
                        for x in range(columns) for y in range(columns)}
        return shot, centres

    def canvases_with(self, color):
        """For each canvas of the runs, whether it has that colour."""
        self.place("#run-panels")
        shot = self.browser.screenshot()
        return [bool((shot[int(top):int(bottom), int(left):int(right)] == color).all(2).any())
                for left, top, right, bottom in self.boxes("#run-panels canvas")]


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, tmp_path_factory):
    if not HAS_TIME and (request.param, request.module.__name__) != QUICK:
        pytest.skip(NO_TIME)
    browser = Browser(request.param, tmp_path_factory.mktemp(request.param))
    yield browser
    browser.close()


@pytest.fixture
def page(request, browser, tmp_path):
    """Every test ends with no message on the console, and no request but for the page."""
    page = Page(browser, tmp_path, getattr(request, "param", DESKTOP))
    browser.take_events()
    yield page
    messages, requests = browser.take_events()
    assert messages == [], messages
    # Firefox asks for a font of its own by a data: address, which is no request.
    assert {url.split("#")[0] for url in requests if not url.startswith("data:")} <= {
        page.path.as_uri(), "about:blank"}, requests
