//! A class's results as JSON.

use anyhow::Result;
use judge_model::stored::Number;
use judge_view::json::print_results;
use serde_json::{Value, json};

use super::tables::ClassView;
use crate::grading::shard::Grading;
use crate::marks::moved::MovedMark;
use crate::marks::{Attendance, Marks};

pub fn grade(ClassView { grading: Grading { reports, shards }, roster, moved }: &ClassView<'_>) -> Result<()> {
    let attendance = |marks: Marks<'_>| {
        let [absent, unknown] = [Attendance::Absent, Attendance::Unknown]
            .map(|kind| Value::from_iter(marks.those(kind).map(|own| json!({ "student": own.name, "id": own.id }))));
        let flags = marks.students.iter().flat_map(|own| own.flags.iter().map(|flag| (own.name, flag.to_string())));
        let check = flags.map(|(student, reason)| json!({ "student": student, "reason": reason }));
        json!({ "absent": absent, "unknown": unknown, "check": Value::from_iter(check) })
    };
    let moved_mark = |MovedMark { student, problem, before, after, reason }: &MovedMark<'_>| {
        let (before, after, reason) = (before.map(Number), after.map(Number), reason.to_string());
        json!({ "student": student, "problem": problem, "before": before, "after": after, "reason": reason })
    };
    let more = [
        ("scoreboard", Marks::scoreboard(reports).as_ref().map(scoreboard)),
        ("roster", roster.map(|roster| attendance(Marks::new(reports, Some(roster))))),
        ("moved", moved.as_ref().map(|moved| moved.iter().map(moved_mark).collect())),
        ("shards", (!shards.is_empty()).then(|| json!(shards))),
    ];
    print_results(reports, more.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

fn scoreboard(board: &Marks<'_>) -> Value {
    let standings = board.students.iter().map(|own| {
        let best = Vec::from_iter(own.counted.iter().map(|best| best.map(|best| (best.score, best.verdict))));
        let mut standing = json!({ "student": own.name, "best": best, "total": Number(own.total()) });
        if own.counted.iter().flatten().any(|best| best.is_unsure()) {
            standing["unsure"] = true.into();
        }
        standing
    });
    json!({ "problems": board.problems, "standings": Value::from_iter(standings) })
}
