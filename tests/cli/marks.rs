//! From a graded class to marks: rosters, feedback, regrading and shards.

use crate::support::*;

fn class() -> Space {
    Space::course().with(&[
        ("class/ann/a.py", ADD_PY),
        ("class/김민준/a.py", "print(7)"),
        ("class/=zed/a.py", "print(0)"),
    ])
}

#[test]
fn a_roster_is_read_as_spreadsheets_save_it() {
    let space = class();
    let stored = space.judge("grade class -p sum --json").stdout;
    space.write("class.json", stored);
    let utf16 = Vec::from_iter(
        "\u{FEFF}학번\t이름\r\n007\tann\r\n008\t김민준\r\n009\tbo\r\n".encode_utf16().flat_map(u16::to_le_bytes),
    );
    for roster in [
        "ID,Name\n007,ann\n008,김민준\n009,bo\n".as_bytes(),
        "\u{FEFF}Class 2, spring\r\n\r\nNo.;Student ID;Full name;\r\n1;=\"007\"; ann ;\r\n;;;\r\n2;'008;김민준;\r\n3;009;bo;\r\n;Total;3;\r\n".as_bytes(),
        "번호,학번,성,이름\n1,007,,ann\n2,008,김,민준\n3,009,,bo".as_bytes(),
        "007,ann\r008,김민준\r009,bo".as_bytes(),
        "```\nID|Name\n--|--\n007|ann\0\n008|김민준\n009|bo\n```".as_bytes(),
        &utf16,
    ] {
        space.write("roster.csv", roster);
        space.judge("report class.json --roster roster.csv --marks m.csv").exits(0).shows("=zed: not on the roster").shows("Absent\n bo (009)");
        let rows = space.rows("m.csv", &["id", "student", "total", "status"]);
        assert_eq!(rows, ["007 ann 100 judged", "008 김민준 30 judged", "009 bo  absent", "'=zed 0 unknown"]);
    }
    for (roster, cause) in [
        (&b""[..], "it is empty"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"ID,Name\n1,\xC0\xCC", "roster.csv:2: this is not UTF-8"),
        (b"ID,Name\n1,ann\n1,bo", "lines 2 and 3 both have 1"),
        (b"ID,Name\n1,Lee, Ann", "line 2: `Ann` has no heading"),
        (b"ID,Name\n2.02E+09,ann", "has rounded the ID"),
        (b"a,b,c\nd,e,f", "no column is headed Name or ID"),
    ] {
        space.write("roster.csv", roster);
        space.judge("report class.json --roster roster.csv").refuses(cause);
    }
    space
        .judge("grade class -p sum --roster roster.csv --marks roster.csv")
        .refuses("another flag names this file too");
}

#[test]
fn moodles_worksheet_tells_namesakes_apart() {
    let space = Space::course().with(&[
        ("class/김민준_881_assignsubmission_file/a.py", ADD_PY),
        ("class/김민준_882_assignsubmission_file/a.py", "print(7)"),
        ("roster.csv", "Identifier,Full name,ID number\nParticipant 882,김민준,2601\nParticipant 881,김민준,2602"),
    ]);
    space.judge("grade class -p sum --roster roster.csv --marks m.csv").exits(0);
    assert_eq!(space.rows("m.csv", &["id", "total", "check"]), ["2601 30", "2602 100"]);
}

#[test]
fn an_unsure_match_with_the_roster_is_flagged() {
    let space = Space::course().with(&[
        ("class/20231234_hw.py", ADD_PY),
        ("class/Ann Lee final.py", ADD_PY),
        ("class/김민준.py", ADD_PY),
        ("class/Cy Oh.py", "print(7)"),
        ("class/Cy Oh Park.py", ADD_PY),
        ("roster.csv", "ID,Name\n20231234,bo\n2,\"Lee, Ann\"\n3,김민준\n4,김민준\n5,Cy Oh"),
    ]);
    space.judge("grade class -p sum --roster roster.csv --marks m.csv").exits(0);
    assert_eq!(
        space.rows("m.csv", &["id", "total", "check"]),
        [
            "20231234 100",
            "2 100 the work of `Ann Lee final` is taken for this student's",
            "3  absent, unless this is their work: Cy Oh Park, 김민준",
            "4  absent, unless this is their work: Cy Oh Park, 김민준",
            "5 30",
            "100 this may be Cy Oh, who has other work too",
            "100 this name does not single out one student on the roster"
        ]
    );
}

