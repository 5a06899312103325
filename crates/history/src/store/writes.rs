//! Adding submissions, and giving them their results.

use anyhow::Result;
use judge_model::Report;
use judge_model::stored;
use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use serde::Serialize;

use super::{History, settings};
use crate::submission::{PastSubmission, ResultSummary};

/// A history in memory numbers its submissions from here, so that a link to a stored one never shows another.
const FIRST_IN_MEMORY: i64 = 1_000_000_001;

#[derive(Clone)]
pub struct StoredFile {
    /// Its path within the program.
    pub name: String,
    pub content: Vec<u8>,
}

impl History {
    /// Returns the submission's number.
    pub fn add(&self, past: &PastSubmission, files: &[StoredFile], report: Option<&Report>) -> Result<i64> {
        self.write(|connection| {
            let id = self.insert(connection, past, files)?;
            report.iter().try_for_each(|report| store_report(connection, id, report))?;
            Ok(id)
        })
    }

    /// Adds those of a backup's submissions that are new. Each has one file, by whose name it is known.
    /// The setting says how far the import has come.
    pub fn add_imported(
        &self,
        all: &[(PastSubmission, StoredFile)],
        setting: &str,
        value: &impl Serialize,
    ) -> Result<()> {
        // This can be done again from the backup, and is done for thousands of problems in a row.
        self.write_to_log(|connection| {
            for (past, file) in all {
                let sql = "INSERT OR IGNORE INTO imports VALUES (?, ?)";
                if connection.execute(sql, [&past.problem, &file.name])? > 0 {
                    self.insert(connection, past, std::slice::from_ref(file))?;
                }
            }
            settings::store(connection, setting, value)
        })
    }

    /// Gives a submission that was waiting its report, in place of any earlier one.
    /// A problem that fails before anything is judged has a version too, though the report does not give it.
    pub fn settle(&self, id: i64, report: &Report, problem_version: Option<&str>) -> Result<()> {
        self.write(|connection| {
            let sql = "UPDATE submissions SET is_waiting = 0, language = coalesce(?, language), problem_version = ?
                       WHERE id = ?";
            connection.execute(sql, params![report.submission.language, problem_version, id])?;
            store_summary(connection, id, &ResultSummary::of(report))?;
            store_report(connection, id, report)
        })
    }

    pub fn set_waiting(&self, ids: &[i64]) -> Result<()> {
        self.write(|connection| {
            let mut update = connection.prepare("UPDATE submissions SET is_waiting = 1 WHERE id = ?")?;
            Ok(ids.iter().try_for_each(|id| update.execute([id]).map(drop))?)
        })
    }

    /// All or nothing. The change then moves from the log to the main file, so that a copy of that file alone is whole.
    pub(super) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let value = self.write_to_log(work)?;
        // The change is safe in the log. What cannot be moved now is moved by the last judge to end.
        let _ = self.connection.pragma_update(None, "wal_checkpoint", "PASSIVE");
        Ok(value)
    }

    /// The lock is taken first, since SQLite does not wait for it in the middle of a transaction.
    fn write_to_log<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.with(|connection| {
            let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            self.check_still_there()?;
            transaction.commit()?;
            Ok(value)
        })
    }

    fn insert(&self, connection: &Connection, past: &PastSubmission, files: &[StoredFile]) -> Result<i64> {
        let PastSubmission { problem, student, via, submitted, language, is_waiting, result, .. } = past;
        let first = if self.is_in_memory() { FIRST_IN_MEMORY } else { 1 };
        connection.execute(
            "INSERT INTO submissions (id, problem, student, via, submitted_ms, language, is_waiting)
             VALUES (coalesce((SELECT max(id) + 1 FROM submissions), ?), ?, ?, ?, ?, ?, ?)",
            params![first, problem, student, word(via), submitted.map(|at| at.as_millisecond()), language, is_waiting],
        )?;
        let id = connection.last_insert_rowid();
        store_summary(connection, id, result)?;
        for StoredFile { name, content } in files {
            connection.execute("INSERT INTO sources VALUES (?, ?, ?)", params![id, name, content])?;
        }
        Ok(id)
    }
}

fn store_summary(connection: &Connection, id: i64, result: &ResultSummary) -> Result<()> {
    let ResultSummary { verdict, score, max_score, basis, is_partial, is_unsure, cpu_ms, memory_kib } = result;
    let (verdict, basis, rank) = (word(verdict), word(basis), result.rank());
    connection.execute(
        "UPDATE submissions SET verdict = ?, score = ?, max_score = ?, basis = ?, is_partial = ?, is_unsure = ?,
         cpu_ms = ?, memory_kib = ?, rank = ? WHERE id = ?",
        params![verdict, score, max_score, basis, is_partial, is_unsure, cpu_ms, memory_kib, rank, id],
    )?;
    Ok(())
}

fn store_report(connection: &Connection, id: i64, report: &Report) -> Result<()> {
    connection.execute("INSERT OR REPLACE INTO reports VALUES (?, ?)", params![id, stored::to_json(report)?])?;
    Ok(())
}

/// A variant is stored under the name that it has in JSON.
fn word(variant: &impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(String::from)
}
