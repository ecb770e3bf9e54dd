"""Turns a file into a C array. Usage: embed.py SYMBOL INPUT OUTPUT"""
import sys
from pathlib import Path

BYTES_PER_LINE = 32

symbol, source, output = sys.argv[1:]
data = Path(source).read_bytes()
terminated = data + b"\0"
lines = [
    "".join(f"'\\x{byte:02x}'," for byte in terminated[start:start + BYTES_PER_LINE])
    for start in range(0, len(terminated), BYTES_PER_LINE)
]
Path(output).write_text("\n".join([
    f"/* Generated from {Path(source).name}. */",
    "#include <stddef.h>",
    f"const size_t {symbol}_size = {len(data)};",
    f"const char {symbol}[] = {{",
    *lines,
    "};\n",
]))
