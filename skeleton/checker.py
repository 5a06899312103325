"""Decides whether an output is right. The judge runs it as: checker.py INPUT OUTPUT ANSWER"""

from __future__ import annotations

import sys
import traceback
from pathlib import Path

# The exit codes. FAILED blames the checker, and not the solution.
ACCEPTED, WRONG, FAILED = 0, 1, 3


def check(given: list[str], output: list[str], answer: list[str]) -> tuple[int, str]:
    """Gets the tokens of the input, the solution's output and the jury's answer. Returns a code and a message."""
    if output == answer:
        return ACCEPTED, ""
    # Test here whether this other output is right too, and return ACCEPTED or WRONG. It may hold any text.
    return FAILED, "UNFINISHED"


try:
    code, message = check(*(Path(path).read_text("utf-8", "replace").split() for path in sys.argv[1:4]))
except Exception:  # noqa: BLE001  On any error Python would exit with 1, which means WRONG.
    code, message = FAILED, traceback.format_exc()
print(message, file=sys.stderr)
sys.exit(code)
