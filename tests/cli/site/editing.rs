//! Correcting a problem in the browser.

use super::alone::{TOP, TOP_OR_ZERO, top};
use super::classroom::{course, lesson};
use super::{Client, Reply, serve};
use crate::support::{ADD_PY, Space, needs};

fn encoded(fields: &[(&str, &str)]) -> String {
    let escaped = |text: &str| String::from_iter(text.replace('\n', "\r\n").bytes().map(|byte| format!("%{byte:02X}")));
    Vec::from_iter(fields.iter().map(|(name, value)| format!("{name}={}", escaped(value)))).join("&")
}

/// A form that was opened at some time, and can be sent later.
struct Tab<'a> {
    me: &'a Client,
    path: String,
    version: String,
}

impl<'a> Tab<'a> {
    fn open(me: &'a Client, problem: &str, part: &str) -> Self {
        let path = format!("/problems/{problem}/edit?part={part}");
        Self { me, version: me.get(&path).is(200).select("[name=version]", Some("value")).remove(0), path }
    }

    fn send(&self, fields: &[(&str, &str)]) -> Reply {
        self.me.post(&self.path, &format!("version={}&{}", self.version, encoded(fields)))
    }
}

#[test]
fn settings_are_checked_before_they_are_saved() {
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    let (tab, before) = (Tab::open(&me, "sum", "settings"), space.snapshot("problems"));
    let refused = tab.send(&[("text", "# </textarea><b>\ntime_limt = 2")]).is(400).shows("did you mean `time_limit`");
    assert_eq!(refused.select("[data-line]", Some("data-line")), ["2"]);
    assert_eq!(refused.select("textarea", None), ["# </textarea><b>\ntime_limt = 2"]);
    tab.send(&[("text", "[checker]\nsource = 'gone.py'")]).is(400).shows("gone.py");
    assert_eq!(space.snapshot("problems"), before);
    tab.send(&[("text", "time_limit = 3 # mine")]).shows("Saved.");
    assert_eq!(space.read("problems/sum/problem.toml"), "time_limit = 3 # mine\n");
    me.get("/problems/sum").shows("Time 3 s");

    space.write("problems/sum/problem.toml", "\ntime_limit = ");
    me.get("/problems/sum").shows("problem.toml:2").shows("Limits and settings");
    me.get("/problems/sum/tests").shows("problem.toml:2").shows("Limits and settings");
    Tab::open(&me, "sum", "settings").send(&[("text", "time_limit = 4")]).shows("Saved.");
    me.get("/problems/sum").shows("Time 4 s");
}

#[test]
fn a_newer_change_is_never_overwritten_unseen() {
    let space = Space::course();
    let (_site, me) = serve(&space, "");
    let [first, second] = [(); 2].map(|()| Tab::open(&me, "sum", "test&name=sample/1"));
    first.send(&[("text", "5 6"), ("answer", "11")]).shows("Saved.");
    let refused = second.send(&[("text", "1 1"), ("answer", "2")]).is(409).shows("The newer version 5 6 11");
    second.send(&[("action", "remove")]).is(409);
    assert_eq!(refused.select("textarea", None), ["1 1", "2"]);
    let again = Tab { version: refused.select("[name=version]", Some("value")).remove(0), ..second };
    space.write("problems/sum/tests/sample/1.out", "12\n");
    again.send(&[("text", "1 1"), ("answer", "2")]).is(409).shows("5 6 12");
    assert_eq!(space.read("problems/sum/tests/sample/1.in"), "5 6\n");
}

