//! The site of one person.

use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;

use super::serve;
use crate::support::{ADD, ADD_PY, Space, c, column, eventually, needs};

#[test]
fn a_submission_is_judged_shown_and_kept() {
    needs!("python3");
    let space = Space::course().with(&[("problems/곱 & 합/1.in", "1\n"), ("problems/곱 & 합/1.out", "1\n")]);
    let (mut site, me) = serve(&space, "");
    me.get("/").shows("All 2 Solved 0 Tried 0 New 2").shows("authored");
    let wrong = me.outcome(me.submit("sum", "python", "print(7) # <b>"));
    wrong.shows("Wrong answer 30/100").shows("123450 1").shows("# <b>").lacks("# <b>").shows("Explain");
    me.get("/?show=tried").shows("WA 30/100").lacks("곱");
    me.get("/?q=%EA%B3%B1").shows("곱 & 합").lacks("/problems/sum");
    me.get("/problems/%EA%B3%B1%20%26%20%ED%95%A9").is(200);
    me.outcome(me.submit("sum", "python", ADD_PY)).shows("Accepted 100/100");
    me.get("/?show=solved").shows("AC 100/100 2");
    me.get("/problems/sum?from=1").shows("print(7)");
    assert_eq!(site.stop(Signal::INT), Some(130));

    space.submit("sum.py", "print(0)", "");
    assert_eq!(column(&space.judge("history --json").json()["submissions"], "via"), "run site site");
    let (_site, me) = serve(&space, "");
    me.get("/submissions").shows("3 sum ✗ WA").shows("2 sum ✓ AC");
    me.get("/submissions/3").shows("print(0)");
}

#[test]
fn files_and_inputs_of_ones_own() {
    needs!("gcc", "python3");
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    let send = |fields: &[(&str, &str)]| me.upload("/problems/sum/submit", fields);
    let files = [("language", "cpp"), ("main.py", "import other"), ("other.py", ADD_PY)];
    me.outcome(send(&files)).shows("Accepted").shows("other.py");
    send(&[("../a.py", ADD_PY)]).is(400).shows("cannot be called");
    send(&[("a.docx", "")]).is(400).shows("known language");
    me.submit("sum", "python", " ").is(400).shows("There is no program");
    me.submit("sum", "python", &"#".repeat(600_000)).is(413).shows("512 KB at most");
    me.outcome(me.submit("sum", "c", "int main( {")).shows("Compile error").shows("main.c:1").lacks("cache");

    let run =
        |source: &str| me.upload("/problems/sum/try", &[("language", "c"), ("source", source), ("input", "20 22")]);
    me.outcome(run(&c(ADD))).shows("Finished").shows("Output 42");
    me.outcome(run(&c("abort();"))).shows("Runtime error");
    me.outcome(run("?")).shows("Compile error").lacks("cache");
    assert_eq!(space.judge("history --json").json()["problems"][0]["tries"], 2);
}

#[test]
fn a_pasted_page_gets_tests_that_a_wrong_solution_fails() {
    needs!("python3");
    let page = "<title>77번: 합</title><span id=problem_title>합</span><table id=problem-info><tbody><tr><td>2 초<td>128 MB</table>\
                <div id=problem_input><p>첫째 줄에 A와 B가 주어진다. (1 ≤ A, B ≤ 1000)</p></div>\
                <pre id=\"sample-input-1\">1 2</pre><pre id=\"sample-output-1\">3</pre>";
    let space = Space::new();
    let (_site, me) = serve(&space, "");
    me.get("/").shows("no problems yet");
    me.upload("/add", &[("text", "hello")]).is(400).shows("Nothing was added");
    me.upload("/add", &[("text", page)]).shows("77 합 was added, with 1 sample.");
    me.upload("/add", &[("77.html", page)]).shows("was here already");
    let in_english = "Twice\nTime limit: 1 s\nInput\nn ≤ 109\nSample Input 1\n1\nSample Output 1\n2";
    me.upload("/add", &[("text", in_english)]).shows("Twice was added, with 1 sample.").shows("109 is read as 10^9");
    let weak = "a, b = map(int, input().split())\nprint(a + [0, 1, 2][b])";
    me.outcome(me.submit("77", "python", ADD_PY)).shows("on the samples only");
    me.outcome(me.post("/submissions/1/generate", "")).shows("tests generated");
    me.get("/").shows("generated");
    me.outcome(me.submit("77", "python", weak)).shows("IndexError");
    me.post("/submissions/2/generate", "").is(400);
    me.outcome(me.post("/submissions/2/explain", "")).shows("IndexError").shows("main.py:2");
    me.outcome(me.post("/submissions/2/search", "")).shows("Input 1 3");
}

