"""Table files: written whole or not at all, and checked before the core may read them."""

import mmap
import os
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dxp_engine import _core
from dxp_engine.engine.tablebase.catalog import Entry, small_pieces
from dxp_engine.errors import DataFileError
from dxp_engine.files.binary import HEADER_BYTES, BinaryFormat
from dxp_engine.game.variant import filed_under

TABLE_FORMAT = BinaryFormat("endgame table", b"DXPETABL", 3)
# The header of the table that it belongs to, and a checksum of each of its blocks.
SUMS_FORMAT = BinaryFormat("table checksums", b"DXPETSUM", 1)

# The file's own name, and the length of its first table.
_PREFACE = struct.Struct("<8sQ")
# A map holds a descriptor open, and some systems allow a process only 256.
_SMALLEST_MAPPED = 1 << 18
# The small tables are read into memory, where nothing that is done to their files can harm them.
_LARGEST_SMALL = 1 << 25
_DAMAGED_IN_USE = (
    "endgame table file {} is damaged, or was written over while in use; the damaged parts are "
    "not used, and dxp-engine tablebase build mends them"
)


class _Mapping(mmap.mmap):
    guard: _core.MappingGuard  # It lasts as long as the map.


class MappedTable(NamedTuple):
    """A large file. The core answers from it only once it has a checksum for each block."""

    tables: _core.Tables
    entry: Entry
    path: Path
    data: memoryview

    @property
    def problem(self) -> str | None:
        """What probes have found wrong with it so far."""
        return _DAMAGED_IN_USE.format(self.path) if self.tables.is_damaged(*self.entry) else None

    def trust_stored_sums(self) -> bool:
        """Tell whether there were any. A damaged sum can only make its block fail."""
        try:
            self.tables.trust(*self.entry, self._stored_sums())
        except (OSError, DataFileError, ValueError):
            return False
        return True

    def check(self) -> None:
        """Read the whole file, and keep the sums of its blocks, or raise DataFileError."""
        variant = filed_under(self.tables.variant)
        sums = self.tables.block_sums(*self.entry)
        # After the sums, so that none can be of bytes that changed in between.
        TABLE_FORMAT.unwrap(self.data, self.path, variant)
        try:
            if not self._has_sums(sums):
                SUMS_FORMAT.write(_sums_path(self.path), variant, self._header() + sums)
        except OSError:
            self.tables.trust(*self.entry, sums)
        else:
            if not self.trust_stored_sums():
                self.tables.trust(*self.entry, sums)

    def _header(self) -> bytes:
        return bytes(self.data[:HEADER_BYTES])

    def _has_sums(self, sums: bytes) -> bool:
        try:
            return self._stored_sums().cast("I") == memoryview(sums).cast("I")
        except (OSError, DataFileError, TypeError):
            return False

    def _stored_sums(self) -> memoryview:
        path, variant = _sums_path(self.path), filed_under(self.tables.variant)
        payload = SUMS_FORMAT.unwrap(_load(path, _SMALLEST_MAPPED), path, variant, quick=True)
        if payload[:HEADER_BYTES] != self._header():
            raise DataFileError(f"{path} belongs to another table")
        return payload[HEADER_BYTES:]


class Attached(NamedTuple):
    sound: set[Entry]  # As far as they were checked
    outdated: set[Entry]  # Of an earlier format, and no longer of use
    problems: list[str]
    mapped: list[MappedTable]


def write_table(folder: Path, variant: str, entry: Entry, sections: Sequence[bytes]) -> None:
    path = folder / entry.name
    padded = [section + bytes(-len(section) % 4) for section in sections]
    preface = _PREFACE.pack(entry.name.encode(), len(padded[0]))
    try:
        _sums_path(path).unlink(missing_ok=True)
        TABLE_FORMAT.write(path, filed_under(variant), b"".join([preface, *padded]))
    except OSError as error:
        raise DataFileError(
            f"cannot write {path}: {error.strerror}; the finished tables are kept, "
            "and the same command carries on from them"
        ) from error
    if path.stat().st_size >= _mapped_from(variant, entry):
        attach_tables(_core.Tables(variant), folder, [entry])  # Which stores its sums


def attach_tables(
    tables: _core.Tables, folder: Path, entries: Sequence[Entry], lazily: bool = False
) -> Attached:
    """Give the core each of these files that is sound.

    If ``lazily``, the large files are left unread, for the caller to trust or check.
    """
    found = Attached(set(), set(), [], [])
    try:
        present = {path.name for path in folder.iterdir()}
    except (FileNotFoundError, NotADirectoryError):
        return found
    except OSError as error:
        found.problems.append(f"cannot read the folder {folder}: {error.strerror}")
        return found
    for entry in entries:
        if entry.name not in present:
            continue
        # Only the text is kept: a traceback would keep the map, which Windows cannot replace.
        try:
            _attach(tables, folder / entry.name, entry, lazily, found)
        except DataFileError as error:
            found.problems.append(str(error))
        except OSError as error:
            found.problems.append(f"cannot read {folder / entry.name}: {error.strerror}")
    return found


def _attach(tables: _core.Tables, path: Path, entry: Entry, lazily: bool, found: Attached) -> None:
    data = _load(path, _mapped_from(tables.variant, entry))
    is_mapped = isinstance(data.obj, _Mapping)
    payload = TABLE_FORMAT.unwrap(data, path, filed_under(tables.variant), is_mapped and lazily)
    if _is_outdated(tables, entry, TABLE_FORMAT.version_of(data, path)):
        found.outdated.add(entry)
        return
    complaint = os.fsencode(_DAMAGED_IN_USE.format(path) + "\n") if is_mapped else None
    try:
        name, length = _PREFACE.unpack_from(payload)
        if name != entry.name.encode():
            raise ValueError("it holds another table than its name says")
        body = payload[_PREFACE.size :]
        sections = [body[:length], body[length:]] if length < len(body) else [body]
        tables.attach(*entry, sections, complaint)
    except (ValueError, struct.error) as error:
        raise DataFileError(f"{TABLE_FORMAT.name} file {path} is damaged: {error}") from None
    if is_mapped:
        found.mapped.append(MappedTable(tables, entry, path, data))
        if not lazily:
            found.mapped[-1].check()
    found.sound.add(entry)


def _is_outdated(tables: _core.Tables, entry: Entry, version: int) -> bool:
    """Before version 3, these tables left out some of the counts that apply from four pieces."""
    affected = tables.counts_same_material and entry.material.pieces >= 4
    return version < 3 and entry.measure.follows_counts and affected


def _mapped_from(variant: str, entry: Entry) -> int:
    return _LARGEST_SMALL if entry.material.pieces <= small_pieces(variant) else _SMALLEST_MAPPED


def _load(path: Path, mapped_from: int) -> memoryview:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size < mapped_from:
            return memoryview(file.read(size))
        mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapping.guard = _core.MappingGuard(mapping)
    return memoryview(mapping)


def _sums_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.checked")