#[test]
fn tests_are_added_corrected_and_removed() {
    needs!("python3");
    let space = top();
    let (_site, me) = serve(&space, "");
    let add = |input, answer| me.post("/problems/top/tests", &encoded(&[("input", input), ("answer", answer)]));
    add("1\n-1", " ").is(400).shows("Type the answer").shows("1 -1");
    add("2\n1", "1").is(400).shows("does not allow this input");
    add("1\n-1", "1").shows("Saved.").shows("added-1");
    add("1\n-1", "-1").is(400).shows("with another answer");
    Tab::open(&me, "top", "test&name=added-1").send(&[("text", "1\n-1\n"), ("answer", "-1")]).shows("Saved.");
    me.outcome(me.submit("top", "python", TOP_OR_ZERO)).shows("Wrong answer").shows("added-1");
    Tab::open(&me, "top", "test&name=added-1").send(&[("action", "remove")]).is(303);
    me.outcome(me.submit("top", "python", TOP_OR_ZERO)).shows("Accepted");
    assert_eq!(space.read("problems/top/tests/added-1.out.bak"), "-1\n");
    me.get("/problems/top/edit?part=test&name=../problem.toml").is(404);

    space.write("problems/top/tests/05.in", "1\n0\n");
    me.get("/problems/top/tests").shows("sample/1 05");
    Tab::open(&me, "top", "test&name=05").send(&[("text", "1\n0"), ("answer", "0")]).shows("Saved.");
    let tab = Tab::open(&me, "top", "test&name=05");
    tab.send(&[("text", "1\n5"), ("answer", "5")]).is(400).shows("does not allow this input");
    tab.send(&[("text", "1\n0"), ("answer", "")]).is(400).shows("Type the answer");
    me.post("/problems/top/remove", "");
    tab.send(&[("text", "typed in vain")]).is(404).shows("typed in vain");
    add("typed in vain", "1").is(404).shows("typed in vain");
}

#[test]
fn a_format_is_previewed_and_must_fit_the_samples() {
    needs!("python3");
    let space = top().with(&[(
        "problems/top/statement.md",
        "## Input\n\nThe first line has N (1 ≤ N ≤ 7). The second has N integers A_i (0 ≤ A_i ≤ 4).",
    )]);
    let (_site, me) = serve(&space, "");
    let (tab, stored) = (Tab::open(&me, "top", "format"), space.read("problems/top/input.format"));
    let refused = tab.send(&[("text", "N\nA[M]")]).is(400).shows("input.format:2:3");
    assert_eq!(refused.select("[data-line]", Some("data-line")), ["2"]);
    tab.send(&[("text", "N\nA[N]\nwhere\n2 <= N <= 3\nA == 1")]).is(400).shows("sample/1.in does not fit");
    let narrow = "N\nA[N]\nwhere\nN == 1\n1 <= A <= 98765";
    let previewed = tab.send(&[("text", narrow), ("action", "preview")]).is(200);
    assert_eq!(previewed.select(".sample pre", None)[..2], ["1\n1\n", "1\n98765\n"]);
    assert_eq!(space.read("problems/top/input.format"), stored);

    me.outcome(me.submit("top", "python", TOP));
    me.outcome(me.post("/submissions/1/generate", ""));
    tab.send(&[("text", narrow)]).shows("Saved.").shows("has changed since the tests were made");
    me.outcome(me.post("/problems/top/generate", "")).shows("tests");
    me.get("/problems/top").lacks("has changed");
    Tab::open(&me, "top", "format").send(&[("text", "")]).shows("no such file yet").shows("1 <= N <= 7");

    space.write("problems/empty/problem.toml", "");
    let example = me.get("/problems/empty/edit?part=format").select("#example", None).concat();
    Tab::open(&me, "empty", "format").send(&[("text", &example)]).shows("Saved.").shows("Inputs that it makes");
}

