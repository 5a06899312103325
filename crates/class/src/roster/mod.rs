//! A class list, and which student on it a name refers to.
//!
//! Names are compared by their *spelling*: their letters and digits in lower case, so `Lee, Ann` is `leeann`.

pub mod owners;
pub mod reading;
pub(crate) mod spreadsheet;

use std::collections::{BTreeSet, HashMap};

use judge_base::text;
use unicode_normalization::UnicodeNormalization;

/// A shorter ID or login may stand in a name by chance, as in `kim_2.py`.
const SHORTEST_MATCH: usize = 3;
/// A shorter number may be a year, or a time of day.
const SHORTEST_ID: usize = 5;
/// Nobody's name or address has more.
const MOST_WORDS: usize = 16;

/// Some students, by their places on the list.
pub type Places = BTreeSet<usize>;

pub struct Roster {
    pub enrolled: Vec<Enrolled>,
    /// By each spelling of a name, an ID or a login: `annlee`, `leeann`, `1001`, `alee`.
    spellings: HashMap<String, Places>,
    /// By each single word of a name: `ann`, `lee`.
    name_words: HashMap<String, Places>,
    /// By the spelling of a group's name.
    groups: HashMap<String, Places>,
}

#[derive(Clone)]
pub struct Enrolled {
    /// Text, so that `007` keeps its zeros. Without one it is a login, or else empty.
    pub id: String,
    pub name: String,
    /// Other IDs, logins and addresses.
    pub aliases: Vec<String>,
    /// The names of their group.
    pub groups: Vec<String>,
}

enum RosterMatch {
    Sure(Places),
    /// The members of a group.
    Group(Places),
    /// By a part of the name.
    Likely(Places),
    /// By a course site's number alone, which for a group is that of one member.
    Numbered(Places),
    Several(Places),
    Nobody,
}

impl Roster {
    fn new(enrolled: Vec<Enrolled>) -> Self {
        let index = |keys: fn(&Enrolled) -> Vec<String>| {
            let mut all: HashMap<String, Places> = HashMap::new();
            for (place, person) in enrolled.iter().enumerate() {
                for key in keys(person).into_iter().filter(|key| !key.is_empty()) {
                    all.entry(key).or_default().insert(place);
                }
            }
            all
        };
        Self {
            spellings: index(|person| person.names().chain(person.codes()).collect()),
            name_words: index(|person| words(&person.name)),
            groups: index(|person| person.groups.iter().map(|group| words(group).concat()).collect()),
            enrolled,
        }
    }

    /// Whether a name, or a course site's number, points to anybody.
    pub fn knows(&self, name: &str, id: Option<&str>) -> bool {
        !matches!(self.find(name, id), RosterMatch::Nobody)
    }

    /// The one student or group that a file's name points to. `1.py` is not about student number 1.
    pub fn named_in(&self, name: &str) -> Option<Places> {
        let is_short_number = name.len() < SHORTEST_MATCH && name.parse::<u8>().is_ok();
        self.find(name, None).places().filter(|_| !is_short_number).cloned()
    }

    /// The student or the group that a name refers to, if there is no doubt about it.
    pub fn surely_named(&self, name: &str, id: Option<&str>) -> Option<Places> {
        match self.find(name, id) {
            RosterMatch::Sure(places) | RosterMatch::Group(places) => Some(places),
            _ => None,
        }
    }

    /// A spreadsheet may have dropped the zeros at the start of an ID.
    fn called(&self, spelling: &str) -> Places {
        let shorter = Some(spelling.trim_start_matches('0')).filter(|rest| rest.len() >= SHORTEST_MATCH);
        self.spellings.get(spelling).or_else(|| self.spellings.get(shorter?)).cloned().unwrap_or_default()
    }

    /// The students whom these words name. A Korean name is listed as one word, but a site may set the family name apart at its end.
    fn spelled(&self, words: &[String]) -> Places {
        let is_family_name = |word: &str| word.chars().count() <= 2 && word.chars().all(text::is_hangul);
        let mut people = self.called(&words.concat());
        if let [given @ .., family] = words
            && is_family_name(family)
        {
            people.extend(self.called(&(family.clone() + &given.concat())));
        }
        people
    }

    /// The students who have a course site's number. In `41-7`, only the first part may be the student's.
    fn numbered(&self, id: Option<&str>) -> Places {
        let parts = words(id.unwrap_or_default());
        parts.iter().take(1).chain([&parts.concat()]).flat_map(|number| self.called(number)).collect()
    }

