//! Many submissions: a table for each problem, and a scoreboard of students.

use judge_model::{Report, Verdict};
use judge_view::report::figures;
use judge_view::style::{self, COLUMNS, FAINT, NEAR, STRONG, fitted, paint, safe, wrapped};
use judge_view::summary::{NO_MARK, at_least, caveat, file_names, heading, points, reason, total};
use judge_view::table::{Cell, Table};

use super::checks::{self, CHECK};
use crate::grading::shard::Grading;
use crate::marks::moved::MovedMark;
use crate::marks::{Attendance, Marks, StudentMarks, by_problem};
use crate::roster::Roster;

/// A class's results, with what the teacher has asked about them.
pub struct ClassView<'a> {
    pub grading: &'a Grading,
    pub roster: Option<&'a Roster>,
    /// Since an earlier grading, if one was given.
    pub moved: Option<Vec<MovedMark<'a>>>,
}

pub fn tables(ClassView { grading: Grading { reports, .. }, roster, moved }: &ClassView<'_>) -> String {
    let mut parts = Vec::from_iter(by_problem(reports).iter().map(|group| problem_table(group)));
    parts.extend(Marks::scoreboard(reports).as_ref().map(scoreboard));
    parts.extend(moved.as_deref().map(moved_marks));
    let marks = Marks::new(reports, *roster);
    parts.extend(list("To check", checks::of_class(&marks).map(|line| format!("{}: {}", line.student, line.text))));
    parts.extend(list("Absent", marks.those(Attendance::Absent).map(StudentMarks::name_with_id)));
    parts.join("\n")
}

/// Nothing, if there are no lines.
fn list(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines =
        String::from_iter(lines.map(|line| format!("  {}\n", wrapped(&safe(&line), COLUMNS - 4).join("\n    "))));
    (!lines.is_empty()).then(|| format!("{}\n{lines}", paint(NEAR, title)))
}

fn scoreboard(board: &Marks<'_>) -> String {
    let problems = board.problems.iter().map(|name| format!(">{name}"));
    let mut table = Table::new(["Student".into()].into_iter().chain(problems).chain([">Total".into()]));
    let shown = |mark: Option<f64>| mark.map_or(NO_MARK.into(), points);
    for student in &board.students {
        let cells = student.counted.iter().map(|best| {
            best.map_or(Cell::new("–", FAINT), |best| Cell::new(shown(best.mark()), style::of(best.verdict)))
        });
        let flag = if checks::of_student(student, board).is_empty() { "" } else { CHECK };
        let ending = [Cell::new(shown(student.mark()), STRONG), Cell::new(flag, NEAR)];
        table.row([Cell::plain(student.name)].into_iter().chain(cells).chain(ending));
    }
    format!("{}\n{table}", paint(STRONG, "Scoreboard"))
}

fn moved_marks(moved: &[MovedMark<'_>]) -> String {
    let mut table = Table::new(["Student", "Problem", ">Before", ">Now"]);
    for MovedMark { student, problem, before, after, reason } in moved {
        let [before, after] = [before, after].map(|mark| Cell::new(mark.map_or("–".into(), points), STRONG));
        table.row([Cell::plain(student), Cell::plain(problem), before, after, Cell::new(reason.to_string(), FAINT)]);
    }
    if moved.is_empty() {
        "No mark has moved.\n".into()
    } else {
        format!("{}\n{table}", paint(STRONG, "Marks that moved"))
    }
}

/// How a submission was handed in, where that is worth a word.
fn remarks(report: &Report) -> Vec<String> {
    let others = report.submission.hand_in.as_ref().map(|own| own.others_listed()).filter(|others| !others.is_empty());
    let all = [
        (!report.flags().is_empty()).then(|| CHECK.into()),
        report.is_late().then(|| "late".into()),
        report.has_other_files().then(|| fitted(&file_names(report), 100)),
        others.map(|others| format!("not counted: {}", fitted(&others, 100))),
    ];
    all.into_iter().flatten().collect()
}

fn problem_table(reports: &[&Report]) -> String {
    let first = reports[0];
    let subtasks = if first.subtasks.len() > 1 { &first.subtasks[..] } else { &[] };
    let headings = subtasks.iter().map(|subtask| format!(">{}", subtask.name));
    let last = [">Total", "Verdict", ">Time", ">Memory"].map(String::from);
    let mut table = Table::new(["Submission".into()].into_iter().chain(headings).chain(last));
    for report in reports {
        let mut cells = vec![Cell::plain(report.label())];
        cells.extend(report.subtasks.iter().take(subtasks.len()).map(|subtask| {
            let text = match subtask.verdict {
                _ if !report.covers(subtask) => "–".into(),
                _ if subtask.score > 0.0 => at_least(points(subtask.score), subtask.is_unsure()),
                Verdict::Skip => "–".into(),
                verdict => verdict.to_string(),
            };
            Cell::new(text, style::of(subtask.verdict))
        }));
        cells.extend([Cell::new(total(report), STRONG), Cell::verdict(report.verdict)]);
        cells.extend(figures(report.worst_usage()));
        let mut remarks = remarks(report);
        remarks.extend(Some(fitted(&reason(report), 150)).filter(|reason| !reason.is_empty()));
        cells.push(Cell::new(remarks.join(" · "), if report.flags().is_empty() { FAINT } else { NEAR }));
        table.row(cells);
    }
    let (name, title) = heading(reports);
    let caveat = caveat(first).map(|caveat| format!("({caveat})"));
    let after_name = [Some(safe(title)).filter(|title| !title.is_empty()), caveat].into_iter().flatten();
    let after_name: String = after_name.map(|part| format!(" {}", paint(FAINT, &part))).collect();
    format!("{}{after_name}\n{table}", paint(STRONG, &safe(name)))
}
