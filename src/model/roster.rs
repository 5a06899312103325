//! A class list, and who on it a student is.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::Report;

/// A shorter ID or login may stand in a name by chance, as in `kim_2.py`.
const SHORTEST_TELLING: usize = 3;

pub struct Roster {
    pub enrolled: Vec<Enrolled>,
    /// For each way to write somebody, who may be meant.
    spellings: HashMap<String, BTreeSet<usize>>,
}

pub struct Enrolled {
    /// Text, so that `007` keeps its zeros. Without one it is a login, or else empty.
    pub id: String,
    pub name: String,
    /// Other IDs, logins and addresses.
    pub aliases: Vec<String>,
}

enum RosterMatch {
    Sure(usize),
    /// By a part of the name, or by a course site's number alone.
    Likely(usize),
    Several,
    Nobody,
}

impl Roster {
    pub fn new(enrolled: Vec<Enrolled>) -> Self {
        let mut spellings: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (place, person) in enrolled.iter().enumerate() {
            // Sites put the family name first or last.
            let name = words(&person.name);
            let turned = (0..name.len()).map(|start| [&name[start..], &name[..start]].concat().concat());
            for spelling in turned.chain(person.codes()) {
                spellings.entry(spelling).or_default().insert(place);
            }
        }
        Self { enrolled, spellings }
    }

    /// For each name in some reports, its place on the list and what is doubtful about that.
    pub fn seat<'a>(&self, reports: &'a [Report]) -> HashMap<&'a str, (Option<usize>, Option<String>)> {
        let found =
            Vec::from_iter(reports.iter().map(|report| (report, self.find(&report.student.name, report.site_id()))));
        // An unsure match must not put a stranger's work beside a student's own.
        let is_contested = |report: &Report, place: usize| {
            found.iter().any(|(other, found)| {
                matches!(found, RosterMatch::Sure(own) | RosterMatch::Likely(own) if *own == place)
                    && other.student.name != report.student.name
                    && other.is_for_same_problem(report)
            })
        };
        let seat = |(report, found): &(&'a Report, RosterMatch)| {
            let name = &*report.student.name;
            let seat = match *found {
                RosterMatch::Sure(place) => (Some(place), None),
                RosterMatch::Likely(place) if is_contested(report, place) => {
                    (None, Some(format!("this may be {}, who has other work too", self.enrolled[place].name)))
                }
                RosterMatch::Likely(place) => {
                    (Some(place), Some(format!("the work of `{name}` is taken for this student's")))
                }
                RosterMatch::Several => {
                    let cure = report.site_id().map(|id| format!("; put {id} into a column headed `Site ID`"));
                    (
                        None,
                        Some(format!(
                            "this name does not single out one student on the roster{}",
                            cure.unwrap_or_default()
                        )),
                    )
                }
                RosterMatch::Nobody => (None, Some("not on the roster".into())),
            };
            (name, seat)
        };
        found.iter().map(seat).collect()
    }

    /// `id` is a course site's number. Namesakes carry theirs in brackets, and only it can tell them apart.
    fn find(&self, name: &str, id: Option<&str>) -> RosterMatch {
        let namesake = id.and_then(|id| name.strip_suffix(&format!(" ({id})")));
        let parts = words(namesake.unwrap_or(name));
        let called = |spelling: &str| Vec::from_iter(self.spellings.get(spelling).into_iter().flatten().copied());
        let numbered = id.map(called).unwrap_or_default();
        let mut candidates = called(&parts.concat());
        // An exact spelling goes before a turned one. A site that numbers its students does not call them by logins.
        let is_exact = |place: &usize| {
            let person = &self.enrolled[*place];
            let logins = person.aliases.iter().filter(|_| id.is_none());
            logins.chain([&person.name]).any(|own| own.to_lowercase() == name.to_lowercase())
        };
        if candidates.iter().any(is_exact) {
            candidates.retain(is_exact);
        }
        match candidates[..] {
            [] => {}
            [only] if namesake.is_none() => return RosterMatch::Sure(only),
            ref all => {
                return numbered
                    .into_iter()
                    .find(|one| all.contains(one))
                    .map_or(RosterMatch::Several, RosterMatch::Sure);
            }
        }
        let runs = (1..parts.len()).flat_map(|length| parts.windows(length)).map(<[String]>::concat);
        let runs = Vec::from_iter(runs.filter(|run| run.len() >= SHORTEST_TELLING));
        let found = BTreeSet::from_iter(runs.iter().flat_map(|run| called(run)));
        let has_own_id = |place: &usize| runs.contains(&words(&self.enrolled[*place].id).concat());
        let by_id = Vec::from_iter(found.iter().copied().filter(has_own_id));
        let numbered = if id.is_some_and(|id| id.len() >= SHORTEST_TELLING) { numbered } else { Vec::new() };
        match (&by_id[..], &Vec::from_iter(found)[..], &numbered[..]) {
            ([by_id], [_], _) => RosterMatch::Sure(*by_id),
            ([only], ..) | (_, [only], _) | (_, [], [only]) if namesake.is_none() => RosterMatch::Likely(*only),
            (_, [], _) => RosterMatch::Nobody,
            _ => RosterMatch::Several,
        }
    }
}

impl Enrolled {
    fn codes(&self) -> impl Iterator<Item = String> {
        let logins = self.aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
        // Moodle's worksheet has `Participant 122`.
        let whole = || self.aliases.iter().chain([&self.id]).map(String::as_str);
        let last_words = whole().filter_map(|code| Some(code.rsplit_once(' ')?.1));
        let all = whole().chain(logins).chain(last_words.filter(|last| last.chars().all(char::is_numeric)));
        all.map(|code| words(code).concat()).filter(|code| !code.is_empty())
    }
}

/// The words and numbers of a name, whatever its case, punctuation and Unicode form.
fn words(name: &str) -> Vec<String> {
    let plain = String::from_iter(name.nfkc()).to_lowercase();
    let chars = Vec::from_iter(plain.chars());
    let runs = chars.chunk_by(|a, b| (a.is_alphanumeric(), a.is_numeric()) == (b.is_alphanumeric(), b.is_numeric()));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}
