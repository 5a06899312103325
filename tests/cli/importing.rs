//! `import` and `listen`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::*;

const PAGE: &str = r#"<html><head><title>31337번: 두 수</title></head><body>
<h1><span id="problem_title">두 수 &amp; "합"</span> <span class="problem-label problem-label-subtask"></span></h1>
<table id="problem-info"><thead><tr><th>시간 제한</th><th>메모리 제한</th></tr></thead>
<tbody><tr><td>0.5 초 (추가 시간 없음)</td><td>128 MB</td></tr></tbody></table>
<div id="problem_description"><p>10<sup>9</sup> 이하의 두 수를 더한다.</p></div><div id="problem_hint" style="display: none">  </div>
<div id="problem_subtask"><table><tr><th>번호</th><th>배점</th></tr>
<tr data-subtask-id="1"><td>1</td><td>30</td><td>A &lt; 9</td></tr><tr data-subtask-id="2"><td>2</td><td>70</td><td>없음</td></tr></table></div>
<pre id="sample-input-1">1 2
</pre><pre id="sample-output-1">3</pre></body></html>"#;

fn companion(name: &str) -> serde_json::Value {
    json!({ "name": name, "url": "https://example.com/a", "timeLimit": 2000, "memoryLimit": 256, "tests": [{ "input": "1 2\n", "output": "3\n" }],
            "input": { "type": "stdin" }, "output": { "type": "stdout" } })
}

#[test]
fn imports_a_saved_page_and_does_not_mistake_samples_for_marks() {
    needs!("gcc");
    let space = Space::new().with(&[("page.html", PAGE), ("31337.c", &c(ADD))]);
    space.judge("import page.html").exits(0).warns("only samples");
    space.judge("list").shows("31337 31337 두 수 & \"합\" 500 ms 128 MB 1 30/70");
    assert_eq!(space.read("problems/31337/tests/sample/1.out"), "3\n");
    let statement = space.read("problems/31337/statement.md");
    assert!(
        statement.contains("10<sup>9</sup> 이하") && statement.contains("A < 9") && !statement.contains("Hint"),
        "{statement}"
    );
    space.judge("run 31337.c").exits(0).shows("AC Accepted on the samples only");

    space.write("problems/31337/statement.md", "mine");
    space.judge("import page.html").refuses("exists already");
    assert_eq!(space.read("problems/31337/statement.md"), "mine");
    space.write("special.html", PAGE.replace("label-subtask", "label-spj").replace("0.5 초", "언어별"));
    space.judge("import special.html --name special").exits(0).warns("needs a checker and a time limit");
    space.judge("run 31337.c -p special").warns("needs a checker");
    space.judge("import 31337.c").refuses("31337.c: neither");
}

#[test]
fn a_page_may_be_nested_only_as_deep_as_browsers_allow() {
    let nested = |depth| {
        Space::new()
            .with(&[("a.html", &PAGE.replace("<body>", &format!("<body>{}", "<div><!--</div>-->".repeat(depth))))])
    };
    nested(400).judge("import a.html").exits(0);
    nested(40_000).judge("import a.html").refuses("a.html: its elements are nested more than 512 deep");
}

#[test]
fn names_from_outside_stay_in_problems() {
    let space = Space::new();
    for (name, folder) in [("../../A. Sum!", "a-sum"), ("/", "problem"), ("합\u{1b}[2J", "합-2j")] {
        space.write("task.json", companion(name).to_string());
        assert!(!space.judge("import task.json").exits(0).stdout.contains('\u{1b}'));
        space.judge(&format!("list problems/{folder}")).exits(0).shows("2 s, 256 MB");
    }
    let mut task = companion("files");
    task["timeLimit"] = json!(null);
    space.write("task.json", task.to_string());
    space.judge("import task.json").warns("needs a time limit");
    task["output"] = json!({ "type": "file", "fileName": "../../x" });
    space.with(&[("task.json", &task.to_string())]).judge("import task.json").refuses("not a file name");
}

#[test]
fn listens_to_extensions_and_to_no_web_page() {
    let space = Space::new();
    let mut judge = space.start("listen --port 0");
    let address = judge.until("Listening on 127.0.0.1:").split([' ', ';']).nth(2).unwrap().to_owned();
    let _silent = TcpStream::connect(&address).unwrap();
    let post = |headers: &str, body: &str| {
        let mut stream = TcpStream::connect(&address).unwrap();
        let length =
            if headers.contains("Length") { String::new() } else { format!("Content-Length: {}\r\n", body.len()) };
        write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n{length}\r\n{body}").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer[9..12].to_owned()
    };
    let (json, body) = ("Content-Type: application/json", companion("sum").to_string());
    assert_eq!(post(&format!("{json}\r\nOrigin: https://example.com"), &body), "403");
    assert_eq!(post(&format!("{json}\r\nOrigin: null"), &body), "403");
    assert_eq!(post(&format!("{json}\r\nHost: example.com"), &body), "403");
    assert_eq!(post("Content-Type: text/plain", &body), "415");
    assert_eq!(post(&format!("{json}\r\nContent-Length: 999999999999999"), &body), "413");
    assert_eq!(post(json, "{"), "400");
    assert!(!space.path("problems").exists());
    assert_eq!(post(&format!("{json}\r\nHost: localhost:1\r\nOrigin: chrome-extension://abc"), &body), "200");
    assert_eq!(space.read("problems/sum/tests/sample/1.in"), "1 2\n");
    assert_eq!(post(json, &body), "409");
    assert_eq!(judge.stop(rustix::process::Signal::INT), Some(130));
}

