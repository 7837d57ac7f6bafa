import json
import shutil

import pytest

from dxp_engine.game.pdn import parse_pdn
from tests.web.events import MARKUP, play_match, show_board


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    play_match(folder)
    return folder


async def watched(serve, folder):
    client = await serve(watch=(folder,))
    (event,) = (await (await client.get("/api/watch")).json())["events"]
    return event


async def test_a_finished_match_shows_its_standings(serve, finished):
    event = await watched(serve, finished)
    assert (event["running"], event["played"], event["boards"]) == (False, 2, [])
    assert {row[1] for row in event["standings"]} == {MARKUP, "second"}


async def test_finished_games_are_listed_and_given_as_pdn(serve, finished):
    client = await serve(watch=(finished,))
    (event,) = (await (await client.get("/api/watch")).json())["events"]
    base = f"/api/watch/{event['id']}"
    rows = (await (await client.get(f"{base}/games")).json())["games"]
    games = parse_pdn(await (await client.get(f"{base}/pdn")).text())
    tags = [(game.tags["Round"], game.tags["White"], game.tags["Result"]) for game in games]
    assert [(row["round"], row["white"], row["result"]) for row in rows] == tags[::-1]
    assert all(row["ending"].replace(" ", "").isalpha() for row in rows), rows
    one = await client.get(f"{base}/pdn", params={"round": rows[0]["round"]})
    assert [game.pdn() for game in parse_pdn(await one.text())] == [games[1].pdn()]
    assert (await client.get(f"{base}/pdn?round=9")).status == 404
    assert (await client.get("/api/watch/0/pdn")).status == 404


@pytest.mark.parametrize("name", ["", "not yet made"])
async def test_an_empty_or_missing_folder_is_waited_for(serve, tmp_path, name):
    assert (await watched(serve, tmp_path / name))["waiting"]


@pytest.mark.parametrize("damage", [{"boards": [{}]}, {"standings": 3}, {"version": 99}])
async def test_a_damaged_file_is_reported_without_its_path(serve, finished, tmp_path, damage):
    path = shutil.copy(finished / "live.json", tmp_path / "live.json")
    show_board(tmp_path, "W:W21:B1")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | damage))
    problem = (await watched(serve, tmp_path))["problem"]
    assert "live.json" in problem and str(tmp_path.parent) not in problem


async def test_a_link_out_of_the_folder_is_not_followed(serve, finished, tmp_path):
    try:
        (tmp_path / "live.json").symlink_to(finished / "live.json")
    except OSError:
        pytest.skip("this account may not make symbolic links")
    assert "outside the folder" in (await watched(serve, tmp_path))["problem"]
