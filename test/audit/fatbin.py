"""Writes made-up fatbins: fatbin.py FILE FATBIN...

A FATBIN is images with spaces between, each a name such as sm_90a, compute_80, lto_90 or kind16_90 and then any of
:BYTES, :zstd, :lz4, :debug and :isaNN.
"""

import re
import struct
import sys
from pathlib import Path

KINDS = {"compute": 1, "sm": 2, "lto": 8}
FLAGS = {"debug": 0x2, "lz4": 0x2000, "zstd": 0x8000, "a": 0x100000, "f": 0x200000}


def entry(text: str) -> bytes:
    name, *options = text.split(":")
    prefix, number, suffix = re.findall(r"(\w+)_(\d+)([af]?)", name)[0]
    kind = KINDS.get(prefix) or int(prefix[4:])
    size = next((int(option) for option in options if option.isdigit()), 1000)
    isa = next((int(option[3:]) for option in options if option.startswith("isa")), 90)
    flags = sum(FLAGS.get(option, 0) for option in [*options, suffix])
    payload = (b"\x28\xb5\x2f\xfd" if "zstd" in options else b"\x7fELF").ljust(size - 64, b"x")
    packed = len(payload) if "zstd" in options or "lz4" in options else 0
    header = struct.pack("<HHIQI4xHHI8xQ8xQ", kind, 0x101, 64, len(payload), packed, isa % 10, isa // 10,
                         int(number), flags, 5 * packed)
    return header + payload


def container(text: str) -> bytes:
    entries = b"".join(map(entry, text.split()))
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(b"".join(map(container, sys.argv[2:])))
