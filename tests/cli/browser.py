"""Drives headless Chromium or Firefox with real input, through the WebDriver BiDi protocol.

Firefox speaks it itself, so Debian's lack of geckodriver is no obstacle. Chromium speaks it through
chromedriver."""

import base64
import io
import json
import os
import re
import shutil
import signal
import subprocess
import time
import urllib.request

import pytest
from pictures import image
from support import need

KEYS = {"Enter": "\ue007", "Tab": "\ue004", "Shift": "\ue008", "Control": "\ue009",
        "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "Left": "\ue012", "Up": "\ue013",
        "Right": "\ue014", "Down": "\ue015", "Space": " "}
CHROMIUM_FLAGS = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                  "disable-background-networking", "disable-component-update",
                  "disable-smooth-scrolling", *["no-sandbox"] * (os.geteuid() == 0)]


class Browser:
    def __init__(self, name, folder, dark=False, still=False):
        """`dark` and `still` are its reader's wishes for dark colours and for reduced motion."""
        need(*(("chromium", "chromedriver") if name == "chromium" else ("firefox-esr",)))
        self.websocket = pytest.importorskip("websocket")
        self.name, self.folder, self.count, self.events = name, folder, 0, []
        self.process = None
        try:
            getattr(self, f"start_{name}")(dark, still)
            self.context = self.call("browsingContext.create", type="tab")["context"]
            self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"],
                      contexts=[self.context])
        except BaseException:
            self.close()
            raise

    def launch(self, command, ready):
        """Returns the port that the program names once it listens."""
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, start_new_session=True,
                env={**os.environ, "HOME": str(self.folder), "MOZ_CRASHREPORTER_DISABLE": "1"})
        return wait_for(lambda: re.search(ready, log.read_text()))[1]

    def connect(self, address):
        self.socket = self.websocket.create_connection(address, timeout=120, suppress_origin=True,
                                                       http_no_proxy=["*"])

    def start_chromium(self, dark, still):
        port = self.launch(["chromedriver", "--port=0"], r"successfully on port (\d+)")
        flags = [*CHROMIUM_FLAGS, f"user-data-dir={self.folder / 'profile'}",
                 *["force-dark-mode"] * dark, *["force-prefers-reduced-motion"] * still]
        wanted = {"webSocketUrl": True, "goog:chromeOptions": {
            "binary": shutil.which("chromium"), "args": [f"--{flag}" for flag in flags]}}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{port}/session",
                         json.dumps({"capabilities": {"alwaysMatch": wanted}}).encode()) as reply:
            self.connect(json.load(reply)["value"]["capabilities"]["webSocketUrl"])

    def start_firefox(self, dark, still):
        profile = self.folder / "profile"
        profile.mkdir()
        settings = {"layout.css.prefers-color-scheme.content-override": int(not dark),
                    "ui.prefersReducedMotion": int(still), "general.smoothScroll": False,
                    "network.dns.disabled": True, "network.proxy.type": 0}
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
            for key, value in settings.items()))
        port = self.launch(["firefox-esr", "--headless", "--no-remote", "--profile", str(profile),
                            "--remote-debugging-port=0"], r"listening on ws://127.0.0.1:(\d+)")
        self.connect(f"ws://127.0.0.1:{port}/session")
        self.call("session.new", capabilities={})

    def close(self):
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def call(self, method, **parameters):
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": parameters}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.count:
            if reply["type"] == "event":  # and not the late reply to a call that timed out
                self.events.append(reply)
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, expression):
        """The value of JavaScript, which may be a promise."""
        reply = self.call("script.evaluate", target={"context": self.context}, awaitPromise=True,
                          expression=f"(async () => JSON.stringify(await ({expression})))()")
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"].get("value", "null"))

    def resize(self, width, height, density=1):
        self.call("browsingContext.setViewport", context=self.context, devicePixelRatio=density,
                  viewport={"width": width, "height": height})

    def go(self, address):
        try:
            self.call("browsingContext.navigate", context=self.context, url=address,
                      wait="complete")
        except self.websocket.WebSocketTimeoutException:
            # On a busy machine Firefox now and then sends no reply, so the document is asked.
            # One that hangs, or has not loaded, still fails.
            assert self.run("[location.href.split('#')[0], document.readyState]") == [
                address.split("#")[0], "complete"]

    def back(self):
        self.call("browsingContext.traverseHistory", context=self.context, delta=-1)

    def settle(self):
        """Waits until the page has drawn what it was asked to."""
        self.run("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def act(self, *sources):
        self.call("input.performActions", context=self.context, actions=list(sources))
        self.settle()

    def press(self, *keys):
        """Each is a character, a name in KEYS, or a chord such as "Shift+Right"."""
        actions = []
        for chord in keys:
            values = [KEYS.get(key, key) for key in (chord.split("+") if chord[1:] else [chord])]
            actions += [{"type": "keyDown", "value": value} for value in values]
            actions += [{"type": "keyUp", "value": value} for value in reversed(values)]
        self.act({"type": "key", "id": "keys", "actions": actions})

    def point(self, place):
        self.act(pointer("mouse", "mouse", [move_to(place)]))

    def stroke(self, kind, *paths):
        """Presses along each path at once, with a "mouse" or by "touch". One place is a tap."""
        self.act(*(pointer(f"{kind}{number or ''}", kind, [
            move_to(path[0]), {"type": "pointerDown", "button": 0}, *map(move_to, path[1:]),
            # A finger that lifts while it moves flings the page.
            {"type": "pause", "duration": 150 if path[1:] else 0},
            {"type": "pointerUp", "button": 0}]) for number, path in enumerate(paths)))

    def wheel(self, place, pixels):
        self.act({"type": "wheel", "id": "wheel", "actions": [
            {**move_to(place), "type": "scroll", "deltaX": 0, "deltaY": pixels}]})

    def screenshot(self):
        reply = self.call("browsingContext.captureScreenshot", context=self.context)
        return image(io.BytesIO(base64.b64decode(reply["data"])))

    def take_events(self):
        """The messages of the console and the addresses of the requests, since the last call."""
        self.run("0")
        events, self.events = [event["params"] for event in self.events], []
        return ([event["text"] for event in events if "text" in event],
                {event["request"]["url"] for event in events if "request" in event})


def pointer(name, kind, actions):
    return {"type": "pointer", "id": name, "parameters": {"pointerType": kind}, "actions": actions}


def move_to(place):
    return {"type": "pointerMove", "x": int(place[0]), "y": int(place[1])}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found
