//! The site of a class.

use rustix::process::Signal;

use super::alone::{TOP, TOP_OR_ZERO, top};
use super::{Client, serve};
use crate::support::{ADD_PY, Running, Space, eventually, needs};

pub const CLASS: &str = "--class roster.csv";

pub fn course() -> Space {
    let roster = "id,name\n007,김민수\n2,<i>Ann</i>\n3,=Bob\n";
    Space::course().with(&[("roster.csv", roster), ("problems/exam/1.in", "1\n"), ("problems/exam/1.out", "1\n")])
}

/// With `sum` assigned and started.
pub fn lesson(space: &Space) -> (Running, Client, Vec<Client>) {
    let (site, teacher) = serve(space, CLASS);
    teacher.post("/class/problems/sum/assign", "").is(200);
    teacher.post("/class/times", "now=start").is(303);
    let students = teacher.students();
    (site, teacher, students)
}

pub fn marks(space: &Space, teacher: &Client) -> Vec<String> {
    space.write("marks.csv", teacher.get("/class/marks.csv").body);
    space.rows("marks.csv", &["id", "student", "sum", "max", "status"])
}

#[test]
fn a_lesson_from_its_start_to_its_marks() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher) = serve(&space, CLASS);
    let [kim, ann, _] = &teacher.students()[..] else { panic!() };
    teacher.post("/class/problems/sum/assign", "");
    teacher.post("/class/times", "start=2999-01-01T09:00");
    kim.get("/").shows("starts at 2999-01-01 09:00").lacks("/problems/sum");
    kim.get("/problems/sum").is(404);
    kim.submit("sum", "python", ADD_PY).is(404);
    teacher
        .post("/class/times", "start=2999-01-01T09:00&end=2998-01-01T09:00")
        .is(400)
        .shows("must come after")
        .shows("Save");
    assert!(
        teacher.post("/class/times", "start=2999-01-01T09:00&end=2998-01-01T09:00").body.contains("2998-01-01T09:00")
    );
    teacher.post("/class/times", "end=2999-01-01T09:00").is(303);
    teacher.get("/class").shows("never opens");
    teacher.post("/class/times", "start=soon").is(400);

    teacher.post("/class/times", "start=2001-01-01T09:00");
    kim.get("/").shows("sum").lacks("exam");
    kim.outcome(kim.submit("sum", "python", ADD_PY)).shows("100/100");
    kim.outcome(kim.submit("sum", "python", "print(0)"));
    ann.outcome(ann.submit("sum", "python", "print(7)")).shows("30/100");
    teacher.get("/class/scoreboard").shows("1 김민수 007 100").shows("2 <i>Ann</i> 2 30").lacks("<i>");
    teacher.get("/submissions/3").shows("123450 1");

    teacher.post("/class/times", "start=2001-01-01T09:00&now=end");
    ann.get("/problems/sum").shows("The time is over");
    assert_eq!(
        marks(&space, &teacher),
        ["007 김민수 100 100 judged", "2 <i>Ann</i> 30 100 judged", "3 '=Bob  100 absent"]
    );

    space.write("problems/sum/tests/2/secret.out", "7\n");
    teacher.post("/class/problems/sum/rejudge", "").is(303);
    eventually("all is judged again", || {
        marks(&space, &teacher)[..2] == ["007 김민수 30 100 judged", "2 <i>Ann</i> 100 100 judged"]
    });
}

