"""Ties a child and its descendants to this process, so that they end even if it is killed."""

import sys

if sys.platform == "win32":
    import ctypes
    import struct
    import subprocess
    from ctypes import wintypes
    from typing import Any

    # In a group of its own the child does not get our Ctrl-C, which would look like a crash.
    DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    _EXTENDED_LIMITS = 9
    _EXTENDED_LIMITS_BYTES = 144 if sys.maxsize > 2**32 else 112
    _LIMIT_FLAGS_OFFSET = 16
    _KILL_ON_JOB_CLOSE = 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    class ProcessGroup:
        """A job object, whose processes Windows ends when its last handle is closed."""

        def __init__(self, pid: int) -> None:
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = ctypes.create_string_buffer(_EXTENDED_LIMITS_BYTES)
            struct.pack_into("I", limits, _LIMIT_FLAGS_OFFSET, _KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
            process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            _kernel.CloseHandle(process)

        def kill(self) -> None:
            """End the processes. Call this once."""
            _kernel.CloseHandle(self._job)

else:
    import os
    import signal
    import subprocess
    from contextlib import suppress
    from typing import Any

    # In a session of its own the child does not get our Ctrl-C, which would look like a crash.
    DETACHED: dict[str, Any] = {"start_new_session": True}
    _SHELL = "/bin/sh"

    class ProcessGroup:
        """A shell that kills the child's process group when its pipe from us closes."""

        def __init__(self, pid: int) -> None:
            self._group = pid
            self._watcher = None
            with suppress(FileNotFoundError):  # Some containers have no shell.
                self._watcher = subprocess.Popen(
                    [_SHELL, "-c", f"read _; kill -s KILL -- -{pid}"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    **DETACHED,
                )

        def kill(self) -> None:
            """End the processes. Call this once."""
            with suppress(OSError):
                os.killpg(self._group, signal.SIGKILL)
            if self._watcher:
                with self._watcher:
                    self._watcher.kill()
