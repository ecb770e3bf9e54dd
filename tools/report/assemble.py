"""Puts the style and the script into the page. Usage: assemble.py TEMPLATE STYLE SCRIPT OUTPUT"""
import base64
import hashlib
import sys
from pathlib import Path
from string import Template


def allowance(text):
    """What lets exactly this text run under a content security policy."""
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


template, style, script = (Path(path).read_text(encoding="utf-8") for path in sys.argv[1:4])
page = Template(template).substitute(
    style=style, script=script, style_allowance=allowance(style), script_allowance=allowance(script))
Path(sys.argv[4]).write_text(page, encoding="utf-8")
