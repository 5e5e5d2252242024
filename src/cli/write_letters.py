#!/usr/bin/env python3
"""Writes the table by which order.c compares names: write_letters.py OUTPUT

A row is a character, and then its canonical decomposition in lower case. The data is Unicode
3.2's, which every Python carries, so that the table is the same wherever it is built."""
import sys
from pathlib import Path
from unicodedata import ucd_3_2_0

SYLLABLES = range(0xAC00, 0xD7A4)  # Korean's, which order.c takes apart by arithmetic


def row_of(code: int) -> str:
    parts = ucd_3_2_0.normalize("NFD", chr(code))
    if ucd_3_2_0.category(parts[0]) in ("Lu", "Lt"):
        parts = parts.lower()
    if parts == chr(code) or code in SYLLABLES or max(map(ord, parts)) > 0xFFFF:
        return ""
    return f"{{{code}, {{{', '.join(str(ord(part)) for part in parts)}}}}},\n"


Path(sys.argv[1]).write_text("".join(map(row_of, range(0x80, 0x10000))), encoding="ascii")
