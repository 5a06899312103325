//! Finding submissions. Each query is answered from an index, so that it stays quick in a long history.

use std::collections::HashMap;

use anyhow::Result;
use jiff::Timestamp;
use judge_model::{Report, Verdict, stored};
use rusqlite::types::Value;
use rusqlite::{OptionalExtension, Row, params_from_iter};
use serde::de::DeserializeOwned;

use super::{History, StoredFile};
use crate::submission::{PastSubmission, ProblemStanding, ResultSummary};

#[derive(Clone, Copy)]
pub struct HistoryFilter<'a> {
    pub whose: Whose<'a>,
    pub problem: Option<&'a str>,
    pub window: Option<HistoryWindow<'a>>,
}

/// The submissions to some problems between two times. Without a start there are none.
#[derive(Clone, Copy)]
pub struct HistoryWindow<'a> {
    pub problems: &'a [String],
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
}

#[derive(Clone, Copy)]
pub enum Whose<'a> {
    Only(&'a str),
    /// Everybody but the owner of the workspace.
    Students,
}

impl<'a> HistoryFilter<'a> {
    pub fn of(whose: Whose<'a>) -> Self {
        Self { whose, problem: None, window: None }
    }

    /// A condition in SQL, with the values for its question marks.
    fn condition(&self) -> (String, Vec<Value>) {
        let text = |text: &str| Value::Text(text.into());
        let (mut sql, mut values) = match self.whose {
            Whose::Only(student) => ("student = ?".to_owned(), vec![text(student)]),
            Whose::Students => ("student > ''".into(), Vec::new()),
        };
        if let Some(problem) = self.problem {
            sql += " AND problem = ?";
            values.push(text(problem));
        }
        if let Some(HistoryWindow { problems, start, end }) = self.window {
            // With an empty list, SQLite finds no use for the index that a query names, and fails.
            let marks = ", ?".repeat(problems.len());
            sql += &format!(" AND submitted_ms >= ? AND submitted_ms < ? AND problem IN (NULL{marks})");
            values.extend([start, end].map(|time| Value::Integer(time.map_or(i64::MAX, Timestamp::as_millisecond))));
            values.extend(problems.iter().map(|problem| text(problem)));
        }
        (sql, values)
    }
}

impl History {
    /// The latest first. `most` may be `None` for all.
    pub fn list(&self, filter: HistoryFilter<'_>, skipped: u32, most: Option<u32>) -> Result<Vec<PastSubmission>> {
        let ((condition, values), most) = (filter.condition(), most.map_or(-1, i64::from));
        let sql = format!(
            "SELECT * FROM submissions INDEXED BY by_time WHERE {condition}
             ORDER BY submitted_ms DESC, id DESC LIMIT {most} OFFSET {skipped}"
        );
        self.rows(&sql, values, past_submission)
    }

    /// One for each person and problem. Of equally good submissions, the earliest is the best.
    pub fn standings(&self, filter: HistoryFilter<'_>) -> Result<Vec<ProblemStanding>> {
        let (condition, values) = filter.condition();
        // Beside `max`, SQLite takes a plain column from the row that has the maximum.
        let sql = format!(
            "SELECT submissions.*, tries FROM (SELECT id, max(rank), count(*) AS tries FROM submissions
             INDEXED BY by_problem WHERE {condition} GROUP BY student, problem) CROSS JOIN submissions USING (id)"
        );
        let mut all = self
            .rows(&sql, values, |row| Ok(ProblemStanding { best: past_submission(row)?, tries: row.get("tries")? }))?;
        // A judge error is no try. The index above has no verdicts, so those few are looked up apart.
        let mut errors = HashMap::<_, i64>::new();
        for past in self.unsettled(filter)?.into_iter().filter(|own| own.current_result().verdict == Some(Verdict::Je))
        {
            *errors.entry((past.student, past.problem)).or_default() += 1;
        }
        for own in &mut all {
            own.tries -= errors.get(&(own.best.student.clone(), own.best.problem.clone())).unwrap_or(&0);
        }
        Ok(all)
    }

    /// Those that wait to be judged, that are unsure, or that the judge failed on, from the earliest.
    pub fn unsettled(&self, filter: HistoryFilter<'_>) -> Result<Vec<PastSubmission>> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT * FROM submissions INDEXED BY unsettled WHERE (is_waiting OR is_unsure OR verdict = 'JE')
             AND {condition} ORDER BY id"
        );
        self.rows(&sql, values, past_submission)
    }

    /// Those whose result is for another version of the problem than this one, or for an unknown one. The earliest first.
    pub fn stale(&self, filter: HistoryFilter<'_>, version: &str) -> Result<Vec<i64>> {
        let (condition, mut values) = filter.condition();
        values.push(version.to_owned().into());
        let sql = format!(
            "SELECT id FROM submissions INDEXED BY by_version
             WHERE {condition} AND NOT is_waiting AND problem_version IS NOT ? ORDER BY submitted_ms"
        );
        self.rows(&sql, values, |row| row.get(0))
    }

    pub fn count(&self, filter: HistoryFilter<'_>) -> Result<i64> {
        let (condition, values) = filter.condition();
        let sql = format!("SELECT count(*) FROM submissions INDEXED BY by_problem WHERE {condition}");
        Ok(self.rows(&sql, values, |row| row.get(0))?[0])
    }

    pub fn find(&self, id: i64) -> Result<Option<PastSubmission>> {
        Ok(self.rows("SELECT * FROM submissions WHERE id = ?", vec![id.into()], past_submission)?.pop())
    }

    /// The entry first.
    pub fn sources(&self, id: i64) -> Result<Vec<StoredFile>> {
        let sql = "SELECT name, content FROM sources WHERE submission = ? ORDER BY rowid";
        self.rows(sql, vec![id.into()], |row| Ok(StoredFile { name: row.get(0)?, content: row.get(1)? }))
    }

    /// `None` if it has not been judged here.
    pub fn report(&self, id: i64) -> Result<Option<Report>> {
        self.with(|connection| {
            let json = connection.query_row("SELECT json FROM reports WHERE submission = ?", [id], |row| row.get(0));
            json.optional()?.map(|json: String| stored::from_json(&json)).transpose()
        })
    }

    fn rows<T>(&self, sql: &str, values: Vec<Value>, read: fn(&Row<'_>) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        self.with(|connection| {
            Ok(connection.prepare(sql)?.query_map(params_from_iter(values), read)?.collect::<Result<_, _>>()?)
        })
    }
}

fn past_submission(row: &Row<'_>) -> rusqlite::Result<PastSubmission> {
    Ok(PastSubmission {
        id: row.get(0)?,
        problem: row.get(1)?,
        student: row.get(2)?,
        via: variant(row.get(3)?).unwrap_or_default(),
        submitted: row.get::<_, Option<i64>>(4)?.and_then(|ms| Timestamp::from_millisecond(ms).ok()),
        language: row.get(5)?,
        is_waiting: row.get(6)?,
        result: ResultSummary {
            verdict: variant(row.get(7)?),
            score: row.get(8)?,
            max_score: row.get(9)?,
            basis: variant(row.get(10)?),
            is_partial: row.get(11)?,
            is_unsure: row.get(16)?,
            cpu_ms: row.get(12)?,
            memory_kib: row.get(13)?,
        },
    })
}

fn variant<T: DeserializeOwned>(word: Option<String>) -> Option<T> {
    serde_json::from_value(word?.into()).ok()
}
