import re
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

import dxp_engine.web
from dxp_engine.web.app import PAGES

STATIC = Path(dxp_engine.web.__file__).parent / "static"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8080", 200),
        ("[::1]:8080", 200),
        ("Board.test:8080", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("[", 403),
    ],
)
async def test_only_known_names_are_answered(serve, host, status):
    client = await serve(allowed_hosts=("board.test",))
    response = await client.get("/", headers={"Host": host})
    assert response.status == status
    assert ("--allow-host" in await response.text()) == (status == 403)


@pytest.mark.parametrize("origin", ["http://other.test", "http://127.0.0.1:1", "null"])
async def test_another_origin_can_neither_post_nor_open_a_socket(client, origin):
    response = await client.post("/api/position", json={}, headers={"Origin": origin})
    assert response.status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await client.ws_connect("/api/games/any/socket", origin=origin)


async def test_another_site_may_link_to_a_page_but_not_to_the_api(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert (await client.get("/game/any", headers=headers)).status == 200
    assert (await client.get("/api/watch", headers=headers)).status == 403


@pytest.mark.parametrize("path", ["../app.py", "%2e%2e/app.py", "..%5capp.py", "", "board"])
async def test_only_shipped_files_are_served(client, path):
    assert (await client.get(URL(f"/static/{path}", encoded=True))).status == 404


async def test_every_page_forbids_outside_content(client):
    for page in PAGES:
        response = await client.get(page.format(id="any"))
        assert response.content_type == "text/html"
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_no_shipped_file_names_another_host_or_writes_markup():
    files = [path for path in STATIC.rglob("*") if path.is_file()]
    assert files
    for path in files:
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|insertAdjacentHTML|outerHTML", text), path
