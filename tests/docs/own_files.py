"""Stand-ins for the files that a page expects its reader to have."""

import re
import shutil
from pathlib import Path

from dxp_engine import Game
from dxp_engine.engine.weights import shipped_weights

ROOT = Path(__file__).parents[2]
_TABLES = {"tournament": "[tournament]", "match": "[match]"}


class OwnFiles:
    """Makes each file in the current folder when a command turns out to miss it."""

    def __init__(self):
        self.settings = []  # The page's TOML examples
        self.blanks = set()  # Programs and folders, for which nothing can stand in

    def supply(self, words, error):
        """Make the missing file that the error names. Return whether there was one."""
        variant = words[words.index("--variant") + 1] if "--variant" in words else "international"
        sources = " ".join([*words, *self.settings, *_settings_named(words)])
        for name in re.findall(r"[\w~./-]*[./][A-Za-z][\w-]*", sources):
            path = Path(name).expanduser()
            inside = path.resolve().is_relative_to(Path.cwd().resolve())
            if inside and not path.exists() and path.name in error:
                self._make(path, variant, words[0])
                return True
        return False

    def supply_python(self, code):
        for name in re.findall(r'read_pdn\("([\w.-]+)"', code):
            if not Path(name).exists():
                self._make(Path(name), "international", "")

    def _make(self, path, variant, command):
        path.parent.mkdir(parents=True, exist_ok=True)
        game = Game(variant=variant)
        start, move = game.position.fen(), game.position.legal_moves()[0]
        if (ROOT / path).is_file():
            shutil.copy(ROOT / path, path)
        elif path.suffix == ".pdn":
            game.tags.update(White="de Vries", Black="Ann Jansen", Date="2024.05.01")
            game.play(move)
            game.resign(game.position.turn)
            games = (f'[Round "{n}"]\n[FEN "{start}"]\n{game.pdn()}\n' for n in range(1, 4))
            path.write_text("\n".join(games), encoding="utf-8")
        elif path.suffix in (".fen", ".txt"):
            path.write_text(f"{start} bm {move}" if command == "suite" else start, encoding="utf-8")
        elif path.suffix == ".weights":
            shutil.copy(shipped_weights(variant), path)
        elif path.suffix == ".toml" and (text := self._settings_for(path, command)):
            path.write_text(text, encoding="utf-8")
        elif path.suffix == ".toml" and command in _TABLES:
            engines = '[[engines]]\nspec = "self"\n' * 2
            path.write_text(f'[{command}]\nout = "{path.stem}"\ndepth = 1\n{engines}', "utf-8")
        else:
            path.touch(0o755)
            self.blanks.add(path.name)

    def _settings_for(self, path, command):
        table = _TABLES.get(command, "[engine]")
        fitting = [t for t in self.settings if path.name in t] + [
            text for text in self.settings if table in text
        ]
        return fitting[0] if fitting else None


def _settings_named(words):
    paths = (Path(word) for word in words if word.endswith(".toml"))
    return [path.read_text(encoding="utf-8") for path in paths if path.is_file()]