/// The time and the memory that each of some languages gets, in seconds and MB.
fn limits(space: &Space, problem: &str, languages: &str) -> String {
    let settings: toml::Table = space.read(format!("problems/{problem}/problem.toml")).parse().unwrap();
    let of = |language: &str| {
        let own = settings.get("languages").and_then(|all| all.get(language));
        let [time, memory] = ["time_limit", "memory_limit"]
            .map(|key| own.and_then(|own| own.get(key)).unwrap_or(&settings[key]).as_str().unwrap());
        format!("{time} {memory}")
    };
    languages.split(' ').map(of).collect::<Vec<_>>().join(", ")
}

#[test]
fn slower_languages_get_what_the_site_gave_them() {
    let space = Space::new();
    let import = |name: &str, page: String| {
        space.write("page.html", page);
        space.judge(&format!("import page.html --name {name}")).exits(0);
        limits(&space, name, "cpp python pypy java kotlin")
    };
    let usual = PAGE.replace(" (추가 시간 없음)", "");
    assert_eq!(import("usual", usual.clone()), "500ms 128MB, 3500ms 288MB, 3500ms 384MB, 2000ms 272MB, 2000ms 272MB");
    assert_eq!(import("none", PAGE.replace("128 MB", "128 MB (추가 메모리 없음)")), ["500ms 128MB"; 5].join(", "));
    assert_eq!(
        limits(&space, "usual", "go ruby csharp rust ocaml"),
        "2500ms 640MB, 5500ms 640MB, 5500ms 272MB, 500ms 144MB, 500ms 160MB"
    );
    assert_eq!(limits(&space, "none", "go ruby csharp"), ["500ms 128MB"; 3].join(", "));
    let own = r#"<section id="problem-time-limit"><ul><li>Java 8: 2 초</li><li>Java 11: 3 초</li><li>F#: 9 초</li></ul></section></body>"#;
    assert_eq!(
        import("own", PAGE.replace("</body>", own)),
        "500ms 128MB, 500ms 288MB, 500ms 384MB, 3000ms 272MB, 500ms 272MB"
    );
}

#[test]
fn a_page_keeps_its_sections_explanations_labels_and_tolerance() {
    let more = r#"<div id="problem_output"><p>절대/상대 오차는 10<sup>-9</sup>까지 허용한다. 2*3*4, \(a_i \le 10^{5}\)</p></div>
<section id="subtask1"><div class="headline"><h2>Small (12.5점)</h2></div><div id="problem_subtask1"><ol><li>한 자리</li></ol></div></section>
<div id="problem_sample_explain_1"><p>일 더하기 이.</p></div><div id="problem_memo">my memo</div></body>"#;
    let page = PAGE.replace("data-subtask-id", "class").replace("</body>", more);
    let space = Space::new().with(&[
        ("spj.html", &page.replace("label-subtask", "label-spj")),
        ("partial.html", &page.replace("label-subtask", "label-partial")),
    ]);
    assert!(!space.judge("import spj.html").exits(0).stderr.contains("checker"));
    space.judge("list 31337").shows("within 1e-9").shows("1 12.5 0 min");
    let shown = space
        .judge("show 31337")
        .exits(0)
        .shows("10^-9까지")
        .shows("2*3*4, a_i ≤ 10^5")
        .shows("(12.5 points)\n\n1. 한 자리");
    assert!(
        shown.stdout.ends_with("Output of sample/1\n3\n\nExplanation of sample 1\n\n일 더하기 이.\n"),
        "{}",
        shown.stdout
    );
    space.judge("import partial.html --name partial").warns("partial scores");
}

const PASTED: &str = "문제\n랭킹\n 99002번\n제출\n질문 게시판\n평균 점수 부분 성공스페셜 저지서브태스크\n한국어\n시간 제한\t메모리 제한\t제출
2 초 (하단 참고)\t512 MB\t10\n문제\n수를 2*3*4번 더한다.\n입력\n첫째 줄에 N, 둘째 줄에 N개의 수.\n출력\n합.\n서브태스크\n번호\t배점\t제한\n1\t30\t\nN ≤ 9\n\n2\t70\t\n없음
예제 입력 1 \n2\n3 4\n예제 출력 1 \n7\n예제 입력 1의 답은 일곱이다.\n예제 입력 2 \n1\n# . #\n예제 출력 2 \n  *\n\n# #\n출처\n어느 대회\n시간 제한\nPyPy3: 4 초\n문제\n단계\n";

