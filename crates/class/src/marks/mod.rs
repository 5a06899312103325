//! Many reports, arranged by problem and by student.

pub mod moved;
pub mod regrading;

use std::collections::HashMap;

use judge_base::text;
use judge_model::Report;

use crate::roster::Roster;
use crate::roster::owners::{Ownership, StudentFlag};

const NAMES_IN_A_FLAG: usize = 100;

/// A row for each student, and a column for each problem.
pub struct Marks<'a> {
    pub problems: Vec<&'a str>,
    /// The full marks of all the problems together.
    pub most: f64,
    pub students: Vec<StudentMarks<'a>>,
}

#[derive(Default)]
pub struct StudentMarks<'a> {
    pub name: &'a str,
    pub id: &'a str,
    pub attendance: Attendance,
    /// For each problem, the report that counts.
    pub counted: Vec<Option<&'a Report>>,
    pub reports: Vec<&'a Report>,
    pub flags: Vec<StudentFlag>,
    /// Work that came too late to count, and so has no report here.
    pub has_late_work: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Attendance {
    #[default]
    Present,
    /// On the roster, and without any work.
    Absent,
    /// With work, and not on the roster.
    Unknown,
}

/// The reports of each problem, in the order in which the problems first appear. Unmatched files come last.
pub(crate) fn by_problem<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Vec<Vec<&'a Report>> {
    let mut groups: Vec<Vec<&Report>> = Vec::new();
    for report in reports {
        match groups.iter_mut().find(|group| group[0].is_for_same_problem(report)) {
            Some(group) => group.push(report),
            None => groups.push(vec![report]),
        }
    }
    groups.sort_by_key(|group| group[0].problem.is_none());
    groups
}

/// One report for each problem, by the problems' names.
fn columns(reports: &[Report]) -> Vec<&Report> {
    let current = reports.iter().filter(|report| report.problem.is_some() && !report.is_stale());
    let mut columns = Vec::from_iter(by_problem(current).into_iter().map(|group| group[0]));
    // A problem whose results are all stale keeps its column. Otherwise the totals would look complete.
    for report in reports.iter().filter(|report| report.problem.is_some() && report.is_stale()) {
        if columns.iter().all(|column| column.problem_key() != report.problem_key()) {
            columns.push(report);
        }
    }
    columns.sort_by(|a, b| text::natural_order(a.problem_name().unwrap_or(""), b.problem_name().unwrap_or("")));
    columns
}

fn sorted(mut names: Vec<&str>) -> Vec<&str> {
    names.sort_by(|a, b| text::natural_order(a, b));
    names.dedup();
    names
}

impl<'a> Marks<'a> {
    /// In the roster's order, and then by name.
    pub fn new(reports: &'a [Report], roster: Option<&'a Roster>) -> Self {
        Self::of(reports, roster, |_| true, Report::outranks)
    }

    /// From the highest total to the lowest. `None` unless some reports come from students' folders.
    pub fn scoreboard(reports: &'a [Report]) -> Option<Self> {
        let is_better = |a: &Report, b: &Report| {
            if a.is_unsure() || b.is_unsure() { a.outranks(b) } else { a.score > b.score }
        };
        let mut board = Self::of(reports, None, |report| report.submission.student.is_on_scoreboard, is_better);
        board.students.sort_by(|a, b| b.total().total_cmp(&a.total()));
        (!board.students.is_empty()).then_some(board)
    }