#[test]
fn a_student_sees_nothing_of_hidden_tests_or_of_others() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let [kim, ann, _] = &students[..] else { panic!() };
    let echo = "import sys\nline = input()\nprint(line, file=sys.stderr)\nprint(7 if line == '2 5' else line)";
    let page = kim.outcome(kim.submit("sum", "python", echo));
    page.shows("3 4").shows("hidden 2 ✗ WA").shows("✗ WA 0/70 – –").lacks("12345").lacks("secret").lacks("Explain");
    let run = kim.upload("/problems/sum/try", &[("language", "python"), ("source", ADD_PY), ("input", "5 6")]);
    ann.get(run.header("location")).is(404);
    kim.outcome(run).shows("Output 11");

    for path in ["/submissions/1", "/problems/exam", "/problems/sum?from=1", "/problems/sum/files/0/tests/2/secret.in"]
    {
        ann.get(path).is(404);
    }
    ann.get("/submissions?student=007").shows("no submissions");
    for path in ["/add", "/class", "/class/codes", "/class/scoreboard", "/class/marks.csv", "/class/gradebook"] {
        kim.get(path).is(403);
        assert_eq!(kim.stranger().get(path).header("location"), "/sign-in");
    }
    let acts = ["explain", "search", "generate", "rejudge"].map(|act| format!("/submissions/1/{act}"));
    let changes = ["assign", "withdraw", "rejudge"].map(|act| format!("/class/problems/sum/{act}"));
    for path in acts.iter().chain(&changes).map(String::as_str).chain([
        "/class/times",
        "/class/codes",
        "/class/new",
        "/class/roster",
        "/class/extra-time",
    ]) {
        kim.post(path, "student=2&minutes=5").is(403);
    }
    kim.upload("/add", &[("text", "x")]).is(403);
    kim.stranger().send("POST /", "Content-Type: application/json\r\n", "{}").is(403);

    space.write("problems/sum/problem.toml", "checker = 'secret.cpp'");
    kim.get("/problems/sum").is(500).shows("no fault of yours").lacks("secret");
    kim.outcome(kim.submit("sum", "python", ADD_PY)).shows("Judge error").lacks("secret");
    teacher.get("/class/scoreboard").shows("judge error").shows("sum cannot be read");
    teacher.get("/class/marks.csv").shows("sum cannot be read, so its mark may be stale");
    assert!(marks(&space, &teacher)[0].ends_with("not judged"));
}

#[test]
fn an_unsure_submission_leaves_the_mark_open_until_full_marks() {
    needs!("confinement", "python3");
    let space = course();
    let settings = space.read("problems/sum/problem.toml");
    space.write("problems/sum/problem.toml", format!("lacks = ['checker']\n{settings}"));
    let (_site, teacher, students) = lesson(&space);
    let [kim, ann, _] = &students[..] else { panic!() };
    kim.outcome(kim.submit("sum", "python", "print(7)")).shows("? UNSURE May be wrong ≥30/100").lacks("Doubt");
    teacher.get("/submissions/1").shows("Doubt: the problem may have several right answers");
    // Her best is firm. The other crashes in one subtask, and may deserve the points of the second.
    ann.outcome(ann.submit("sum", "python", "assert input() != '123450 1'\nprint(7)")).shows("30/100");
    ann.outcome(ann.submit("sum", "python", "assert input() != '2 5'\nprint(7)")).shows("Runtime error ≥0/100");
    teacher.get("/class/scoreboard").shows("30 ? UNSURE unsure ×1").shows("30 ✗ RE unsure ×2");
    assert_eq!(marks(&space, &teacher)[..2], ["007 김민수  100 unsure", "2 <i>Ann</i>  100 unsure"]);
    teacher.get("/class/marks.csv").shows("the score may be too low");

    kim.outcome(kim.submit("sum", "python", ADD_PY));
    space.write("problems/sum/problem.toml", settings);
    eventually("the doubt is gone", || {
        marks(&space, &teacher)[..2] == ["007 김민수 100 100 judged", "2 <i>Ann</i> 30 100 judged"]
    });
}

#[test]
fn the_teacher_settles_a_doubt_that_the_student_cannot_see() {
    needs!("confinement", "python3");
    let space = top().with(&[("roster.csv", "id,name\n1,Kim\n")]);
    let (_site, teacher) = serve(&space, CLASS);
    teacher.post("/class/problems/top/assign", "");
    teacher.post("/class/times", "now=start");
    let kim = &teacher.students()[0];
    kim.outcome(kim.submit("top", "python", TOP)).shows("Accepted");
    teacher.outcome(teacher.submit("top", "python", TOP_OR_ZERO));
    teacher.outcome(teacher.post("/submissions/2/generate", ""));

    eventually("the result is judged again", || teacher.get("/submissions/1").body.contains("test-is-wrong"));
    let page = kim.get("/submissions/1").shows("UNSURE").shows("not final");
    page.lacks("submission 2").lacks("Doubt").lacks("test-is-wrong").lacks("judge settle").lacks("Input");
    kim.get("/problems/top").lacks("submission 2");
    teacher.get("/class/marks.csv").shows("unsure").shows("not known to be right: submission 2");
    for path in ["/submissions/1/test-is-wrong", "/problems/top/generate?without=submission%202", "/add/number"] {
        kim.post(path, "number=1").is(403);
    }
    teacher.outcome(teacher.post("/submissions/1/test-is-wrong", "")).shows("Accepted").shows("aside");
    kim.get("/submissions/1").shows("Accepted").lacks("submission 2");
}

