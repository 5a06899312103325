"""A Kattis output validator that runs a checker or an interactor of another dialect.

The arguments are the input, the answer, the feedback folder, and the folder under data/ that the test belongs to.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
ACCEPTED, REJECTED = 42, 43


class Decision(NamedTuple):
    """At most one of `share` and `points` is given."""

    is_accepted: bool
    message: str
    share: float | None = None
    points: float | None = None


def testlib(code: int, stderr: str) -> Decision:
    """The verdict may quote the solution's output, so it is the first that fits the code, in the last line with one."""
    usual = {0: r"^ok\b", 3: "FAIL", 7: r"points \d"}.get(code, "wrong (answer|output format)")
    # The codes of partial credit collide with the others, and some builds add 50 to them.
    start = re.compile(rf"{usual}|partially correct \(({code}|{code - 50})\)")
    found = next(filter(None, map(start.search, reversed(stderr.split("\n")))), None)
    verdict = found.string[found.start() :] if found else stderr.strip()
    partial = re.match(r"partially correct \((\d+)\)", verdict)
    if partial:
        return Decision(int(partial[1]) > 0, stderr, share=int(partial[1]) / 100)
    if code == 7:
        points = float(verdict.removeprefix("points").split()[0])
        return Decision(points != 0, stderr, points=points)
    if code not in (0, 1, 2, 4, 8):
        sys.exit(f"the jury's program failed with code {code}: {stderr}")
    return Decision(code == 0, stderr)


def kattis(code: int, folder: Path) -> Decision:
    if code not in (ACCEPTED, REJECTED):
        sys.exit(f"the jury's program failed with code {code}")
    message = "".join(path.read_text(errors="replace") for path in sorted(folder.glob("*message.txt")))
    scores = [folder / "score_multiplier.txt", folder / "score.txt"]
    share, points = (float(path.read_text()) if path.exists() else None for path in scores)
    return Decision(code == ACCEPTED, message, share, points)


def ask(jury: dict[str, Any], test: list[str], output: Path, more: list[str], talks: bool) -> Decision:
    """Runs one program of the jury's. One that talks keeps this process's standard streams."""
    (given, answer), folder, dialect = test, output.parent, jury["dialect"]
    by_dialect = {"kattis": [given, answer, f"{folder}/"], "cms": [given, answer, str(output)]}
    command = [sys.executable] * jury["command"].endswith(".py") + [str(HERE / jury["command"])]
    command += by_dialect.get(dialect, [given, str(output), answer]) + jury["arguments"] + more
    with output.open("rb") as saved:
        stdin, stdout = (None, None) if talks else (saved, subprocess.PIPE)
        ended = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, cwd=folder, check=False)
    code, message = ended.returncode, ended.stderr.decode(errors="replace")
    if dialect == "testlib":
        return testlib(code, message)
    if dialect == "kattis":
        return kattis(code, folder)
    if code < 0 or (dialect == "cms" and code > 0):
        sys.exit(f"the jury's program failed with code {code}: {message}")
    if dialect == "cms":
        points = float(ended.stdout.split()[0])
        return Decision(points != 0, message, points=points)
    return Decision(code == 0, message)


def share_of(decision: Decision, scale: float | str) -> float:
    share = 1 if decision.share is None else decision.share
    if decision.points is not None:
        most = max(decision.points, 1) if isinstance(scale, str) else scale
        share = decision.points / most if most else 1
    if scale != "ignored" and not 0 <= share <= 1 + 1e-6:
        sys.exit(f"the jury's program gave a score outside its scale: {decision.message}")
    return 1 if scale == "ignored" else min(share, 1)


def main() -> int:
    settings = json.loads((HERE / "settings.json").read_bytes())
    given, answer, feedback = (Path(path).resolve() for path in sys.argv[1:4])
    test = [str(given), str(answer)]
    # A system that passes no flags scores no groups, so any folder's settings will do.
    case = settings["cases"][sys.argv[4] if len(sys.argv) > 4 else max(settings["cases"])]
    decision, share = Decision(True, ""), 1.0
    with tempfile.TemporaryDirectory(dir=feedback) as folder:
        output = Path(folder, "output")
        with output.open("wb") as saved:
            if not settings["interactor"]:
                shutil.copyfileobj(sys.stdin.buffer, saved)
        for role in ["interactor", "checker"]:
            jury = settings[role]
            if jury and decision.is_accepted:
                more = case["arguments"] if role == "checker" or not settings["checker"] else []
                decision = ask(jury, test, output, more, talks=role == "interactor")
                share = min(share, share_of(decision, jury["scale"] or case["scale"]))

    (feedback / "judgemessage.txt").write_bytes(decision.message.encode())
    if not decision.is_accepted or (case["all_or_nothing"] and share < 1 - 1e-9):
        return REJECTED
    if case["points"] is not None:
        (feedback / "score.txt").write_text(f"{share * case['points']:.9f}\n")
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