    fn of(
        reports: &'a [Report],
        roster: Option<&'a Roster>,
        is_included: fn(&Report) -> bool,
        is_better: fn(&Report, &Report) -> bool,
    ) -> Self {
        let columns = columns(reports);
        let row = |name, id, attendance| StudentMarks {
            name,
            id,
            attendance,
            counted: vec![None; columns.len()],
            ..StudentMarks::default()
        };
        let enrolled = roster.map_or(&[][..], |roster| &roster.enrolled);
        let mut students = Vec::from_iter(enrolled.iter().map(|own| row(&own.name, &own.id, Attendance::Absent)));
        let mut unlisted: HashMap<&str, usize> = HashMap::new();
        let mut owners = roster.map(|roster| roster.owners(reports)).unwrap_or_default().into_iter();
        // The names on work that may be that of any student who seems absent.
        let mut unclaimed = Vec::new();
        // For each student on the roster, the names on work that may be theirs but does not count for them.
        let mut possible_work = vec![Vec::new(); enrolled.len()];
        for report in reports {
            let Ownership { mut places, flag, may_be_shared, possible } = owners.next().unwrap_or_default();
            if !is_included(report) || report.is_of_test_student() {
                continue;
            }
            let name = &*report.submission.student.name;
            unclaimed.extend((places.is_empty() || may_be_shared).then_some(name));
            for place in possible.into_iter().filter(|_| !report.is_stale()) {
                if possible_work[place].len() < NAMES_IN_A_FLAG {
                    possible_work[place].push(name);
                }
            }
            places.iter().for_each(|&place| students[place].attendance = Attendance::Present);
            if places.is_empty() {
                places.push(*unlisted.entry(name).or_insert_with(|| {
                    let attendance = roster.map_or(Attendance::Present, |_| Attendance::Unknown);
                    students.push(row(name, report.site_id().unwrap_or(""), attendance));
                    students.len() - 1
                }));
            }
            let column = columns.iter().position(|first| {
                first.is_for_same_problem(report) || (report.is_stale() && first.problem_key() == report.problem_key())
            });
            let yields_to_it = |best: &Report| {
                if best.is_stale() == report.is_stale() { !is_better(best, report) } else { best.is_stale() }
            };
            for place in places {
                let student = &mut students[place];
                student.flags.extend(flag.clone().filter(|flag| !student.flags.contains(flag)));
                student.reports.push(report);
                if let Some(column) = column.filter(|&column| student.counted[column].is_none_or(yields_to_it)) {
                    student.counted[column] = Some(report);
                }
            }
        }
        students[enrolled.len()..].sort_by(|a, b| text::natural_order(a.name, b.name));
        // A flag shows only one line of names, and a wrong roster can make a whole class both unknown and absent.
        let mut unclaimed = sorted(unclaimed);
        unclaimed.truncate(NAMES_IN_A_FLAG);
        let most: f64 = columns.iter().map(|first| first.max_score).sum();
        for (student, names) in students.iter_mut().zip(possible_work) {
            student.flag_possible_work(names, &unclaimed, most);
        }
        Self { problems: columns.iter().filter_map(|first| first.problem_name()).collect(), most, students }
    }

    /// The full marks of one problem.
    pub fn most_of(&self, problem: usize) -> f64 {
        let mut counted = self.students.iter().filter_map(|student| student.counted[problem]);
        counted
            .find(|report| report.problem.is_some() && !report.is_stale())
            .map_or(f64::NAN, |report| report.max_score)
    }

    pub fn those(&self, attendance: Attendance) -> impl Iterator<Item = &StudentMarks<'a>> {
        self.students.iter().filter(move |student| student.attendance == attendance)
    }
}

impl StudentMarks<'_> {
    /// `names` are on work that may be this student's, and `unclaimed` on work that may be any absent student's.
    fn flag_possible_work<'n>(&mut self, mut names: Vec<&'n str>, unclaimed: &[&'n str], full_marks: f64) {
        let is_absent = self.attendance == Attendance::Absent;
        if is_absent {
            names.extend(unclaimed);
        }
        // Other work cannot improve on full marks.
        if !names.is_empty() && (is_absent || self.total() < full_marks - 1e-9) {
            let work = text::first_line(&sorted(names).join(", "));
            self.flags.push(if is_absent {
                StudentFlag::MayNotBeAbsent { work }
            } else {
                StudentFlag::MayHaveMoreWork(work)
            });
        }
    }

    pub fn name_with_id(&self) -> String {
        let is_told = self.id.is_empty() || self.id == self.name || self.name.ends_with(&format!("({})", self.id));
        if is_told { self.name.into() } else { format!("{} ({})", self.name, self.id) }
    }

    pub fn total(&self) -> f64 {
        let current = self.counted.iter().flatten().filter(|report| !report.is_stale());
        current.fold(0.0, |total, report| total + report.score)
    }

    /// The total, if it is fit to hand out.
    pub fn mark(&self) -> Option<f64> {
        let is_whole = self.counted.iter().flatten().all(|report| report.mark().is_some());
        (is_whole && self.attendance != Attendance::Absent).then(|| self.total())
    }

    pub fn is_late(&self) -> bool {
        self.has_late_work || self.counted.iter().flatten().any(|report| report.is_late())
    }
}
