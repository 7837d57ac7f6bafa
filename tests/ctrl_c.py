"""Ctrl-C for a child process alone. Launch the child with the keywords ``INTERRUPTIBLE``."""

import signal
import subprocess
import sys

# Windows sends Ctrl-C to a whole console. So the child gets its own, which this program joins.
_PRESS = """
import ctypes, sys
kernel = ctypes.WinDLL("kernel32")
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""

if sys.platform == "win32":
    INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW}

    def press_ctrl_c(process):
        subprocess.run([sys.executable, "-c", _PRESS, str(process.pid)], check=True)

else:
    # A test run in the background ignores SIGINT, and its children would inherit that.
    INTERRUPTIBLE = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}

    def press_ctrl_c(process):
        process.send_signal(signal.SIGINT)
