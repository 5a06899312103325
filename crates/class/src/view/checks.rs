//! The list of what a teacher should check.

use judge_model::Report;

use crate::marks::{Marks, StudentMarks};

/// What tables show in a row that has a flag.
pub const CHECK: &str = "CHECK";

/// One flag, in words.
pub struct CheckLine<'a> {
    pub student: &'a str,
    /// The report that has the flag. For a flag on the student, this is their first report.
    pub report: Option<&'a Report>,
    pub text: String,
}

pub fn of_class<'a>(marks: &'a Marks<'a>) -> impl Iterator<Item = CheckLine<'a>> {
    marks.students.iter().flat_map(|student| of_student(student, marks))
}

pub fn of_student<'a>(student: &StudentMarks<'a>, marks: &Marks<'_>) -> Vec<CheckLine<'a>> {
    let line = |report: Option<&'a Report>, text| CheckLine { student: student.name, report, text };
    let mut lines =
        Vec::from_iter(student.flags.iter().map(|flag| line(student.reports.first().copied(), flag.to_string())));
    for &report in &student.reports {
        let problem = report.problem_name().filter(|_| marks.problems.len() > 1);
        let prefix = problem.map(|name| format!("{name}: ")).unwrap_or_default();
        // Only `grade` stores flags. A report of `run` or of the site needs this one all the same.
        let unsure = report.unsure_flag().filter(|_| report.submission.hand_in.is_none());
        lines.extend(report.flags().iter().chain(&unsure).map(|flag| line(Some(report), format!("{prefix}{flag}"))));
    }
    lines.dedup_by(|a, b| a.text == b.text);
    lines
}
