"""Takes the main paths through `judge serve` in a real browser, and saves screenshots of them.

Usage: python3 scripts/site_test.py JUDGE SCREENSHOT_FOLDER    (needs Playwright and Chromium)
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import Browser, Dialog, Page, Route, expect, sync_playwright

STATEMENT = r"""# 구간의 합

정수 $N$개로 이루어진 수열 $A_1, A_2, \dots, A_N$이 있다. 연속한 몇 개의 수를 골라서 얻을 수 있는 가장 큰 합

$$\max_{1 \le l \le r \le N} \sum_{i=l}^{r} A_i$$

을 구하는 프로그램을 작성하시오. 수는 한 개 이상 골라야 한다.

## 입력

첫째 줄에 $N$이 주어진다. 둘째 줄에 $A_1, \dots, A_N$이 주어진다. ($-1\,000 \le A_i \le 1\,000$)

| 서브태스크 | 제한 |
|---|---|
| 1 | $A_i \ge 0$ |
| 2 | $N \le 10^5$ |

## 출력

첫째 줄에 가장 큰 합을 출력한다.
"""
COMMAND = re.compile(r"[ `(]--[a-z]{2}|(with|pass) -p|`judge |\bjudge (add|generate|regen|run|serve|settle|show|stress|try)\b")
HOSTILE = "<img src=x onerror=alert(1)>"
FILES = {
    "problems/segment/problem.toml": "title = '구간의 합'\n[[subtask]]\npoints = 30\n[[subtask]]\npoints = 70\n",
    "problems/segment/statement.md": STATEMENT,
    "problems/segment/statement.en.md": f"# Segment sum\n\nFind it. <script>alert(1)</script> ![](a.svg) {HOSTILE}",
    "problems/segment/a.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "problems/segment/tests/sample/1.in": "5\n2 -4 3 -1 5\n",
    "problems/segment/tests/sample/1.out": "7\n",
    "problems/segment/tests/1/1.in": "2\n1 2\n",
    "problems/segment/tests/1/1.out": "3\n",
    "problems/segment/tests/2/1.in": "3\n-7 -2 -5\n",
    "problems/segment/tests/2/1.out": "-2\n",
    "roster.csv": f"id,name\n007,김민수\n008,{HOSTILE}\n",
}
SAMPLES_ONLY = {
    "problems/guess/problem.toml": "basis = 'samples'\n",
    "problems/guess/input.format": "N\nA[N]\nwhere\n1 <= N <= 20\n-9 <= A <= 9\n",
    "problems/guess/tests/sample/1.in": "5\n2 -4 3 -1 5\n",
    "problems/guess/tests/sample/1.out": "7\n",
}
UNMADE = {
    "problems/unmade/problem.toml": "reference = 'right.py'\n[[generator]]\nsource = 'gen.py'\ntests = { 1 = '' }\n",
    "problems/unmade/right.py": "print(input())\n",
    "problems/unmade/gen.py": "print(5)\n",
}
TYPED = """n = int(input())
best = here = 0
for a in map(int, input().split()):
here = max(a, here + a)
best = max(best, here)
"""
RIGHT = """input()
best = here = -9999
for a in map(int, input().split()):
    best = max(best, here := max(a, here + a))
