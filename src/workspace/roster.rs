//! Reads a class list as spreadsheets and course sites save it.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ReaderBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::config::Config;
use crate::model::{Enrolled, Roster};
use crate::paths::At;
use crate::{caps, encoding, files, paths};

#[derive(Clone, Copy, PartialEq)]
enum RosterColumn {
    Id,
    Name,
    GivenName,
    FamilyName,
    Login,
    /// Such as `Canvas ID`. It may tell namesakes apart, but need not differ from student to student.
    OtherId,
}

/// In lower case, and without blanks or signs. Of several IDs, the one that comes first here is written into the marks.
const HEADINGS: [(RosterColumn, &str); 5] = [
    (RosterColumn::Id, "학번 studentid studentnumber studentno idnumber sisuserid id identifier userid 번호 number no"),
    (RosterColumn::Name, "name fullname studentname student 이름 성명 학생 학생명 학생이름"),
    (RosterColumn::GivenName, "firstname givenname first"),
    (RosterColumn::FamilyName, "lastname surname familyname last 성"),
    (RosterColumn::Login, "email emailaddress username login sisloginid github githubusername 이메일 메일 아이디"),
];
/// Rows that sites and people add to a list.
const NO_STUDENTS: &str = "pointspossible points date studenttest total average classaverage 합계 계 평균";

/// A row's cells, and the number of its line.
type RosterRow = (u64, Vec<String>);

pub fn read(config: &Config, path: &Path) -> Result<Roster> {
    let (name, saved) = (paths::shown(path), files::read(path, caps::CONFIG_SIZE)?);
    ensure!(
        !saved.starts_with(b"PK\x03") && !saved.starts_with(b"\xD0\xCF"),
        "{name}: this is a workbook; save it as CSV"
    );
    let is_legacy = str::from_utf8(&saved).is_err();
    let saved = config
        .legacy_encoding
        .filter(|_| is_legacy)
        .map_or(saved.clone(), |own| own.decode(&saved).0.as_bytes().into());
    let text = encoding::read_from(&saved[..], &name, caps::CONFIG_SIZE).map_err(|error| {
        anyhow!("{error} (\"CSV UTF-8\" in Excel), or set legacy_encoding in judge.toml, such as \"cp949\"")
    })?;
    let tables = [b'|', b'\t', b';', b','].into_iter().map(|delimiter| rows(&text, delimiter));
    let tables = tables.collect::<Result<Vec<_>>>().at(path)?;
    let best_heading = |rows: &Vec<RosterRow>| rows.iter().map(|(_, cells)| columns(cells).len()).max();
    let width = |rows: &Vec<RosterRow>| rows.iter().map(|(_, cells)| cells.len()).min();
    let rows = tables.into_iter().max_by_key(|rows| (best_heading(rows), width(rows))).unwrap_or_default();
    enrolled(&rows).map(Roster::new).context(name)
}

/// Without empty rows, rules and comments.
fn rows(text: &str, delimiter: u8) -> Result<Vec<RosterRow>> {
    let mut reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut all = Vec::new();
    for record in reader.records() {
        let record = record?;
        let cells = Vec::from_iter(record.iter().map(cell));
        if cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) && !cells[0].starts_with("# ") {
            all.push((record.position().map_or(0, csv::Position::line), cells));
        }
    }
    Ok(all)
}

/// `="007"` and `'007` are how people keep a spreadsheet from dropping zeros.
fn cell(saved: &str) -> String {
    let text = Vec::from_iter(
        saved.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{200B}').filter(|word| !word.is_empty()),
    )
    .join(" ");
    let quoted = text.strip_prefix('=').unwrap_or(&text).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.or(text.strip_prefix('\'')).unwrap_or(&text).nfc().collect()
}

