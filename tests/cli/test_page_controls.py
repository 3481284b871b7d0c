"""The web page's keys, gestures, address and layout, driven by real input."""

import re

import numpy
import pytest
from browser import Browser, wait_for
from page import DESKTOP, FOLLOW, PHONE, Page, everywhere
from pictures import OWNER, write_log
from support import stats, tilereel, trace

RUN = "cholesky-dmdas"


def sleep(page, milliseconds):
    page.browser.run(f"new Promise((done) => setTimeout(done, {milliseconds}))")


def overlap(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 1 and min(a[3], b[3]) - max(a[1], b[1]) > 1


@pytest.fixture
def log(tmp_path):
    """100 ms of work, in which three events share the instant of 20 ms."""
    return write_log(tmp_path / "run.csv", [
        "0,load,gpu0,A,0,0,0,,ram", "0,task,gpu0,A,0,0,20", "20,evict,gpu0,A,0,0",
        "20,load,gpu0,A,1,0,20,,ram", "20,task,gpu0,A,1,0,100"])


def test_keys_step_by_frame(page, log):
    page.make("render", log, "--frames", 101)
    for keys, time in ((["Right"] * 3 + ["Left"], 2), (["Shift+Right"], 12),
                       (["End", "Right"], 100), (["Shift+Left"], 90), (["Home", "Left"], 0),
                       (["<", "<", "Right"], 0.25)):
        page.press(*keys)
        assert page.time() == time


@everywhere
def test_steps_by_event_tell_apart_those_of_one_instant(page, log):
    page.make("render", log, at="#t=10ms")
    steps = []
    for _ in range(4):
        page.tap("#event-forward")
        steps.append((page.time(), page.text("#status")))
    assert [time for time, _ in steps] == [20] * 4
    for (_, text), words in zip(steps, ("A:0,0: evicted from gpu0", "A:1,0: load to gpu0 from ram",
                                        "Start of", "no later event")):
        assert words in text
    page.press(",", ",")
    page.open("#" + "&".join(map("=".join, page.address().items())))
    assert page.text("#status") == steps[0][1] and page.texts(".levels b")[-1] == "0"


def test_outside_the_window_a_step_goes_the_way_of_its_key(page):
    start, end = stats(trace(RUN))["window"].values()
    page.make("render", trace(RUN), at=f"#t={start / 2}ms")
    page.press("Left")
    assert page.time() < start / 2
    page.press("Right", "Right")
    assert start / 2 < page.time() < start
    page.go(f"#t={end + 1}ms")
    page.press("Right")
    assert page.time() > end + 1


def test_frames_are_events_under_that_pace(page, log):
    page.make("render", log, "--pace", "events")
    page.press("Right", "Right")
    assert page.time() == 20 and "evicted" in page.text("#status")


@everywhere
def test_it_plays_between_frames_and_pauses(page, log):
    page.make("render", log, "--frames", 2, "--duration", "60s")
    page.tap("#play")
    wait_for(lambda: not re.match(r"0[.0]* ms", page.text("#clock")))
    page.tap("#play")
    paused = page.time()
    sleep(page, 200)
    assert 0 < page.time() == paused < 100 and page.text("#play") == "Play"
    assert page.address()["t"] == f"{paused:.12g}ms"


def test_space_plays_unless_a_button_was_reached_by_tab(page):
    page.make("render", trace(RUN))
    page.tap("#zoom-in")
    page.press("Space")
    assert page.text("#play") == "Pause" and page.address()["zoom"].startswith("2,")
    page.tap("#play")
    page.press("Space")
    assert page.text("#play") == "Pause"
    page.tap("#event-forward")
    page.press("Tab", "Tab", "Space")
    worst = stats(trace(RUN))["worst"]["reloading"][0]
    assert page.text("#play") == "Play"
    assert page.time() == pytest.approx((worst["from_ms"] + worst["to_ms"]) / 2, abs=1e-5)


@everywhere
def test_the_link_to_the_worst_moment_says_what_it_is_and_does_not_scroll(page):
    page.make("render", trace(RUN), at="#worst")
    worst = stats(trace(RUN))["worst"]["reloading"][0]
    assert worst["from_ms"] < page.time() < worst["to_ms"] and page.browser.run("scrollY") == 0
    assert f"of {RUN} is the heaviest reloading: {worst['reloads']} reloads" in page.text("#status")


@everywhere
def test_the_timeline_scrubs_and_zooms_down_to_a_task(page):
    page.make("render", trace(RUN))
    run = stats(trace(RUN))
    start, end = run["window"].values()
    assert len(page.texts("#lane-labels button")) == 1 + len(run["workers"]) + len(run["links"])
    page.browser.stroke(page.pointer,
                        [page.place("#scrubber", across=across) for across in (0.2, 0.4, 0.75)])
    assert page.time() == pytest.approx(start + 0.75 * (end - start), abs=3)

    history = tilereel("stats", trace(RUN), "--tile", "A:3,5").stdout
    begins = float(re.search(r"([\d.]+) +read by gemm on GPU 0", history)[1])
    page.go(f"#t={begins + 0.05}ms")
    for _ in range(8):
        page.tap("#span-in")
    low, high = (float(time[:-2]) for time in page.address()["span"].split(".."))
    assert high - low == pytest.approx((end - start) / 256, rel=1e-3)
    x, _ = page.place("#lane-canvas", across=(begins + 0.05 - low) / (high - low))
    page.tap((x, page.place("#lane-labels button", 1)[1]))
    assert re.match(rf"gemm on GPU 0: reads .*A:3,5.* from {begins} ms", page.text("#status"))


@everywhere
def test_grids_zoom_and_pan_and_stay_sharp(page):
    page.make("render", trace(RUN), "--hide", "marks", at="#t=0%&view=state&nodes=ram")
    _, centres = page.grids(16)
    x, y = centres[0, 4, 10]
    if page.pointer == "touch":
        page.browser.stroke("touch", [(x - 10, y), (x - 20, y), (x - 40, y)],
                            [(x + 10, y), (x + 20, y), (x + 40, y)])
    else:
        page.browser.wheel((x, y), -480)
    assert float(page.address()["zoom"].split(",")[0]) == pytest.approx(4, rel=0.05)
    page.tap((x, y))
    chosen = page.text("#details-name")
    assert re.fullmatch(r"A:[345],10", chosen)

    pitch = 4 * (centres[0, 0, 15][1] - centres[0, 0, 0][1]) / 15
    page.browser.stroke(page.pointer, [(x, y), (x, y + 20), (x, y + pitch)])
    assert page.text("#details-name") == chosen
    page.tap((x, y))
    assert page.text("#details-name") == chosen.replace(",10", ",9")

    page.press("Escape")
    around = page.browser.screenshot()[y - 50:y + 50, x - 50:x + 50].reshape(-1, 3)
    assert set(map(tuple, numpy.unique(around, axis=0))) == {OWNER, (255, 255, 255)}


@everywhere
def test_the_address_holds_the_place_and_back_returns(page):
    page.make("render", trace(RUN), at="#t=500ms")
    page.find("a:3,5")
    page.tap("#zoom-in")
    page.tap("#nodes-summary")
    page.tap("#node-list input")
    page.tap("#nodes-summary")
    page.browser.run("document.getElementById('view').focus()")
    page.press("Down", "Down")
    place = page.address()
    assert place.pop("zoom").startswith("2,")
    assert place == {"t": "500ms", "view": "loads", "nodes": "r0n1,r0n2", "tile": "A:3,5"}
    assert page.texts(".title") == ["GPU 0", "GPU 1"]

    pictures = page.each("#run-panels canvas", "e.toDataURL()")
    address = page.browser.run("location.hash")
    page.tap("#worst")
    page.browser.back()
    wait_for(lambda: page.time() == 500)
    assert page.browser.run("location.hash") == address
    page.open(address)
    assert page.text("#details-name") == "A:3,5"
    assert [len(url) for url in page.each("#run-panels canvas", "e.toDataURL()")] == pytest.approx(
        [len(url) for url in pictures], rel=0.02)


def test_buttons_copy_the_link_and_the_details(page):
    page.make("render", trace(RUN), at="#t=500ms&tile=A:3,5")
    page.browser.run("document.addEventListener('paste', (event) => "
                     "(window.pasted = event.clipboardData.getData('text')))")

    def copied(button):
        page.tap(button)
        wait_for(lambda: page.text("#status").startswith("Copied"))
        page.tap("#find")
        page.press("Control+v")
        return page.browser.run("window.pasted")

    assert copied("#copy-link") == page.path.as_uri() + "#t=500ms&view=state&tile=A:3,5"
    page.go("#t=501ms&tile=A:3,5")
    lines = copied("#copy-details").splitlines()
    events = stats(trace(RUN), "--tile", "A:3,5")["tile"]["events"]
    assert [float(line.split("\t")[0]) for line in lines[-len(events):]] == [
        event["time_ms"] for event in events]
    assert lines[0].startswith("A:3,5 at 501") and any(line.startswith("GPU 1\t") for line in lines)


def test_an_address_that_cannot_be_followed_says_why(page):
    page.make("render", trace(RUN))
    for fragment, words in (("#t=soon", "40%, task:"), ("#t=12", "no moment"),
                            ("#t=9s", "outside"), ("#t=-1ms", "no moment"),
                            ("#t=task:817", "task:816"), ("#t=iteration:99", "no iteration"),
                            ("#diverge", "tilereel compare"), ("#t=101%", "no moment"),
                            ("#view=pie", "state, overview"), ("#tile=A:5,3", "no tile A:5,3"),
                            ("#nodes=gpu7", "no node gpu7"), ("#zoom=x", "no zoom"),
                            ("#span=2s..1s", "no span"), ("#eviction=500", "tilereel why"),
                            ("#speed=0", "no speed"), ("#tab=x", "no tab"),
                            ("#constructor=1", "unknown key"), ("#t=%E0%A4%A", "no moment")):
        page.go(fragment)
        assert words in page.text("#problem"), fragment
    page.go("#t=1ms")
    assert not page.shows("#problem")


@pytest.mark.parametrize("page", [DESKTOP, PHONE, PHONE[::-1]], ids=str, indirect=True)
def test_details_hide_nothing_and_a_second_tap_closes_them(page):
    page.make("render", trace(RUN), "--hide", "marks", at="#t=600ms")
    _, centres = page.grids(16)
    parts = "#run-panels canvas, #transport button, #tools > *, #scrubber"
    before = page.boxes(parts)
    page.tap(centres[2, 3, 5])
    assert page.shows("#details table") and page.boxes(parts) == before
    assert not any(overlap(part, page.boxes("aside")[0]) for part in before)
    assert page.browser.run("document.documentElement.scrollWidth") <= page.size[0]
    assert page.boxes("#play")[0][3] <= page.size[1]
    page.tap(centres[2, 3, 5])
    assert not page.shows("#details table") and "tile" not in page.address()


def test_a_keyboard_alone_reaches_a_tile_and_its_moments(page):
    def tab_to(selector):
        for _ in range(40):
            if page.browser.run(f"document.activeElement.matches('{selector}')"):
                return
            page.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    page.make("render", trace(RUN), at="#t=500ms")
    tab_to("#run-panels")
    page.press(*["Down"] * 6, *["Right"] * 3, "+")
    assert page.text("#details-name") == "A:3,5" and page.time() == 500
    tab_to(".history a")
    page.press("Tab", "Tab", "Tab", "Enter")
    assert page.time() == float(page.texts(".history .time")[3])
    page.press("/", *"ram to gpu 1", "Enter")
    assert page.text("#details-name") == "RAM → GPU 1"
    page.press("Escape")
    assert not page.shows("#details table")


def test_a_screen_reader_hears_nothing_during_play(page):
    page.make("render", trace(RUN), "--caption", "0%=one", "--caption", "1%=two", "--tile", "A:3,5")
    page.press("Space")
    page.browser.run("""(() => {
        window.heard = 0;
        for (const part of document.querySelectorAll(
                "[aria-live], [role=status], [role=alert], [role=slider], output, input")) {
            new MutationObserver((changes) => (window.heard += changes.filter(
                ({attributeName: name, oldValue}) =>
                    !name || part.getAttribute(name) !== oldValue).length))
                .observe(part, {childList: true, subtree: true, attributeOldValue: true});
        }})()""")
    wait_for(lambda: page.text("#caption") == "two")
    sleep(page, 500)
    assert page.browser.run("window.heard") == 0
    page.press("Space")
    wait_for(lambda: "A:3,5" in page.text("#announcement"))


def test_it_follows_wishes_for_dark_colours_and_less_motion(browser, tmp_path):
    (tmp_path / "browser").mkdir()
    own = Browser(browser.name, tmp_path / "browser", dark=True, still=True)
    try:
        page = Page(own, tmp_path)
        page.make("render", trace(RUN), "--color", "background=#fffff0")
        assert tuple(own.screenshot()[2, 2]) == (255, 255, 240)
        page.make("render", trace(RUN))
        assert tuple(own.screenshot()[2, 2]) == (0x12, 0x16, 0x1d)
        page.press("Space")
        clocks, seconds = own.run("""(async () => {
            const [start, seen] = [performance.now(), new Set()];
            while (seen.size < 3) {
                await new Promise(requestAnimationFrame);
                seen.add(document.getElementById("clock").textContent);
            }
            return [seen.size, (performance.now() - start) / 1000]})()""")
        assert clocks == 3 and seconds > 0.9
    finally:
        own.close()


def test_a_page_that_is_cut_short_or_damaged_says_so(page):
    tilereel("render", trace(RUN), "-o", page.path)
    whole = page.path.read_bytes()
    for length in (whole.index(b"<main>"), whole.index(b'id="data"') + 5000, len(whole) - 60):
        page.path.write_bytes(whole[:length])
        page.open(whole=False)
        assert "cut short" in page.text("#loading") and page.shows("#loading")
        assert not page.shows("#explorer")
    page.path.write_bytes(whole[:-9000] + whole[-5000:])
    page.open(whole=False)
    wait_for(lambda: "damaged" in page.text("#loading"))
    page.browser.take_events()  # Firefox tells its console too


def test_a_vertical_swipe_on_the_timeline_only_scrolls(page):
    page.size, page.pointer = PHONE, "touch"
    page.make("render", trace(RUN), "--duration", "3600s", "--fps", 1, at="#t=500ms")
    page.tap("#play")
    x, y = page.place("#scrubber", across=0.9)
    page.browser.stroke("touch", [(x, y), (x + 1, y - 8), (x + 1, y - 12), (x + 2, y - 60)])
    assert page.text("#play") == "Pause" and page.text("#clock").startswith("50")


def test_the_wheel_zooms_about_the_tile_that_another_view_then_keeps(page):
    page.make("render", trace("large"), "--hide", "marks", at="#t=0%&view=overview")
    place = page.place("#run-panels canvas", across=0.45, down=0.85)
    page.browser.point(place)
    pointed = page.text("#status").split()[0]
    for _ in range(4):
        page.browser.wheel(place, -240)
    page.tap(place)
    assert pointed.startswith("A:") and page.text("#details-name") == pointed
    page.browser.run("document.getElementById('view').focus()")
    page.press("Up")
    page.browser.settle()
    assert page.address()["view"] == "state" and all(page.canvases_with(FOLLOW))


def test_the_status_line_speaks_of_what_was_done_last(page):
    page.make("render", trace(RUN), "--hide", "marks", at="#t=600ms")
    _, centres = page.grids(16)
    start, end = stats(trace(RUN))["window"].values()
    page.browser.point(page.place("#scrubber", across=0.1, down=0.2))
    page.browser.stroke("mouse", [page.place("#scrubber", across=across, down=0.2)
                                  for across in (0.1, 0.3, 0.8)])
    told = float(re.search(r"from ([\d.]+) ms", page.text("#status"))[1])
    assert told == pytest.approx(start + 0.8 * (end - start), abs=5)
    page.press(".")
    assert " in the " not in page.text("#status")
    page.browser.stroke("touch", [centres[2, 3, 5]])
    assert page.text("#status").startswith("A:3,5 ")


def test_each_search_starts_afresh_and_offers_only_what_the_page_has(page):
    page.make("render", trace("chameleon-potrf-mpi"))
    page.press("/", *"nothing", "Enter")
    offered = page.text("#problem")
    assert "diverge" not in offered and "GPU" not in offered
    page.press("r")
    assert not page.shows("#problem")
    page.press("Escape")
    names = re.findall("“(.*?)”", offered)[1:] + offered.split("such as ")[-1][:-1].split(", ")
    for name in [*names, "rank 0 to rank 1"]:
        page.press("/", *name, "Enter")
        assert not page.shows("#problem"), name
    assert len(names) > 5 and page.address()["link"] == "r0n0-to-r1n0"
