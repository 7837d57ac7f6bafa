"""The folder for the tables and games that we keep for a user."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    """Return where this system keeps a user's data for this program.

    Not platformdirs: whatever its arguments, it follows XDG_DATA_HOME on macOS and ignores
    LOCALAPPDATA on Windows, so those who set either would no longer find their games.
    """
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises if there is none.
    if sys.platform == "win32":
        data = os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local"
    elif sys.platform == "darwin":
        data = home / "Library" / "Application Support"
    else:
        data = os.environ.get("XDG_DATA_HOME") or home / ".local" / "share"
    return Path(data, "dxp-engine")
