//! The roster as it came, with the marks filled in, for upload to the course site.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use judge_base::{paths, text};
use judge_storage::draft;
use judge_view::terminal;
use regex::Regex;
use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use crate::marks::{Attendance, Marks, StudentMarks};
use crate::roster::reading::{RosterSheet, cell, squeezed};
use crate::roster::spreadsheet::SheetForm;
use crate::view;

/// A gradebook heads an assignment with its title, and then its number, its maximum or the kind of its marks.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"^(?<title>.+?) (?:\([0-9]+\)$|\(Real\)$|(?:\[Total Pts: |Points Grade <.*MaxPoints:)(?<most>[0-9][0-9.,]*))",
    )
});
/// Headings as `squeezed` leaves them. In a worksheet for one assignment, the marks stand before their maximum, in any language.
const MAXIMUM: &str = "maximumgrade bestwertung notemaximale calificaciónmáxima 최고성적 최대성적";
const MARK: &str = "grade mark marks score points 점수 성적";
/// What a cell holds while there is no mark, and where there must be none.
const UNMARKED: [&str; 4] = ["", "-", "Needs Grading", "In Progress"];
const EXCUSED: [&str; 3] = ["EX", "N/A", "Exempt"];

pub struct Gradebook {
    roster: RosterSheet,
    path: PathBuf,
    headings: Vec<String>,
    /// The column that the user chose.
    chosen: Option<usize>,
}

/// What the teacher should know before uploading the file.
#[derive(Debug, Error)]
pub enum GradebookWarning {
    #[error("{heading} has no maximum, so its marks are out of {ours}")]
    NoMaximum { heading: String, ours: f64 },
    #[error("under {heading}, these marks are replaced: {}", text::listing(.students, 20))]
    Replaced { heading: String, students: Vec<String> },
    #[error("under {heading}, enter by hand the marks that are flagged or not judged: {}", .students.join("; "))]
    Withheld { heading: String, students: Vec<String> },
    #[error("it has no row for {}", text::listing(.0, 20))]
    NoRow(Vec<String>),
}

#[derive(Debug, Error)]
#[error("{file}: the marks could go under {columns}; choose with --gradebook-column")]
pub struct SeveralColumns {
    file: String,
    pub columns: String,
}

impl Gradebook {
    /// `path` is where it is to be written.
    pub fn new(roster: RosterSheet, path: &Path, column: Option<&str>) -> Result<Self> {
        let name = paths::shown(path);
        let is_workbook = matches!(roster.sheet.form, SheetForm::Workbook { .. });
        // Blackboard calls its text files `.xls`.
        let ending = paths::extension(path).to_lowercase();
        ensure!(ending != "xlsx" && !(ending == "xls" && is_workbook), "{name}: it is written as CSV; call it .csv");
        let headings = roster.headings.into_iter().flat_map(|row| &roster.sheet.rows[row].1);
        let headings = Vec::from_iter(headings.map(|heading| cell(heading).nfkc().collect()));
        let mut book = Self { roster, path: path.into(), headings, chosen: None };
        if let Some(wanted) = column {
            let fitting = |fits: fn(&str, &str) -> bool| {
                let fits = |&column: &usize| fits(&text::for_search(book.title(column)), &text::for_search(wanted));
                Vec::from_iter((0..book.headings.len()).filter(|own| fits(own) || book.headings[*own] == wanted))
            };
            book.chosen =
                match (&fitting(|own, wanted| own == wanted)[..], &fitting(|own, wanted| own.contains(wanted))[..]) {
                    ([only], _) | ([], [only]) => Some(*only),
                    ([], []) => bail!("{name}: no heading of the roster has `{wanted}`"),
                    (_, several) => bail!("{name}: `{wanted}` could be {}", book.listed(several)),
                };
        }
        Ok(book)
    }

    /// Refuses if it is not plain where the marks for these problems would go.
    pub fn check(&self, problems: &[&str]) -> Result<()> {
        self.columns_for(problems).map(drop)
    }

    pub fn write(self, marks: &Marks<'_>) -> Result<()> {
        let path = self.path.clone();
        let (content, warnings) = self.filled(marks)?;
        draft::replace(&path, &content)?;
        warnings.iter().for_each(|warning| terminal::warn(&format!("{}: {warning}", paths::shown(&path))));
        Ok(())
    }

