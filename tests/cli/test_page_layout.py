"""On any screen the web page cuts nothing off, and its buttons stay where they are."""

import pytest
from page import PHONE
from support import THOROUGH, trace

RACE = [f"versus-{name}" for name in ("dmdas", "darts", "lws", "eager")]
SCREENS = pytest.mark.parametrize("page", [PHONE, (844, 390), (1280, 800)], ids=str, indirect=True)

# The text that reaches out of a box that is meant to hold it.
CUT_OFF = """
    [...document.querySelectorAll("main :is(.readouts > *, .title, h2, #status, .key > *)")]
    .filter((e) => e.textContent).filter((e) => {
        const own = e.getBoundingClientRect();
        const holders = ["figcaption", "header", "#totals", "#run-panels", ".key", "main"];
        return e.scrollHeight > e.clientHeight + 3 || e.scrollWidth > e.clientWidth + 1 ||
            holders.map((name) => e.closest(name)).filter(Boolean).some((holder) => {
                const box = holder.getBoundingClientRect();
                return own.width === 0 || own.bottom > box.bottom + 1 || own.top < box.top - 1 ||
                    own.right > box.right + 1;
            });
    }).map((e) => e.textContent)"""


@SCREENS
@pytest.mark.parametrize("names", [RACE[:1], *[RACE[:2]] * THOROUGH, RACE], ids=len)
def test_no_number_is_cut_off_and_no_button_moves(page, names):
    page.make("compare" if names[1:] else "render", *map(trace, names), at="#t=0%")
    buttons = page.boxes("#transport button")
    for place in "t=70%&tile=A:3,5", "t=100%":
        page.go(f"#{place}")
        assert page.browser.run(CUT_OFF) == []
        assert page.boxes("#transport button") == buttons
    assert sum("evictions" in text for text in page.texts(".counts")) >= len(names)
    page.press(",")
    assert len(page.text("#clock")) > 9 and page.boxes("#transport button") == buttons
    assert page.browser.run(CUT_OFF) == []


@SCREENS
def test_no_ring_covers_a_number_of_the_traffic(page):
    page.make("render", trace(RACE[0]))
    page.browser.run("""(() => {
        const pens = CanvasRenderingContext2D.prototype, {fillText, strokeRect} = pens;
        Object.assign(window, {labels: [], rings: []});
        pens.fillText = function (text, x, y, most = Infinity) {
            labels.push([x, y, Math.min(this.measureText(text).width, most)]);
            fillText.apply(this, arguments);
        };
        pens.strokeRect = function (...box) {
            if (this.canvas.closest("figure")) rings.push([...box, this.lineWidth]);
            strokeRect.apply(this, box);
        }})()""")
    page.go("#t=40%&view=traffic&link=r0n0-to-r0n1")
    inside = [(width, side - line) for x, y, width in page.browser.run("labels")
              for left, top, side, _, line in page.browser.run("rings")
              if abs(x - left - side / 2) < 1 and top < y < top + side]
    assert inside and all(width <= room for width, room in inside)
