//! The students of a class, how they sign in, and what they are to work on.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use judge_base::caps;
use judge_base::sync::locked;
use judge_class::roster::reading::{self, RosterSheet};
use judge_class::roster::{Enrolled, Roster};
use judge_engine::config::Config;
use judge_engine::host::Host;
use judge_history::store::{self, Credentials, History};
use judge_storage::files;
use unicode_normalization::UnicodeNormalization;

use super::round::RoundPart;
use super::secrets::{is_same_secret, random_token};
use super::{Course, Denial, RateLimit, Round, SharedHistory, Visitor};

const ROUNDS: &str = "rounds";
const NAMES: &str = "names";
/// Digits can be typed whatever language the keyboard is in.
const CODE_DIGITS: usize = 16;

pub struct ClassOptions {
    pub roster: Roster,
    /// Where it was read from, and can be read again.
    pub file: PathBuf,
    /// `--renamed`: an ID whose name has changed is still the same student's.
    pub has_new_names: bool,
}

pub struct Classroom {
    config: Arc<Config>,
    /// The roster's.
    pub(super) file: PathBuf,
    /// In the roster's order.
    students: Mutex<Vec<(Enrolled, Credentials)>>,
    course: Mutex<Arc<Course>>,
    history: Arc<SharedHistory>,
    wrong_codes: Mutex<RateLimit<IpAddr>>,
    /// A lock that keeps out a second site, which would have its own copy of the rounds.
    _only_site: File,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the ID {id} was {old}'s in this workspace, and is {name}'s on this roster; give another class its own IDs or its own workspace"
)]
struct OtherName {
    id: String,
    old: String,
    name: String,
}

/// Adds to an [`OtherName`] `how` its reader can say that only the name has changed.
fn or_rename(error: anyhow::Error, how: &str) -> anyhow::Error {
    if error.is::<OtherName>() { anyhow!("{error}, or {how} if they are the same student") } else { error }
}

fn fresh_credentials() -> Result<Credentials> {
    let code = format!("{:01$}", getrandom::u64()? % 10_u64.pow(CODE_DIGITS as u32), CODE_DIGITS);
    Ok(Credentials { code, token: random_token()? })
}

/// Gives each student their credentials. Classes often number their students alike, and one must not inherit another's code and
/// marks, so an ID keeps its name unless `may_rename`.
fn enrol(history: &History, enrolled: &[Enrolled], may_rename: bool) -> Result<Vec<(Enrolled, Credentials)>> {
    let mut names: BTreeMap<String, String> = history.setting(NAMES)?.unwrap_or_default();
    for student in enrolled {
        let (id, name) = (student.key(), &student.name);
        if let Some(old) = names.insert(id.into(), name.clone()).filter(|old| old != name && !may_rename) {
            bail!(OtherName { id: id.into(), old, name: name.clone() });
        }
    }
    history.set_setting(NAMES, &names)?;
    let credentials = history.credentials(&Vec::from_iter(enrolled.iter().map(Enrolled::key)), fresh_credentials)?;
    Ok(enrolled.iter().cloned().zip(credentials).collect())
}

/// `Ann Lee (1001)`. The ID tells apart students who have the same name.
fn label(Enrolled { name, id, .. }: &Enrolled) -> String {
    if id.is_empty() || id == name { name.clone() } else { format!("{name} ({id})") }
}

impl Classroom {
    pub(super) fn open(
        host: &Host,
        history: Arc<SharedHistory>,
        ClassOptions { roster, file, has_new_names }: ClassOptions,
    ) -> Result<Self> {
        let only_site = files::create(&host.config.root.join(store::FOLDER).join("class.lock"))?;
        ensure!(only_site.try_lock().is_ok(), "another `judge serve` has a class in this workspace; stop it first");
        let opened = history.with(|history| {
            history.flush_each_write()?;
            Ok((enrol(history, &roster.enrolled, has_new_names)?, history.setting(ROUNDS)?))
        });
        let (students, course) = opened.map_err(|error| or_rename(error, "pass --renamed"))?;
        Ok(Self {
            config: host.config.clone(),
            file,
            students: Mutex::new(students),
            course: Mutex::new(Arc::new(course.unwrap_or_default())),
            history,
            wrong_codes: Mutex::new(RateLimit::new(caps::WRONG_CODES)),
            _only_site: only_site,
        })
    }

    pub fn enrolled(&self) -> Vec<Enrolled> {
        locked(&self.students).iter().map(|(student, _)| student.clone()).collect()
    }

    /// Those who stay keep their codes, and those who have left can no longer sign in.
    pub fn read_roster_again(&self, who: &Visitor, may_rename: bool) -> Result<()> {
        who.require_owner()?;
        let roster = reading::read(&self.config, &self.file).map_err(Denial::BadRoster)?;
        let mut students = locked(&self.students);
        let enrolled = self.history.with(|history| enrol(history, &roster.enrolled, may_rename));
        *students = enrolled.map_err(|error| Denial::BadRoster(or_rename(error, "tick the box")))?;
        Ok(())
    }