#[test]
fn namesakes_are_told_apart_by_a_sites_number_or_by_their_own() {
    let space = Space::course().with(&[
        ("canvas/김민준_48100_901_sum.py", ADD_PY),
        ("canvas/김민준_48240_902_sum.py", "print(7)"),
        ("google/20261001_김민준 - 김민준.py", ADD_PY),
        ("google/20261021_김민준 - 김민준.py", "print(7)"),
        ("roster.csv", "학번,이름,Course ID,Canvas ID\n20261001,김민준,7,48100\n20261021,김민준,7,48240"),
        ("short.csv", "학번,이름\n20261001,김민준\n20261021,김민준"),
    ]);
    for download in ["canvas --roster roster.csv", "google --roster short.csv"] {
        space.judge(&format!("grade {download} -p sum --marks m.csv")).exits(0);
        assert_eq!(space.rows("m.csv", &["id", "total", "check"]), ["20261001 100", "20261021 30"]);
    }
    space.judge("grade canvas -p sum --roster short.csv --marks m.csv").exits(0);
    assert!(space.read("m.csv").contains("put 48240 into a column headed `Site ID`"));
}

#[test]
fn a_fault_of_the_judge_leaves_the_mark_empty() {
    let space =
        class().with(&[("class/bo/a.go", "package main"), ("judge.toml", "[languages.go]\ncompile = 'no-such-go'")]);
    space.judge("grade class -p sum --marks m.csv").refuses("install Go");
    assert!(space.rows("m.csv", &["student", "sum", "total", "status"]).contains(&"bo   not judged".into()));
}

#[test]
fn feedback_shows_nothing_of_hidden_tests_or_of_others() {
    let echo = "import sys\nline = input()\nprint(line, file=sys.stderr)\nraise ValueError(line)  # <mine>";
    let space = class().with(&[("class/leak/a.py", echo), ("class/say/a.py", "print(input())")]);
    space.judge("grade class -p sum --all --feedback class/out --sources copies").exits(0);
    for (student, shown) in [("leak", "ValueError: 3 4"), ("say", "print(input())")] {
        let page = space.read(format!("class/out/{student}.html"));
        assert!(page.contains(shown) && page.contains("hidden 2") && page.contains("0&#x2f;100"), "{page}");
        assert!(
            ["12345", "2 5", "secret", "김민준", "map(int", "<mine>"].iter().all(|hidden| !page.contains(hidden)),
            "{page}"
        );
    }
    assert_eq!(space.read("copies/leak/a.py"), echo);
    assert_eq!(
        space.judge("grade class -p sum --feedback class/out --json").json()["results"].as_array().unwrap().len(),
        5
    );
    space.judge("grade class -p sum --sources class").refuses("this folder is not empty");
}

#[test]
fn regrading_says_whose_mark_moved_and_why() {
    let space = class();
    space
        .shell("judge grade class -p sum --json > old.json; judge grade class -p sum --since old.json")
        .shows("No mark has moved.");
    let space = space.with(&[
        ("class/=zed/a.py", ADD_PY),
        ("class/new/a.py", ADD_PY),
        ("problems/sum/tests/1/b.in", "1 1"),
        ("problems/sum/tests/1/b.out", "2"),
    ]);
    let moved = &space.judge("grade class -p sum --since old.json --json").exits(0).json()["moved"];
    assert_eq!(
        [column(moved, "student"), column(moved, "before"), column(moved, "after")],
        ["=zed new 김민준", "0 null 30", "100 100 0"]
    );
    assert_eq!(
        column(moved, "reason"),
        "the source differs; test 1/a went from WA to AC the work is new the new test 1/b gives WA"
    );
}

