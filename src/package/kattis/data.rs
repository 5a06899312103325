//! The tree under `data/`: its folders, their settings, and the test cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{ProblemYaml, entries, keys};
use crate::config::Words;
use crate::model::{Comparison, Member, Problem, Spacing, Test};
use crate::package::shared;
use crate::paths::At;
use crate::{caps, encoding, files, paths, text};

/// The keys of a group's or a case's YAML file.
#[derive(Clone, Default)]
pub struct GroupSettings {
    keys: Map<String, Value>,
    pub path: PathBuf,
}

pub struct DataFolder {
    /// Its path under `data/`.
    pub name: String,
    pub own: GroupSettings,
    /// Each key from the nearest folder that sets it.
    pub inherited: Rc<GroupSettings>,
    pub children: Vec<DataNode>,
}

pub enum DataNode {
    Case(usize),
    Folder(DataFolder),
}

pub struct TestCase {
    pub name: String,
    pub settings: Rc<GroupSettings>,
    /// Its place among the problem's tests. Cases that are links to the same files share one test.
    pub test: usize,
}

pub struct DataTree {
    pub root: DataFolder,
    pub cases: Vec<TestCase>,
    /// One for each case, until [`DataTree::assign_tests`].
    pub tests: Vec<Test>,
    /// Whether the groups are described in `testdata.yaml`, as drafts of the new format also did.
    pub is_legacy: bool,
    /// Warnings about files and keys that are ignored.
    pub notes: Vec<String>,
}

impl GroupSettings {
    pub fn has(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.keys.get(key).filter(|value| !value.is_null());
        value.map(T::deserialize).transpose().with_context(|| format!("`{key}`")).at(&self.path)
    }

    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.get::<Words>(key)?.unwrap_or_default().0)
    }

    pub fn validator_arguments(&self, validator: &Path) -> Vec<String> {
        let value = self.keys.get("input_validator_args").or(self.keys.get("input_validator_flags"));
        let value = value.and_then(|value| match value {
            Value::Object(by_name) => by_name.get(&paths::name(validator)).or(by_name.get(&paths::stem(validator))),
            _ => Some(value),
        });
        value.and_then(|value| Words::deserialize(value).ok()).unwrap_or_default().0
    }

    fn read(path: PathBuf, constants: &[(String, String)]) -> Result<Self> {
        let text = if path.exists() { encoding::read(&path)? } else { return Ok(Self { keys: Map::new(), path }) };
        let text = constants.iter().fold(text, |text, (name, value)| text.replace(name, value));
        Ok(Self { keys: shared::parse_yaml(&text).at(&path)?, path })
    }

    fn over(&self, base: &Rc<Self>) -> Rc<Self> {
        if self.keys.is_empty() {
            return base.clone();
        }
        Rc::new(Self {
            keys: base.keys.clone().into_iter().chain(self.keys.clone()).collect(),
            path: self.path.clone(),
        })
    }
}

struct DataReader<'a> {
    meta: &'a ProblemYaml,
    problem: &'a Problem,
    cases: Vec<TestCase>,
    tests: Vec<Test>,
    has_testdata_yaml: bool,
    folders: usize,
    notes: Vec<String>,
    /// Answers that have no input.
    orphans: Vec<PathBuf>,
}

impl DataTree {
    pub fn read(meta: &ProblemYaml, problem: &Problem) -> Result<Self> {
        let mut reader = DataReader {
            meta,
            problem,
            cases: Vec::new(),
            tests: Vec::new(),
            has_testdata_yaml: false,
            folders: 0,
            notes: Vec::new(),
            orphans: Vec::new(),
        };
        let root = reader.folder(&problem.root.join("data"), &Rc::default(), &mut Vec::new())?;
        reader.notes.extend(shared::left_out_note(&problem.root, &reader.orphans, "unpaired file"));
        if problem.root.join("generators").is_dir() && !reader.cases.iter().any(|case| case.name.starts_with("secret/"))
        {
            reader.notes.push("data/secret is empty, and running generators/ is not supported".into());
        }
        Ok(Self {
            root,
            cases: reader.cases,
            tests: reader.tests,
            is_legacy: meta.is_legacy() || reader.has_testdata_yaml,
            notes: reader.notes,
        })
    }

    /// Gives the problem its tests, in natural order and once each, and points its groups at them.
    pub fn assign_tests(&mut self, problem: &mut Problem) {
        let mut tests: Vec<(usize, Test)> = std::mem::take(&mut self.tests).into_iter().enumerate().collect();
        tests.sort_by(|(_, a), (_, b)| text::natural_order(&a.name, &b.name));
        let mut by_files: HashMap<[PathBuf; 2], Vec<usize>> = HashMap::new();
        for (case, test) in tests {
            let twins = by_files
                .entry([&test.input, &test.answer].map(|path| path.canonicalize().unwrap_or(path.clone())))
                .or_default();
            let twin = twins.iter().copied().find(|&twin| problem.tests[twin].options == test.options);
            self.cases[case].test = twin.unwrap_or_else(|| {
                twins.push(problem.tests.len());
                problem.tests.push(test);
                problem.tests.len() - 1
            });
        }
        for member in problem.scoring.groups.iter_mut().flat_map(|group| &mut group.members) {
            if let Member::Test { test, .. } = member {
                *test = self.cases[*test].test;
            }
        }
    }
}