/// The problem `top` asks for the largest number. It has one sample, and a format that a person wrote.
pub(super) fn top() -> Space {
    Space::new().with(&[
        ("judge.toml", ""),
        ("problems/top/problem.toml", "basis = 'samples'"),
        ("problems/top/tests/sample/1.in", "1\n1\n"),
        ("problems/top/tests/sample/1.out", "1\n"),
        ("problems/top/input.format", "N\nA[N]\nwhere\n1 <= N <= 2\n-1 <= A <= 1\n"),
    ])
}

pub(super) const TOP: &str = "input()\nprint(max(map(int, input().split())))\n";
pub(super) const TOP_OR_ZERO: &str =
    "n, best = input(), 0\nfor a in input().split(): best = max(best, int(a))\nprint(best)\n";

#[test]
fn a_submission_gets_tests_and_cannot_spoil_them() {
    needs!("python3");
    let space = top().with(&[
        ("problems/top/submissions.toml", "[[submission]]\nfile = 'a.py'\nlanguage = 'python'\nverdict = 'AC'"),
        ("solutions/top/a.py", TOP),
    ]);
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("top", "python", "print(0)")).shows("Wrong answer");
    assert!(!space.path("problems/top/tests/generated").exists());
    let sorting = "input()\nrow = sorted(int(a) for a in input().split())\nprint(row[-1])";
    me.outcome(me.submit("top", "python", sorting)).shows("Accepted").shows("Answers from solutions/top/a.py");
    let wrong = me.outcome(me.submit("top", "python", TOP_OR_ZERO)).shows("Wrong answer");
    wrong.shows("a format that a person checked. Answer from solutions/top/a.py").lacks("test-is-right");
}

#[test]
fn tests_no_larger_than_the_samples_change_the_header_too() {
    needs!("python3");
    let space =
        top().with(&[("problems/top/tests/sample/1.in", "3\n4 9 2\n"), ("problems/top/tests/sample/1.out", "9\n")]);
    std::fs::remove_file(space.path("problems/top/input.format")).unwrap();
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("top", "python", TOP)).shows("on the samples only");
    me.get("/problems/top").shows("Tests samples only");
    me.outcome(me.post("/submissions/1/generate", "")).shows("none is larger than the samples").shows("small tests");
    me.get("/problems/top").shows("Tests small tests");
}

#[test]
fn a_wrong_witness_rejects_nobody_and_can_be_withdrawn() {
    needs!("python3");
    let space = top();
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("top", "python", TOP_OR_ZERO)).shows("on the samples only");
    me.outcome(me.submit("top", "python", TOP)).shows("on the samples only");
    let again = |id: u32| me.outcome(me.post(&format!("/submissions/{id}/rejudge"), ""));
    me.outcome(me.post("/submissions/1/generate", "")).shows("submission 1");
    again(2).shows("UNSURE").shows("it is not known to be right: submission 1");
    again(1).shows("This program wrote the answers");
    me.outcome(me.post("/submissions/2/generate", ""));
    me.get("/problems/top").shows("submission 1 passes the samples Withdraw submission 2");
    me.outcome(me.post("/problems/top/generate?without=submission%201", ""));
    me.get("/problems/top").shows("submission 2 passes the samples").lacks("submission 1");
    again(2).shows("Accepted");
    again(1).shows("UNSURE");
    me.outcome(me.post("/submissions/1/test-is-right", "")).shows("Wrong answer");
    me.post("/submissions/1/test-is-wrong", "").is(404);
}