#[test]
fn a_corrected_page_replaces_what_was_misread() {
    let space = Space::new();
    let (_site, me) = serve(&space, "");
    let page = |address: &str, limit: &str, samples: &str| {
        format!("https://open.kattis.com/problems/{address}\nTwice\n{limit}\nInput\nA number.\n{samples}")
    };
    let two = "Sample Input 1\n1\nSample Output 1\n3\nSample Input 2\n2\nSample Output 2\n4";
    me.upload("/add", &[("text", &page("twice", "", two))]).shows("with 2 samples");
    let settings = "problems/twice/problem.toml";
    space.write(
        settings,
        format!("allow_processes = true # mine\n{}", space.read(settings).replace("time-limit", "checker")),
    );
    space.write("problems/twice/tests/sample/4.in", "5");
    me.post("/problems/twice/tests", "input=7&answer=14").is(200);

    let address = || me.get("/problems/twice/page").select("#replace", Some("formaction")).remove(0);
    let (old_address, one) = (address(), "Sample Input 1\n1\nSample Output 1\n2");
    me.upload(&old_address, &[("text", &page("other", "", one))]).is(400).shows("another problem");
    me.upload(&old_address, &[("text", "hello")]).is(400);
    me.upload(&old_address, &[("text", &page("twice", "Time limit: 7 s", one))]).shows("Replaced.");
    me.upload(&old_address, &[("text", &page("twice", "", two))]).is(409).shows("Replace the newer version");
    me.get("/problems/twice")
        .shows("Time 7 s")
        .shows("Output 1 Copy 2")
        .lacks("Input 2")
        .shows("it needs a checker, which");
    me.get("/problems/twice/tests").shows("sample/1 added-1 Add a test");
    assert!(space.read(settings).starts_with("allow_processes = true # mine\n"));
    let backups = ["1.out.bak", "2.in.bak"].map(|name| space.read(format!("problems/twice/tests/sample/{name}")));
    assert_eq!(backups, ["3\n", "2\n"]);

    for place in ["twice", "2-twice"] {
        me.upload("/add", &[("text", &page("twice", "", one))]);
        me.post("/problems/twice/remove", "").shows(&format!(".judge/removed/{place}"));
        me.get("/").shows("no problems yet");
    }
    assert_eq!(space.read(".judge/removed/twice/tests/added-1.out"), "14\n");
}

#[test]
fn a_collection_is_added_and_a_search_finds_a_failing_input() {
    needs!("python3");
    // It is wrong on one input of a thousand, which the tests lack.
    let rare = "n = int(input())\nprint(n + (n * n % 1009 == 4 and n > 9))";
    let space = Space::new().with(&[
        ("judge.toml", ""),
        ("pages/99001.txt", "시간 제한 메모리 제한\n1 초 128 MB\n입력\n첫째 줄에 N이 주어진다. (1 ≤ N ≤ 5000)\n예제 입력 1\n1\n예제 출력 1\n1"),
        ("my shelf/testcase/boj/99001/correct_a.py", "print(input())"),
    ]);
    let (_site, me) = serve(&space, "");
    me.post("/add/folder/collection", "folder=nowhere").is(400).shows("no folder `nowhere`");
    me.outcome(me.post("/add/folder/problems", "folder=pages")).shows("Added 1 problem");
    me.get("/problems/99001/tests").shows("No collection has anything");
    me.outcome(me.post("/problems/99001/generate", "")).shows("no solution to trust");
    me.outcome(me.post("/add/folder/collection", "folder=%22my+shelf%22+")).shows("1 of this workspace");
    me.get("/problems/99001/tests").shows("The collections have 1 solution");

    let search = me.upload("/problems/99001/search", &[("language", "python"), ("source", rare)]);
    let job = search.header("location").to_owned();
    me.outcome(search).shows("WA on an input of");
    let [input, answer] = ["input", "answer"].map(|side| me.get(&format!("{job}/failure/{side}")).is(200).body);
    assert_eq!((input.trim().parse::<u64>().unwrap().pow(2) % 1009, &answer), (4, &input));
    me.post(&format!("{job}/keep"), "").shows("now one of the problem's tests");
    me.outcome(me.submit("99001", "python", rare)).shows("It failed on test added-1");
}

#[test]
fn an_unsure_failure_is_settled_wherever_it_was_found() {
    needs!("python3");
    let space = top();
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("top", "python", TOP));
    me.outcome(me.post("/submissions/1/generate", ""));
    space.write("a.py", TOP_OR_ZERO);
    space.judge("run a.py -p top").shows("UNSURE");
    me.get("/submissions/2").shows("Yes, the test is right").lacks("judge settle");
    let search = me.post("/submissions/2/search", "");
    let job = search.header("location").to_owned();
    me.outcome(search).shows("Yes, the test is right").lacks("Keep it");
    me.post(&format!("{job}/test-is-right"), "").shows("this failure is firm");
    me.post("/submissions/2/test-is-right", "").shows("Submit the program again");
    me.outcome(me.submit("top", "python", TOP_OR_ZERO)).shows("Wrong answer");
}

