"""The web player, in headless Chromium."""

import base64
import io
import json
import os
import shutil

import pytest

from pictures import ABSENT, OWNER, SHARED, image, locate, squares_of, still, true_fills
from support import AWKWARD, need, stats, tilereel, trace, truth

RUN = "cholesky-dmdas"


@pytest.fixture(scope="module")
def browser():
    need("chromium", "chromedriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "window-size=1400,1100", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver


class Player:
    def __init__(self, browser, folder):
        from selenium.webdriver import ActionChains, Keys
        from selenium.webdriver.support.wait import WebDriverWait
        self.browser, self.path, self.keys = browser, folder / "run.html", Keys
        self.actions = lambda: ActionChains(browser, duration=0)
        self.until = WebDriverWait(browser, 60, poll_frequency=0.01).until

    def open(self, *arguments, fragment=""):
        tilereel(*arguments, "-o", self.path)
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(self.path.as_uri() + fragment)
        self.settle()

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def frame(self):
        return int(self["canvas"].get_attribute("data-frame") or -1)

    def settle(self):
        """The frame that is shown, once it is the one that the slider asks for."""
        self.until(lambda _: self.frame() == int(self["scrub"].get_attribute("value")))
        return self.frame()

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()
        return self.settle()

    def pixels(self):
        url = self.browser.execute_script("return arguments[0].toDataURL()", self["canvas"])
        return image(io.BytesIO(base64.b64decode(url.split(",")[1])))

    def point(self, x, y):
        box, actions = self["canvas"].rect, self.actions()
        actions.w3c_actions.pointer_action.move_to_location(box["x"] + x, box["y"] + y)
        actions.perform()
        return self["tip"].text.splitlines()


@pytest.fixture
def player(browser, tmp_path):
    """Every test ends with no console message, and no request but for the page."""
    player = Player(browser, tmp_path)
    yield player
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert requests - {"data:,"} == {player.path.as_uri()}


def test_plays_pauses_steps_and_scrubs(player):
    player.open("render", trace(RUN), "--frames", 200, "--size", "640x360")
    keys = player.keys
    assert player.press(keys.RIGHT, keys.RIGHT, keys.RIGHT, keys.LEFT) == 2
    assert player.press(keys.END, keys.RIGHT) == 199 and player.press(keys.HOME) == 0
    player["play"].click()
    player.until(lambda _: player.frame() > 5)
    paused = player.press(" ")
    player.browser.execute_async_script("setTimeout(arguments[0], 300)")
    assert player.frame() == paused and player["play"].text == "Play"
    player.actions().click(player["scrub"]).perform()
    assert abs(player.settle() - 100) <= 2


def test_shows_the_painters_frames_whichever_way_it_gets_there(player, tmp_path):
    flags = ("render", trace(RUN), "--frames", 101)
    player.open(*flags)
    for keys, frame in ((player.keys.RIGHT * 30, 30), (player.keys.END, 100),
                        (player.keys.LEFT * 3, 97)):
        assert player.press(keys) == frame
        assert (player.pixels() == still(tmp_path, *flags, "--at", f"{frame}%")).all()


def test_worst_moment_and_links(player):
    player.open("render", trace(RUN), "--frames", 100, "--size", "640x360")
    worst, frame = stats(trace(RUN))["worst"]["reloading"][0], player.press("w")
    link = player["link"].get_attribute("href")
    assert worst["from_ms"] < float(link.split("=")[1].removesuffix("ms")) < worst["to_ms"]
    player.browser.get("about:blank")
    player.browser.get_log("performance")
    player.browser.get(link)
    assert player.settle() == frame


def test_pointing_gives_the_true_state(player, tmp_path):
    snapshot = truth(RUN)["reported"]["snapshots"][3]
    player.open("render", trace(RUN), "--frames", 2, "--to", f"{snapshot['time_ms']}ms",
                "--hide", "marks,timeline", fragment="#t=1s")
    places = squares_of(tmp_path, 16, "render", trace(RUN), "--hide", "marks,timeline")
    words = {ABSENT: "absent", SHARED: "shared copy", OWNER: "only copy"}
    fills = true_fills(snapshot, places)
    for fill in words:
        for node, x, y in [place for place in places if fills[place] == fill][::9][:8]:
            left, top, size = places[node, x, y]
            name, state, *history = player.point(left + size // 2, top + size // 2)
            assert name == f"A:{x},{y}" and history
            assert state.startswith(f"{('RAM', 'GPU 0', 'GPU 1')[node]}: {words[fill]}")
    assert player.point(2, 2) == []


def test_runs_of_a_comparison_stay_in_step(player, tmp_path):
    runs = []
    for name, start in (("early", 0), ("late", 100)):
        runs.append(tmp_path / f"{name}.csv")
        runs[-1].write_text(f"time,event,node,matrix,x,y,end\n{start},task,gpu0,,,,{start + 10}\n"
                            f"{start + 2},load,gpu0,A,0,0\n{start + 6},evict,gpu0,A,0,0\n")
    flags = ("compare", *runs, "--hide", "legend,marks")
    player.open(*flags, "--frames", 11, fragment="#t=5ms")
    _, places = locate(tmp_path, 1, *flags)
    for state in ("only copy", "absent"):
        assert [player.point(x + 4, y + 4)[:2] for x, y in places.values()] == [
            [f"A:0,0 in {name}", f"gpu0: {state}"] for name in ("early", "late")]
        player.press(player.keys.RIGHT)


def test_a_released_copy_is_absent(player, tmp_path):
    log = tmp_path / "run.csv"
    log.write_text("time,event,node,matrix,x,y\n0,load,gpu0,A,0,0\n1,release,gpu0,A,0,0\n"
                   "3,load,gpu0,A,0,0\n")
    flags = ("render", log, "--hide", "legend,marks,timeline")
    player.open(*flags, "--frames", 4, fragment="#t=2ms")
    _, places = locate(tmp_path, 1, *flags)
    assert player.point(*(at + 4 for at in places[0, 0, 0]))[:2] == ["A:0,0", "gpu0: absent"]


def test_pointing_at_a_link_gives_its_true_count(player, tmp_path):
    flags = ("render", trace(RUN), "--view", "traffic", "--hide", "legend,timeline")
    player.open(*flags, "--frames", 2, fragment="#t=1s")
    size, places = locate(tmp_path, 3, *flags)
    for link in truth(RUN)["reported"]["links"]:
        corner = places[0, int(link["to"][-1]), int(link["from"][-1])]
        assert player.point(*(at + size // 2 for at in corner))[1].startswith(
            f"{link['transfers']} transfers")


def test_names_stay_text(player, tmp_path):
    flags = ("render", trace(RUN), "--rename", f"A={AWKWARD}", "--title", f"@script@{AWKWARD}")
    player.open(*flags, "--frames", 2)
    places = squares_of(tmp_path, 16, *flags)
    assert player.point(*(at + 4 for at in places[0, 0, 0][:2]))[0] == f"{AWKWARD}:0,0"
    assert player.browser.title == f"@script@{AWKWARD}" and AWKWARD in player["description"].text
    source = player.path.read_text()
    assert "<b>" not in source and source.count("</script") == source.count("<script") == 3


def test_a_large_run_makes_a_light_page(tmp_path):
    tilereel("render", trace("large"), "-o", tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size < 10_000_000
