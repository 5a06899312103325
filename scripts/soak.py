"""Judges a mixed class again and again under load, and fails if any verdict changes.

Usage: python3 scripts/soak.py JUDGE [RUNS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUSY_PROCESSES_A_CORE = 4
ADD = 'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);'
TOUCH = "volatile char *p = malloc({0} << 20); for (int i = 0; i < {0} << 20; i += 4096) p[i] = 1; "
# Each body, and the verdict that it must get under 0.2 s and 64 MB.
SUBMISSIONS: dict[str, tuple[str, str]] = {
    "right": (ADD, "AC"),
    "slow": ("while (clock() < 0.14 * CLOCKS_PER_SEC); " + ADD, "AC"),
    "napping": ("usleep(50000); " + ADD, "AC"),
    "half": ('puts("3");', "WA"),
    "loop": ("for (;;);", "TLE"),
    "greedy": (TOUCH.format(128), "MLE"),
    "late_and_greedy": ("while (clock() < 0.17 * CLOCKS_PER_SEC); " + TOUCH.format(128) + "for (;;);", "MLE"),
    "flood": ("static char b[1 << 16]; for (;;) write(1, b, sizeof b);", "OLE"),
    "crash": (ADD + " abort();", "RE"),
}
TALKERS: dict[str, tuple[str, str]] = {
    "right": (ADD, "AC"),
    "wrong_then_crash": ('puts("0"); fflush(stdout); while (getchar() != EOF); abort();', "WA"),
    "crash": ("abort();", "RE"),
    "greedy_then_wrong": (TOUCH.format(66) + 'free((char *)p); puts("0");', "MLE"),
}
INTERACTOR = 'int n; puts("1 2"); fflush(stdout); return scanf("%d", &n) != 1 || n != 3;'


def program(body: str) -> str:
    includes = "".join(f"#include <{header}.h>\n" for header in ("stdio", "stdlib", "time", "unistd"))
    return f"{includes}int main(void) {{ alarm(60); {body} }}\n"


def make_workspace(root: Path) -> dict[str, str]:
    """Returns the verdict that each submission must get."""
    files = {
        "judge.toml": "time_limit = 0.2\nmemory_limit = 64\noutput_limit = 4\n",
        "problems/sum/1.in": "1 2\n",
        "problems/sum/1.out": "3\n",
        "problems/sum/2.in": "2 2\n",
        "problems/sum/2.out": "4\n",
        "problems/talk/problem.toml": "[interactor]\nsource = 'jury.c'\n",
        "problems/talk/jury.c": program(INTERACTOR),
        "problems/talk/1.in": "",
    }
    verdicts: dict[str, str] = {}
    for problem, submissions in (("sum", SUBMISSIONS), ("talk", TALKERS)):
        for name, (body, verdict) in submissions.items():
            path = f"solutions/{problem}/{name}.c"
            files[path], verdicts[path] = program(body), verdict
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content)
    return verdicts


def grade(judge: Path, root: Path, jobs: int) -> dict[str, list[str]]:
    """Each submission's verdict, then those of its tests."""
    command = [str(judge), "grade", "--json", "-j", str(jobs)]
    environment = {**os.environ, "JUDGE_CACHE_DIR": str(root / "cache")}
    output = subprocess.run(command, cwd=root, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return {
        report["submission"]: [report["verdict"], *(test["verdict"] for test in report["tests"])]
        for report in json.loads(output)["results"]
    }


def main() -> int:
    judge, runs = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 200
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    with tempfile.TemporaryDirectory() as folder:
        root, started = Path(folder), time.monotonic()
        wanted = make_workspace(root)
        first = grade(judge, root, 1)
        assert {name: verdicts[0] for name, verdicts in first.items()} == wanted, first
        count = BUSY_PROCESSES_A_CORE * (os.cpu_count() or 1)
        load = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(count)]
        changed = 0
        try:
            for run in range(runs):
                for name, verdicts in grade(judge, root, (1, 2, 8)[run % 3]).items():
                    if verdicts != first[name]:
                        changed += 1
                        print(f"run {run}: {name} got {verdicts}, not {first[name]}")
        finally:
            for process in load:
                process.kill()
                process.wait()
    print(f"{runs} runs of {len(wanted)} submissions in {time.monotonic() - started:.0f} s: {changed} changed verdicts")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
