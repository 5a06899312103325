//! `grade`, and its files.

use crate::support::*;

fn school() -> Space {
    let space = Space::new()
        .with(&[("problems/sum/problem.toml", "time_limit = 0.3\n[[subtask]]\npoints = 30\n[[subtask]]\npoints = 70")]);
    space.with(&[
        ("problems/sum/tests/1/a.in", "1 2"),
        ("problems/sum/tests/1/a.out", "3"),
        ("problems/sum/tests/2/a.in", "2 2"),
        ("problems/sum/tests/2/a.out", "4"),
        ("problems/three/1.in", ""),
        ("problems/three/1.out", "3"),
    ])
}

#[test]
fn every_submission_gets_a_row() {
    needs!("gcc");
    let space = school().with(&[
        ("class/=1+1.c", &c("puts(\"3\");")),
        ("class/broken.c", "int main( {"),
        ("class/copier.c", "#include \"김민수/main.c\""),
        ("class/empty.c", ""),
        ("class/essay.docx", "words"),
        ("class/essay.zig", "words"),
        ("class/loop.c", &c("for (;;);")),
        ("class/김민수/main.c", &c(ADD)),
        ("class/.DS_Store", ""),
    ]);
    space.shell("mkdir class/nothing; ln -s nowhere class/gone.c; mkfifo class/pipe.c").exits(0);
    let results = &space.judge("grade class -p sum --json").exits(0).json()["results"];
    assert_eq!(column(results, "verdict"), "WA CE CE CE CE CE TLE SKIP CE AC");

    let table = space
        .judge("grade class -p sum --csv marks.csv")
        .exits(0)
        .shows("class/=1+1.c 30 WA 30/100 WA")
        .shows("unknown language")
        .shows("nothing handed in")
        .warns("passed over what is no submission: essay.docx")
        .stdout;
    let place = |name: &str| {
        table
            .lines()
            .find(|line| line.contains(name))
            .unwrap()
            .split("/100")
            .next()
            .unwrap()
            .chars()
            .map(|c| 1 + usize::from(c >= '가'))
            .sum::<usize>()
    };
    assert_eq!(place("김민수  "), place("loop.c"));
    let csv = space.read("marks.csv");
    assert!(
        csv.starts_with(
            "\u{FEFF}submission,student,problem,language,verdict,subtask 1,subtask 2,total,max,message\r\n"
        ),
        "{csv}"
    );
    assert!(
        csv.contains("class/=1+1.c,'=1+1,sum,c,WA,30,0,30,100,")
            && csv.contains("class/김민수,김민수,sum,c,AC,30,70,100,100,\r\n"),
        "{csv}"
    );
    assert_eq!(csv.lines().count(), 11);
}

#[test]
fn students_folders_make_a_scoreboard() {
    needs!("gcc");
    let three = c("puts(\"3\");");
    let space = school().with(&[
        ("class/bora/sum.c", &three),
        ("class/bora/sum_v2.c", &c(ADD)),
        ("class/bora/three.c", &three),
        ("class/ari/sum.c", &three),
        ("class/ari/notes.c", &three),
    ]);
    std::fs::create_dir(space.path("class/absent")).unwrap();
    space
        .judge("grade class")
        .exits(0)
        .shows("Student sum three Total\nbora 100 100 200\nari 30 – 30 CHECK\nabsent – – 0")
        .shows("class/ari/notes.c");
    assert_eq!(column(&space.judge("grade class --json").json()["scoreboard"]["standings"], "total"), "200 30 0");
    assert_eq!(
        column(&space.judge("grade class -p three --json").json()["results"], "submission"),
        "class/absent class/ari class/bora/three.c"
    );
}

#[test]
fn a_folder_of_rival_programs_says_which_one_counts() {
    let right = "fn main() { print!(\"3\") }";
    let space = school().with(&[("lee/final.rs", right), ("lee/old.rs", "")]);
    space.judge("run lee -p three").exits(0).warns("final.rs is judged, and not old.rs");
    assert_eq!(space.with(&[("lee/main.rs", right)]).judge("run lee -p three").exits(0).stderr, "");
}

#[test]
fn with_no_path_it_grades_all_solutions() {
    needs!("gcc");
    let space = school().with(&[("solutions/sum/a.c", &c(ADD)), ("solutions/three/sum.c", &c("puts(\"3\");"))]);
    assert_eq!(column(&space.judge("grade --json").exits(0).json()["results"], "problem"), "sum three");
    assert_eq!(column(&space.judge("grade -p three --json").json()["results"], "score"), "100");
    space.write("solutions/sum/b.go", "package main");
    space.write("judge.toml", "[languages.go]\ncompile = 'no-such-go'");
    assert_eq!(column(&space.judge("grade --json").refuses("install Go").json()["results"], "verdict"), "AC JE AC");
}