#[test]
fn what_an_import_lacks_is_asked_about_or_said() {
    needs!("python3");
    let space = top().with(&[("problems/top/problem.toml", "basis = 'samples'\nlacks = ['checker']")]);
    let (_site, me) = serve(&space, "");
    me.outcome(me.submit("top", "python", "print(2)"))
        .shows("Is the program's output right too?")
        .lacks("the test is right<");
    space.write("problems/top/problem.toml", "basis = 'samples'\nlacks = ['interactor']");
    me.outcome(me.upload("/problems/top/search", &[("language", "python"), ("source", TOP)]))
        .shows("it needs an interactor")
        .lacks("Fast enough");
}

#[test]
fn hints_name_settings_and_no_flags() {
    needs!("python3");
    let space = Space::course().with(&[("problems/sum/tests/sample/1.out", "Yes 0.33333333\n")]);
    let (_site, me) = serve(&space, "");
    for (output, key) in [
        ("yes 0.33333333", "ignore_case = true"),
        ("Yes\\n0.33333333", "compare = \"tokens\""),
        ("Yes 0.3333333", "tolerance = 1e-"),
    ] {
        me.outcome(me.submit("sum", "python", &format!("print('{output}')"))).shows(key);
    }
}

#[test]
fn a_run_in_a_terminal_brings_no_flags_to_the_site() {
    needs!("python3");
    let space = Space::course().with(&[("sum.py", "print('yes')"), ("problems/sum/tests/sample/1.out", "Yes\n")]);
    space.judge("run sum.py").shows("ignore_case = true").shows("pass --ignore-case");
    space.write("problems/new/tests/1.in", "1\n");
    space.judge("run sum.py -p new").warns("judge regen");
    space.write("sum.unknown", "?");
    space.judge("run sum.unknown -p sum").warns("--lang");
    space.judge("run sum.py --lang snake").warns("judge doctor");
    let (_site, me) = serve(&space, "");
    me.get("/submissions/1").shows("ignore_case = true");
    me.get("/submissions/2").shows("1.out is missing").shows("edit the problem");
    me.get("/submissions/3").is(404);
    space.judge("history --show 1").shows("pass --ignore-case");
}

#[test]
fn a_setters_tests_are_made_again_and_a_typed_answer_is_kept() {
    needs!("python3");
    let space = Space::new().with(&[
        ("problems/p/problem.toml", "reference = 'right.py'\n[[generator]]\nsource = 'gen.py'\ntests = { made = '5' }"),
        ("problems/p/right.py", ADD_PY),
        ("problems/p/gen.py", "import sys\nprint(sys.argv[1], 1)"),
        ("problems/p/tests/own.in", "1 2\r\n"),
        ("problems/p/tests/own.out", "0\n"),
    ]);
    let (_site, me) = serve(&space, "");
    let regenerate = || me.outcome(me.post("/problems/p/regenerate", ""));
    me.outcome(me.submit("p", "python", ADD_PY)).shows("press Regenerate under Edit");
    me.get("/problems/p/tests").shows("Regenerate");
    regenerate().shows("3 files written");
    assert_eq!([space.read("problems/p/tests/own.out"), space.read("problems/p/tests/own.out.bak")], ["3\n", "0\n"]);
    me.outcome(me.submit("p", "python", ADD_PY)).shows("Accepted");

    let save = |test, input, answer| {
        Tab::open(&me, "p", &format!("test&name={test}")).send(&[("text", input), ("answer", answer)]).shows("Saved.")
    };
    for (test, input, right) in [("own", "1 2", "3"), ("own", "2 2", "4"), ("made", "5 1", "6")] {
        save(test, input, "99");
        let before = space.snapshot("problems");
        regenerate().shows("is never rewritten").shows("change that answer");
        assert_eq!(space.snapshot("problems"), before);
        save(test, input, right);
    }
    save("own", "2  2", "99");
    save("own", "2 2", "99");
    regenerate().shows("is never rewritten");
    save("own", "2 2", "4");
    let before = space.snapshot("problems");
    let removal = Tab::open(&me, "p", "test&name=made").send(&[("action", "remove")]);
    removal.is(400).shows("a generator makes this test").shows("Regenerate undoes a change");
    assert_eq!(space.snapshot("problems"), before);
    save("made", "7 7", "14");
    regenerate().shows("2 files written");
    assert_eq!(
        [space.read("problems/p/tests/made.in"), space.read("problems/p/tests/made.in.bak")],
        ["5 1\n", "7 7\n"]
    );
}

