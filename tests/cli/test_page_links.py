"""A link to the web page shows what its sender saw."""

from browser import wait_for
from page import everywhere
from support import trace

RUN = "cholesky-dmdas"


def what_is_shown(page):
    return (page.text("#clock"), page.text("#pace"), page.shows("#why"),
            page.each("#more-lanes", "e.ariaPressed"), page.texts(".history li"),
            page.each("#playhead", "e.className + e.style.left"), page.address())


def test_a_span_alone_is_shown(page):
    page.make("render", trace(RUN), at="#span=400ms..450ms")
    page.tap(page.place("#scrubber", across=0.5))
    assert 424 < page.time() < 426


def test_a_link_holds_all_that_was_chosen(page):
    page.make("render", trace(RUN), at="#tile=A:3,5")
    everything = len(page.texts(".history li"))
    page.browser.wheel(page.place("#scrubber", across=0.8), -720)
    page.press("<", "<")
    page.tap("#more-lanes")
    page.browser.run("document.querySelector('.filter select').focus()")
    page.press("Down", "Down")
    assert 0 < len(page.texts(".history li")) < everything
    for tab in "#show-details", "#show-why":
        page.tap(tab)
        sent = what_is_shown(page)
        assert sent[-1]["speed"] == "0.25" and sent[-2][0].startswith("beyond")
        page.open(page.browser.run("location.hash"))
        got = what_is_shown(page)
        assert (got[:4], got[5:]) == (sent[:4], sent[5:]) and (sent[2] or got[4] == sent[4])


@everywhere
def test_back_to_the_whole_run_gives_back_the_readers_choices(page):
    page.make("render", trace(RUN), at="#t=500ms&view=loads&nodes=r0n0,r0n2&speed=2")
    before = page.address()
    page.tap(".stories > li > a", 0)
    page.tap(".stories > li > a", 1)
    assert page.address()["view"] == "next-use"
    page.tap(".story > p:last-child a")
    after = page.address()
    assert [after[key] for key in ("view", "nodes", "speed")] == ["loads", "r0n0,r0n2", "2"]
    assert set(after) - {"event"} == set(before)


def test_no_run_of_keys_writes_the_address_more_often_than_webkit_allows(page):
    page.make("render", trace(RUN))
    page.browser.run("""(() => {
        window.writes = [];
        for (const name of ["pushState", "replaceState"]) {
            const write = history[name].bind(history);
            history[name] = (...all) => (writes.push(performance.now()), write(...all));
        }})()""")
    page.press(*["Home", "Right", "End"] * 70, "w")
    wait_for(lambda: page.address()["t"] == f"{page.time():.12g}ms")
    writes = page.browser.run("writes")
    assert all(last - first > 10_000 for first, last in zip(writes, writes[99:]))