#[test]
fn codes_sizes_and_rates_are_bounded() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let (codes, door) = (teacher.codes(), teacher.stranger());
    teacher.post("/class/codes", "student=007").is(303);
    students[0].get("/").is(303);
    door.post("/sign-in", &format!("code={}", codes[0].replace(' ', ""))).is(403).shows("nobody's code");
    door.post("/sign-in", "code=123").is(400).shows("this has 3");
    door.post("/sign-in", &"x".repeat(5000)).is(413);
    let refusal = (0..100).map(|_| door.post("/sign-in", "code=0000000000000000")).find(|reply| reply.status != 403);
    refusal.unwrap().is(429).shows("Too many wrong codes");
    (0..1100).for_each(|_| drop(door.get("/").is(303)));
    door.post("/sign-in", &format!("code={}", codes[1].replace(' ', ""))).is(303);

    let (ann, slow) = (&students[1], "import time; time.sleep(4)");
    ann.submit("sum", "python", &"#".repeat(3 << 20)).is(413);
    let refusal = (0..50).map(|_| ann.submit("sum", "python", slow)).find(|reply| reply.status != 303);
    refusal.unwrap().is(429).shows("programs waiting");
}

#[test]
fn the_queue_and_the_codes_survive_a_kill() {
    needs!("confinement", "python3");
    let space = course();
    let (mut site, teacher, students) = lesson(&space);
    space.judge("serve --port 0 --class roster.csv").refuses("another `judge serve`");
    let (codes, slow) = (teacher.codes(), format!("import time; time.sleep(0.5)\n{ADD_PY}"));
    let taken = Vec::from_iter(students.iter().map(|student| student.submit("sum", "python", &slow).is(303)));
    site.stop(Signal::KILL);

    let (_site, teacher) = serve(&space, CLASS);
    assert_eq!(teacher.codes(), codes);
    for (student, reply) in teacher.students().iter().zip(taken) {
        student.outcome(reply).shows("Accepted");
    }
}

#[test]
fn a_submission_that_is_under_way_is_judged_again_too() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let taken = students[0].submit("sum", "python", &format!("import time; time.sleep(1)\n{ADD_PY}"));
    eventually("a test is done", || teacher.get("/submissions/1").body.contains("class=\"verdict"));
    space.write("problems/sum/tests/2/new.in", "1 1\n");
    space.write("problems/sum/tests/2/new.out", "3\n");
    teacher.post("/class/problems/sum/rejudge", "").is(303);
    students[0].outcome(taken).shows("30/100");
}

#[test]
fn a_class_refuses_to_start_on_what_is_not_safe() {
    let space = course();
    space.judge("serve --port 0 --class roster.csv --sandbox off").refuses("a class needs full confinement");
    needs!("confinement");
    space.judge("serve --port 0 --class missing.csv").refuses("missing.csv");
    drop(serve(&space, CLASS));
    space.write("other.csv", "id,name\n007,한지민\n");
    space.judge("serve --port 0 --class other.csv").refuses("the ID 007 was 김민수's");
    drop(serve(&space, "--class other.csv --renamed"));
    std::fs::remove_dir_all(space.path(".judge")).unwrap();
    space.write(".judge/history.sqlite", "damage".repeat(100));
    space.judge("serve --port 0 --class roster.csv").refuses("a class needs a history");
}

#[test]
fn the_roster_changes_without_a_restart() {
    needs!("confinement");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    space.write("roster.csv", "id,name\n4,Dana\n007,한지민\n");
    teacher.post("/class/roster", "").is(400).shows("the ID 007 was 김민수's").shows("or tick the box");
    students[1].get("/").is(200);
    teacher.post("/class/roster", "renamed=on").is(303);
    students[0].get("/").shows("한지민");
    assert_eq!(students[1].get("/").header("location"), "/sign-in");
    teacher.students()[0].get("/").shows("Dana");
    space.write("roster.csv", "");
    teacher.post("/class/roster", "").is(400).shows("stays as it was").shows("roster.csv");
}

