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