#[test]
fn a_problem_of_a_collection_is_added_by_its_number() {
    let space = Space::new().with(&[
        ("judge.toml", "collections = ['shelf']"),
        ("shelf/testcase/boj/99002/metadata.yaml", "title: Top\ntimeLimitMs: 1000\nmemoryLimitMb: 256\n"),
        ("shelf/testcase/boj/99002/correct_a.py", TOP),
        ("shelf/testcase/boj/99002/generator_a.py", "print(1)\nprint(5)"),
    ]);
    let (_site, me) = serve(&space, "");
    me.post("/add/number", "number=99003").is(400).shows("No collection has the tests of problem 99003");
    me.get(me.post("/add/number", "number=99002").header("location")).shows("99002 Top");
}

#[test]
fn only_the_holder_of_the_key_is_let_in() {
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    for path in ["/", "/?key=", "/?key=0123", "/problems/sum", "/submissions", "/sign-in", "/nothing"] {
        me.stranger().get(path).is(403).lacks("sum");
    }
    me.stranger().submit("sum", "python", ADD_PY).is(403);
    for header in ["Host: example.com", "Origin: http://127.0.0.1:1", "Origin: null", "Sec-Fetch-Site: same-site"] {
        me.send("POST /submissions/1/rejudge", &format!("{header}\r\n"), "").is(403);
        me.send("GET /", &format!("{header}\r\n"), "").is(403);
    }
    let page = me.get("/").is(200);
    assert!(page.header("content-security-policy").starts_with("default-src 'none'; script-src 'self';"));
    for path in ["/problems/..%2Fproblems%2Fsum", "/problems/%2E%2E", "/class", "/submissions/9", "/assets/x"] {
        me.get(path).is(404);
    }
    space.judge("serve --host 0.0.0.0").refuses("only for --class");
    space.judge(&format!("serve --port {}", me.site.split(':').nth(1).unwrap())).refuses("try --port");

    let problem = r#"{"name": "Two", "timeLimit": 1000, "memoryLimit": 64, "tests": [{"input": "1", "output": "2"}]}"#;
    let post = |origin| {
        me.stranger().send("POST /", &format!("Content-Type: application/json\r\nOrigin: {origin}\r\n"), problem)
    };
    post("https://example.com").is(403);
    post("moz-extension://abc").is(200);
    me.get("/").shows("two Two");
}

#[test]
fn the_browser_gets_a_key_that_works_once() {
    let space = Space::course().with(&[("browser", "#!/bin/sh\necho \"$1\" > opening && mv opening opened\n")]);
    std::fs::set_permissions(space.path("browser"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let _site = crate::support::Running::new(space.command("serve --port 0").env("BROWSER", "./browser"));
    eventually("the browser opens", || space.path("opened").exists());
    let address = space.read("opened");
    let me = super::Client::owner(&address);
    me.get("/").is(200);
    me.stranger().get(&address.trim()[address.find("/?").unwrap()..]).is(403);
}

#[test]
fn a_damaged_history_stops_no_judging() {
    needs!("python3");
    let space = Space::course().with(&[(".judge/history.sqlite", &"damage".repeat(100))]);
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("sum", "python", ADD_PY)).shows("Accepted").shows("kept only until the site stops");
}

#[test]
fn a_failing_input_is_shown_exactly() {
    needs!("python3");
    let input = "\n a\tb \n#.#\n\n";
    let space = Space::course().with(&[("problems/sum/tests/sample/1.in", input)]);
    let (_site, me) = serve(&space, "");
    let page = scraper::Html::parse_document(&me.outcome(me.submit("sum", "python", "print(0)")).body);
    let blocks = scraper::Selector::parse(".failure pre").unwrap();
    assert!(page.select(&blocks).any(|block| String::from_iter(block.text()) == input), "{}", page.html());
}

#[test]
#[cfg(target_os = "linux")]
fn a_copy_of_the_cookie_is_of_no_use_to_another_user() {
    use std::os::unix::process::CommandExt;

    needs!("curl");
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    let status = |user: u32| {
        let mut curl = std::process::Command::new("curl");
        curl.args(["-qs", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", "-b", &me.cookie, &me.site]);
        String::from_utf8(curl.uid(user).output().unwrap().stdout).unwrap()
    };
    let own = rustix::process::getuid();
    assert_eq!(status(own.as_raw()), "200");
    // Only root can act as somebody else.
    if own.is_root() {
        assert_eq!(status(65534), "403");
    }
}
