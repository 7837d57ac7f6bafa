import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def compile_library():
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs Linux and a C compiler")

    def compile_library(source, target, *flags):
        source = Path(__file__).parent / source
        words = ["cc", "-shared", "-fPIC", "-Wall", "-Werror", *flags, source, "-o", target]
        subprocess.run([*words, "-ldl", "-pthread"], check=True)
        return target

    return compile_library


@pytest.fixture(autouse=True)
def settings_folder(tmp_path, monkeypatch):
    for name in "XDG_DATA_HOME", "LOCALAPPDATA":
        monkeypatch.setenv(name, str(tmp_path / "data"))
    return tmp_path / "data" / "dxp-engine"