#[test]
fn pasted_text_gives_the_same_problem_however_it_was_kept() {
    let markdown = "# 99002번 - 평균 점수 스페셜 저지\n| 시간 제한 | 메모리 제한 |\n|---|---|\n| 2 초 | 512 MB |\n## 입력\n둘째 줄\n## 서브태스크 1 (30점)
## 서브태스크 2 (70점)\n## 예제 입력 1 복사\n\n```\n2\n3 4\n```\n**예제 출력 1**\n```text\n7\n\n```\n일곱이다.\n## 예제 입력 2\n```\n1\n# . #\n```
## 예제 출력 2\n  *\n\n# #\n## My solution\nprint(7)\n## 시간 제한\n- PyPy3: 4 초";
    let commented: String = PASTED.lines().map(|line| format!("// {line}\n")).collect();
    let decomposed = PASTED.replace('제', "\u{110C}\u{1166}").replace(' ', "\u{A0}").replace('\n', "\r\n");
    for text in [
        PASTED,
        markdown,
        &commented,
        &(commented.replace("// ", "# ") + "n = 1"),
        &format!("/**\n{} */\nint x;", commented.replace("// ", " * ")),
        &format!("import a;\n/*\n{PASTED}*/\n예제 출력 3"),
        &decomposed,
    ] {
        let space = Space::new().with(&[("page.txt", text)]);
        space
            .shell("judge import - < page.txt")
            .exits(0)
            .shows("99002 (평균 점수) with 2 samples")
            .warns("needs a checker");
        let samples =
            ["1.in", "1.out", "2.in", "2.out"].map(|name| space.read(format!("problems/99002/tests/sample/{name}")));
        assert_eq!(samples, ["2\n3 4\n", "7\n", "1\n# . #\n", "  *\n\n# #\n"], "{text}");
        assert_eq!(limits(&space, "99002", "cpp pypy python"), "2000ms 512MB, 4000ms 1152MB, 8000ms 1056MB");
        space.judge("list").shows("30/70");
        space.judge("show 99002").shows("일곱이다");
    }
    Space::new()
        .with(&[("a.txt", PASTED)])
        .judge("import a.txt")
        .warns("sample 1 is taken to end before `예제 입력 1의");
}

#[test]
fn a_flattened_sample_is_named_and_text_that_is_no_problem_writes_nothing() {
    let space = Space::new().with(&[("notes.txt", "문제\n오늘 할 일"), ("empty.txt", "\n"), ("a.txt", "")]);
    space.judge("import notes.txt").refuses("notes.txt: neither").warns("예제 입력 1");
    space.judge("import empty.txt").refuses("it is empty");
    space.judge("import .").refuses("holds no saved or pasted page");
    assert_eq!(space.shell("ls -A").stdout, "a.txt\nempty.txt\nnotes.txt\n");
    space.write("mine/problem.toml", "time_limit = 1");
    space.judge("import mine").refuses("mine: it is a problem already");
    for (name, samples) in
        [("one", "예제 입력 1 \n2 3 4\n예제 출력 1 \n7\n"), ("two", "예제 입력 1 2 3 4 예제 출력 1 7\n")]
    {
        space.write("flat.txt", PASTED.replace("예제 입력 1 \n2\n3 4\n예제 출력 1 \n7\n", samples));
        space.judge(&format!("import flat.txt --name {name}")).exits(0).warns("flattened a sample onto one line");
        assert_eq!(space.read(format!("problems/{name}/tests/sample/1.in")), "2 3 4\n");
        space
            .judge(&format!("run a.txt -p {name}"))
            .exits(2)
            .shows("No verdict on test sample/1")
            .warns(&format!("line breaks in problems/{name}/tests/sample/1.in"));
    }
}

#[test]
fn a_flattened_sample_gets_its_lines_back_where_the_statement_shows_them() {
    let page = "입력\n첫째 줄에 N과 M이 주어진다. 다음 M개의 줄에 a, b가 주어진다.\n예제 입력 1\n3 2 1 2 2 3\n예제 출력 1\n7\n";
    let space = Space::new().with(&[("page.txt", page), ("a.txt", "7")]);
    space.judge("import page.txt").exits(0).warns("its line breaks are put back").warns("compared without theirs");
    assert_eq!(space.read("problems/page/tests/sample/1.in"), "3 2\n1 2\n2 3\n");
    assert!(!space.judge("run a.txt -p page").exits(0).stderr.contains("line breaks"));
}

fn row(id: u32, result: &str, language: &str) -> String {
    json!({ "submissionId": id, "problemId": 31337, "result": result, "language": language, "time": 4, "submittedAt": "2023년 5월 1일 00:05:54" }).to_string()
}