    pub fn filled(mut self, marks: &Marks<'_>) -> Result<(Vec<u8>, Vec<GradebookWarning>)> {
        let name = paths::shown(&self.path);
        ensure!(!marks.problems.is_empty(), "{name}: there are no marks to fill in");
        let (mut columns, mut warnings) = (self.columns_for(&marks.problems)?, Vec::new());
        if columns.is_empty() {
            let heading = if let [only] = marks.problems[..] { only } else { "total" };
            columns.push((self.add_column(heading, marks.most), None));
        }
        for (column, problem) in columns {
            warnings.extend(self.fill(column, problem, marks).context(name.clone())?);
        }
        let unknown = Vec::from_iter(marks.those(Attendance::Unknown).map(|student| student.name.to_owned()));
        warnings.extend((!unknown.is_empty()).then_some(GradebookWarning::NoRow(unknown)));
        if matches!(self.roster.sheet.form, SheetForm::Workbook { .. }) {
            self.make_fit_for_csv();
        }
        Ok((self.roster.sheet.to_bytes()?, warnings))
    }

    /// The columns to fill, each with the problem whose marks it takes, or `None` for the total. Empty if one must be added.
    fn columns_for(&self, problems: &[&str]) -> Result<Vec<(usize, Option<usize>)>> {
        if let Some(chosen) = self.chosen {
            return Ok(vec![(chosen, None)]);
        }
        let name = paths::shown(&self.path);
        ensure!(self.headed("scale").is_none(), "{name}: the assignment is graded on a scale, and not in points");
        let open = Vec::from_iter((0..self.headings.len()).filter(|&column| self.takes_marks(column, problems)));
        let called_after = |(index, problem): (usize, &&str)| {
            let named =
                Vec::from_iter(open.iter().filter(|&&own| self.title(own).to_lowercase() == problem.to_lowercase()));
            (named.len() == 1).then(|| (*named[0], Some(index)))
        };
        let own = Vec::from_iter(problems.iter().enumerate().filter_map(called_after));
        let is_each_apart = own.iter().all(|a| own.iter().filter(|b| a.0 == b.0).count() == 1);
        match open[..] {
            _ if own.len() == problems.len() && is_each_apart => Ok(own),
            [] => Ok(Vec::new()),
            // One problem's column is no place for the total of several.
            [only] if own.is_empty() => Ok(vec![(only, None)]),
            _ => bail!(SeveralColumns { file: name, columns: self.listed(&open) }),
        }
    }

    fn takes_marks(&self, column: usize, problems: &[&str]) -> bool {
        let (heading, title) = (&self.headings[column], self.title(column).to_lowercase());
        // In a school's own list, `Grade` may be the year.
        let is_worksheet = self.headed("lastmodifiedgrade").is_some();
        let is_plain = MARK.split(' ').any(|word| word == squeezed(heading)) && (is_worksheet || self.is_empty(column));
        let is_computed =
            title.ends_with(" total") || self.points_possible(column).is_some_and(|own| own.starts_with('('));
        ((ASSIGNMENT.is_match(heading) || self.points_possible(column).as_deref().and_then(number).is_some())
            && !is_computed)
            || is_plain
            || self.maximum_column().is_some_and(|most| self.headed(MARK).unwrap_or(most.saturating_sub(1)) == column)
            || problems.iter().any(|problem| problem.to_lowercase() == title && problem.len() > 2)
    }