print(best)
"""
NEVER_NEGATIVE = RIGHT.replace("best = here = -9999", "best = 0\nhere = -1")
CRASHING = """#include <cstdio>
/* <b>수
읽기 */
int n, a[9];
int main() {
    scanf("%d", &n);
    a[n << 26] = 1;
}
"""
PASTED = "99001번 - 그대로\n시간 제한 메모리 제한\n1 초 128 MB\n입력\n첫째 줄에 N이 주어진다.\n예제 입력 1\n1\n예제 출력 1\n1"
SHELF = {
    "shelf/testcase/boj/99001/correct_a.py": "print(input())",
    "shelf/백준/Bronze/99001. 그대로/그대로.py": "import sys\nsys.stdout.write(sys.stdin.read())",
    "shelf/백준/Bronze/99001. 그대로/README.md": (
        "# [Bronze V] 그대로 - 99001\n\n[문제 링크](https://www.acmicpc.net/problem/99001)\n\n### 분류\n\n구현\n"
    ),
}
FOCUSED = """() => {
  const own = document.activeElement;
  return (own.ariaLabel ?? own.labels?.[0]?.innerText ?? own.innerText).trim() + "\\n";
}"""
DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "풀이.py"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class Tour:
    def __init__(self, judge: Path, root: Path, browser: Browser, screenshots: Path) -> None:
        self.judge, self.root, self.browser, self.screenshots = judge, root, browser, screenshots
        self.faults: list[str] = []
        self.expected: list[tuple[str, bool]] = []
        """The questions that a page is about to ask, each with whether to agree."""

    def write(self, files: dict[str, str]) -> None:
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content)

    def answer(self, dialog: Dialog) -> None:
        words, agrees = self.expected.pop(0) if self.expected else (None, False)
        if words is None or words not in dialog.message:
            self.faults.append(dialog.message)
        if agrees:
            dialog.accept()
        else:
            dialog.dismiss()

    @contextmanager
    def site(self, *flags: str) -> Iterator[str]:
        """Yields the address with the key."""
        environment = {**os.environ, "JUDGE_CACHE_DIR": str(self.root / "cache")}
        command = [str(self.judge), "serve", "--port", "0", "--no-open", *flags]
        with subprocess.Popen(command, cwd=self.root, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1]
            finally:
                server.send_signal(signal.SIGINT)

    def open(self, address: str) -> Page:
        """A browser of its own, in which a script's error, an unexpected dialog or a request to elsewhere is a fault."""
        page = self.browser.new_context(viewport={"width": 1280, "height": 860}).new_page()
        origin = address.split("?")[0]
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("dialog", self.answer)
        page.on("request", lambda own: None if own.url.startswith(origin) else self.faults.append(own.url))
        page.on("console", lambda line: self.faults.append(line.text) if "Security Policy" in line.text else None)
        page.goto(address)
        return page

    def look(self, page: Page, name: str) -> None:
        """On a phone in the dark, and on a desk in the light."""
        # A click returns before the next page has its stylesheet, and without that the page is too wide.
        page.wait_for_load_state()
        assert not COMMAND.search(page.locator("body").inner_text()), name
        for is_phone, width in ((True, 360), (False, 1280)):
            page.emulate_media(color_scheme="dark" if is_phone else "light")
            page.set_viewport_size({"width": width, "height": 860})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name
            assert page.locator(".scroll:has(.tests)").evaluate_all("all => all.every(own => own.scrollWidth <= own.clientWidth)")
            page.screenshot(path=self.screenshots / f"site-{name}-{width}.png", full_page=True)

    def alone(self, address: str) -> None:
        page = self.open(address)
        assert "key" not in page.url
        page.get_by_role("searchbox").fill("구간")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="구간의 합").click()
        box = page.locator("math[display=block]").bounding_box()
        assert box and box["height"] > 30, box

        source, result = page.get_by_label("Source"), page.locator("#result")
        page.get_by_label("Language", exact=True).select_option("python")
        source.press_sequentially(TYPED)
        page.keyboard.press("Shift+Tab")
        source.press_sequentially("print(best)")
        page.reload()
        assert source.input_value().endswith(":\n    here = max(a, here + a)\n    best = max(best, here)\nprint(best)")
        source.press("Escape")
        page.keyboard.press("Tab")
        expect(source).not_to_be_focused()

        page.get_by_role("button", name="Copy input 1").click()
        page.get_by_text("Input for Run").click()
        page.get_by_label("Input for Run").fill("")
        page.keyboard.press("Control+V")
        expect(page.get_by_label("Input for Run")).to_have_value("5\n2 -4 3 -1 5\n")
        page.get_by_role("button", name="Run", exact=True).click()
        expect(result.locator("pre")).to_have_text("7")
        page.get_by_text("Input for Run").click()

        source.press("Control+Enter")
        expect(result.locator(".headline")).to_contain_text("30/100")
        expect(result.locator(".diff")).to_contain_text("- -2")
        self.look(page, "problem")
        page.get_by_role("button", name="Explain").click()
        expect(page.locator("#job")).to_contain_text("found no cause")

        page.evaluate(DROP, f"import time; time.sleep(0.7)\n{RIGHT}")
        expect(page.locator(".chosen")).to_contain_text("풀이.py")
        page.get_by_role("button", name="Submit").click()
        expect(result.locator(".working")).to_contain_text(" of 3 tests")
        expect(result.locator(".headline")).to_contain_text("Accepted")

        page.get_by_role("link", name="English").click()
        expect(page.locator("h1")).to_contain_text("Segment sum")
        expect(page.locator(".statement img").first).to_have_js_property("naturalWidth", 9)
        for name in ("Submissions", "Add a problem", "Problems"):
            page.get_by_role("link", name=name, exact=True).click()
            self.look(page, name.split()[0].lower())
        page.close()

    def two_tabs(self, address: str) -> None:
        older = self.open(address)
        older.get_by_role("link", name="구간의 합").click()
        older.get_by_label("Source").fill("old")
        newer = older.context.new_page()
        newer.goto(older.url)
        newer.get_by_label("Source").fill("new")
        expect(older.get_by_label("Source")).to_have_value("new")
        older.get_by_label("Language", exact=True).select_option("python")
        newer.reload()
        expect(newer.get_by_label("Source")).to_have_value("new")

        # A tab gets no event for its own change to the storage, so this is what one that has slept finds.
        older.evaluate("for (const key in { ...localStorage }) localStorage[key] = localStorage[key].replace('new', 'x')")
        self.expected.append(("newer draft", False))
        older.get_by_label("Source").press("!")
        expect(older.get_by_label("Source")).to_have_value("x")

        older.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
        older.get_by_label("Source").fill("no room")
        older.evaluate("dispatchEvent(new Event('focus'))")
        expect(older.get_by_text("this draft is not kept")).to_be_visible()
        expect(older.get_by_label("Source")).to_have_value("no room")
        older.context.close()

    def slow_network(self, address: str) -> None:
        page = self.open(address)
        held: list[Route] = []
        page.route("**/editor.js", lambda route: held.append(route))
        with page.expect_request("**/editor.js"):
            page.get_by_role("link", name="구간의 합").click()
        expect(page.locator(".statement")).to_be_visible()
        expect(page.locator("header")).to_have_css("display", "flex")
        assert page.get_by_label("Source").is_hidden(), "the draft would replace what is typed now"
        held[0].continue_()
        expect(page.get_by_label("Source")).to_be_visible()
        page.context.close()

    def editor(self, address: str) -> None:
        page = self.open(address)
        page.get_by_role("link", name="구간의 합").click()
        source, language = page.get_by_label("Source"), page.get_by_label("Language", exact=True)
        language.select_option("cpp")
        source.fill(CRASHING.replace("&n", "&oops"))
        expect(page.locator(".code .comment")).to_have_text(["/* <b>수", "읽기 */"])
        expect(page.locator(".code .string").first).to_have_text('"%d"')
        source.press("Control+Enter")
        marked = page.locator(".code [data-mark]")
        expect(marked).to_contain_text("&oops")
        self.look(page, "compile-error")
        source.fill(CRASHING)
        expect(marked).to_have_count(0)
        page.get_by_role("button", name="Send input 1 to Run").click()
        expect(marked).to_contain_text("a[n << 26]")

        language.select_option("python")
        source.fill("print(7)")
        source.press("Control+Enter")
        page.get_by_role("button", name="Copy the input").first.click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download it").first.click()
        assert Path(download.value.path()).read_text() == "2\n1 2\n"
        page.get_by_role("link", name="Send to Run").first.click()
        expect(page.locator("#result")).to_contain_text("Finished")
        expect(page.locator("#expected pre")).to_have_text("3")
        self.look(page, "run")
        page.reload()
        expect(page.get_by_label("Input for Run")).to_have_value("2\n1 2\n")
        language.select_option("cpp")
        expect(source).to_have_value(CRASHING)

        # From a submission's own page, and with an input too long for the text area.
        self.write({"problems/segment/tests/1/1.in": "30000\n" + "1 " * 30000, "problems/segment/tests/1/1.out": "30000"})
        language.select_option("python")
        source.fill("print(7 if input() == '5' else len(input()))")
        source.press("Control+Enter")
        page.locator(".headline a").click()
        page.get_by_role("link", name="Send to Run").first.click()
        expect(page.locator("#result pre")).to_have_text("60000")
        expect(page.locator("#expected pre")).to_have_text("30000")
        self.write(FILES)
        page.context.close()

    def press(self, page: Page, name: str) -> None:
        """Reaches a link, a button or a field with Tab alone, and presses Enter unless it is a field."""
        for _ in range(100):
            page.keyboard.press("Escape")
            page.keyboard.press("Tab")
            if page.evaluate(FOCUSED).startswith(name):
                break
        else:
            raise AssertionError(f"Tab does not reach {name}")
        if page.evaluate("document.activeElement.matches('[data-into] button')"):
            page.keyboard.press("Enter")
            expect(page.locator("[aria-busy]")).to_have_count(0)
        elif page.evaluate("document.activeElement.matches('a, button')"):
            with page.expect_navigation():
                page.keyboard.press("Enter")

    def type_into(self, page: Page, name: str, text: str) -> None:
        self.press(page, name)
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(text)

    def correcting(self, address: str) -> None:
        """By keyboard alone."""
        self.write(SHELF)
        page = self.open(address)
        self.press(page, "Add a problem")
        self.type_into(page, "Paste a problem's page", PASTED.replace("1 초", "9 초"))
        self.press(page, "Add\n")
        self.type_into(page, "Folder", "shelf")
        self.press(page, "Add it as a collection")
        expect(page.locator("#folder")).to_contain_text("1 of this workspace")
        self.look(page, "collection")
        self.press(page, "99001")
        self.press(page, "Edit")
        self.type_into(page, "Input\n", "7")
        self.type_into(page, "Answer", "7")
        self.press(page, "Add the test")
        self.look(page, "edit-tests")
        self.press(page, "sample/1")
        self.type_into(page, "Answer", "2")
        self.write({"problems/99001/tests/sample/1.out": "3\n"})
        self.press(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text("has changed on the disk")
        self.look(page, "edit-conflict")
        self.press(page, "Save over")

        self.press(page, "Limits and settings")
        self.type_into(page, "problem.toml", page.get_by_label("problem.toml").input_value().replace("time_limit", "time", 1))
        self.press(page, "Save")
        expect(page.locator("[data-mark]")).to_contain_text("9000ms")
        self.look(page, "edit-settings")
        self.expected.append(("", True))
        self.press(page, "Replace or remove")
        for _ in range(2):
            self.type_into(page, "Paste a problem's page", PASTED)
            self.press(page, "Replace\n")
            expect(page.locator("#live")).to_contain_text("Replaced.")
        self.look(page, "edit-page")

        self.press(page, "Input format")
        self.type_into(page, "input.format", "N\nwhere\n1 <= N <= 4321")
        self.press(page, "Preview")
        expect(page.locator(".sample")).to_contain_text("4321")
        self.look(page, "edit-format")
        self.press(page, "Save")
        self.press(page, "Back to the problem")
        expect(page.locator(".facts")).to_contain_text("Time 1 s")
        page.get_by_label("Language", exact=True).select_option("python")
        self.type_into(page, "Source", "n = int(input())\nprint(n + (n * n % 1009 == 4))")
        self.press(page, "Search for a failing input")
        expect(page.locator("#result .working")).to_be_visible()
        expect(page.locator("#result")).to_contain_text("WA on an input")
        self.look(page, "search")
        self.press(page, "Keep it as a test")
        expect(page.locator("#result")).to_contain_text("now one of the problem's tests")
        page.context.close()

    def regenerating(self, address: str) -> None:
        """By keyboard alone, from a judge error to its cure, and then to a new checker."""
        self.write(UNMADE)
        page = self.open(address)
        self.press(page, "unmade")
        page.get_by_label("Language", exact=True).select_option("python")
        self.type_into(page, "Source", "print(input())")
        self.press(page, "Submit\n")
        expect(page.locator("#result")).to_contain_text("press Regenerate under Edit")
        self.press(page, "edit the problem")
        self.expected.append(("is kept as .bak", True))
        self.press(page, "Regenerate")
        expect(page.locator("#regenerated")).to_contain_text("2 files written")
        self.look(page, "regenerate")
        self.press(page, "Programs")
        self.look(page, "edit-programs")
        self.type_into(page, "File name", "strict.py")
        self.press(page, "Write it")
        self.type_into(page, "strict.py", "import sys\nprint('not this way', file=sys.stderr)\nsys.exit(1)")
        self.press(page, "Save")
        self.look(page, "edit-program")
        self.press(page, "Limits and settings")
        self.type_into(page, "problem.toml", page.get_by_label("problem.toml").input_value() + '[checker]\nsource = "strict.py"')
        self.press(page, "Save")
        self.press(page, "Back to the problem")
        self.press(page, "Submit\n")
        expect(page.locator("#result")).to_contain_text("not this way")
        page.context.close()

    def after_a_restart(self, address: str) -> None:
        page = self.open(address)
        expect(page.locator("main")).not_to_contain_text("구현")
        self.press(page, "Show tags")
        page.keyboard.press("Space")
        self.press(page, "Apply")
        page.get_by_label("Tag", exact=True).select_option("구현")
        self.press(page, "Apply")
        expect(page.locator("tbody tr")).to_contain_text(["Bronze V"])
        self.look(page, "tags")
        self.press(page, "99001")
        self.press(page, "Edit")
        expect(page.locator("main")).to_contain_text("sample/1added-1added-2")
        self.press(page, "Replace or remove")
        self.expected.append(("Remove 99001?", True))
        self.press(page, "Remove the problem")
        expect(page.locator("main")).to_contain_text(".judge/removed/99001")
        page.context.close()

    def virtual_contest(self, address: str) -> None:
        page = self.open(address)
        page.get_by_role("link", name="Contest").click()
        page.get_by_label("Problems, with commas").fill("segment")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="구간의 합").click()
        expect(page.locator("#clock")).to_contain_text("Contest 1 is open until")
        page.get_by_label("Language", exact=True).select_option("python")
        for source, verdict in (("print(0)", "Wrong answer"), (RIGHT, "Accepted")):
            page.get_by_label("Source").fill(source)
            page.keyboard.press("Control+Enter")
            expect(page.locator("#result .headline")).to_contain_text(verdict)
        page.get_by_role("link", name="Contest").click()
        self.expected.append(("End the contest?", True))
        page.get_by_role("button", name="End now").click()
        expect(page.locator("#clock")).to_contain_text("ended at")
        expect(page.locator("#live")).to_contain_text("you have solved 1, with a penalty of 2")
        self.look(page, "virtual-contest")
        page.context.close()

    def unsure(self, address: str) -> None:
        self.write(SAMPLES_ONLY)
        page = self.open(address)
        page.get_by_role("link", name="guess").click()
        page.get_by_label("Language", exact=True).select_option("python")
        page.get_by_label("Source").fill(RIGHT)
        page.keyboard.press("Control+Enter")
        expect(page.locator(".facts")).to_contain_text("samples only")
        page.get_by_role("button", name="Generate tests").click()
        expect(page.locator("#job")).to_contain_text("tests generated")
        expect(page.locator(".facts")).not_to_contain_text("samples only")
        page.get_by_label("Source").fill(NEVER_NEGATIVE)
        page.keyboard.press("Control+Enter")
        expect(page.locator(".doubtful")).to_contain_text("only one solution gave this answer")
        page.locator(".headline a").click()
        self.look(page, "unsure")
        page.get_by_role("button", name="the test is right").click()
        expect(page.locator(".headline")).to_contain_text("Wrong answer")
        page.get_by_role("link", name="guess").click()
        page.get_by_text("The solutions that gave the answers").click()
        self.look(page, "witnesses")
        page.context.close()

    def classroom(self, address: str) -> str:
        """Returns the first student's code."""
        teacher = self.open(address)
        teacher.get_by_role("button", name="Assign").click()
        teacher.get_by_role("link", name="Codes", exact=True).click()
        code = teacher.locator(".slips code").first.inner_text()
        self.look(teacher, "codes")

        student = self.open(address.split("?")[0])
        self.look(student, "sign-in")
        student.get_by_label("code").fill(code)
        student.keyboard.press("Enter")
        expect(student.get_by_text("The problems appear here")).to_be_visible()
        teacher.get_by_role("link", name="Rounds").click()
        teacher.get_by_role("button", name="Start now").click()
        self.look(teacher, "round")
        teacher.get_by_role("link", name="Scoreboard").click()

        student.get_by_role("link", name="구간의 합").click()
        student.get_by_label("Language", exact=True).select_option("python")
        student.get_by_label("Source").fill(RIGHT)
        student.keyboard.press("Control+Enter")
        expect(student.locator("#result")).to_contain_text("hidden 2")
        expect(teacher.locator("td.total")).to_have_text(["100", "0"])
        self.look(teacher, "scoreboard")
        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="Download the marks").click()
        assert "007,김민수,100" in Path(download.value.path()).read_text()

        teacher.get_by_role("link", name="Codes", exact=True).click()
        teacher.get_by_role("button", name="View as this student").first.click()
        expect(teacher.locator("tbody")).to_contain_text("100/100")
        self.look(teacher, "looking")
        teacher.get_by_role("button", name="Back to the teacher's pages").click()

        self.contest(teacher, student)
        student.get_by_label("Source").fill("too late")
        self.expected += [("not submitted your draft for segment", agrees) for agrees in (False, True)]
        student.get_by_role("button", name="Sign out").click()
        assert "too late" in student.evaluate("localStorage['draft 007/segment']")
        student.get_by_role("button", name="Sign out").click()
        expect(student.get_by_label("code")).to_be_visible()
        assert student.evaluate("localStorage.length") == 0
        return code

    def contest(self, teacher: Page, student: Page) -> None:
        """Goes on from a round with one solved problem, and leaves the student at that problem."""
        teacher.get_by_role("link", name="Rounds").click()
        teacher.get_by_label("Scored by").select_option("icpc")
        teacher.get_by_role("button", name="End now").click()
        teacher.get_by_role("button", name="Withdraw").click()
        expect(teacher.get_by_role("alert")).to_contain_text("1 submission will stop counting")
        self.look(teacher, "confirm")
        teacher.get_by_role("link", name="Leave it as it is").click()

        student.reload()
        student.get_by_role("link", name="Scoreboard").click()
        expect(student.locator("td.total")).to_have_text(["1", "0"])
        self.look(student, "contest")
        student.go_back()
        expect(student.get_by_text("The time is over")).to_be_visible()

        teacher.get_by_role("link", name="Scoreboard").click()
        teacher.get_by_role("link", name="Fill in the gradebook").click()
        self.look(teacher, "gradebook")
        teacher.get_by_role("link", name="Rounds").click()
        teacher.get_by_role("button", name="Withdraw").click()
        teacher.get_by_role("button", name="Change it").click()
        expect(teacher.get_by_role("button", name="Withdraw")).to_have_count(0)

    def assign(self, page: Page, problem: str) -> None:
        row = page.get_by_role("row", name=problem)
        row.get_by_role("button", name="Assign").press("Enter")
        expect(row).to_contain_text("Assigned")

    def submit(self, page: Page, problem: str, source: str) -> None:
        self.press(page, "Problems\n")
        self.press(page, problem)
        page.get_by_label("Language", exact=True).select_option("python")
        self.type_into(page, "Source", source)
        self.press(page, "Submit\n")
        expect(page.locator("#result .headline")).to_contain_text("Accepted")

    def second_week(self, address: str, code: str) -> None:
        """By keyboard, after a restart: a new student, a frozen contest, late work, and a doubt for the teacher."""
        self.write({name.replace("guess", "doubt"): content for name, content in SAMPLES_ONLY.items()})
        teacher, student = self.open(address), self.open(address.split("?")[0])
        self.write({"roster.csv": FILES["roster.csv"] + "009,Ann\n"})
        self.press(teacher, "Codes")
        self.press(teacher, "Read the roster's file again")
        expect(teacher.locator(".slips section")).to_have_count(3)
        self.type_into(student, "The code on your slip", code)
        self.press(student, "Sign in")

        self.press(teacher, "Problems\n")
        self.expected.append(("is over", True))
        self.assign(teacher, "segment")
        self.press(teacher, "Rounds")
        self.press(teacher, "New round")
        self.press(teacher, "Choose problems")
        self.assign(teacher, "doubt")
        self.press(teacher, "Rounds")
        teacher.get_by_label("Scored by").select_option("icpc")
        for name, minutes in (("Start", 60), ("Freeze", 30), ("End", 10)):
            time = datetime.now().astimezone() - timedelta(minutes=minutes)
            teacher.get_by_label(name, exact=True).fill(f"{time:%Y-%m-%dT%H:%M}")
        self.press(teacher, "Save")

        self.submit(student, "doubt", RIGHT)
        expect(student.locator("#result .flag")).to_have_text("late")
        self.type_into(teacher, "Minutes after the end", "60")
        self.press(teacher, "Give more time")
        self.look(teacher, "more-time")
        self.press(teacher, "Scoreboard")
        expect(teacher.locator("td.total")).to_have_text(["1", "0", "0"])
        self.press(student, "Scoreboard")
        expect(student.locator("td.total")).to_have_text(["0", "0", "0"])
        expect(student.get_by_title("Tries since the freeze")).to_have_text("? 1")
        self.look(student, "frozen")

        self.submit(teacher, "doubt", NEVER_NEGATIVE)
        self.press(teacher, "Generate tests")
        expect(teacher.locator("#job")).to_contain_text("tests generated")
        self.press(teacher, "Scoreboard")
        expect(teacher.locator("td .flag")).to_have_text("unsure")
        teacher.locator("td a:has(.flag)").press("Enter")
        teacher.get_by_role("link", name="UNSURE").press("Enter")
        expect(teacher.locator(".headline")).to_contain_text("UNSURE")
        self.press(teacher, "No, the test is wrong")
        expect(teacher.locator(".headline")).to_contain_text("Accepted")
        self.press(teacher, "Scoreboard")
        with teacher.expect_download() as download:
            teacher.get_by_role("link", name="one table").press("Enter")
        assert "007,김민수,100,100,200,200,judged" in Path(download.value.path()).read_text()


def main() -> None:
    judge, screenshots = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))
        tour = Tour(judge, Path(folder), browser, screenshots)
        tour.write(FILES)
        with tour.site() as address:
            tour.alone(address)
            tour.two_tabs(address)
            tour.slow_network(address)
            tour.editor(address)
            tour.virtual_contest(address)
        with tour.site("--class", "roster.csv") as address:
            code = tour.classroom(address)
        with tour.site() as address:
            tour.unsure(address)
            tour.correcting(address)
            tour.regenerating(address)
        with tour.site() as address:
            tour.after_a_restart(address)
        with tour.site("--class", "roster.csv") as address:
            tour.second_week(address, code)
        assert tour.faults == [] and tour.expected == [], (tour.faults, tour.expected)
    print(f"The site works; screenshots are in {screenshots}")


if __name__ == "__main__":
    main()
