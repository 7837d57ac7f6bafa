CREATE TABLE browser_games (
    id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    started REAL NOT NULL,
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    finished INTEGER NOT NULL,
    collected INTEGER,
    record TEXT NOT NULL
);
INSERT INTO browser_games VALUES ('sample', 4, 1798284998.5, 'ann', 'bo', 0, NULL, '{
    "version": 1, "variant": "international", "fen": "W:W31-50:B1-20:H0:F1", "drawRules": "standard",
    "moves": ["32-28", "19-23", "28x19"], "tags": {"White": "Ann", "Black": "Bo"}, "outcome": null,
    "started": 1798284998.5, "byLink": true, "control": "1800+20", "offer": ["draw", "white"],
    "clocks": {"white": [2.5, 2], "black": [10.0, 1]},
    "seats": {
        "white": {"name": "Ann", "token": "ann", "skill": null, "hosts": true},
        "black": {"name": "Bo", "token": "bo", "skill": null, "hosts": false}
    }
}');
