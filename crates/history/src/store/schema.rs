//! The tables of the history, as the steps that lead from an empty file to today's version.

use anyhow::{Result, ensure};
use rusqlite::{Connection, TransactionBehavior};

/// A store's version is the number of steps that it has had. A released step is never changed.
const MIGRATIONS: [&str; 5] = [
    "CREATE TABLE submissions (
        id INTEGER PRIMARY KEY,
        problem TEXT NOT NULL,
        student TEXT NOT NULL,
        via TEXT NOT NULL,
        submitted_ms INTEGER,
        language TEXT,
        is_waiting INTEGER NOT NULL,
        verdict TEXT,
        score REAL,
        max_score REAL,
        basis TEXT,
        is_partial INTEGER NOT NULL DEFAULT 0,
        cpu_ms REAL,
        memory_kib INTEGER,
        rank REAL
    );
    CREATE INDEX by_problem ON submissions (student, problem, submitted_ms, rank);
    CREATE INDEX by_time ON submissions (submitted_ms, id, student, problem);
    CREATE INDEX unsettled ON submissions (id) WHERE is_waiting OR verdict = 'JE';
    CREATE TABLE reports (submission INTEGER PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE sources (submission INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL);
    CREATE INDEX by_submission ON sources (submission);
    CREATE TABLE imports (problem TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (problem, file)) WITHOUT ROWID;
    CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;",
    "CREATE TABLE students (student TEXT PRIMARY KEY, code TEXT NOT NULL, token TEXT NOT NULL) WITHOUT ROWID;",
    "ALTER TABLE submissions ADD COLUMN problem_version TEXT;
    CREATE INDEX by_version ON submissions (problem, submitted_ms, problem_version, student, is_waiting);",
    "ALTER TABLE submissions ADD COLUMN is_unsure INTEGER NOT NULL DEFAULT 0;
    DROP INDEX unsettled;
    CREATE INDEX unsettled ON submissions (id) WHERE is_waiting OR is_unsure OR verdict = 'JE';",
    "UPDATE settings SET name = 'rounds', json = json_array(json_set(json, '$.name', 'Assignment')) WHERE name = 'assignment';",
];

pub fn migrate(connection: &mut Connection) -> Result<()> {
    if version(connection)? == MIGRATIONS.len() {
        return Ok(());
    }
    // Another judge may be doing the same, so the version is read again under the lock.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    MIGRATIONS[version(&transaction)?..].iter().try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(transaction.commit()?)
}

fn version(connection: &Connection) -> Result<usize> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    let known = MIGRATIONS.len();
    ensure!(version <= known, "it has version {version}, and this judge reads up to {known}; upgrade the judge");
    Ok(version)
}
