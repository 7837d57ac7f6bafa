"""Using the zip under Wine as its owner would: in an awkward folder, with no other Python."""

import http.client
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from checkerboard_dll import check_dlls
from steps import expect, expect_fair_match, expect_signature
from wine import Wine, windows_path

_PATIENCE_SECONDS = 300
_ENGINE = ("tt-size=16", "book=false")
_SHOT = "W:W14,25,35:B15,20,29"
_PROOF = ("--nodes", "200000", "--threads", "2", "--memory", "16")
_OLD_EVENT = "Чемпионат мира по международным шашкам среди мужчин, финальный турнир"
_OLD_GAME = f'[Event "{_OLD_EVENT}"]\n\n1. 32-28 19-23 *\n'


def check_zip(archive: Path, wine: Wine, build: Path) -> None:
    """Exit with the cause unless everything works."""
    with tempfile.TemporaryDirectory() as scratch:
        elsewhere = Path(scratch)
        folder = elsewhere / "My Programs (x64)" / "dammen op één bord"
        shutil.unpack_archive(archive, folder)
        home = folder / "dxp-engine"
        engine = home / "dxp-engine.exe"

        print(report := wine.run(engine, "doctor", cwd=elsewhere))
        for tables in (home / "python" / "packages" / "dxp_engine" / "data" / "tables").iterdir():
            ready = re.search(rf"(?m)^{tables.name} .* \d pieces", report) is not None
            expect(f"the tables of {tables.name} are ready", ready, report)
        print(wine.run(engine, "doctor", "--engine", "self", cwd=elsewhere))
        expect_signature(wine.run(engine, "bench", cwd=elsewhere))
        greeting = wine.run(engine, cwd=elsewhere, given="hub\r\n")
        expect("it speaks Hub on a pipe with no argument", greeting.endswith("wait\n"), greeting)
        proved = wine.run(engine, "solve", _SHOT, *_PROOF, cwd=elsewhere)
        expect("it proves a win on two threads", "winning moves: 35-30" in proved, proved)

        (elsewhere / "old.pdn").write_text(_OLD_GAME, encoding="cp1251")
        wine.run(engine, "pdn", "convert", "old.pdn", "--out", "new.pdn", cwd=elsewhere)
        converted = (elsewhere / "new.pdn").read_text(encoding="utf-8")
        expect("it detects a code page", _OLD_EVENT in converted, converted)
        wine.run(engine, "games", "import", "new.pdn", "--db", "games.db", cwd=elsewhere)
        found = wine.run(engine, "games", "find", "--db", "games.db", cwd=elsewhere)
        expect("it stores and finds a game", "32-28" in found, found)
        check_dlls(home, wine, build)

        flags = "--listen", "0", "--move-time", "0.01", "--tt-size", "16"
        with _started(wine, home / "play-dxp.cmd", *flags) as (port, _):
            dxp = "--engine", f"dxp:127.0.0.1:{port}", "name=DXP", "tc=600"
            hub = "--engine", f"hub:{windows_path(engine)} hub", "name=Hub", *_ENGINE
            terms = "--depth", "4", "--games", "2", "--out", "a match"
            print(wine.run(engine, "match", *dxp, *hub, *terms, cwd=elsewhere))
            what = "play-dxp.cmd plays two games with dxp-engine.exe hub"
            expect_fair_match(what, elsewhere / "a match", 2)
            saved = (home / "games" / "dxp.pdn").read_text(encoding="utf-8")
            expect("it saves its games", "[Result " in saved, saved)

        _check_board(wine, home / "open-board.cmd")
        (own := elsewhere / "my settings.toml").write_text("[engine]\ntt-size = 16\n")
        for starter, extra in ("play-dxp.cmd", ()), ("open-board.cmd", ("--no-open",)):
            given = "--config", windows_path(own), "--listen", "0", *extra
            with _started(wine, home / starter, *given) as (port, line):
                expect(f"{starter} takes another --config", port > 0, line)


def _check_board(wine: Wine, starter: Path) -> None:
    with _started(wine, starter, "--no-open", "--listen", "0") as (port, line):
        for path, word in ("/", "<html"), ("/static/main.js", "import"), ("/api/site", "frisian"):
            page = _get(port, path)
            expect(f"{starter.name} serves {path}", word in page, page)
        secret = line.partition("#host=")[2].strip()
        for what, sent, is_host in ("its link", secret, True), ("no link", "", False):
            site = _get(port, "/api/site", sent)
            role = "host" if is_host else "visitor"
            expect(f"{what} makes a {role}", json.loads(site)["host"] is is_host, site)


@contextmanager
def _started(wine: Wine, starter: Path, *flags: str) -> Iterator[tuple[int, str]]:
    """Run a starter from another folder, and give its port with the line that announces it."""
    process = wine.start("cmd", "/c", "call", windows_path(starter), *flags, cwd=Path("/"))
    watchdog = threading.Timer(_PATIENCE_SECONDS, wine.stop)
    watchdog.start()
    try:
        yield _announcement(process)
    finally:
        watchdog.cancel()
        process.kill()


def _announcement(process: "subprocess.Popen[str]") -> tuple[int, str]:
    assert process.stdin
    assert process.stdout
    process.stdin.close()  # A starter that fails waits for a key.
    for line in process.stdout:
        print(line, end="")
        if match := re.search(r"127\.0\.0\.1:(\d+)", line):
            return int(match[1]), line
    sys.exit("FAIL: the starter ended before it listened")


def _get(port: int, path: str, secret: str = "") -> str:
    with closing(http.client.HTTPConnection("127.0.0.1", port, _PATIENCE_SECONDS)) as connection:
        connection.request("GET", path, headers={"Host-Secret": secret})
        return connection.getresponse().read().decode()