    /// `id` is a course site's number. Namesakes carry theirs in brackets, and only it can tell them apart.
    fn find(&self, name: &str, id: Option<&str>) -> RosterMatch {
        let namesake = id.and_then(|id| name.strip_suffix(&format!(" ({id})")));
        let (name, numbered) = (namesake.unwrap_or(name), self.numbered(id));
        let whole = words(name).concat();
        let mut people = self.spelled(&words(name));
        // `Li Wei` is Li Wei rather than Wei Li, if the class has both. Logins do not count where a site gives numbers.
        let is_exact = |place: &usize| {
            let person = &self.enrolled[*place];
            let logins = person.aliases.iter().filter(|_| id.is_none());
            logins.chain([&person.name]).any(|own| own.to_lowercase() == name.to_lowercase())
        };
        if people.iter().any(is_exact) {
            people.retain(is_exact);
        }
        if let Some(members) = self.groups.get(&whole) {
            people.retain(|&place| id.is_none() || self.enrolled[place].names().any(|own| own == whole));
            let is_clear = namesake.is_none() && (people.is_empty() || people == *members);
            return if is_clear {
                RosterMatch::Group(members.clone())
            } else {
                RosterMatch::Several(members | &people)
            };
        }
        if let Some((group, uploader)) = group_and_uploader(name, id).filter(|_| namesake.is_none())
            && let Some(members) = self.groups.get(&words(group).concat())
            && !members.is_disjoint(&self.spelled(&words(uploader)))
        {
            return RosterMatch::Group(members.clone());
        }
        let mut is_sure = true;
        if people.is_empty() {
            // The number and the name agree, though one has more words: a middle name, or a group's.
            let agrees = |place: &usize| {
                let [ours, theirs] = [&self.enrolled[*place].name, name].map(|own| BTreeSet::from_iter(words(own)));
                ours.is_subset(&theirs) || (theirs.len() > 1 && theirs.is_subset(&ours))
            };
            if numbered.len() == 1 && numbered.iter().all(agrees) {
                return RosterMatch::Sure(numbered);
            }
            // With anonymous marking, `Participant_4122` is all the name that there is.
            let with_number = id.map(|id| self.called(&(whole + id))).filter(|people| !people.is_empty());
            let found = with_number.map(|people| (people, true)).or_else(|| self.find_within(name));
            let Some(found) = found else {
                let is_nameless = numbered.iter().all(|&place| self.enrolled[place].name == self.enrolled[place].id);
                return match id.filter(|_| numbered.len() == 1) {
                    Some(_) if is_nameless => RosterMatch::Sure(numbered),
                    Some(id) if id.len() >= SHORTEST_MATCH => RosterMatch::Numbered(numbered),
                    _ => self.find_group_within(name),
                };
            };
            (people, is_sure) = found;
        }
        let confirmed = &people & &numbered;
        match people.len() {
            _ if confirmed.len() == 1 => RosterMatch::Sure(confirmed),
            1 if namesake.is_none() && is_sure => RosterMatch::Sure(people),
            1 if namesake.is_none() => RosterMatch::Likely(people),
            0 => RosterMatch::Several(self.names_within(name).into_iter().flat_map(|(_, named)| named).collect()),
            _ => RosterMatch::Several(people),
        }
    }

    /// The names, IDs and logins inside a longer name such as `hw1_alee_final`, each with the students who have it.
    fn names_within(&self, name: &str) -> Vec<(String, Places)> {
        let parts = words(name);
        let (mut runs, mut covered) = (Vec::new(), 0);
        for start in 0..parts.len() {
            // The `Lee` of `Ann Lee` is not somebody's login.
            let ends = (covered.max(start) + 1..=parts.len().min(start + MOST_WORDS)).rev();
            let mut candidates = ends.map(|end| (end, parts[start..end].concat(), self.spelled(&parts[start..end])));
            if let Some((end, run, named)) =
                candidates.find(|(_, run, named)| run.len() >= SHORTEST_MATCH && !named.is_empty())
            {
                covered = end;
                runs.push((run, named));
            }
        }
        runs
    }