#[test]
fn the_page_holds_names_and_output_as_text() {
    needs!("gcc");
    let space = school()
        .with(&[("class/<img src=x>.c", &c(r#"puts("</pre><script>alert(1)</script>"); fputs("<iframe>", stderr);"#))]);
    for command in ["grade class", "run 'class/<img src=x>.c'"] {
        space.judge(&format!("{command} -p sum --html page.html"));
        let page = space.read("page.html");
        assert!(page.contains("&lt;img src=x&gt;") && page.contains("&lt;iframe&gt;"));
        assert!(["<img", "<iframe", "<script>alert", "://"].iter().all(|danger| !page.contains(danger)));
        std::fs::remove_file(space.path("page.html")).unwrap();
    }
}

#[test]
fn a_students_name_or_link_gains_and_loses_nothing() {
    needs!("gcc");
    let three = c("puts(\"3\");");
    let space = school().with(&[
        ("class/kim_sum/sum.c", &three),
        ("class/kim_sum/three.c", &three),
        ("class/three/sum.c", &three),
        ("model.c", &c(ADD)),
    ]);
    space.link("class/sly/sum.c", "../../model.c");
    space
        .judge("grade class")
        .exits(0)
        .shows("kim_sum 30 100 130\nthree 30 – 30\nsly 0 – 0")
        .shows("a link that leads out");
    assert_eq!(column(&space.judge("grade class -p sum --json").json()["results"], "score"), "30 0 30");
    space.write("judge.toml", "[languages.c]\nimports = [['(', '$1']]");
    space.judge("grade class").refuses("judge.toml: bad pattern");
}

#[test]
fn different_problems_of_one_name_keep_their_own_tables() {
    let space = Space::new();
    for (week, answer) in [("week1", "3"), ("week2", "4")] {
        [("1.in", ""), ("1.out", answer), ("a.rs", "fn main() { print!(\"3\") }")]
            .iter()
            .for_each(|(name, content)| space.write(format!("{week}/A/{name}"), content));
    }
    space
        .shell("judge grade week1/A/a.rs week2/A/a.rs --json --csv live.csv | judge report - --csv stored.csv")
        .exits(0);
    assert!(space.read("live.csv").contains("verdict,A all,A all,total"));
    assert_eq!(space.read("stored.csv"), space.read("live.csv"));
}

#[test]
fn a_class_is_not_judged_without_full_confinement_unless_the_teacher_says_so() {
    let space = Space::course().with(&[("class/ann/a.py", ADD_PY)]);
    let unconfined = |flags: &str| space.shell(&format!("JUDGE_PORTABLE=1 judge grade class -p sum {flags}"));
    assert_eq!(unconfined("").refuses("need full confinement").warns("--sandbox off").stdout, "");
    unconfined("--sandbox off").exits(0).shows("100/100");
}

#[test]
fn a_students_program_cannot_learn_the_size_of_an_answer() {
    needs!("confinement");
    let space = Space::course();
    let answer = space.path("problems/sum/tests/1/a.out");
    space.write("class/ann/a.py", format!("import os\nprint(os.stat({answer:?}).st_size + 5)"));
    let score =
        |flags: &str| column(&space.judge(&format!("grade class -p sum --json {flags}")).json()["results"], "score");
    assert_eq!([score("--sandbox off"), score("")], ["30", "0"]);
}

#[test]
fn a_name_or_a_reason_is_said_once_and_a_copy_is_named_as_its_student_knows_it() {
    needs!("gcc");
    let space = school().with(&[
        ("class/ann/main.c", &c(ADD)),
        ("class/bob.c", &c(ADD)),
        ("class/essay.zig", "words"),
        ("broken.c", "int main() { return missing; }"),
    ]);
    space.shell("cd class && python3 -m zipfile -c ../class.zip *").exits(0);
    let graded = space.judge("grade class.zip -p sum --json --csv fresh.csv").exits(0);
    let results = &graded.json()["results"];
    assert_eq!(results[0]["files"].to_string(), r#"["main.c"]"#);
    assert_eq!(results[1]["files"].to_string(), r#"["class.zip/bob.c"]"#);

    let space = space.with(&[("stored.json", &graded.stdout)]);
    space.judge("report stored.json --csv stored.csv").exits(0);
    for table in ["fresh.csv", "stored.csv"].map(|name| space.read(name)) {
        assert_eq!([table.matches("essay.zig").count(), table.matches("unknown language").count()], [1, 1], "{table}");
    }
    space.judge("grade broken.c -p sum").exits(0).shows("undeclared");
}