#[test]
fn the_manuals_shards_give_the_marks_of_one_run() {
    needs!("parallel");
    let space = Space::course();
    let all = (0..10).map(|number| (format!("s{number}/sum.py"), if number % 3 == 0 { "print(7)" } else { ADD_PY }));
    space.zip("class.zip", &Vec::from_iter(all));
    let page = include_str!("../../docs/grading.md");
    let commands =
        page.split("```sh\n").find(|block| block.starts_with("parallel")).unwrap().split("```").next().unwrap();
    space.shell(&format!("set -e; export HOME=$PWD/..\n{commands}")).exits(0);
    space.judge("grade class.zip -p sum --marks whole.csv").exits(0);
    assert_eq!(space.read("marks.csv"), space.read("whole.csv"));
    let students = |part: &str| column(&space.judge(&format!("report {part} --json")).json()["results"], "student");
    assert_eq!([students("part1.json"), students("part4.json")], ["s0 s4 s8", "s3 s7"]);
    assert_eq!(students("part4.json part3.json part2.json part1.json"), "s0 s1 s2 s3 s4 s5 s6 s7 s8 s9");

    let ran = space.judge("report part1.json part1.json part4.json --marks m.csv");
    ran.refuses("shards 2/4, 3/4 are missing; shard 1/4 is doubled");
    assert!(!space.path("m.csv").exists());
    space.judge("grade class.zip -p sum --shard 5/4").refuses("write K/N");
}

#[test]
fn the_page_keeps_what_is_telling_and_says_what_it_leaves_out() {
    needs!("gcc");
    let space = Space::new();
    for test in 1..=230 {
        space.write(format!("{test}.in"), format!("{test}\n{}", "0\n".repeat(18)));
        space.write(format!("{test}.out"), "0");
    }
    let body = format!(
        r#"int n; scanf("%d", &n); if (n == 229) {{ {} }} if (n == 228) {{ {} }} if (n == 227) usleep(900000); if (n == 1) {{ volatile int z = 0; n /= z; }} printf("%d", n < 15);"#,
        burn(0.1),
        touch(30)
    );
    space.write("a.c", c(&body));
    space.judge("run a.c --all --explain --html a.html").exits(1);
    let page = space.read("a.html");
    for shown in [
        ">229<",
        ">228<",
        " wall<",
        "16 more passed",
        "details of 4 failures",
        "Cause: division by zero",
        "usleep(900000)",
        &"  0\n".repeat(18),
    ] {
        assert!(page.contains(shown), "no `{shown}`");
    }
}

#[test]
fn work_and_feedback_reach_the_right_one_of_similar_students() {
    let space = Space::course().with(&[
        ("moodle/Jo Kim_121_assignsubmission_file/a.py", ADD_PY),
        ("moodle/Jo Kim_122_assignsubmission_file/a.py", "print(7)"),
        ("moodle/Annie Park_4_assignsubmission_file/a.py", ADD_PY),
        ("moodle.csv", "Identifier,Full name\nParticipant 122,Jo Kim\nParticipant 121,Jo Kim\n4,Dan Wu"),
        ("hw-submissions/hw-jo-kim/a.py", ADD_PY),
        ("hw-submissions/hw-Min Oh/a.py", "print(7)"),
        ("logins.csv", "Name,Username\nPoints,\nJo Kim,jk2\nJo Kim,jo-kim\nOh Min,om\nMin Oh,mo"),
    ]);
    space.judge("grade moodle -p sum --roster moodle.csv --marks m.csv --feedback out").exits(0);
    let rows = space.rows("m.csv", &["id", "total", "status"]);
    assert_eq!(rows, ["Participant 122 30 judged", "Participant 121 100 judged", "4  absent", "4 100 unknown"]);
    let page = space.read("out/Jo Kim (Participant 122).html");
    assert!(page.contains("print(7)") && page.contains("Feedback for Jo Kim (Participant 122)"), "{page}");

    space.judge("grade hw-submissions -p sum --roster logins.csv --marks m.csv").exits(0);
    assert_eq!(space.rows("m.csv", &["id", "total"]), ["jk2", "jo-kim 100", "om", "mo 30"]);
}