    /// The roster's file, whose rows must still be the students with these keys.
    pub(super) fn roster_sheet<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Result<RosterSheet> {
        let (roster, sheet) = reading::read_with_sheet(&self.config, &self.file).map_err(Denial::NoGradebook)?;
        ensure!(
            Vec::from_iter(roster.enrolled.iter().map(Enrolled::key)) == Vec::from_iter(keys),
            Denial::RosterHasChanged
        );
        Ok(sheet)
    }

    pub fn course(&self) -> Arc<Course> {
        locked(&self.course).clone()
    }

    /// The token of the student whose code was typed, with or without its blanks.
    ///
    /// A whole class may share an address, so a right code works however many wrong ones came from there.
    /// It is the length of a code that makes guessing hopeless.
    pub fn sign_in(&self, typed: &str, from: IpAddr) -> Result<String> {
        let digits = String::from_iter(typed.nfkc().filter(|c| c.is_alphanumeric()));
        let length = digits.chars().count();
        ensure!(length == CODE_DIGITS, Denial::CodeLength { digits: CODE_DIGITS, typed: length });
        if let Some((_, own)) = locked(&self.students).iter().find(|(_, own)| is_same_secret(&own.code, &digits)) {
            return Ok(own.token.clone());
        }
        let mut wrong = locked(&self.wrong_codes);
        ensure!(wrong.wait(&from).is_none(), Denial::TooManyWrongCodes);
        wrong.count(from);
        bail!(Denial::UnknownCode)
    }

    pub fn holder_of(&self, token: &str) -> Option<Visitor> {
        let students = locked(&self.students);
        let (student, _) = students.iter().find(|(_, own)| is_same_secret(&own.token, token))?;
        Some(Visitor { key: student.key().into(), name: label(student) })
    }

    /// One who has left the roster is called by their key.
    pub fn name_of(&self, student: &str) -> String {
        locked(&self.students)
            .iter()
            .find(|(own, _)| own.key() == student)
            .map_or(student.into(), |(own, _)| label(own))
    }

    /// Each student with their code.
    pub fn codes(&self, who: &Visitor) -> Result<Vec<(Enrolled, String)>> {
        who.require_owner()?;
        Ok(locked(&self.students).iter().map(|(own, secret)| (own.clone(), secret.code.clone())).collect())
    }

    /// The old code stops working, and whoever used it is signed out.
    pub fn renew_code(&self, who: &Visitor, student: &str) -> Result<()> {
        who.require_owner()?;
        self.change_credentials(student, |_| fresh_credentials())
    }

    /// The student's token stops working, in every browser that has it. Their code gives them a new one.
    pub fn sign_out(&self, who: &Visitor) -> Result<()> {
        self.change_credentials(&who.key, |old| Ok(Credentials { code: old.code.clone(), token: random_token()? }))
    }

    fn change_credentials(
        &self,
        student: &str,
        change: impl FnOnce(&Credentials) -> Result<Credentials>,
    ) -> Result<()> {
        let mut students = locked(&self.students);
        let (_, own) = students.iter_mut().find(|(own, _)| own.key() == student).ok_or(Denial::Missing("student"))?;
        // Even if it cannot be stored, the old secret must stop working.
        *own = change(own)?;
        self.history.with(|history| history.set_credentials(student, own))
    }

    /// Returns its number.
    pub fn add_round(&self, who: &Visitor) -> Result<usize> {
        self.change_course(who, |Course { rounds }| {
            rounds.push(Round::numbered(rounds.len() + 1));
            Ok(rounds.len())
        })
    }

    /// Returns the round's number. The change is refused if more submissions would stop counting than the teacher has `agreed` to.
    pub fn change_round(
        &self,
        who: &Visitor,
        number: Option<usize>,
        agreed: usize,
        change: impl FnOnce(&mut Round) -> Result<(), Denial>,
    ) -> Result<usize> {
        self.change_course(who, |course| {
            let (number, old) = course.round(number)?;
            let mut new = old.clone();
            change(&mut new)?;
            new.check()?;
            // Tables of marks tell rounds apart by their names.
            let is_taken = new.name != old.name && course.rounds.iter().any(|other| other.name == new.name);
            ensure!(!is_taken, Denial::RoundNameTaken);
            let counted = self.history.with(|history| old.submissions(RoundPart::Counted, history))?;
            let submissions = counted.iter().filter(|past| !new.counts(past)).count();
            ensure!(submissions <= agreed, Denial::StopsCounting { round: number, submissions });
            course.rounds[number - 1] = new;
            Ok(number)
        })
    }

    fn change_course(&self, who: &Visitor, change: impl FnOnce(&mut Course) -> Result<usize>) -> Result<usize> {
        who.require_owner()?;
        let mut current = locked(&self.course);
        let mut changed = Course::clone(&current);
        let number = change(&mut changed)?;
        self.history.with(|history| history.set_setting(ROUNDS, &changed))?;
        *current = Arc::new(changed);
        Ok(number)
    }
}
