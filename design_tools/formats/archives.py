"""Refusing a compressed file that would unpack to far more than real ones do."""

import copy
import zipfile

from design_tools.errors import DesignError
from design_tools.limits import within

MOST_EXPANSION, CHUNK = 50, 1 << 20


def room_to_unpack(packed: int, allowance: int, limit: int) -> int:
    """A small file may unpack to `allowance` bytes, however well it is compressed."""
    return min(limit, allowance + MOST_EXPANSION * packed)


def refuse_zip_bomb(archive: zipfile.ZipFile, name: str, allowance: int, limit: int) -> None:
    entries = archive.infolist()
    room = room_to_unpack(sum(entry.compress_size for entry in entries), allowance, limit)
    within(sum(entry.file_size for entry in entries), room, f"unpacked bytes in {name}")
    for entry in map(copy.copy, entries):
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DesignError(f"{name} is compressed in an unusual way; ask for the file as it was first saved")
        entry.file_size += 1  # so that an entry which is longer than it says fails its checksum
        with archive.open(entry) as file:
            while file.read(CHUNK):
                pass