#[test]
fn a_backup_arrives_with_its_submissions_and_a_bad_page_costs_only_itself() {
    let space = Space::new().with(&[
        ("../backup/solved/31337/problem.html", PAGE),
        ("../backup/authored/31337/problem.html", PAGE),
        ("../backup/solved/2/problem.html", "<html>403 Forbidden</html>"),
        ("../backup/submissions/31337/1.json", &row(1, "100점", "Text")),
        ("../backup/submissions/31337/1.txt", "3"),
        ("../backup/submissions/31337/2.json", &row(2, "틀렸습니다", "Text")),
        ("../backup/submissions/31337/2.txt", "4"),
        ("../backup/submissions/31337/3.json", &row(3, "맞았습니다!!", "Golfscript")),
        ("../backup/submissions/31337/3.txt", "~+"),
        ("../backup/submissions/31337/4.json", &row(4, "시간 초과", "C99")),
    ]);
    let first = space.judge("import ../backup").refuses("solved/2/problem.html: neither");
    first.shows("Added 1 problem to problems/, and 3 submissions").shows("1 submission left out");
    assert!(space.read("problems/31337/submissions.toml").contains("2023-05-01 00:05:54"));
    assert_eq!(space.read("solutions/31337/3.golfscript"), "~+");
    space.judge("verify").exits(0).shows("2 of 2 solutions as declared").warns("3.golfscript is not judged");

    let columns = ["submissionId", "problemId", "result", "timeMs", "language"].map(|key| json!({ "key": key }));
    let table =
        json!({ "columns": columns, "rows": [[1, 31337, "100점", 0, "Text"], [5, 31337, "30점", null, "Text"]] });
    let other = [
        ("index.html", PAGE),
        ("submissions.json", &table.to_string()),
        ("sources/1.txt", "3"),
        ("sources/5.txt", "3"),
    ];
    other.iter().for_each(|(name, content)| space.write(format!("../other/31337/{name}"), content));
    space.write("solutions/31337/1.txt", "3 ");
    space
        .judge("import ../other")
        .exits(0)
        .shows("Added 0 problems to problems/, and 1 submission")
        .shows("1 problem had been");
    assert_eq!(space.read("solutions/31337/1.txt"), "3 ");
    space.judge("verify").exits(1).shows("2 of 3 solutions as declared");
}

#[test]
fn a_baekjoonhub_folder_arrives_and_a_page_completes_it() {
    let readme = |number: u32, site: &str| {
        format!(
            "# [Gold V] A - B - {number} \n\n[문제 링크](https://{site}/problem/{number}) \n\n### 성능 요약\n\n메모리: 1112 KB, 시간: 8 ms\n\n### 문제 설명\n\n<p>뺀다.</p>\n\n### 입력 \n\n <p>A<sub>i</sub></p>\n"
        )
    };
    let space = Space::new().with(&[
        ("백준/Gold/31337. A － B/README.md", &readme(31337, "www.acmicpc.net")),
        ("백준/Gold/31337. A － B/A － B.txt", "3"),
        ("백준/Gold/1001. A － B/README.md", &readme(1001, "www.acmicpc.net")),
        ("백준/Gold/1001. A － B/A － B.txt", "1"),
        ("백준/Gold/1001. A － B/input1.txt", "3 2"),
        ("백준/Gold/1001. A － B/output1.txt", "1"),
        ("프로그래머스/1/1001. x/README.md", &readme(1001, "school.programmers.co.kr")),
        ("백준/Gold/1001. A － B/notes.txt", ""),
        ("../page.html", PAGE),
    ]);
    space
        .judge("import .")
        .exits(0)
        .shows("2 problems to problems/, and 2 submissions")
        .shows("1 problem came without samples")
        .shows("1 problem of other sites cannot be read: ./프로그래머스/1/1001. x/README.md");
    space
        .judge("run '백준/Gold/1001. A － B/A － B.txt'")
        .exits(0)
        .shows("on the samples only")
        .warns("needs a time limit");
    space.judge("show 31337").shows("A - B\n").shows("A_i");
    space.judge("import ../page.html").exits(0);
    assert!(space.read("problems/31337/statement.md.bak").contains("뺀다"));
    space.judge("verify 31337").exits(0).shows("1 of 1 solution as declared");
    space.write("../1001.txt", PASTED.replace("99002", "1001"));
    space.judge("import ../1001.txt").exits(0).shows("Completed problems/1001");
    space.judge("list 1001").shows("2 s, 512 MB");
    space.judge("import .").exits(0).shows("0 problems to problems/, and 0 submissions");
}

#[test]
fn what_a_paste_leaves_in_doubt_is_said() {
    let import = |text: &str| {
        let space = Space::new().with(&[("2024-notes.txt", text)]);
        (space.judge("import 2024-notes.txt"), space)
    };
    import("예제 입력 1\t예제 출력 1\n1 2\t3").0.refuses("side by side");
    import(&PASTED.repeat(2)).0.refuses("as two problems would");
    import("예제 입력 1\nlost\n예제 입력 2\n2\n\n1 2\n예제 출력 2\n3")
        .0
        .warns("`lost` has no output")
        .warns("every second line");
    let (ran, space) = import("[백준] 1000번 A+B\n두 수를 더한다.\n예제 입력 1\n1\n예제 출력 1\n###\n# abc\n###");
    ran.exits(0).shows("1000 (A+B)").shows("now a workspace");
    assert_eq!(space.read("problems/1000/tests/sample/1.out"), "###\n# abc\n###\n");
    let (ran, space) = import("예제 입력 1\n1\n예제 출력 1\n4\n1 3");
    ran.warns("taken to be 2024, by the file's name");
    space.with(&[("a.txt", "4")]).judge("run a.txt -p 2024").exits(2).shows("correct problems/2024/tests/sample/1.out");
}

