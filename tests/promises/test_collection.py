"""A collection of format version 1 still opens, and its indexes still find its games."""

import gzip
import shutil
from pathlib import Path

from dxp_engine.collection import Collection
from dxp_engine.collection.analyses import load_analysis
from dxp_engine.collection.shots import list_shots
from dxp_engine.game.pdn import parse_pdn

SAMPLE = Path(__file__).with_name("samples") / "collection-1.db.gz"


def test_a_version_1_collection_opens_whole(tmp_path):
    with gzip.open(SAMPLE) as packed, (tmp_path / "games.db").open("wb") as file:
        shutil.copyfileobj(packed, file)
    with Collection(tmp_path / "games.db") as collection:
        assert collection.sources() == {"club.pdn": 6}
        first = collection.game(1)
        assert first.tags["White"] == "Müller, Jörg"
        assert first.root.children[0].comments == ("Central",)
        best = collection.explore()[0]
        assert (str(best.move), best.games, best.score) == ("32-28", 2, 0.75)
        for filters, games in (
            ({"player": "muller", "since": "2000"}, [3]),
            ({"fen": "W:W27,28,32,34-50:B1-16,18,19,21,24"}, [3, 4]),
            ({"fen": "B:WK4:B31"}, [6]),
            ({"pattern": "WK4:E9", "material": "1Kv1"}, [6]),
        ):
            assert [game.id for game in collection.find(**filters)] == games
        assert collection.add_games(parse_pdn(first.pdn())).known == 1
        assert "32-28" in load_analysis(collection.database, "aaaaaaaa").pdn
        (shot,) = list_shots(collection.database)
        assert list(map(str, shot.puzzle.solution)) == ["27-22", "17x28", "32x14"]
