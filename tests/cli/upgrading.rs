//! What users stored with the release at a1c3ce4 opens whole.
//!
//! That release made `released/second/workspace`: it imported a backup, generated tests and served a class. `printed`
//! holds what it then said of the workspace. Never edit either.

use include_dir::{Dir, include_dir};
use serde_json::Value;

use crate::reports::includes;
use crate::site::serve;
use crate::support::*;

static STORED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/cli/released/second");

fn workspace() -> Space {
    let space = Space::new();
    STORED.extract(space.outside("")).unwrap();
    std::fs::rename(space.outside("workspace"), space.path("")).unwrap();
    space
}

fn printed(name: &str) -> &'static str {
    STORED.get_file(format!("printed/{name}")).unwrap().contents_utf8().unwrap()
}

fn stored(name: &str) -> Value {
    serde_json::from_str(printed(name)).unwrap()
}

#[track_caller]
fn says_the_same(space: &Space, command: &str, name: &str) {
    let now = space.judge(command).exits(0).json();
    assert!(includes(&now, &stored(name)), "{now:#}");
}

#[test]
fn its_problems_are_the_same_and_score_the_same() {
    needs!("python3");
    let space = workspace();
    says_the_same(&space, "list --json", "list.json");
    let now = space.judge("verify --json").exits(0).json();
    for key in ["submission", "score", "time_limit_ms", "memory_limit_kib", "test_count"] {
        assert_eq!(column(&now["results"], key), column(&stored("verify.json")["results"], key));
    }
    // That release did not say whether it had read the whole statement, so its inputs are guesses until they are made again.
    assert_eq!(column(&stored("verify.json")["results"], "verdict"), "AC AC WA AC WA");
    assert_eq!(column(&now["results"], "verdict"), "AC AC UNSURE AC WA");
    assert_eq!(space.judge("run solutions/31337/2.py --json").json()["verdict"], "WA");
}

#[test]
fn its_generated_tests_are_made_again_byte_for_byte() {
    needs!("python3");
    let space = workspace();
    let before = space.snapshot("problems");
    std::fs::remove_dir_all(space.path("problems/31337/tests/generated")).unwrap();
    space.judge("regen 31337").exits(0).shows("22 files written");
    assert_eq!(space.snapshot("problems"), before);
}

#[test]
fn its_reports_open_whole() {
    let space = workspace();
    for name in ["run.json", "grade.json", "verify.json"] {
        let roster = if name == "grade.json" { "--roster roster.csv --marks marks.csv" } else { "" };
        says_the_same(&space, &format!("report ../printed/{name} --json {roster}"), name);
    }
    assert_eq!(space.read("marks.csv"), printed("marks.csv"));
}

#[test]
fn its_history_keeps_each_run_with_its_source() {
    let space = workspace();
    says_the_same(&space, "history --json", "history.json");
    space.judge("history --show 1").shows("Wrong answer on test generated/").shows("print(sum(set(weights)))");
}

#[test]
fn its_class_keeps_its_codes_its_assignment_and_its_marks() {
    needs!("confinement", "python3");
    let space = workspace();
    let (_site, teacher) = serve(&space, "--class roster.csv");
    assert_eq!(teacher.codes(), Vec::from_iter(printed("codes.txt").lines()));
    let ann = &teacher.students()[1];
    ann.get("/clock").shows("Assignment is open until 2999-01-01");
    ann.get("/submissions/3").shows("print(7)");
    // The release did not store which version of the problem a result is for, so the site judges them again.
    eventually("the marks are back", || teacher.get("/class/marks.csv").body == printed("site-marks.csv"));
}