#[test]
fn a_folder_drops_and_replaces_nothing_in_silence() {
    let untitled = |input: &str| format!("수열\n문제\n예제 입력 1\n{input}\n예제 출력 1\n0");
    let space = Space::new().with(&[
        ("../in/a.txt", &untitled("1")),
        ("../in/b.txt", &untitled("2")),
        ("../in/page.html", PAGE),
        ("../in/31337/1.json", &row(1, "100점", "Text")),
        ("../in/31337/1.txt", "3"),
        ("problems/31337/statement.md", "mine"),
        ("problems/31337/submissions.toml", "broken ="),
    ]);
    let ran = space
        .judge("import ../in")
        .refuses("problems/수열 exists already")
        .warns("1 submission left out: problems/31337/submissions.toml:1");
    ran.shows("Added 1 problem").shows("1 problem had been imported before");
    assert_eq!(space.read("problems/31337/statement.md"), "mine");
}

#[test]
fn a_page_that_is_cut_short_is_named() {
    let cut_before =
        |text: &str| Space::new().with(&[("a.html", &PAGE[..PAGE.rfind(text).unwrap()])]).judge("import a.html");
    cut_before("</pre>").refuses("a.html: the page is cut short within a sample");
    cut_before("</body>").exits(0).warns("samples may be missing");
}

/// Its last two lines are named by their numbers, and its rows by an index.
const MAZE: &str = r"99003번 - 미로
| 시간 제한 | 메모리 제한 |
|---|---|
| 1 초 | 256 MB |
입력
첫 번째 줄에 두 정수 $H$, $W$가 주어진다.
$i + 1$번째 줄에 문자열 $T_i = T_{i1} T_{i2} \cdots T_{iW}$가 주어진다. 벽은 #이다. $(1 \le i \le H)$
$H+2$번째 줄에 두 정수 $Y_s$, $X_s$가 주어진다.
$H+3$번째 줄에 두 정수 $Y_e$, $X_e$가 주어진다.
출력
벽의 수를 출력한다.
예제 입력 1
2 3 .#. ##. 1 1 2 3
예제 출력 1
3
벽은 모두 세 칸이다.
";
const SUM_BY_LINES: &str = "input()\nprint(sum(map(int, input().split())))\n";

/// A workspace with a pasted page as the problem `p`.
fn pasted(statement: &str, samples: &[(&str, &str)]) -> Space {
    let samples = samples
        .iter()
        .zip(1..)
        .map(|((input, answer), n)| format!("예제 입력 {n}\n{input}\n예제 출력 {n}\n{answer}\n"));
    let page = format!("시간 제한 메모리 제한\n1 초 128 MB\n입력\n{statement}\n{}", String::from_iter(samples));
    let space = Space::new().with(&[("page.txt", &page)]);
    space.judge("import page.txt --name p").exits(0);
    space
}

fn verdict(space: &Space, name: &str, source: &str) -> serde_json::Value {
    space.write(name, source);
    space.judge(&format!("run {name} -p p --json")).json()["verdict"].clone()
}

#[test]
fn a_flattened_grid_gets_its_rows_back_and_gives_verdicts() {
    needs!("python3");
    let space = Space::new().with(&[("page.txt", MAZE)]);
    space.judge("import page.txt --name p").exits(0);
    assert_eq!(space.read("problems/p/tests/sample/1.in"), "2 3\n.#.\n##.\n1 1\n2 3\n");
    let right = "h, w = map(int, input().split())\nprint(sum(input().count('#') for _ in range(h)))\n";
    assert_eq!(verdict(&space, "a.py", right), "AC");
    assert_eq!(verdict(&space, "a.txt", "4"), "WA");
}

#[test]
fn lines_are_put_back_only_where_no_other_reading_fits() {
    for (statement, flat, lines) in [
        ("첫째 줄에 N이 주어진다. 둘째 줄부터 N+1번째 줄까지 x y가 주어진다.", "2 1 2 3 4", Some("2\n1 2\n3 4\n")),
        (
            "The first line has the number of test cases T. The first line of each case has N. The next line has N integers.",
            "2 1 5 2 6 7",
            Some("2\n1\n5\n2\n6 7\n"),
        ),
        ("첫째 줄에 두 정수 A와 B가 주어진다.", "1 2", Some("1 2\n")),
        ("첫째 줄에 N이 주어진다. 다음으로 N개의 수가 주어진다.", "2 3 4", None),
        ("첫째 줄에 N이 주어진다. 다음 N개의 줄에 피라미드가 주어진다.", "3 1 2 3 4 5 6", None),
        ("첫째 줄에 Q가 주어진다. 다음 Q개의 줄에 쿼리가 주어진다.", "2 1 5 6 2", None),
        ("두 정수 A와 B가 공백으로 구분되어 주어진다.", "1 2", Some("1 2\n")),
        ("두 정수 A와 B가 주어진다.", "1 2", None),
        ("2×2 격자가 주어진다. 한 줄은 공백으로 구분된다.", "1 2 3 4", None),
        ("Ensin luku, sitten toinen luku.", "1 2", None),
        ("첫째 줄과 둘째 줄에 수가 주어진다.", "1234", None),
    ] {
        let space = pasted(statement, &[(flat, "0")]);
        assert_eq!(space.read("problems/p/tests/sample/1.in"), lines.map_or(format!("{flat}\n"), String::from));
        assert_eq!(verdict(&space, "a.txt", "1"), if lines.is_some() { "WA" } else { "JE" }, "{statement}");
    }
}