fn squeezed(cell: &str) -> String {
    cell.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The columns of a row of headings, with the likeliest of each kind first.
fn columns(cells: &[String]) -> Vec<(RosterColumn, usize)> {
    let other_ids = (0..cells.len()).filter(|&column| cells[column].to_lowercase().ends_with(" id"));
    let cells = Vec::from_iter(cells.iter().map(|cell| squeezed(cell)));
    let words = HEADINGS.iter().flat_map(|&(heading, words)| words.split(' ').map(move |word| (heading, word)));
    let mut known = Vec::from_iter(
        words.filter_map(|(heading, word)| Some((heading, cells.iter().position(|cell| cell == word)?))),
    );
    for column in other_ids {
        if !known.is_empty() && known.iter().all(|&(_, own)| own != column) {
            known.push((RosterColumn::OtherId, column));
        }
    }
    known
}

/// Without headings, one column holds names, and of two the one with digits in every row holds IDs.
fn columns_by_content(rows: &[RosterRow]) -> Option<Vec<(RosterColumn, usize)>> {
    let has_digits = |column: usize| {
        rows.iter().all(|(_, cells)| cells.get(column).is_some_and(|cell| cell.contains(char::is_numeric)))
    };
    match (rows.iter().map(|(_, cells)| cells.len()).max()?, has_digits(0), has_digits(1)) {
        (1, ..) => Some(vec![(RosterColumn::Name, 0)]),
        (2, first, second) if first != second => {
            Some(vec![(RosterColumn::Id, usize::from(second)), (RosterColumn::Name, usize::from(first))])
        }
        _ => None,
    }
}

fn enrolled(rows: &[RosterRow]) -> Result<Vec<Enrolled>> {
    ensure!(!rows.is_empty(), "it is empty");
    let headed = rows
        .iter()
        .enumerate()
        .rev()
        .map(|(at, (_, cells))| (at, columns(cells)))
        .max_by_key(|(_, columns)| columns.len());
    let (headings, columns, rows) = match headed.filter(|(_, columns)| !columns.is_empty()) {
        Some((at, columns)) => (Some(&rows[at].1), columns, &rows[at + 1..]),
        None => {
            (None, columns_by_content(rows).context("no column is headed Name or ID; add a row of headings")?, rows)
        }
    };
    let (mut all, mut lines) = (Vec::new(), HashMap::new());
    for (line, cells) in rows.iter().filter(|(_, cells)| Some(cells) != headings) {
        let spare = headings.and_then(|headings| cells.iter().skip(headings.len()).find(|cell| !cell.is_empty()));
        if let Some(spare) = spare {
            bail!("line {line}: `{spare}` has no heading; put quotes around a name that has a comma");
        }
        let person = person(cells, &columns);
        if [&person.name, &person.id].iter().any(|cell| NO_STUDENTS.split(' ').any(|word| word == squeezed(cell))) {
            continue;
        }
        ensure!(!person.name.is_empty(), "line {line} has neither a name nor an ID");
        ensure!(
            !person.id.contains("E+"),
            "line {line}: a spreadsheet has rounded the ID {}; format that column as text",
            person.id
        );
        let key = if person.id.is_empty() { &person.name } else { &person.id };
        if let Some(first) = lines.insert(key.clone(), line) {
            bail!("lines {first} and {line} both have {key}; give each student an ID of their own");
        }
        all.push(person);
    }
    ensure!(!all.is_empty(), "it has no students below its headings");
    Ok(all)
}

fn person(cells: &[String], columns: &[(RosterColumn, usize)]) -> Enrolled {
    let under = |wanted: RosterColumn| {
        let own = columns.iter().filter(move |(heading, _)| *heading == wanted);
        own.filter_map(|&(_, column)| cells.get(column)).filter(|cell| !cell.is_empty()).cloned()
    };
    // Beside a family name, `이름` is the given one.
    let given = under(RosterColumn::GivenName).next().or_else(|| under(RosterColumn::Name).next());
    let name = match (given, under(RosterColumn::FamilyName).next()) {
        (Some(given), Some(family)) if family.starts_with(|c| ('가'..='힣').contains(&c)) => Some(family + &given),
        (Some(given), Some(family)) if !given.contains(&family) => Some(format!("{given} {family}")),
        (given, family) => given.or(family),
    };
    let id = under(RosterColumn::Id).chain(under(RosterColumn::Login)).next().unwrap_or_default();
    let other_ids = under(RosterColumn::Id).skip(1).chain(under(RosterColumn::OtherId));
    let aliases = Vec::from_iter(under(RosterColumn::Login).chain(other_ids));
    Enrolled { name: name.or_else(|| aliases.first().cloned()).unwrap_or_else(|| id.clone()), id, aliases }
}
