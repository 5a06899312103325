//! The rounds of a class: their times, their rules and their marks.

use super::classroom::{CLASS, course, lesson, marks};
use super::serve;
use crate::support::{ADD_PY, needs};

const SINCE_2001: &str = "start=2001-01-01T09:00";

#[test]
fn a_second_round_keeps_the_marks_of_the_first() {
    needs!("confinement", "python3");
    let space = course();
    let (site, teacher, students) = lesson(&space);
    let kim = &students[0];
    kim.outcome(kim.submit("sum", "python", "print(7)"));
    teacher.post("/class/times", &format!("{SINCE_2001}&now=end&name=<b>Week 1</b>")).is(303);
    assert_eq!(teacher.post("/class/new", "").header("location"), "/class?round=2");
    teacher.post("/class/times", "name=<b>Week 1</b>").is(400).shows("Another round has this name");
    teacher.post("/class/problems/exam/assign", "");
    kim.get("/clock").shows("Round 2 has not started");
    kim.get("/problems/exam").is(404);
    kim.get("/").shows("sum <b>Week 1</b>").lacks("exam").lacks("<b>");
    teacher.get("/class/marks.csv").shows("007,김민수,30,30,100").lacks("exam");

    teacher.post("/class/times", "now=start").is(303);
    kim.outcome(kim.submit("exam", "python", "print(1)"));
    drop(site);
    let (_site, teacher) = serve(&space, CLASS);
    teacher.get("/class/scoreboard?round=1").shows("1 김민수 007 30").lacks("exam");
    teacher.get("/class/marks.csv?round=1").shows("007,김민수,30,30,100");
    teacher.get("/class/marks.csv").shows("007,김민수,30,100,130,200");
    teacher.get("/class?round=3").is(404);
}

#[test]
fn late_work_is_kept_and_counts_only_with_more_time() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let [kim, ann, _] = &students[..] else { panic!() };
    teacher.post("/class/times", &format!("{SINCE_2001}&now=end")).is(303);
    for student in [kim, ann] {
        student.outcome(student.submit("sum", "python", ADD_PY)).shows("100/100");
        student.get("/submissions").shows("AC late");
    }
    teacher.get("/class/scoreboard").shows("김민수 007 0 late: 100/100");
    assert_eq!(marks(&space, &teacher)[..2], ["007 김민수  100 absent", "2 <i>Ann</i>  100 absent"]);
    teacher.get("/class/marks.csv").shows("007,김민수,,,100,absent,late");
    teacher.get("/class/gradebook").shows("the late work of 김민수; <i>Ann</i> does not count");

    teacher.post("/class/extra-time", "student=nobody&minutes=60").is(404);
    teacher.post("/class/extra-time", "student=007&minutes=60").is(303);
    kim.get("/clock").shows("is open until");
    ann.get("/clock").shows("ended at");
    assert_eq!(marks(&space, &teacher)[..2], ["007 김민수 100 100 judged", "2 <i>Ann</i>  100 absent"]);
}

#[test]
fn a_change_says_first_what_will_stop_counting() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    for student in &students[..2] {
        student.outcome(student.submit("sum", "python", ADD_PY));
    }
    let early_end = format!("{SINCE_2001}&end=2002-01-01T09:00");
    for (path, form) in [("/class/problems/sum/withdraw", ""), ("/class/times", &early_end)] {
        teacher.post(path, form).is(409).shows("2 submissions will stop counting");
        assert_eq!(marks(&space, &teacher)[0], "007 김민수 100 100 judged");
    }
    teacher.post("/class/times?agreed=1", &early_end).is(409);
    teacher.post("/class/times?agreed=2", &early_end).is(303);
    assert_eq!(marks(&space, &teacher)[0], "007 김민수  100 absent");
    teacher.post("/class/times", SINCE_2001).is(303);
    assert_eq!(marks(&space, &teacher)[0], "007 김민수 100 100 judged");
}