#[test]
fn a_typed_test_that_a_generator_replaces_is_kept_by_the_command_too() {
    needs!("python3");
    let space = Space::new().with(&[
        ("problems/p/problem.toml", "reference = 'right.py'\n[[generator]]\nsource = 'gen.py'\ntests = { made = '' }"),
        ("problems/p/right.py", ADD_PY),
        ("problems/p/gen.py", "print(5, 1)"),
    ]);
    let (_site, me) = serve(&space, "");
    Tab::open(&me, "p", "test&name=made").send(&[("text", "7 7"), ("answer", "14")]).shows("Saved.");
    space.judge("regen p").exits(0);
    let read = |name: &str| space.read(format!("problems/p/tests/made.{name}"));
    assert_eq!(["in", "out", "in.bak", "out.bak"].map(read), ["5 1\n", "6\n", "7 7\n", "14\n"]);
}

#[test]
fn regenerating_is_offered_where_the_problems_programs_make_a_test() {
    needs!("python3");
    let space = top().with(&[
        ("problems/p/problem.toml", "basis = 'samples'\n[[generator]]\nsource = 'gen.py'\ntests = { 'sample/2' = '' }"),
        ("problems/p/gen.py", "print(1)"),
        ("problems/kattis/problem.yaml", ""),
    ]);
    space.write("top.py", TOP);
    space.judge("generate top --with top.py").exits(0);
    let (_site, me) = serve(&space, "");
    me.get("/problems/p/tests").shows("Regenerate");
    me.get("/problems/top/tests").shows("Make the tests again").lacks("Regenerate");
    me.outcome(me.post("/problems/kattis/regenerate", "")).shows("never written to");
}

#[test]
fn a_checker_that_an_import_lacks_is_written_on_the_site() {
    needs!("python3");
    let space = Space::new().with(&[
        ("problems/split/problem.toml", "lacks = ['checker']\n"),
        ("problems/split/tests/sample/1.in", "10\n"),
        ("problems/split/tests/sample/1.out", "5 5\n"),
    ]);
    let (_site, me) = serve(&space, "");
    me.get("/problems/split").shows("add [checker] to problem.toml");
    let example = me.get("/problems/split/programs").shows("Its folder has none").select("#example", None).remove(0);
    let [first, second] = [(); 2].map(|()| Tab::open(&me, "split", "program&name=jury/checker.py"));
    first.send(&[("text", &example)]).shows("Saved.");
    second.send(&[("text", "")]).is(400).shows("the program is empty");
    second.send(&[("text", "pass")]).is(409);
    me.get("/problems/split/programs").shows("jury/checker.py");
    let settings = "lacks = ['checker']\n[checker]\nsource = 'jury/checker.py'";
    Tab::open(&me, "split", "settings").send(&[("text", settings)]).shows("Saved.");
    me.outcome(me.submit("split", "python", "print(3, 7)")).shows("Accepted");
    me.outcome(me.submit("split", "python", "print(3, 8)")).shows("Wrong answer").shows("the sum is wrong");
    me.outcome(me.submit("split", "python", "import os; os.write(1, bytes([255]))")).shows("Wrong answer");
}

#[test]
fn my_earlier_result_says_that_its_problem_has_been_corrected() {
    needs!("python3");
    let space = Space::new().with(&[
        ("problems/add/problem.toml", ""),
        ("problems/add/tests/sample/1.in", "1 2\n"),
        ("problems/add/tests/sample/1.out", "4\n"),
    ]);
    let (_site, me) = serve(&space, "");
    let note = "The problem has changed since";
    me.outcome(me.submit("add", "python", ADD_PY)).shows("Wrong answer").lacks(note);
    Tab::open(&me, "add", "test&name=sample/1").send(&[("text", "1 2"), ("answer", "3")]).shows("Saved");
    me.get("/submissions/1").shows("Wrong answer").shows(note);
    me.outcome(me.post("/submissions/1/rejudge", "")).lacks("Wrong answer").lacks(note);
    me.get("/submissions").shows("AC");
}