    /// The students who fit everything that [`Self::names_within`] finds, and whether that is certain.
    fn find_within(&self, name: &str) -> Option<(Places, bool)> {
        let runs = self.names_within(name);
        let people = runs.iter().map(|(_, named)| named.clone()).reduce(|all, own| &all & &own)?;
        let is_certain = |run: &String| {
            let is_in_other_name = self.name_words.get(run).is_some_and(|bearers| !bearers.is_subset(&people));
            let is_unique_code = |place: &usize| {
                let Enrolled { id, aliases, .. } = &self.enrolled[*place];
                let number = Some(id).filter(|id| id.ends_with(char::is_numeric));
                aliases.iter().filter(|own| own.contains('@')).chain(number).any(|own| words(own).concat() == *run)
            };
            (fields(name).any(|field| field == *run) && !is_in_other_name) || people.iter().any(is_unique_code)
        };
        let is_sure = runs.iter().any(|(run, _)| is_certain(run) || *run != runs[0].0);
        let has_other_id = people.iter().any(|&place| self.enrolled[place].has_other_id_than(name));
        Some((people, is_sure && !has_other_id))
    }

    /// A group's name inside a longer name. This is never certain: the group may be a whole section, and the work may
    /// be that of one student in it who is not on the roster.
    fn find_group_within(&self, name: &str) -> RosterMatch {
        match &self.groups_within(name)[..] {
            [] => RosterMatch::Nobody,
            &[members] => RosterMatch::Likely(members.clone()),
            several => RosterMatch::Several(several.iter().copied().flatten().copied().collect()),
        }
    }

    fn groups_within(&self, name: &str) -> Vec<&Places> {
        let telling = fields(name).filter(|field| field.len() >= SHORTEST_MATCH);
        telling.filter_map(|field| self.groups.get(&field)).collect()
    }
}

impl RosterMatch {
    fn places(&self) -> Option<&Places> {
        match self {
            Self::Sure(places) | Self::Group(places) | Self::Likely(places) | Self::Numbered(places) => Some(places),
            Self::Several(_) | Self::Nobody => None,
        }
    }
}

impl Enrolled {
    /// Their ID, or else their name. No two students on a roster have the same.
    pub fn key(&self) -> &str {
        if self.id.is_empty() { &self.name } else { &self.id }
    }

    /// Whether a name holds a number that looks like an ID but is not this student's. The work may then be that of
    /// somebody with the same name, who has left the class.
    fn has_other_id_than(&self, name: &str) -> bool {
        let is_number = |word: &String| word.len() >= SHORTEST_ID && word.chars().all(char::is_numeric);
        let [own, given] = [&*self.id, name].map(|text| Vec::from_iter(words(text).into_iter().filter(is_number)));
        let is_own = |number: &String| own.contains(number) || self.codes().any(|code| code == *number);
        given.iter().any(|number| own.iter().any(|id| id.len() == number.len())) && !given.iter().any(is_own)
    }

    /// Sites put the family name first or last.
    fn names(&self) -> impl Iterator<Item = String> {
        let name = words(&self.name);
        (0..name.len().min(MOST_WORDS)).map(move |start| [&name[start..], &name[..start]].concat().concat())
    }

    fn codes(&self) -> impl Iterator<Item = String> {
        let logins = self.aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
        // Moodle's worksheet has `Participant 122`.
        let whole = || self.aliases.iter().chain([&self.id]).map(String::as_str);
        let last_words = whole().filter_map(|code| Some(code.rsplit_once(' ')?.1));
        let all = whole().chain(logins).chain(last_words.filter(|last| last.chars().all(char::is_numeric)));
        all.map(|code| words(code).concat())
    }
}

/// Brightspace calls the work of a group `Red - Ann Lee`, between its numbers and its time.
fn group_and_uploader<'a>(name: &'a str, id: Option<&str>) -> Option<(&'a str, &'a str)> {
    name.rsplit_once(" - ").filter(|_| id.is_some_and(|id| id.contains('-')))
}

/// The spellings of the parts of a name: `hw1` and `annlee` for `HW 1_Ann Lee`. A blank alone does not divide it.
fn fields(name: &str) -> impl Iterator<Item = String> {
    name.split(" - ").flat_map(|part| part.split(['_', '(', ')', '[', ']'])).map(|field| words(field).concat())
}

/// The words and numbers of a name, whatever its case, punctuation and Unicode form.
fn words(name: &str) -> Vec<String> {
    let plain = String::from_iter(name.nfkc()).to_lowercase();
    let chars = Vec::from_iter(plain.chars());
    let runs = chars.chunk_by(|a, b| (a.is_alphanumeric(), a.is_numeric()) == (b.is_alphanumeric(), b.is_numeric()));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}