#[test]
fn the_teacher_looks_at_a_students_pages_and_comes_back() {
    needs!("confinement");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let sign_in = |who: &Client| {
        who.with_cookie_of(&who.post("/sign-in", &format!("code={}", teacher.codes()[0].replace(' ', ""))))
    };
    let looking = sign_in(&teacher);
    looking.get("/").shows("Looking as 김민수").shows("sum").lacks("exam");
    looking.get("/class").is(403);
    looking.submit("sum", "python", ADD_PY).is(403).shows("only looking");
    looking.with_cookie_of(&looking.post("/sign-out", "")).get("/class").is(200);
    students[0].get("/").is(200);
    // A student who does the same is only signed in as that one.
    let other = sign_in(&students[1]);
    assert_eq!(other.with_cookie_of(&other.post("/sign-out", "")).get("/class").header("location"), "/sign-in");
}

#[test]
fn a_language_without_its_tools_is_neither_offered_nor_taken() {
    needs!("confinement");
    let space = course();
    // The others are like a version manager's shim and macOS's `javac`, which are there and only say that they cannot run.
    space.write(
        "judge.toml",
        "[languages.odd]\nextensions = ['odd']\nrun = 'no-such-tool {source}'\n\
         [languages.shim]\nextensions = ['shim']\nrun = 'false {source}'\nlocate = '{tool}'\n\
         [languages.stub]\nextensions = ['stub']\nrun = 'false {source}'\nversion = '-version'\n",
    );
    let (_site, teacher, students) = lesson(&space);
    for language in ["odd", "shim", "stub"] {
        students[0].get("/problems/sum").lacks(language);
        students[0].submit("sum", language, "x").is(400).shows(&format!("no tools for {language}"));
    }
    teacher.get("/submissions").shows("no submissions");
}

#[test]
fn a_quick_program_passes_the_slow_ones_before_it() {
    needs!("confinement", "python3");
    let space = course();
    space.write("problems/sum/problem.toml", "time_limit = 1\n".to_owned() + &"[[subtask]]\npoints = 1\n".repeat(60));
    for (subtask, (side, text)) in (3..=60).flat_map(|own| [("in", "1 1\n"), ("out", "2\n")].map(|file| (own, file))) {
        space.write(format!("problems/sum/tests/{subtask}/{subtask}.{side}"), format!("{text}{}", " ".repeat(subtask)));
    }
    let (_site, teacher) = serve(&space, &format!("{CLASS} -j 2"));
    teacher.post("/class/problems/sum/assign", "");
    teacher.post("/class/times", "now=start");
    let [kim, ann, bob] = &teacher.students()[..] else { panic!() };
    let slow = "import time\nend = time.time() + 9\nwhile time.time() < end: pass";
    [kim, ann].iter().for_each(|own| drop(own.submit("sum", "python", slow)));
    bob.outcome(bob.submit("sum", "python", ADD_PY)).shows("60/60");
    teacher.get("/submissions").lacks("TLE");
}

#[test]
fn a_killed_site_leaves_everything_in_the_one_file() {
    needs!("confinement", "python3");
    let space = course();
    let (mut site, _, students) = lesson(&space);
    students[0].outcome(students[0].submit("sum", "python", ADD_PY));
    site.stop(Signal::KILL);
    let copy = course();
    copy.write(".judge/history.sqlite", std::fs::read(space.path(".judge/history.sqlite")).unwrap());
    assert_eq!(marks(&copy, &serve(&copy, CLASS).1)[0], "007 김민수 100 100 judged");
}

#[test]
fn what_cannot_be_kept_is_refused() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    students[0].outcome(students[0].submit("sum", "python", "print(7)"));
    std::fs::remove_dir_all(space.path(".judge")).unwrap();
    students[0].submit("sum", "python", ADD_PY).is(503).shows("it was not taken").lacks("sqlite");
    teacher.submit("sum", "python", ADD_PY).is(503).shows("history.sqlite: it has been deleted");
    assert_eq!(marks(&space, &teacher)[0], "007 김민수 30 100 judged");

    let space = course();
    let (_site, me) = serve(&space, "");
    std::fs::remove_dir_all(space.path(".judge")).unwrap();
    me.submit("sum", "python", ADD_PY).is(503);
}

#[test]
fn every_page_works_before_a_problem_is_assigned() {
    needs!("confinement");
    let space = course();
    let (_site, teacher) = serve(&space, CLASS);
    for times in ["", "now=start"] {
        teacher.post("/class/times", times).is(303);
        teacher.get("/class/scoreboard").is(200).shows("김민수");
        teacher.get("/class/marks.csv").is(200).shows("007,김민수");
        for path in ["/", "/submissions"] {
            teacher.students()[0].get(path).is(200);
        }
    }
}

