"""Which of the instructions that matter to a draughts engine this processor has."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# Each feature, with the names that Linux and macOS give it.
_FEATURES = {
    "POPCNT": {"popcnt"},
    "SSE4.2": {"sse4_2", "sse4.2"},
    "BMI2": {"bmi2"},
    "AVX2": {"avx2"},
    "AVX-512": {"avx512f"},
    "NEON": {"asimd", "hw.optional.neon:"},
}


def processor_features() -> list[str]:
    """Return those that the system reports. Windows cannot be asked about BMI2."""
    words = _reported()
    return [feature for feature, names in _FEATURES.items() if names & words]


def _reported() -> set[str]:
    if sys.platform == "win32":
        import ctypes

        # Windows has no number for POPCNT, which every processor with SSE4.2 has.
        numbers = {"popcnt": 38, "sse4_2": 38, "avx2": 40, "avx512f": 41, "asimd": 19}
        present = ctypes.WinDLL("kernel32").IsProcessorFeaturePresent
        return {name for name, number in numbers.items() if present(number)}
    text = ""
    with suppress(OSError):
        if sys.platform == "darwin":
            command = ["/usr/sbin/sysctl", "machdep.cpu", "hw.optional.neon"]
            text = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        else:
            text = Path("/proc/cpuinfo").read_text(errors="replace")
    return set(text.lower().split())
