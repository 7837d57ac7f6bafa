"""A clock that jumps, so that a test can pass a long timeout and never has to beat a short one."""

import asyncio
import time


class FakeTime:
    """Moves ``time.monotonic``, and with it the event loop's timers."""

    def __init__(self, monkeypatch):
        self._skipped, real = 0, time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: real() + self._skipped)

    async def skip(self, seconds):
        await asyncio.sleep(0.002)  # The server takes what has been written.
        self._skipped += seconds
        await asyncio.sleep(0.002)  # The timers that are due fire.

    async def drip(self, writer, data, timeout):
        """Write the data again and again for three timeouts, with no gap as long as one."""
        for _ in range(12):
            if not writer.is_closing():
                writer.write(data)
            await self.skip(timeout / 4)
