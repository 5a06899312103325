//! How course sites name the files of a class.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::pattern;
use crate::{leftovers, paths};

/// `Ann Lee_102_assignsubmission_file`, as a folder or before a file's own name. A group may have no number.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<student>.+?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?<file>.+)?)?$"));
/// `leeann_LATE_1001_55590_main.py`. Anonymous grading leaves the name out, and typed text has no file number.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?<student>[^A-Z]+?)_)??(?<late>LATE_)?(?<id>[1-9][0-9]*|anon_[A-Za-z0-9]+)_",
        r"(?:(?<serial>[1-9][0-9]*)_(?<file>.+)|(?:text|link)\.html)$"
    ))
});
/// `sum - Ann Lee.py`, or `Ann Lee - sum.py` for a copy of the teacher's file. Drive numbers names that come twice.
static GOOGLE: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let ending = r"(?<again> ?\([0-9]+\))?(?<extension>\.[A-Za-z0-9+]+)$";
    [r"^(?<file>.+) - (?<student>.+?)", r"^(?<student>.+?) - (?<file>.+?)"]
        .map(|start| pattern(&[start, ending].concat()))
});
static PERSON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[가-힣]{2,4}|[^\sa-z0-9][^\s0-9]*(?: [^\s0-9]+){1,3})$"));
static STUDENT_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]{6,}"));
/// What Canvas and browsers add to a name that was uploaded before.
static UPLOADED_AGAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-[0-9]{1,2}| ?\([0-9]+\))(\.\w+)$"));

/// What the name of a file or a folder in a download says.
#[derive(Clone, Default)]
pub struct SiteName {
    pub student: String,
    pub id: Option<String>,
    pub is_late: bool,
    /// Drive has had to number it, since another upload has the same name.
    pub is_repeated: bool,
    /// What the student called the file.
    pub file: Option<String>,
    /// It grows with each upload, on a site that has one.
    pub serial: u64,
}

/// What each of a folder's entries is called by the site that it is from, if it is a download. `names` are theirs as text.
pub fn recognise(folder: &str, entries: &[PathBuf], names: &[String]) -> Option<Vec<Option<SiteName>>> {
    let read =
        |rule: &Regex| Vec::from_iter(names.iter().map(|name| rule.captures(name).map(|found| SiteName::of(&found))));
    let is_work = |path: &&PathBuf| !leftovers::is_document(path);
    let covers = |read: &Vec<Option<SiteName>>| {
        let count = read.iter().flatten().count();
        count > 0 && 2 * count >= entries.iter().filter(is_work).count()
    };
    let moodle = Some(read(&MOODLE)).filter(|read| read.iter().any(Option::is_some));
    let canvas = || Some(read(&CANVAS)).filter(covers).filter(|read| has_canvas_numbers(read));
    let google = || Some(google(GOOGLE.each_ref().map(read))).filter(covers);
    moodle.or_else(canvas).or_else(|| github(folder, entries, names)).or_else(google)
}

/// Other names have two numbers as well. But here a name comes first, no file has another's number, and a class has several students.
fn has_canvas_numbers(read: &[Option<SiteName>]) -> bool {
    let files = Vec::from_iter(read.iter().flatten().filter(|own| own.file.is_some()));
    let serials = HashSet::<_>::from_iter(files.iter().map(|own| (&own.student, own.serial)));
    let ids = HashSet::<_>::from_iter(files.iter().map(|own| &own.id));
    let is_named = |own: &&SiteName| own.student.contains(char::is_alphabetic);
    files.iter().all(is_named) && serials.len() == files.len() && (ids.len() > 1 || files.len() <= 3)
}

/// Of the two ways to read the names, that with more people in it. One file may still be the other way round.
fn google([last, first]: [Vec<Option<SiteName>>; 2]) -> Vec<Option<SiteName>> {
    let variety = |read: &[Option<SiteName>]| {
        let students = HashSet::<_>::from_iter(read.iter().flatten().map(|own| &own.student));
        (students.iter().filter(|name| PERSON.is_match(name)).count(), students.len())
    };
    let (people, students) = variety(&last);
    let is_turned = if people > 0 { variety(&first).0 > people } else { variety(&first) > (0, students) };
    let (usual, turned) = if is_turned { (first, last) } else { (last, first) };
    let is_person = |own: &Option<SiteName>| own.as_ref().is_some_and(|own| PERSON.is_match(&own.student));
    let likelier = usual
        .into_iter()
        .zip(turned)
        .map(|(usual, turned)| if !is_person(&usual) && is_person(&turned) { turned } else { usual });
    // This is how Windows names a copy.
    let mut read = Vec::from_iter(likelier.map(|own| own.filter(|own| !["Copy", "복사본"].contains(&&*own.student))));
    number_namesakes(&mut read);
    read
}

/// Drive does not tell namesakes apart, but they do themselves if they call their files `20261001_김민준`.
fn number_namesakes(read: &mut [Option<SiteName>]) {
    let number = |own: &SiteName| {
        let file = own.file.as_ref().filter(|file| file.contains(&own.student))?;
        Some(STUDENT_NUMBER.find(file)?.as_str().to_owned())
    };
    let mut numbers: HashMap<String, HashSet<String>> = HashMap::new();
    read.iter().flatten().for_each(|own| numbers.entry(own.student.clone()).or_default().extend(number(own)));
    read.iter_mut().flatten().filter(|own| numbers[&own.student].len() > 1).for_each(|own| own.id = number(own));
}

/// `ASSIGNMENT-submissions/ASSIGNMENT-USER`. Once the folder is renamed, the repositories still start alike.
fn github(folder: &str, entries: &[PathBuf], names: &[String]) -> Option<Vec<Option<SiteName>>> {
    let folders = Vec::from_iter(entries.iter().zip(names).filter(|(path, _)| path.is_dir()));
    let starts_all = |start: &&str| folders.iter().all(|(_, name)| name.len() > start.len() && name.starts_with(start));
    let is_repository = |path: &Path| [".git", ".github", "README.md"].iter().any(|sign| path.join(sign).exists());
    let first = folders.first()?.1;
    let shared = first.rmatch_indices('-').map(|(at, _)| &first[..=at]).find(starts_all);
    let shared = shared.filter(|_| folders.len() > 1 && folders.iter().all(|(path, _)| is_repository(path)));
    let start =
        folder.strip_suffix("submissions").filter(|start| start.ends_with('-')).filter(starts_all).or(shared)?;
    let name = |name: &String| Some(SiteName { student: name.strip_prefix(start)?.into(), ..SiteName::default() });
    Some(names.iter().map(name).collect())
}

/// A file's name without the number of a repeated upload, so that imports find it.
pub fn first_name(file: &str) -> String {
    UPLOADED_AGAIN.replace(file, "$1").into()
}

impl SiteName {
    fn of(found: &Captures<'_>) -> Self {
        let part = |name: &str| found.name(name).map(|part| part.as_str());
        let ending = String::from_iter(["again", "extension"].into_iter().filter_map(part));
        Self {
            student: part("student").or(part("id")).unwrap_or_default().trim().into(),
            id: part("id").map(String::from),
            is_late: part("late").is_some(),
            is_repeated: part("again").is_some(),
            // A name such as `..` must stay a name.
            file: part("file")
                .map(|file| paths::name(Path::new(&(file.to_owned() + &ending))))
                .filter(|file| !file.is_empty()),
            serial: part("serial").and_then(|serial| serial.parse().ok()).unwrap_or(0),
        }
    }
}