#[test]
fn a_contest_counts_penalties_and_hides_what_is_frozen() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let [kim, ann, bob] = &students[..] else { panic!() };
    for source in ["print(7)", "not python at all", ADD_PY, "print(7)"] {
        kim.outcome(kim.submit("sum", "python", source));
    }
    ann.outcome(ann.submit("sum", "python", ADD_PY));
    bob.get("/class/scoreboard?round=1").is(403);

    teacher.post("/class/times", &format!("{SINCE_2001}&rule=icpc&penalty=1000")).is(303);
    let page = bob.get("/class/scoreboard").shows("1 <i>Ann</i> 1").shows("2 김민수 1").shows("min ✗ 1 3 =Bob 0 0");
    let numbers = Vec::from_iter(page.body.split(['<', '>', ' ']).filter_map(|own| own.parse::<i64>().ok()));
    let [ann_total, ann_minute, kim_total, kim_minute] =
        Vec::from_iter(numbers.into_iter().filter(|&own| own > 9999))[..]
    else {
        panic!("{}", page.body)
    };
    assert_eq!([ann_total - ann_minute, kim_total - kim_minute], [0, 1000]);
    page.lacks("/submissions?student").lacks("007");

    teacher.post("/class/times", &format!("{SINCE_2001}&freeze=2000-01-01T09:00")).is(400).shows("must lie between");
    teacher.post("/class/times", &format!("{SINCE_2001}&freeze=2002-01-01T09:00")).is(303);
    bob.get("/class/scoreboard").shows("frozen since").shows("1 김민수 0 0 ? 4").lacks("✓");
    teacher.get("/class/scoreboard").shows("1 <i>Ann</i> 2 1");

    teacher.post("/class/new", "");
    teacher.post("/class/problems/sum/assign", "");
    teacher.post("/class/times", &format!("{SINCE_2001}&rule=icpc")).is(303);
    bob.get("/class/scoreboard?round=2").shows("1 김민수 0 0 ? 4").lacks("✓");
    teacher.post("/class/times?round=1", SINCE_2001).is(303);
    space.write("problems/sum/tests/2/secret.out", "7\n");
    bob.get("/class/scoreboard?round=2").shows("김민수 0 0 stale");
}

#[test]
fn an_unsure_try_is_flagged_while_it_could_change_the_penalty() {
    needs!("confinement", "python3");
    let space = course();
    let settings = space.read("problems/sum/problem.toml");
    space.write("problems/sum/problem.toml", format!("lacks = ['checker']\n{settings}"));
    let (_site, teacher, students) = lesson(&space);
    for (student, sources) in students.iter().zip([["print(7)", ADD_PY], [ADD_PY, "print(7)"]]) {
        sources.iter().for_each(|source| drop(student.outcome(student.submit("sum", "python", source))));
    }
    teacher.post("/class/times", &format!("{SINCE_2001}&rule=icpc")).is(303);
    let flagged = teacher.get("/class/scoreboard").select("a:has(.flag)", Some("href"));
    assert_eq!(flagged, ["/submissions?student=007&problem=sum"]);
    students[2].get("/class/scoreboard").lacks("unsure");
}

#[test]
fn a_problem_that_comes_again_must_be_solved_again() {
    needs!("confinement", "python3");
    let space = course();
    let (_site, teacher, students) = lesson(&space);
    let kim = &students[0];
    kim.outcome(kim.submit("sum", "python", "print(7)"));
    teacher.post("/class/times", &format!("{SINCE_2001}&now=end")).is(303);
    kim.get("/").shows("30/100");
    teacher.post("/class/new", "");
    teacher.post("/class/problems/sum/assign", "");
    teacher.post("/class/times", "now=start").is(303);
    kim.get("/").shows("New 1").lacks("30/100");

    kim.outcome(kim.submit("sum", "python", ADD_PY));
    teacher.get("/class/scoreboard?round=1").shows("김민수 007 30").lacks("late:");
    teacher.get("/class/marks.csv").shows("Round 1: sum,Round 2: sum").shows("007,김민수,30,100,130,200,judged,,");
}

#[test]
fn the_marks_go_into_the_course_sites_gradebook() {
    needs!("confinement", "python3");
    let space = course();
    space.write("roster.csv", "Student,ID,Lab 1 (71),Lab 2 (72)\nPoints Possible,,10,20\nKim,007,,\n");
    let (_site, teacher, students) = lesson(&space);
    students[0].outcome(students[0].submit("sum", "python", "print(7)"));
    teacher.get("/class/gradebook").shows("Type which is meant").lacks("Download").lacks("--");
    teacher.get("/class/gradebook?column=Lab%209").shows("roster.csv: no heading");
    teacher.get("/class/gradebook?column=Lab%202&download=true").shows("Kim,007,,6");
}

#[test]
fn a_result_that_is_awaited_does_not_change_the_scale_of_the_others() {
    needs!("confinement", "python3");
    let space = course();
    space.write("roster.csv", "Student,ID,sum (71),exam (72)\nPoints Possible,,10,20\nKim,007,,\nAnn,2,,\n");
    let (_site, teacher, students) = lesson(&space);
    teacher.post("/class/problems/exam/assign", "");
    students[1].outcome(students[1].submit("sum", "python", ADD_PY));
    students[0].submit("sum", "python", "import time; time.sleep(4)").is(303);
    teacher.get("/class/gradebook?download=true").shows("Kim,007,,").shows("Ann,2,10,");
}
