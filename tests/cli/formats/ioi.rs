use super::*;

#[test]
fn ioi_subtasks_come_from_their_files() {
    needs!("gcc");
    let space = Space::new().with(&[
        ("echo.c", &echo()),
        ("p/problem.json", r#"{"time_limit": 1.5, "memory_limit": 268435456}"#),
        ("p/subtasks/01-small.json", r#"{"score": 30, "testcases": ["1-01"]}"#),
        ("p/subtasks/02-all.json", r#"{"score": 70, "testcases": ["1-01", "2-01"]}"#),
    ]);
    add_tests(&space, &["1-01", "2-01!"], ["p/tests/*.in", "p/tests/*.out"]);
    assert_eq!(scores(&space), "30 0 = 30/100");
    space.judge("list p").shows("1.5 s, 256 MB");
}