#[test]
fn results_are_judged_again_once_their_problem_is_corrected() {
    needs!("confinement", "python3");
    let space = course();
    let (site, teacher, students) = lesson(&space);
    students[0].outcome(students[0].submit("sum", "python", ADD_PY));
    students[1].outcome(students[1].submit("sum", "python", "print(7)"));
    let settles_at = |teacher: &Client, wanted: [&str; 2]| {
        eventually("all is judged again", || {
            let rows = marks(&space, teacher);
            assert!((0..2).all(|row| rows[row] == wanted[row] || rows[row].ends_with("not judged")), "{rows:?}");
            rows[..2] == wanted
        });
    };

    space.write("problems/sum/problem.toml", space.read("problems/sum/problem.toml").replace("70", "50"));
    teacher.get("/class/scoreboard").shows("김민수 007 0 stale");
    settles_at(&teacher, ["007 김민수 80 80 judged", "2 <i>Ann</i> 30 80 judged"]);
    space.write("problems/sum/tests/2/secret.out", "7\n");
    students[0].get("/submissions/1").shows("result is stale").lacks("80/80");
    settles_at(&teacher, ["007 김민수 30 80 judged", "2 <i>Ann</i> 80 80 judged"]);

    drop(site);
    space.write("problems/sum/tests/1/a.out", "0\n");
    settles_at(&serve(&space, CLASS).1, ["007 김민수 0 80 judged", "2 <i>Ann</i> 50 80 judged"]);
}

#[test]
fn a_judge_error_stays_until_its_problem_is_mended() {
    needs!("confinement", "python3", "gcc");
    let space = course();
    let settings = space.read("problems/sum/problem.toml");
    space.write("problems/sum/problem.toml", format!("checker = 'check.c'\n{settings}"));
    space.write("problems/sum/check.c", "no program");
    let (_site, teacher, students) = lesson(&space);
    students[0].outcome(students[0].submit("sum", "python", ADD_PY)).shows("Judge error");
    teacher.get("/class/scoreboard").shows("judge error ×0");
    space.write("problems/sum/problem.toml", settings);
    eventually("it is judged again", || marks(&space, &teacher)[0] == "007 김민수 100 100 judged");
}

#[test]
fn signing_out_ends_the_sign_in_on_the_server() {
    needs!("confinement");
    let space = course();
    let (site, teacher, students) = lesson(&space);
    students[0].post("/sign-out", "").is(303);
    students[0].get("/").is(303);
    students[1].get("/").is(200);
    teacher.students()[0].get("/").is(200);
    teacher.post("/sign-out", "").is(303);
    teacher.get("/class/codes").is(303);

    drop(site);
    let (_site, teacher) = serve(&space, CLASS);
    let port = |client: &Client| client.site.split_once(':').unwrap().1.to_owned();
    let returning = |old: &Client| {
        let cookie = old.cookie.replacen(&port(old), &port(&teacher), 1);
        Client { cookie, ..teacher.clone() }.get("/").status
    };
    assert_eq!([returning(&students[0]), returning(&students[1])], [303, 200]);
}

#[test]
fn the_screenshot_of_a_backup_is_for_the_teacher_only() {
    needs!("confinement");
    let page = "<b id=problem_title>T</b><p id=problem_description>Look <img src='https://example.com/a.png'></p>";
    let space = course().with(&[("saved/2.html", page), ("saved/2.png", "signed in as kim")]);
    space.judge("import saved").exits(0);
    let (_site, teacher, students) = lesson(&space);
    teacher.post("/class/problems/2/assign", "").is(200);
    teacher.get("/problems/2").shows("See this picture in the saved page");
    teacher.get("/problems/2/files/0/pictures/page.png").shows("signed in as kim");
    students[0].get("/problems/2").shows("Look [A picture on the web]").lacks("page.png");
    students[0].get("/problems/2/files/0/pictures/page.png").is(404);

    space.write("problems/2/statement.md", "As saved: ![page](./pictures/page.png) or [here](pictures/page%2Epng).");
    teacher.get("/problems/2/files/0/pictures/page.png").is(200);
    students[0].get("/problems/2").shows("As saved: or here.").lacks("pictures/");
    students[0].get("/problems/2/files/0/pictures/page.png").is(404);
}
