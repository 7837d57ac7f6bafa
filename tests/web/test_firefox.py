"""The main paths in Firefox, over WebDriver BiDi. It is slow, so it runs on request.

Playwright's own BiDi driver needs a command that Firefox ESR lacks.
"""

import asyncio
import itertools
import json
import os

import aiohttp
import pytest

from dxp_engine.game import Position

FIREFOX = os.environ.get("DXP_ENGINE_TEST_FIREFOX")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="set DXP_ENGINE_TEST_FIREFOX=firefox-esr")
# With no names and no proxy, Firefox's own services reach nobody. The server has an IP address.
OFFLINE = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self.context, self.errors = None, []

    async def call(self, method, **params):
        number = next(self._numbers)
        await self._socket.send_json({"id": number, "method": method, "params": params})
        while (reply := await self._socket.receive_json(timeout=120)).get("id") != number:
            if reply.get("params", {}).get("type") == "javascript":
                self.errors.append(reply["params"]["text"])
        return reply

    async def command(self, method, **params):
        reply = await self.call(method, context=self.context, **params)
        assert reply["type"] == "success", reply
        return reply["result"]

    async def until(self, script):
        """Return the script's value once it has one. A page that is loading has none."""
        request = {"expression": f"JSON.stringify({script})", "awaitPromise": False}
        for _ in range(600):
            reply = await self.call("script.evaluate", target={"context": self.context}, **request)
            value = reply.get("result", {}).get("result", {}).get("value")
            if value and (value := json.loads(value)):
                return value
            await asyncio.sleep(0.2)
        pytest.fail(f"never held: {script}; {self.errors}")

    def find(self, selector, text):
        found = f"[...document.querySelectorAll({selector!r})]"
        return f"{found}.find((each) => each.textContent.includes({text!r}))"

    async def sees(self, selector, text=""):
        await self.until(f"Boolean({self.find(selector, text)})")

    async def point(self, selector, text=""):
        box = await self.until(
            "((e) => (e.scrollIntoView({ block: 'nearest' }), e.getBoundingClientRect()))"
            f"({self.find(selector, text)})"
        )
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        return {"type": "pointerMove", "x": x, "y": y}

    async def press(self, *points):
        """Click at one point, or drag from one to another."""
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [points[0], down, *points[1:], up]}
        await self.command("input.performActions", actions=[mouse])

    async def click(self, selector, text=""):
        await self.press(await self.point(selector, text))


@pytest.fixture
async def tab(tmp_path):
    (profile := tmp_path / "profile").mkdir()
    (profile / "user.js").write_text(OFFLINE)
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    firefox = await asyncio.create_subprocess_exec(
        FIREFOX, *flags, stderr=asyncio.subprocess.PIPE, env=os.environ | {"HOME": str(tmp_path)}
    )
    try:
        while b"BiDi listening" not in (line := await firefox.stderr.readline()):
            assert line, "Firefox did not start"
        address = f"{line.split()[-1].decode()}/session"
        async with aiohttp.ClientSession() as session, session.ws_connect(address) as socket:
            tab = Tab(socket)
            await tab.call("session.new", capabilities={})
            await tab.call("session.subscribe", events=["log.entryAdded"])
            tab.context = (await tab.call("browsingContext.create", type="tab"))["result"][
                "context"
            ]
            yield tab
    finally:
        firefox.terminate()
        await firefox.communicate()


async def test_a_game_is_played_reloaded_ended_listed_and_analysed(client, tab):
    home, ready = str((await client.get("/")).url), '.stage .board[data-state="ready"]'

    async def squares(*numbers):
        await tab.sees(ready)
        return [await tab.point(f'.stage [data-square="{number}"]') for number in numbers]

    await tab.command("browsingContext.navigate", url=home, wait="complete")
    await tab.click("button", "Start the game")
    for point in await squares(32, 28):
        await tab.press(point)
    await tab.until("document.querySelectorAll('.move').length === 2")  # The engine has answered.
    await tab.click("button", "Undo")
    await tab.sees(f'{ready}[data-fen="{Position().fen()}"]')
    await tab.press(*await squares(31, 26))
    await tab.until("document.querySelectorAll('.move').length === 2")
    await tab.command("browsingContext.reload", wait="complete")
    await tab.sees(".move", "31-26")
    await tab.click("button", "Copy FEN")
    await tab.sees("button", "Copied")
    await tab.click("button", "Resign")
    await tab.click("button", "Yes, resign")
    await tab.sees(".result", "Black wins by resignation")
    for width, height in ((375, 553), (740, 340)):
        await tab.command(
            "browsingContext.setViewport", viewport={"width": width, "height": height}
        )
        await tab.until(
            "[...document.querySelectorAll('.stage .board, .status, .player')]"
            ".map((each) => each.getBoundingClientRect())"
            ".every((box) => box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)"
        )
    await tab.command("browsingContext.setViewport", viewport={"width": 1000, "height": 700})
    await tab.click("a", "New game")
    await tab.click(".finished a", "Analyse")
    await tab.sees(".analysis .move", "31-26")
    await tab.sees(".played .finding", "31-26")  # The explorer has the game.
    await tab.sees(".engine-line")
    await tab.click(".switch")
    await tab.click("button", "Annotate")
    await tab.sees(".graph svg")
    await tab.sees(".saving", "Saved")
    await tab.click("nav a", "Games")
    await tab.sees(".collection .game-list .entry", "dxp-engine")
    await tab.click(".analyses .entry")
    await tab.sees(".graph svg")
    assert not tab.errors
