"""Shows that precompiled headers change no build.

    python3 scripts/same_builds.py JUDGE SOURCE.cpp...

Each source is judged with its whole preamble precompiled, and with `precompile = false`. Both must give the same
binary, byte for byte, or fail on the same lines with the same errors. Exits with 1 if any source differs.
"""

import fcntl
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ERROR = re.compile(r"^.*: error: .*$", re.MULTILINE)
# A missing header ends a build before the slow part, and the judge still notes the preamble.
QUICK_FAILURE = b"\nint stop;\n#include <stop-%d>\n"


class Workspace:
    def __init__(self, judge: Path, folder: Path, precompiles: bool) -> None:
        self.judge, self.folder, self.cache = judge, folder, folder / "cache"
        folder.mkdir()
        (folder / "judge.toml").write_text(f"[languages.cpp]\nprecompile = {json.dumps(precompiles)}\n")
        (folder / "1.in").write_text("")
        (folder / "1.out").write_text("")

    def run(self, source: bytes) -> tuple[str, str]:
        """Returns the report's message, and what the judge said on standard error."""
        (self.folder / "a.cpp").write_bytes(source)
        command = [str(self.judge), "run", "a.cpp", "--json", "--time-limit", "0.1"]
        env = {"PATH": os.environ["PATH"], "JUDGE_CACHE_DIR": str(self.cache)}
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, check=False)
        return json.loads(done.stdout)["message"], done.stderr

    def precompile(self, source: bytes) -> None:
        for attempt in range(2):
            if "in the background" in self.run(source + QUICK_FAILURE % attempt)[1]:
                with (self.cache / "background").open() as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX)
                return

    def build(self, source: bytes) -> tuple[str, bool]:
        """Returns the binary's hash or the errors, and whether a binary was made from a precompiled header."""
        before = set(self.cache.glob("entries/build-*"))
        message, _ = self.run(source)
        for entry in set(self.cache.glob("entries/build-*")) - before:
            if (entry / "files/a.cpp").exists():
                is_quick = any(b"preamble-" in listed.read_bytes() for listed in entry.glob("files/*.d"))
                return hashlib.sha256((entry / "files/main.bin").read_bytes()).hexdigest(), is_quick
        return "no binary\n" + "\n".join(ERROR.findall(message)), False


def main() -> int:
    judge, paths = Path(sys.argv[1]).resolve(), [Path(path) for path in sys.argv[2:]]
    sources = {path.read_bytes(): path for path in paths}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        plain, quick = (Workspace(judge, Path(folder, str(is_on)), is_on) for is_on in (False, True))
        expected = pool.submit(lambda: [plain.build(source)[0] for source in sources])
        built: list[tuple[str, bool]] = []
        seen: set[tuple[bytes, ...]] = set()
        for source in sources:
            directives = tuple(re.findall(rb"#.*", source[: source.find(b"\n", source.rfind(b"#include"))]))
            if directives not in seen:
                seen.add(directives)
                quick.precompile(source)
            built.append(quick.build(source))
        counts: Counter[str] = Counter()
        for path, wanted, (got, is_quick) in zip(sources.values(), expected.result(), built):
            if got != wanted:
                print(f"{path} differs:\n{wanted}\n{got}")
            kind = "errors" if got.startswith("no binary") else "binary" if is_quick else "binary, with no header"
            counts["different" if got != wanted else f"the same {kind}"] += 1
    print(dict(counts))
    return 1 if counts["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
