"""A game that names no draw rules is counted by the server's, wherever the page gets it."""

import pytest

from dxp_engine.collection import Collection
from dxp_engine.engine import EngineOptions
from dxp_engine.game.pdn import parse_pdn

FEN = "W:WKc1,Ke1,Kg1,a3:BKb8:H29"
PDN = f'[GameType "25"] [FEN "{FEN}"] 1. e1-h4 *'


@pytest.mark.parametrize(("rules", "drawn"), [("standard", True), ("lidraughts", False)])
async def test_an_untagged_game_ends_by_the_servers_rules(serve, tmp_path, rules, drawn):
    client = await serve(EngineOptions(tt_size=16, draw_rules=rules))
    with Collection(tmp_path / "games.db") as collection:
        number = collection.add(parse_pdn(PDN)[0])
    line = {"variant": "russian", "fen": FEN}
    brief = line | {"nodes": [{"fen": FEN}, {"parent": 0, "move": "e1-h4"}]}
    for response in (
        await client.post("/api/import", data=PDN),
        await client.get(f"/api/stored/{number}"),
        await client.post("/api/tree", json=brief),
        await client.post("/api/continuation", json=line | {"text": "e1-h4"}),
    ):
        tree = await response.json()
        assert bool(tree["nodes"][1]["position"]["outcome"]) == drawn
    steps = await (await client.post("/api/line", json=line | {"then": ["e1-h4"]})).json()
    assert bool(steps["steps"][0]["position"]["outcome"]) == drawn
