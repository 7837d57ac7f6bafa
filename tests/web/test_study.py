import asyncio
import datetime
import io
import json

import pytest

from dxp_engine.analysis.puzzles import daily_puzzle
from dxp_engine.web.limits import MAX_LISTED_GAMES, MAX_TREE_MOVES, MAX_UPLOAD_BYTES


async def imported(client, data, **query):
    response = await client.post("/api/import", data=data, params=query)
    assert response.status == 200, await response.text()
    return await response.json()


@pytest.mark.parametrize(
    ("line", "text", "rule"),
    [
        ({"fen": "W:W32,35:B28"}, "35-30", "capture is compulsory"),
        ({"fen": "W:W32,35:B18,28,30"}, "35-24", "must take the most pieces: 2"),
        ({"fen": "W:W22:BK18", "variant": "italian"}, "22-13", "a man may not capture a king"),
        (
            {
                "variant": "frisian",
                "fen": "W:WK46,50:B4,5",
                "moves": ["46-41", "4-9", "41-47", "5-10", "47-42", "10-15"],
            },
            "42-48",
            "a king may not make a fourth quiet move in a row while its side has a man",
        ),
    ],
)
async def test_a_refused_move_gets_its_rule_alone(client, line, text, rule):
    response = await client.post("/api/meaning", json=line | {"text": text})
    assert (response.status, await response.text()) == (422, rule)


async def test_a_circular_capture_is_one_move_with_two_ways(client):
    response = await client.post("/api/position", json={"fen": "W:W32:B17,18,27,28"})
    (move,) = (await response.json())["moves"]
    assert sorted([landing for _, landing in way] for way in move["ways"]) == [
        [21, 12, 23, 32],
        [23, 12, 21, 32],
    ]


@pytest.mark.parametrize("route", ["position", "meaning", "export", "analysis", "games"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b'{"fen": 1, "variant": []}',
        b'{"variant": "\\ud800"}',
        b'{"moves": [1], "nodes": [1], "variant": "bt"}',
        b'{"moves": ["1-50"], "variant": "bt", "nodes": [{"fen": "W:W:B"}, {"parent": 7}]}',
    ],
    ids=range(8),
)
async def test_bad_json_is_the_senders_error(client, route, body):
    assert (await client.post(f"/api/{route}", data=body)).status == 400


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
async def test_a_file_is_read_in_its_own_encoding(client, encoding):
    game = await imported(client, '[Site "Orl\u00e9ans"]\r\n1. 32-28 *'.encode(encoding))
    assert game["tags"]["Site"] == "Orl\u00e9ans"


async def test_an_illegal_move_is_reported_and_the_moves_before_it_kept(client):
    game = await imported(client, '[GameType "20"] 1. 32-28 19-23 2. 31-27 *')
    assert [node["move"]["text"] for node in game["nodes"][1:]] == ["32-28", "19-23"]
    assert "capture is compulsory" in game["problems"][0]


@pytest.mark.parametrize(
    ("text", "on_show", "variant"),
    [
        ("1. 32-28 19-23 *", "killer", "killer"),
        ("1. 32-28 19-23 *", "english", "international"),
        ("1. 11-15 23-19 2. 8-11 *", "international", "english"),
        ('[GameType "20"] 1. 32-28 *', "killer", "international"),
    ],
)
async def test_the_variant_on_show_counts_only_where_it_fits(client, text, on_show, variant):
    assert (await imported(client, text, variant=on_show))["variant"] == variant


async def test_a_long_file_lists_its_first_games_and_says_so(client):
    text = "".join(f'[GameType "20"][Round "{n}"] 1. 32-28 *\n' for n in range(600))
    game = await imported(client, text)
    assert len(game["titles"]) == MAX_LISTED_GAMES
    assert "first 500 games" in game["problems"][0]
    assert (await imported(client, text, game=7))["tags"]["Round"] == "7"
    assert (await client.post("/api/import?game=500", data=text)).status == 400


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("", 400, "no game"),
        ("Dear reader", 400, "no PDN game"),
        ('[GameType "27"] 1. 32-28 *', 400, "Canadian"),
        (" " * (MAX_UPLOAD_BYTES + 1), 413, "limit of 1 MiB"),
        ('[GameType "20"] 32-28' + " (31-27)" * MAX_TREE_MOVES, 413, "limit of 5000 moves"),
    ],
    ids=["empty", "prose", "canadian", "large", "many moves"],
)
async def test_an_upload_that_cannot_be_used_is_refused(client, text, status, words):
    response = await client.post("/api/import", data=io.BytesIO(text.encode()))
    assert response.status == status
    assert words in await response.text()


async def test_analysis_scores_are_from_whites_side(client):
    response = await client.post("/api/analysis", json={"fen": "B:W32,34:B14,19,24"})
    async for text in response.content:
        if "#" in (line := json.loads(text))["score"]["text"]:
            break
    response.close()
    assert (line["pv"][0], line["score"]) == ("24-29", {"text": "-#2", "share": 0})


async def test_searches_are_limited_and_end_with_their_connection(serve, monkeypatch):
    monkeypatch.setattr("dxp_engine.web.study.ANALYSIS_SECONDS", None)  # No search ends by itself.
    client = await serve(max_searches=1)
    first = await client.post("/api/analysis", json={})
    second = await client.post("/api/analysis", json={})
    assert (first.status, second.status) == (200, 429)
    assert "--max-searches" in await second.text()
    first.close()
    async with asyncio.timeout(60):
        while (third := await client.post("/api/analysis", json={})).status == 429:
            third.close()
    third.close()
    assert third.status == 200


async def test_the_puzzle_follows_the_date(client):
    response = await client.get("/api/puzzle?date=2024-02-29")
    puzzle = daily_puzzle("international", datetime.date(2024, 2, 29))
    start, *steps = (await response.json())["steps"]
    assert start["position"]["fen"] == puzzle.position.fen()
    assert [step["move"]["text"] for step in steps] == list(map(str, puzzle.solution))
    assert (await client.get("/api/puzzle?date=2023-02-29")).status == 400
    assert (await client.get("/api/puzzle?date=2024-02-29&variant=losing")).status == 404