impl DataFolder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            DataNode::Folder(folder) => Some(folder),
            DataNode::Case(_) => None,
        })
    }

    /// Every case below it.
    pub fn cases(&self) -> Vec<usize> {
        let cases = self.children.iter().flat_map(|child| match child {
            DataNode::Folder(folder) => folder.cases(),
            DataNode::Case(case) => vec![*case],
        });
        cases.collect()
    }
}

impl DataReader<'_> {
    /// `above` holds the real paths of the folders that lead here.
    fn folder(&mut self, path: &Path, base: &Rc<GroupSettings>, above: &mut Vec<PathBuf>) -> Result<DataFolder> {
        let real = path.canonicalize().unwrap_or_default();
        ensure!(!above.contains(&real), "{}: this link makes a loop", paths::shown(path));
        ensure!(
            above.len() < caps::NESTING,
            "{}: folders are nested more than {} deep",
            paths::shown(path),
            caps::NESTING
        );
        self.folders += 1;
        shared::check_counts(self.cases.len(), self.folders).at(&self.problem.root)?;

        let is_draft = self.meta.problem_format_version.0.starts_with("2023");
        let is_old = self.meta.is_legacy() || (is_draft && path.join("testdata.yaml").exists());
        self.has_testdata_yaml |= is_old;
        let [used, other] =
            if is_old { ["testdata.yaml", "test_group.yaml"] } else { ["test_group.yaml", "testdata.yaml"] }
                .map(|name| path.join(name));
        if other.exists() {
            self.notes.push(format!("{} is ignored: it is not of this problem_format_version", paths::shown(&other)));
        }
        let own = GroupSettings::read(used, &self.problem.build_context.constants)?;
        self.notes.extend(shared::unknown_keys(&own.path, own.keys.keys(), keys::GROUP));
        let (inherited, is_root) = (own.over(base), above.is_empty());
        let mut children = Vec::new();
        above.push(real);
        for entry in entries(path)? {
            if is_root && !["sample", "secret"].contains(&&*paths::name(&entry)) {
                continue;
            }
            match paths::extension(&entry).as_str() {
                "files" => {}
                _ if entry.is_dir() => children.push(DataNode::Folder(self.folder(&entry, &inherited, above)?)),
                "in" => children.push(DataNode::Case(self.case(&entry, &inherited)?)),
                "ans" if entry.with_extension("in").symlink_metadata().is_err() => self.orphans.push(entry),
                _ => {}
            }
        }
        above.pop();
        Ok(DataFolder { name: paths::below(&self.problem.root.join("data"), path), own, inherited, children })
    }

    fn case(&mut self, input: &Path, inherited: &Rc<GroupSettings>) -> Result<usize> {
        let name = paths::below(&self.problem.root.join("data"), &input.with_extension(""));
        let settings = if self.meta.is_legacy() {
            inherited.clone()
        } else {
            GroupSettings::read(input.with_extension("yaml"), &[])?.over(inherited)
        };
        let mut test = Test::new(&name, input, input.with_extension("ans"));
        test.is_sample = name.starts_with("sample/");

        let global = self.meta.validator_flags.clone().unwrap_or_default().0;
        let flags =
            [global, settings.words("output_validator_flags")?, settings.words("output_validator_args")?].concat();
        let options = test.options_mut();
        options.solution_arguments = settings.words("args")?;
        if !self.problem.task.has_jury() {
            options.comparison = Some(
                default_validator(&flags)
                    .with_context(|| format!("{}: test {name}", paths::shown(&self.problem.root)))?,
            );
        } else {
            options.checker_arguments = flags;
        }
        let folder = input.with_extension("files");
        if folder.is_dir() {
            options.files = files::descendants(&folder)?
                .into_iter()
                .map(|path| (paths::below(&folder, &path).into(), path))
                .collect();
        }
        self.cases.push(TestCase { name, settings, test: 0 });
        self.tests.push(test);
        Ok(self.cases.len() - 1)
    }
}

fn default_validator(flags: &[String]) -> Result<Comparison> {
    let mut rules = Comparison { spacing: Spacing::Tokens, ignores_case: true, keeps_bom: true, tolerance: None };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => rules.ignores_case = false,
            "space_change_sensitive" => rules.spacing = Spacing::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let value: f64 = flags
                    .next()
                    .and_then(|value| value.parse().ok())
                    .with_context(|| format!("`{flag}` needs a number"))?;
                let tolerance = rules.tolerance.get_or_insert_default();
                tolerance.absolute = if flag.contains("relative") { tolerance.absolute } else { value };
                tolerance.relative = if flag.contains("absolute") { tolerance.relative } else { value };
            }
            _ => bail!("the default output validator has no flag `{flag}`"),
        }
    }
    Ok(rules)
}