#[test]
fn a_students_judge_error_ends_when_the_teacher_mends_the_checker() {
    needs!("confinement", "python3", "g++");
    let space = course().with(&[("problems/exam/problem.toml", "[checker]\nsource = 'checker.cpp'")]);
    space.write("problems/exam/checker.cpp", "int main() { return }");
    let (_site, teacher, students) = lesson(&space);
    teacher.post("/class/problems/exam/assign", "").is(200);
    let ann = &students[0];
    ann.outcome(ann.submit("exam", "python", "print(2)")).shows("Tell your teacher").lacks("checker.cpp");
    Tab::open(&teacher, "exam", "program&name=checker.cpp").send(&[("text", "int main() {}")]).shows("Saved.");
    ann.when_done("/submissions/1").shows("100/100").lacks("Tell your teacher");
}

#[test]
fn only_a_source_in_the_problems_folder_is_edited_as_a_program() {
    let space = Space::course().with(&[("problems/sum/trusted/a.py", ""), ("problems/sum/testlib.h", "")]);
    space.write(space.outside("private/a.py"), "secret");
    space.link("problems/sum/away", space.outside("private"));
    let (_site, me) = serve(&space, "");
    me.get("/problems/sum/programs").shows("testlib.h").lacks("trusted/a.py");
    let path = |name: &str| format!("/problems/sum/edit?part=program&name={name}");
    for name in ["", "problem.toml", "notes.txt", "../a.py", "/a.py", "x/../../a.py", ".a.py", "./trusted/a.py"] {
        me.get(&path(name)).is(400).shows("A program cannot be called");
        me.post(&path(name), "text=a").is(400);
    }
    me.get(&path("away/a.py")).shows("leads out of the package").lacks("secret");
    let version = Tab::open(&me, "sum", "program&name=b.py").version;
    me.post(&path("away/b.py"), &format!("text=a&version={version}")).shows("leads out of the package");
    assert!(!space.outside("private/b.py").exists());
}

#[test]
fn only_the_teacher_edits_and_only_what_is_theirs() {
    needs!("confinement", "python3");
    let space = course().with(&[("problems/kattis/problem.yaml", ""), ("problems/kattis/data/secret/1.in", "1")]);
    space.write(space.outside("private"), "secret");
    space.link("problems/exam/statement.md", space.outside("private"));
    let (_site, teacher, students) = lesson(&space);
    let (ann, before) = (&students[0], space.snapshot("problems"));
    for path in [
        "edit?part=settings",
        "edit?part=test&name=sample/1",
        "edit?part=program&name=a.py",
        "programs",
        "tests",
        "page",
    ] {
        ann.get(&format!("/problems/sum/{path}")).is(403);
    }
    for path in [
        "edit?part=settings",
        "edit?part=format",
        "edit?part=program&name=a.py",
        "tests",
        "generate",
        "regenerate",
        "remove",
    ] {
        for action in ["save", "preview"] {
            ann.post(&format!("/problems/sum/{path}"), &format!("text=a&input=1&answer=1&action={action}")).is(403);
        }
    }
    ann.upload("/problems/sum/page?version=", &[("text", "a")]).is(403);
    ann.upload("/problems/sum/search", &[("language", "python"), ("source", ADD_PY)]).is(403);
    ann.post("/add/folder/problems", "folder=problems").is(403);
    ann.get("/problems/sum").lacks(">Edit<").lacks("Search for");
    teacher.post("/problems/sum/remove", "").is(400).shows("This problem is in Round 1");
    teacher.get("/problems/kattis/edit?part=settings").is(400).shows("never written to");
    teacher.get("/problems/kattis/tests").shows("never written to").shows("Replace or remove");
    teacher.get("/problems/kattis/page").shows("Remove the problem").lacks("<textarea");
    teacher.get("/problems/exam/edit?part=statement").lacks("secret");
    assert_eq!(space.snapshot("problems"), before);

    ann.outcome(ann.submit("sum", "python", ADD_PY)).shows("Accepted");
    Tab::open(&teacher, "sum", "test&name=sample/1").send(&[("text", "3 4"), ("answer", "8")]).shows("Saved.");
    ann.get("/submissions/1").shows("stale");
}