#[test]
fn lines_that_the_statement_only_suggests_let_a_program_pass_but_not_fail() {
    let space =
        pasted("첫째 줄에 점의 개수 N이 주어진다. 다음 줄부터 점의 좌표가 주어진다.", &[("3 1 2 3 4 5 6", "0")]);
    assert_eq!(space.read("problems/p/tests/sample/1.in"), "3\n1 2\n3 4\n5 6\n");
    assert_eq!([verdict(&space, "a.txt", "0"), verdict(&space, "b.txt", "1")], ["AC", "JE"]);
    let hint = "If the file is right, delete its line under [doubts] in problem.toml. The verdict is then WA (line 1";
    space.judge("run b.txt -p p --json").shows(hint);
    let settings = space.read("problems/p/problem.toml");
    space.write("problems/p/problem.toml", settings.split("[doubts]").next().unwrap());
    assert_eq!(verdict(&space, "b.txt", "1"), "WA");
}

#[test]
fn a_whole_sample_does_not_settle_lines_that_may_differ_in_length() {
    let statement = "첫째 줄에 N이 주어진다. 다음 N개의 줄에 문장이 하나씩 주어진다.";
    let space = pasted(statement, &[("2\na b\nc d", "0"), ("2 I am here Go", "1")]);
    assert_eq!(verdict(&space, "a.txt", "0"), "JE");
}

#[test]
fn a_doubted_sample_gives_no_verdict_until_its_file_is_corrected() {
    needs!("python3");
    let space = pasted("수의 개수와 수들.", &[("2 3 4", "7"), ("1 5", "5")]).with(&[("a.py", SUM_BY_LINES)]);
    let ran = space.judge("run a.py -p p").exits(2).shows("JE No verdict");
    ran.shows("restore the line breaks in problems/p/tests/sample/1.in").shows("EOFError");
    space.write("class/kim/a.py", SUM_BY_LINES);
    assert!(!space.judge("grade class -p p --sandbox off --json").exits(2).stdout.contains("\"RE\""));
    space.judge("generate p --with a.py").refuses("restore the line breaks");

    space.write("problems/p/tests/sample/1.in", "2 3 4\r\n");
    space.write("problems/p/tests/sample/2.in", "1\n5\n");
    assert_eq!(space.judge("run a.py -p p --json").json()["tests"][0]["doubted"], true);
    assert_eq!(verdict(&space, "a.txt", "0"), "WA");
    space.write("problems/p/tests/sample/1.in", "2\n3 4\n");
    assert!(!space.judge("run a.py -p p").exits(0).stderr.contains("line breaks"));
}

#[test]
fn an_answer_that_pasting_may_have_damaged_fails_no_right_output() {
    let one_number = "첫째 줄에 N이 주어진다.";
    assert_eq!(verdict(&pasted(one_number, &[("3", "1 2 3")]), "a.txt", "1\n2\n3\n"), "AC");
    assert_eq!(verdict(&pasted(one_number, &[("3", "1\n\n2\n\n3")]), "a.txt", "1\n2\n3\n"), "AC");
    assert_eq!(verdict(&pasted(one_number, &[("3", "1\n2\n3")]), "a.txt", "1\n2\n"), "WA");
    for (answer, right) in
        [("6\n1+2+3=6", "6"), ("6 모두 더한 값이다.", "6"), ("3\n홀수", "3\n홀수"), ("a &lt; b", "a < b"), ("", "6")]
    {
        assert_eq!(verdict(&pasted(one_number, &[("3", answer)]), "a.txt", right), "JE", "{answer}");
    }
    let space = pasted(one_number, &[("3", "6\n1+2+3=6")]);
    assert_eq!(verdict(&space, "a.txt", "7"), "WA");
    space.write("problems/p/tests/sample/1.out", "6\n");
    assert_eq!(verdict(&space, "a.txt", "6"), "AC");

    let space = pasted(one_number, &[("<pre>2\n a &lt; b\n</pre>", "<pre>1\n</pre>")]);
    assert_eq!(space.read("problems/p/tests/sample/1.in"), "2\n a < b\n");
    assert_eq!(verdict(&space, "a.txt", "1"), "AC");
}

