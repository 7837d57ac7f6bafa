"""Turning a user's file into text."""

from dxp_engine.errors import DataFileError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]


def decode(data: bytes, name: str) -> str:
    """Return the text of the file of this name, with plain line ends."""
    from charset_normalizer import from_bytes  # Most launches read no text, and must be quick.

    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise DataFileError(f"{name} is not text in UTF-8, UTF-16, UTF-32 or Windows-1252 or -1251")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
