use super::*;

#[test]
fn loose_archives_say_what_was_inferred() {
    needs!("gcc");
    let space = Space::new().with(&[("echo.c", &echo()), ("p/out/09-01.txt", "")]);
    add_tests(&space, &["sample-01", "01-01", "01-02", "02-01!", "03-01"], ["p/in/*.txt", "p/out/*.txt"]);
    let report = space
        .judge("run echo.c -p p --json")
        .warns("3 subtasks inferred")
        .warns("1 unpaired file left out: out/09-01.txt")
        .json();
    assert_eq!((column(&report["subtasks"], "verdict").as_str(), &report["score"]), ("AC WA AC", &0.into()));

    let space = Space::new();
    add_tests(&space, &["1", "2a", "2b", "3"], ["p/task.in.*", "p/task.out.*"]);
    add_tests(&space, &["1"], ["p/task.dummy.in.*", "p/task.dummy.out.*"]);
    assert_eq!(column(&space.judge("list p --json").json()["problems"][0]["subtasks"], "name"), "1 2 3");
}

#[test]
fn a_file_that_looks_like_a_test_is_judged_or_named() {
    for (files, named) in [
        (&["1.in", "1.out", "2.in.gz", "2.out.gz"][..], "2 unpaired files left out: 2.in.gz, 2.out.gz"),
        (&["1.in", "1.out", "2.in.bz2", "2.out.bz2", "3.in.bz2", "3.out.bz2"], "4 unpaired files"),
        (&["01", "01.a", "notes2.txt"], "1 unpaired file left out: notes2.txt"),
        (&["1.in", "1.out", "1.ans"], "1 differing second answer left out: 1.ans"),
        (&["tests/1.in", "tests/1.out", "secret/1.in", "secret/1.out"], "1 misplaced test left out: secret/1.in"),
        (&["tests/1.in", "tests/1.out", "2.in", "2.out", "input.txt", "output.txt"], "1 misplaced test left out: 2.in"),
        (&["tests/1.in", "tests/1.out", "hidden/a/1.in", "hidden/a/1.out"], "hidden/a/1.in"),
        (&["problem.toml", "tests/1.in", "tests/1.out", "test/2.in", "test/2.out"], "test/2.in"),
    ] {
        let space = Space::new();
        files.iter().for_each(|file| space.write(file, if file.ends_with("toml") { "" } else { file }));
        space.judge("list .").shows("Tests 1 ").shows(named);
    }
    let alike = Space::new().with(&[
        ("1.in", ""),
        ("1.out", "7"),
        ("1.ans", "7"),
        ("a.out", ""),
        ("b.out", "\x7FELF"),
        ("lib.inc", ""),
    ]);
    assert!(!alike.judge("list .").stdout.contains("left out"));
}

#[test]
fn the_settings_and_programs_of_other_judges_are_named() {
    needs!("gcc");
    for (file, content, note) in [
        ("config.yaml", "time: 3s", "config.yaml has settings for Hydro"),
        ("testdata/config.yaml", "time: 3s", "testdata/config.yaml has settings for Hydro"),
        ("problem.conf", "n_tests 1", "for UOJ"),
        ("init.yml", "test_cases: []", "for DMOJ"),
        ("config.yml", "scores: {1: 100}", "for Sinol"),
        ("testdata/info", "{\"test_cases\": {}}", "for QDUOJ"),
        ("testdata/chk.cpp", "", "testdata/chk.cpp is not used; [checker]"),
        ("prog/abcchk.cpp", "", "prog/abcchk.cpp is not used"),
        ("interactor.cpp", "", "[interactor]"),
    ] {
        let space =
            Space::new().with(&[("echo.c", &echo()), ("p/problem.yaml", "pid: P1"), (&format!("p/{file}"), content)]);
        add_tests(&space, &["1"], ["p/testdata/*.in", "p/testdata/*.out"]);
        space.judge("run echo.c -p p").exits(0).warns(note);
    }
    let both = Space::new().with(&[("problem.toml", ""), ("problem.xml", POLYGON)]);
    both.judge("list .").shows("problem.xml is not read, as there is a problem.toml");
}

#[test]
fn a_problem_that_cannot_be_judged_is_not_listed_as_sound() {
    let space = Space::new().with(&[("judge.toml", ""), ("problems/a/problem.toml", ""), ("problems/b/1.in", "")]);
    space.judge("list").warns("a: there are no tests").warns("b: no expected output for 1 test, such as 1");
    space.write("problems/a/9.out", "");
    space.judge("list a").shows("left out: 9.out");
    space.judge("list a --json").warns("a: there are no tests");
}