#[test]
fn another_output_is_no_wrong_answer_while_the_checker_is_missing() {
    needs!("python3");
    let space = Space::new().with(&[("page.html", &PAGE.replace("label-subtask", "label-spj")), ("a.txt", "4")]);
    space.judge("import page.html --name p").exits(0);
    space.judge("run a.txt -p p").exits(1).shows("UNSURE").shows("there is no checker").warns("it needs a checker");
    space.judge("run a.txt -p p --compare tokens").exits(1).shows("WA Wrong answer");
    assert_eq!([verdict(&space, "b.txt", "3"), verdict(&space, "a.py", "1 / 0")], ["AC", "RE"]);
    space.write("problems/p/check.py", "raise SystemExit(1)\n");
    space
        .write("problems/p/problem.toml", space.read("problems/p/problem.toml") + "[checker]\nsource = \"check.py\"\n");
    assert!(!space.judge("run a.txt -p p").exits(1).shows("WA Wrong answer").stderr.contains("needs a checker"));

    let unlabelled = pasted("첫째 줄에 N이 주어진다.\n출력\n답이 여럿이면 아무거나 출력한다.", &[("3", "1")]);
    assert_eq!(verdict(&unlabelled, "a.txt", "2"), "UNSURE");
}

#[test]
fn no_limit_is_passed_where_the_page_gave_none() {
    needs!("gcc");
    let space = Space::new().with(&[("page.txt", "예제 입력 1\n1\n예제 출력 1\n3\n")]);
    space.judge("import page.txt --name p").exits(0);
    assert_eq!(verdict(&space, "a.c", &c(&burn(3.0))), "JE");
    assert_eq!(space.judge("run a.c -p p --time-limit 100ms --json").json()["verdict"], "TLE");
}

#[test]
fn real_numbers_from_the_extension_wait_for_their_tolerance() {
    let mut task = companion("p");
    task["tests"][0]["output"] = json!("0.33333333\n");
    let space = Space::new().with(&[("task.json", &task.to_string())]);
    space.judge("import task.json").exits(0).warns("needs a `tolerance`");
    assert_eq!(verdict(&space, "a.txt", "0.3333333333"), "UNSURE");
    space.write("problems/p/problem.toml", space.read("problems/p/problem.toml") + "tolerance = 1e-6\n");
    assert_eq!([verdict(&space, "a.txt", "0.3333333333"), verdict(&space, "b.txt", "0.4")], ["AC", "WA"]);
}

#[test]
fn an_allowed_error_keeps_its_factor() {
    for (error, tolerance) in [("5×10^-3", "0.005"), ("2e-2", "0.02"), ("0.005", "0.005"), ("10^-2", "0.01")] {
        let space = pasted(&format!("N.\n출력\n절대 오차는 {error}까지 허용한다."), &[("3", "0.333")]);
        assert!(space.read("problems/p/problem.toml").contains(&format!("tolerance = {tolerance}\n")), "{error}");
    }
}

const PRINTS_3_ON_BOJ: &str = "#ifdef BOJ\nputs(\"3\");\n#endif\n";

#[test]
fn the_sites_macro_is_defined_on_its_problems_only() {
    needs!("gcc", "g++", "javac");
    let space = Space::new().with(&[("page.html", PAGE), ("task.json", &companion("other").to_string())]);
    space.judge("import page.html --name p").exits(0);
    let java = r#"class Main { public static void main(String[] a) { if (System.getProperty("BOJ") != null) System.out.println(3); } }"#;
    let body = format!("\n{PRINTS_3_ON_BOJ}");
    for (name, source) in [("a.c", c(&body)), ("a.cpp", c(&body)), ("Main.java", java.into())] {
        assert_eq!(verdict(&space, name, &source), "AC", "{name}");
    }
    space.judge("import task.json").exits(0);
    space.judge("run a.c -p other").exits(1);
}

#[test]
fn what_the_first_release_imported_gains_the_same() {
    needs!("gcc");
    let with = |keys: &str, input: &str| {
        let settings = format!(
            "url = \"https://www.acmicpc.net/problem/1\"\ntime_limit = \"1000ms\"\nmemory_limit = \"128MB\"\n{keys}"
        );
        Space::new().with(&[
            ("problems/p/problem.toml", &settings),
            ("problems/p/tests/sample/1.in", input),
            ("problems/p/tests/sample/1.out", "3\n"),
        ])
    };
    let space = with("[languages]\npython = { memory_limit = \"288MB\" }\n", "1 2\n");
    space.judge("list p").shows("go 640 MB");
    assert_eq!(verdict(&space, "a.c", &c(&format!("\n{PRINTS_3_ON_BOJ}"))), "AC");
    with("[languages]\npython = { time_limit = \"5000ms\" }\n", "").judge("list p").shows("go 3 s;");

    let checker = "warning = \"it needs a checker, which the import could not bring; until problem.toml has that, a right solution may fail\"";
    let flat = "warning = \"pasting seems to have flattened a sample onto one line; restore the line breaks in tests/sample/1.in\"";
    for (keys, input, expected) in [(checker, "1 2\n", "UNSURE"), (flat, "1 2\n", "JE"), (flat, "1\n2\n", "WA")] {
        assert_eq!(verdict(&with(keys, input), "a.txt", "4"), expected, "{keys}");
    }
    let space = with(flat, "1 2\n").with(&[("a.txt", "4")]);
    space.judge("run a.txt -p p --json").shows("delete `warning` in problem.toml. The verdict is then WA");
}

