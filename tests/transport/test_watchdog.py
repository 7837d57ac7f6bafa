import signal
import subprocess
import sys

import pytest

from dxp_engine.transport.watchdog import DETACHED, ProcessGroup


@pytest.mark.skipif(sys.platform == "win32", reason="Windows uses a job object, not a shell")
def test_a_child_is_ended_on_a_system_with_no_shell(monkeypatch, tmp_path):
    monkeypatch.setattr("dxp_engine.transport.watchdog._SHELL", str(tmp_path / "sh"))
    command = [sys.executable, "-c", "input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, **DETACHED) as child:
        ProcessGroup(child.pid).kill()
        assert child.wait(30) == -signal.SIGKILL
