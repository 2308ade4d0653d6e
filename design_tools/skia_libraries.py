"""Lets Skia load on a Linux without libEGL, libGL or libexpat, which it links and we never make it call.

For each that is missing, a tiny shared library of that name is built in memory, in which every function returns 0.
"""

import ctypes
import os
import platform
import re
import struct
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from itertools import accumulate
from pathlib import Path

from design_tools.errors import DesignError

LIBRARIES = {"libEGL.so.1": rb"egl[A-Z]", "libGL.so.1": rb"gl[A-Z]", "libexpat.so.1": rb"XML_"}
FIX = (
    "run `apt-get install libegl1 libgl1 libexpat1` (on Fedora, `dnf install libglvnd-egl libglvnd-glx expat`) "
    "and start the server again"
)
# Each processor's number in ELF, and its code for `return 0`.
MACHINES = {"x86_64": (62, bytes.fromhex("31c0c3")), "aarch64": (183, bytes.fromhex("000080d2c0035fd6"))}
HEADER, SEGMENT, SECTION, SYMBOL = map(struct.Struct, ("<16sHHIQQQIHHHHHH", "<IIQQQQQQ", "<IIQQQQIIQQ", "<IBBHQQ"))
PT_LOAD, PT_DYNAMIC, PT_GNU_STACK, SHT_DYNSYM, GLOBAL_FUNCTION = 1, 2, 0x6474E551, 11, 0x12
DT_HASH, DT_STRTAB, DT_SYMTAB, DT_STRSZ, DT_SYMENT, DT_SONAME = 4, 5, 6, 10, 11, 14
READ_RUN, READ_WRITE = 5, 6
PAGE = 0x10000  # the largest in use


def supply_missing() -> None:
    """Call it before anything imports Skia."""
    if sys.platform != "linux" or "skia" in sys.modules:
        return
    missing = [name for name in LIBRARIES if not loads(name)]
    if not missing or not (spec := PathFinder.find_spec("skia")) or not spec.origin:
        return
    skia = Path(spec.origin)
    try:
        wanted = {name for path in (skia, *skia.parent.glob("skia_python.libs/*")) for name in imports_of(path)}
        for library in missing:
            functions = sorted(name for name in wanted if re.match(LIBRARIES[library], name))
            load_from_memory(shared_library(library, functions, platform.machine()))
    except (OSError, KeyError, AttributeError) as error:  # no /proc, another processor, or no memfd_create
        raise DesignError(f"the renderer needs {', '.join(missing)}: {FIX}") from error


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def load_from_memory(image: bytes) -> None:
    """The descriptor stays open, or the loader would take the next library at this path for the same one."""
    assert sys.platform == "linux"
    descriptor = os.memfd_create("stand-in")
    os.write(descriptor, image)
    ctypes.CDLL(f"/proc/self/fd/{descriptor}")


def imports_of(library: Path) -> Iterator[bytes]:
    """The names of the symbols that an ELF library needs from others."""
    with library.open("rb") as file:

        def read(offset: int, size: int) -> bytes:
            file.seek(offset)
            return file.read(size)

        header = HEADER.unpack(read(0, HEADER.size))
        sections = list(SECTION.iter_unpack(read(header[6], header[12] * SECTION.size)))
        table = next(section for section in sections if section[1] == SHT_DYNSYM)
        symbols, names = read(*table[4:6]), read(*sections[table[6]][4:6])
    for start, _, _, section, _, _ in SYMBOL.iter_unpack(symbols):
        if not section:
            yield names[start : names.index(0, start)]


def shared_library(name: str, functions: list[bytes], machine: str) -> bytes:
    number, code = MACHINES[machine]
    code_at, count = HEADER.size + 4 * SEGMENT.size, len(functions) + 1
    strings = [b"", name.encode(), *functions]
    starts = list(accumulate((len(string) + 1 for string in strings), initial=0))
    symbols = b"".join(SYMBOL.pack(start, GLOBAL_FUNCTION, 0, 1, code_at, len(code)) for start in starts[2:-1])
    # One hash bucket, in which each symbol leads to the one before it.
    hashes = struct.pack(f"<{3 + count}I", 1, count, count - 1, 0, *range(count - 1))
    parts = [code, bytes(SYMBOL.size) + symbols, hashes, b"\0".join(strings) + b"\0"]
    parts = [part + bytes(-len(part) % 8) for part in parts]
    _, symbols_at, hashes_at, strings_at, dynamic_at = accumulate(map(len, parts), initial=code_at)
    tags = {
        DT_SONAME: starts[1], DT_SYMTAB: symbols_at, DT_SYMENT: SYMBOL.size, DT_HASH: hashes_at,
        DT_STRTAB: strings_at, DT_STRSZ: starts[-1], 0: 0,
    }  # fmt: skip
    dynamic = b"".join(struct.pack("<QQ", *tag) for tag in tags.items())
    writable = (READ_WRITE, dynamic_at, PAGE + dynamic_at, PAGE + dynamic_at, len(dynamic), len(dynamic))
    segments = [
        SEGMENT.pack(PT_LOAD, READ_RUN, 0, 0, 0, dynamic_at, dynamic_at, PAGE),
        SEGMENT.pack(PT_LOAD, *writable, PAGE),
        SEGMENT.pack(PT_DYNAMIC, *writable, 8),
        SEGMENT.pack(PT_GNU_STACK, READ_WRITE, 0, 0, 0, 0, 0, 16),
    ]
    header = HEADER.pack(b"\x7fELF\2\1\1", 3, number, 1, 0, HEADER.size, 0, 0, HEADER.size, SEGMENT.size, 4, 0, 0, 0)
    return b"".join([header, *segments, *parts, dynamic])