#[test]
fn a_folder_names_each_page_that_it_does_not_read() {
    let page = |title: &str| format!("{title}\n예제 입력 1\n1\n예제 출력 1\n3\n");
    let space = Space::new().with(&[
        ("../in/a.TXT", &page("a")),
        ("../in/my_files/b.txt", &page("b")),
        ("../in/page.html", PAGE),
        ("../in/page.pdf", "%PDF-1.7"),
        ("../in/page_files/frame.html", "<p>an advertisement"),
        ("../in/31337/1.json", &row(1, "100점", "C99")),
        ("../in/31337/1.c", &format!("/*\n{}*/", page("c"))),
        ("../in/notes.txt", "오늘 할 일"),
        ("../in/solved.py", "print(3)"),
    ]);
    space.judge("import ../in").exits(0).shows("Added 3 problems");
    let unread = [
        ("1.mhtml", b"From: <Saved by Blink>\r\n".to_vec()),
        ("2.webarchive", b"bplist00".to_vec()),
        ("3.PDF", b"%PDF-1.7".to_vec()),
        ("4.txt", encoding_rs::EUC_KR.encode(&page("d")).0.into()),
        ("5.py", format!("\"\"\"\n{}\"\"\"", page("e")).into()),
        ("6", page("f").into()),
        ("7.md", b"## Sample Input 1\n1\n".to_vec()),
        ("8.txt", "생일\n시간 제한\t메모리 제한\t제출\n1 초\t128 MB\t7\n".into()),
        ("9.txt", "문제\r\n더한다.\r\n입력\r\n첫째 줄에".into()),
        ("10212.txt", b"502 Bad Gateway".to_vec()),
        ("pages.zip", b"PK\x03\x04\xff".to_vec()),
        ("g.txt.gz", b"\x1f\x8b".to_vec()),
        ("twin.html", PAGE.replace("1 2\n", "2 1\n").into()),
    ];
    unread.iter().for_each(|(name, content)| space.write(format!("../in/{name}"), content));
    let ran =
        unread.iter().fold(space.judge("import ../in").exits(2), |ran, (name, _)| ran.warns(&format!("in/{name}:")));
    assert_eq!(ran.stderr.lines().filter(|line| line.starts_with("error")).count(), unread.len(), "{}", ran.stderr);
    space.judge("import ../in/1.mhtml").refuses("save the page as HTML");
    space.judge("import ../in/pages.zip").refuses("unpack it");
    space.judge("import ../in/9.txt").refuses("cut short must be pasted whole");
}

#[test]
fn a_folder_tells_of_each_sample_that_it_leaves_out() {
    let page = "1000번 - 합\n예제 입력 1\n1\n예제 출력 1\n3\n답은 셋이 된다.\n예제 입력 2\nlast\n";
    let space = Space::new().with(&[("../in/a.txt", page)]);
    space.judge("import ../in").exits(0).warns("`last` has no output");
    space.write("problems/1000/tests/sample/1.out", "4\n");
    space.judge("import ../in").exits(0).warns("in/a.txt: not imported, since problems/1000 exists with other samples");
}

#[test]
fn a_sample_that_gained_or_lost_blanks_fails_no_right_output() {
    let one_number = "첫째 줄에 N이 주어진다.";
    assert_eq!(verdict(&pasted(one_number, &[("2\n\n1\n\n\n\n2", "3")]), "a.txt", "4"), "JE");
    assert_eq!(verdict(&pasted("수는 빈 줄로 구분된다.", &[("1\n2", "3")]), "a.txt", "4"), "JE");
    let cases = pasted(&format!("{one_number}\n출력\n답 사이에 빈 줄을 출력한다."), &[("2", "1\n2")]);
    assert_eq!([verdict(&cases, "a.txt", "1\n\n2"), verdict(&cases, "b.txt", "1\n\n3")], ["JE", "WA"]);
    let stars = pasted(one_number, &[("2", "*\n**")]);
    assert_eq!(["*\n**", " *\n**", "**\n*"].map(|output| verdict(&stars, "a.txt", output)), ["AC", "JE", "WA"]);
    assert_eq!(verdict(&pasted(one_number, &[("2", " *\n**")]), "a.txt", "*\n**"), "WA");
}

#[test]
fn a_doubt_follows_a_renamed_file_and_is_told_beside_a_lack() {
    let space = pasted("수들.\n출력\n답이 여럿이면 아무거나 출력한다.", &[("2 3 4", "7")]).with(&[("a.txt", "8")]);
    for ending in ["in", "out"] {
        let [old, new] = ["1", "01"].map(|name| space.path(format!("problems/p/tests/sample/{name}.{ending}")));
        std::fs::rename(old, new).unwrap();
    }
    let ran = space.judge("run a.txt -p p").exits(2).shows("line breaks in problems/p/tests/sample/01.in");
    ran.warns("add [checker] to problem.toml").shows("does not need what is missing, delete it from `lacks`");
}

#[test]
fn a_solution_without_main_is_no_compile_error_while_its_grader_is_missing() {
    needs!("gcc");
    let space = Space::sum().with(&[("problem.toml", "lacks = ['grader']")]);
    expect(&space.submit("a.c", "int sum(int a, int b) { return a + b; }", ""), "JE", "it needs a grader");
}