    fn fill(&mut self, column: usize, problem: Option<usize>, marks: &Marks<'_>) -> Result<Vec<GradebookWarning>> {
        let counted = |student: &StudentMarks<'_>| {
            let own = student.counted.iter().enumerate().filter(|(index, _)| problem.is_none_or(|own| own == *index));
            let reports = Vec::from_iter(own.filter_map(|(_, report)| *report));
            let is_flagged = student.reports.iter().any(|own| !own.flags().is_empty());
            (reports.iter().map(|report| report.mark()).sum::<Option<f64>>(), is_flagged)
        };
        let ours = problem.map_or(marks.most, |problem| marks.most_of(problem));
        let theirs = self.maximum(column);
        // Without a maximum to show the decimal sign, a file with semicolons is taken to use commas.
        let usual = if matches!(self.roster.sheet.form, SheetForm::Text { delimiter: b';', .. }) { "," } else { "." };
        let decimal_sign = theirs.as_ref().and_then(|own| own.rmatches(['.', ',']).next()).unwrap_or(usual);
        let most = theirs
            .as_ref()
            .map(|own| number(own).with_context(|| format!("the roster's maximum `{own}` is no number")));
        let scale = most.transpose()?.map(|most| most / ours).filter(|scale| scale.is_normal());
        let (mut withheld, mut replaced) = (Vec::new(), Vec::new());
        for (student, row) in marks.students.iter().zip(self.roster.students.clone()) {
            let (old, (mark, is_flagged)) = (self.at(row, column), counted(student));
            if student.attendance == Attendance::Absent || EXCUSED.iter().any(|own| own.eq_ignore_ascii_case(&old)) {
                continue;
            }
            // A gradebook cannot show a flag, so a flagged mark is left out. Full marks are safe if it is clear whose they are.
            let is_certain = |mark: &f64| student.flags.is_empty() && (!is_flagged || *mark >= ours - 1e-9);
            let Some(mark) = mark.filter(is_certain) else {
                withheld.push(student.name_with_id());
                continue;
            };
            let mark = (mark * scale.unwrap_or(1.0) * 100.0).round() / 100.0 + 0.0;
            let is_other = !UNMARKED.contains(&&*old) && number(&old) != Some(mark);
            replaced.extend(is_other.then(|| format!("{} ({old})", student.name)));
            self.set(row, column, mark.to_string().replace('.', decimal_sign));
        }
        let heading = self.headings.get(column).map_or("the last column".into(), |_| self.listed(&[column]));
        let is_unscaled = scale.is_none() && self.headings.get(column).is_some_and(|own| ASSIGNMENT.is_match(own));
        let warnings = [
            is_unscaled.then(|| GradebookWarning::NoMaximum { heading: heading.clone(), ours }),
            (!replaced.is_empty()).then(|| GradebookWarning::Replaced { heading: heading.clone(), students: replaced }),
            (!withheld.is_empty()).then_some(GradebookWarning::Withheld { heading, students: withheld }),
        ];
        Ok(warnings.into_iter().flatten().collect())
    }

    /// The full marks of a column on the site, as they are written there.
    fn maximum(&self, column: usize) -> Option<String> {
        let in_heading = || {
            let found = ASSIGNMENT.captures(self.headings.get(column)?)?.name("most")?.as_str();
            let has_thousands = found.split_once(',').is_some_and(|(_, rest)| rest.len() >= 3);
            Some(if has_thousands { found.replace(',', "") } else { found.into() })
        };
        let beside = || {
            let column = self.maximum_column()?;
            self.roster.students.iter().map(|&row| self.at(row, column)).find(|own| !own.is_empty())
        };
        in_heading().or_else(|| self.points_possible(column)).or_else(beside)
    }

    fn maximum_column(&self) -> Option<usize> {
        self.roster.maximum.or_else(|| self.headed(MAXIMUM))
    }

    fn points_row(&self) -> Option<usize> {
        (0..self.roster.students[0])
            .find(|&row| self.roster.sheet.rows[row].1.iter().any(|own| squeezed(own) == "pointspossible"))
    }

    fn points_possible(&self, column: usize) -> Option<String> {
        self.points_row().map(|row| self.at(row, column)).filter(|own| !own.is_empty())
    }

    fn add_column(&mut self, heading: &str, most: f64) -> usize {
        let column = self.roster.sheet.rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        let first = self.roster.headings.unwrap_or(0);
        (first..self.roster.sheet.rows.len()).for_each(|row| self.set(row, column, String::new()));
        self.roster.headings.into_iter().for_each(|row| self.set(row, column, view::csv::as_text(heading)));
        if let Some(row) = self.points_row().filter(|_| most.is_finite()) {
            self.set(row, column, most.to_string());
        }
        column
    }

    /// Importers want rows of one length, and a workbook's text must not turn into a formula.
    fn make_fit_for_csv(&mut self) {
        let rows = &mut self.roster.sheet.rows;
        let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        for (_, cells) in rows {
            let texts = cells.iter_mut().filter(|cell| *cell != "-" && cell.parse::<f64>().is_err());
            texts.for_each(|cell| *cell = view::csv::as_text(cell));
            cells.resize(width, String::new());
        }
    }

    fn title(&self, column: usize) -> &str {
        let heading = &*self.headings[column];
        ASSIGNMENT.captures(heading).and_then(|found| found.name("title")).map_or(heading, |title| title.as_str())
    }

    fn headed(&self, words: &str) -> Option<usize> {
        self.headings.iter().position(|heading| words.split(' ').any(|word| word == squeezed(heading)))
    }

    fn listed(&self, columns: &[usize]) -> String {
        text::listing(&Vec::from_iter(columns.iter().map(|&column| format!("`{}`", self.headings[column]))), 20)
    }

    fn is_empty(&self, column: usize) -> bool {
        let mut cells = self.roster.students.iter().map(|&row| self.at(row, column));
        cells.all(|cell| UNMARKED.iter().chain(&EXCUSED).any(|own| *own == cell))
    }

    fn at(&self, row: usize, column: usize) -> String {
        self.roster.sheet.rows[row].1.get(column).map_or(String::new(), |saved| cell(saved).nfkc().collect())
    }

    fn set(&mut self, row: usize, column: usize, value: String) {
        let cells = &mut self.roster.sheet.rows[row].1;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = value;
    }
}

/// The last point or comma starts the decimals, as in `1,000.00` and `1.000,00`.
fn number(text: &str) -> Option<f64> {
    let (whole, decimals) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    format!("{}.{decimals}", whole.replace(['.', ',', ' '], "")).parse().ok()
}
