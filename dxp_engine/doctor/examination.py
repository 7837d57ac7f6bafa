"""What the checks of both protocols share: their running order, and how each is reported."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from dxp_engine.errors import DraughtsError


class Grade(StrEnum):
    PASS = "ok"
    WARN = "warn"  # Outside the protocol, but games can be played.
    FAIL = "FAIL"
    SKIP = "skip"


@dataclass(frozen=True, slots=True)
class CheckResult:
    grade: Grade
    check: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Check:
    """``run`` raises a DraughtsError if the engine is at fault, and may return a remark."""

    name: str
    run: Callable[[], Awaitable[str | None]]
    fault: Grade = Grade.FAIL


class Examination(ABC):
    """One engine under test. After a fault it is started afresh, so that one fault counts once."""

    opening: str  # What ``_open`` checks

    async def findings(self) -> AsyncGenerator[CheckResult, None]:
        """Run every check. Whoever stops reading early must close the iterator."""
        checks = list(self._checks())
        try:
            first = await self._grade(Check(self.opening, self._open))
            yield first
            sound = first.grade is Grade.PASS
            while sound and checks:
                finding = await self._grade(checks.pop(0))
                yield finding
                if checks and finding.grade is not Grade.PASS:
                    await self._drop()
                    again = await self._grade(Check(f"{self.opening} again", self._open))
                    if not (sound := again.grade is Grade.PASS):
                        yield again
            for check in checks:
                yield CheckResult(Grade.SKIP, check.name)
        finally:
            await self._close()

    async def _grade(self, check: Check) -> CheckResult:
        try:
            return CheckResult(Grade.PASS, check.name, await check.run() or "")
        except DraughtsError as error:
            output = self._last_output() if check.fault is Grade.FAIL else ""
            detail = f"{error}; its last output: {output}" if output else str(error)
            return CheckResult(check.fault, check.name, detail)

    @abstractmethod
    def _checks(self) -> Sequence[Check]: ...

    @abstractmethod
    async def _open(self) -> str | None:
        """Start or reach the engine."""

    @abstractmethod
    async def _drop(self) -> None:
        """Let go of the engine, in any state."""

    @abstractmethod
    def _last_output(self) -> str: ...

    async def _close(self) -> None:
        await self._drop()
