//! `generated.toml`: the tests that `generate` has made, what they rest on, and how to make them again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::units::Bytes;
use judge_base::{paths, text};
use judge_format::stamp;
use judge_model::{
    Basis, Doubt, Generation, Generator, Grounds, InputPart, InputPlan, Note, Problem, Program, Recipe, Rulings,
    Standing, Support, Test, Voucher, Witness,
};
use judge_storage::document::Document;
use serde::{Deserialize, Deserializer, Serialize, de};

pub const GENERATED_FILE: &str = "generated.toml";
/// The programs that the tests rest on are copied here, since their owners may edit or delete them.
pub const TRUSTED_FOLDER: &str = "trusted";

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct GeneratedTests {
    pub format: u32,
    /// A digest of the rules in the `input.format` that the tests were made from. Empty if there was none.
    pub digest: String,
    /// Whether outputs are compared by tokens: the site ignored line breaks, and the output is not ASCII art.
    pub compares_tokens: bool,
    pub largest_input: u64,
    /// No input is larger than the samples.
    pub small: bool,
    /// The witness whose outputs are the answer files.
    pub author: usize,
    /// The digest of each file that was weighed as evidence. Any other is new evidence.
    pub seen: BTreeSet<String>,
    /// The fingerprints of the programs that the user has ruled out.
    pub withdrawn: BTreeSet<String>,
    #[serde(skip_serializing_if = "Rulings::is_empty")]
    pub rulings: Rulings,
    /// Why an input that nobody vouches for may be forbidden.
    #[serde(rename = "doubt")]
    pub doubts: Vec<Doubt>,
    #[serde(rename = "witness")]
    pub witnesses: Vec<TrustedProgram>,
    #[serde(rename = "generator")]
    pub generators: Vec<TrustedProgram>,
    pub validator: Option<TrustedProgram>,
    pub checker: Option<TrustedProgram>,
    /// Each file that was copied for those programs, with its digest. One that has changed since is the user's.
    pub copies: BTreeMap<PathBuf, String>,
    /// By their names below `generated/`.
    #[serde(skip_serializing, deserialize_with = "without_retired_plans")]
    pub tests: BTreeMap<String, GeneratedTest>,

    /// Version 0.1 stored its one solution in these two keys.
    #[serde(skip_serializing)]
    pub trusted: Vec<PathBuf>,
    #[serde(skip_serializing)]
    pub language: Option<String>,

    /// Whether the problem's `input.format` still has the rules that the tests were made from.
    #[serde(skip)]
    pub is_current: bool,
    /// Whether a person has also confirmed them.
    #[serde(skip)]
    pub is_confirmed: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrustedProgram {
    pub name: String,
    pub standing: Standing,
    /// Its copied sources. The problem's reference has none.
    pub files: Vec<PathBuf>,
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
}

/// With neither a plan nor a run, the input was found by a search or copied from a collection.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct GeneratedTest {
    pub plan: Option<InputPlan>,
    pub run: Option<SeededRun>,
    /// It was made from the format, although it has no plan.
    #[serde(rename = "found", skip_serializing_if = "std::ops::Not::not")]
    pub is_found: bool,
    /// The digest of its input, if that is too large to be stored. It is made from the plan when needed.
    pub deferred: Option<String>,
    pub rests_on: Support,
    /// The subtasks whose rules it obeys.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SeededRun {
    pub generator: usize,
    pub seed: u64,
}

impl GeneratedTest {
    pub fn is_from_format(&self) -> bool {
        self.plan.is_some() || self.is_found
    }
}

/// Version 0.1 had three more shapes. Their tests stay as they are stored, and are not made again.
fn without_retired_plans<'de, D: Deserializer<'de>>(file: D) -> Result<BTreeMap<String, GeneratedTest>, D::Error> {
    let migrated = |(name, mut test): (String, toml::Table)| {
        let shape = test.get("plan").and_then(|plan| plan.get("shape")?.as_str());
        if matches!(shape, Some("light" | "ladder" | "bundle")) {
            test.remove("plan");
            test.insert("found".into(), true.into());
        }
        let test = test.try_into().map_err(|error| de::Error::custom(format!("test {name}: {error}")))?;
        Ok((name, test))
    };
    BTreeMap::deserialize(file)?.into_iter().map(migrated).collect()
}

impl SeededRun {
    /// `first` is the index, among the problem's generators, of the first that was copied.
    pub fn generation(self, first: usize) -> Generation {
        Generation {
            generator: first + self.generator,
            arguments: vec![self.seed.to_string()],
            ..Generation::default()
        }
    }
}

impl TrustedProgram {
    /// `None` if it has no copy, or that has been deleted.
    pub fn program(&self, problem: &Path) -> Option<Program> {
        let paths = Vec::from_iter(self.files.iter().map(|file| problem.join(file)));
        let (language, flags) = (self.language.clone(), self.flags.clone());
        paths.first()?.exists().then(|| Program { language, flags, paths, ..Program::jury(PathBuf::new()) })
    }
}

impl GeneratedTests {
    /// Empty if the problem has no such file.
    pub fn read(problem: &Problem) -> Result<Self> {
        let path = problem.root.join(GENERATED_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut own: Self = Document::read(&path)?.parse_versioned()?;
        own.migrate();
        ensure!(
            own.is_consistent(),
            "{}: it names a file or a program that the judge cannot have saved; delete it with tests/{} and {TRUSTED_FOLDER}/, and generate again",
            paths::shown(&path),
            Test::GENERATED
        );
        let format = problem.making.input_format.as_deref().map(crate::format_file::read_text).transpose()?;
        own.is_current = format.as_deref().map(stamp::digest_of_meaning).unwrap_or_default() == own.digest;
        own.is_confirmed = own.is_current && format.as_deref().is_some_and(stamp::is_confirmed);
        Ok(own)
    }

    /// Version 0.1 recorded no evidence. One solution wrote all its answers, and its inferred formats are guesses.
    fn migrate(&mut self) {
        if !self.witnesses.is_empty() || (self.tests.is_empty() && self.trusted.is_empty()) {
            return;
        }
        let (files, language) = (std::mem::take(&mut self.trusted), self.language.take());
        let (name, standing) = match files.first() {
            Some(file) => (paths::name(file), Standing::Named),
            None => ("the reference".into(), Standing::Reference),
        };
        self.witnesses.push(TrustedProgram { name, standing, files, language, ..TrustedProgram::default() });
        self.tests.values_mut().for_each(|test| test.rests_on.agree = vec![0]);
    }

    fn is_consistent(&self) -> bool {
        let is_plain = |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let is_copy = |file: &PathBuf| file.starts_with(TRUSTED_FOLDER) && paths::normalized(file) == *file;
        let has_its_programs = |GeneratedTest { run, rests_on, .. }: &GeneratedTest| {
            rests_on.agree.iter().chain(&rests_on.differ).all(|&witness| witness < self.witnesses.len())
                && run.is_none_or(|run| run.generator < self.generators.len())
        };
        self.tests.iter().all(|(name, test)| is_plain(name) && has_its_programs(test))
            && self.programs().flat_map(|own| &own.files).chain(self.copies.keys()).all(is_copy)
    }

    pub fn programs(&self) -> impl Iterator<Item = &TrustedProgram> {
        self.witnesses.iter().chain(&self.generators).chain(&self.validator).chain(&self.checker)
    }

    pub fn is_stale(&self) -> bool {
        !self.is_current && !self.tests.is_empty()
    }

    /// What to tell the user if the tests no longer follow from the format.
    pub fn staleness(&self, problem: &str) -> Option<Note> {
        self.is_stale().then(|| Note::StaleTests { problem: problem.into() })
    }

    /// The copy of the solution that wrote the answers, if it is there.
    pub fn solution(&self, problem: &Path) -> Option<Program> {
        self.witnesses.get(self.author)?.program(problem)
    }

    /// With a line for each test.
    pub fn to_toml(&self) -> Result<String> {
        let line = |(name, test): (&String, &GeneratedTest)| Ok(format!("{name} = {}\n", toml::Value::try_from(test)?));
        let tests = self.tests.iter().map(line).collect::<Result<String>>()?;
        let head = toml::to_string(&Self { format: 1, ..self.clone() })?;
        let comment = "# Written by `judge generate`: what each generated test rests on, and how to make it again.";
        Ok(format!("{comment}\n{head}\n[tests]\n{tests}"))
    }

    fn by_full_name(&self) -> impl Iterator<Item = (String, &GeneratedTest)> {
        self.tests.iter().map(|(name, test)| (format!("{}{name}", Test::GENERATED), test))
    }

    /// The tests that can be made again, whether or not their files are there.
    pub(super) fn planned_names(&self) -> impl Iterator<Item = String> {
        let planned =
            self.by_full_name().filter(|(_, test)| self.is_current && (test.plan.is_some() || test.run.is_some()));
        planned.map(|(name, _)| name)
    }

    /// The tests that have only their answer on disk.
    pub(super) fn deferred_names(&self) -> impl Iterator<Item = String> {
        self.by_full_name().filter(|(_, test)| test.deferred.is_some()).map(|(name, _)| name)
    }

    /// Each of these tests that is among `tests`, with its index there.
    fn among(&self, tests: &[Test]) -> Vec<(usize, &GeneratedTest)> {
        let index_of = |name: &str| tests.binary_search_by(|test| text::natural_order(&test.name, name)).ok();
        self.by_full_name().filter_map(|(name, test)| Some((index_of(&name)?, test))).collect()
    }

    /// The indices in `tests` of the generated tests that belong to a subtask.
    pub(super) fn members(&self, subtask: &str, tests: &[Test]) -> Vec<usize> {
        let belonging =
            self.among(tests).into_iter().filter(|(_, test)| test.subtasks.iter().any(|own| own == subtask));
        belonging.map(|(index, _)| index).collect()
    }

    /// Adds the tests' evidence, recipes and reference to the problem, which then no longer has only samples.
    pub(super) fn add_to(&self, problem: &mut Problem) {
        problem.grounds = Grounds { stand_in: problem.basis == Basis::Samples, ..self.grounds(&problem.root) };
        if self.tests.is_empty() {
            return;
        }
        if problem.grounds.stand_in && !self.small {
            let is_vouched = self.is_confirmed && self.witnesses.iter().any(|own| own.standing.is_known_right());
            problem.basis = if is_vouched { Basis::Authored } else { Basis::Generated };
        }
        problem.notes.extend(self.staleness(&problem.name));
        problem.making.reference = self.solution(&problem.root);

        let first_generator = problem.making.generators.len();
        problem.making.generators.extend(self.generators.iter().map(|own| Generator {
            program: own.program(&problem.root).unwrap_or_else(|| Program::jury(problem.root.join(&own.name))),
            sizes: Vec::new(),
        }));
        for (index, test) in self.among(&problem.tests) {
            problem.tests[index].support = Some(Box::new(self.support_of(test)));
            let by_generator = test.run.map(|run| InputPart::Generated(run.generation(first_generator)));
            if let Some(input) = test.plan.clone().map(InputPart::Planned).or(by_generator).filter(|_| self.is_current)
            {
                let deferred = test.deferred.clone();
                problem.making.recipes.push(Recipe { input: vec![input], deferred, ..Recipe::new(index, None) });
            }
        }
        problem.making.recipes.sort_by_key(|recipe| recipe.test);
        problem
            .grounds
            .notice_open_ties(&Vec::from_iter(problem.tests.iter().filter_map(|test| test.support.as_deref())));
    }

    fn grounds(&self, root: &Path) -> Grounds {
        let witnesses = self.witnesses.iter().map(|own| Witness {
            name: own.name.clone(),
            standing: own.standing,
            program: own.program(root),
        });
        let checker = |is_models: bool| {
            self.checker.as_ref().filter(|own| (own.standing == Standing::Model) == is_models)?.program(root)
        };
        Grounds {
            stand_in: false,
            witnesses: witnesses.collect(),
            input_doubts: if self.is_stale() { vec![Doubt::ChangedFormat] } else { self.doubts.clone() },
            validator: self.validator.as_ref().and_then(|own| own.program(root)),
            checker: checker(false),
            model_checker: checker(true),
            largest_input: Bytes(self.largest_input),
            is_small: self.small,
            has_open_ties: false,
            rulings: self.rulings.clone(),
        }
    }

    /// Since the test was made, a person may have confirmed its format, or corrected it.
    fn support_of(&self, test: &GeneratedTest) -> Support {
        let input = match test.rests_on.input {
            _ if !self.is_current => Voucher::Guess,
            recorded if self.is_confirmed && test.is_from_format() => recorded.max(Voucher::Person),
            recorded => recorded,
        };
        Support { input, ..test.rests_on.clone() }
    }
}

/// The basis of a problem that does not state one, by the names of its tests.
pub fn basis_of(problem: &Problem) -> Basis {
    let is_generated = |test: &Test| test.is_generated() && problem.root.join(GENERATED_FILE).exists();
    let is_sample_or_ours = |test: &Test| {
        test.is_sample
            || is_generated(test)
            || (test.is_added() && problem.storage.tests_folder.is_some() && problem.making.recipes.is_empty())
    };
    if !problem.tests.is_empty() && problem.tests.iter().all(is_sample_or_ours) {
        Basis::Samples
    } else {
        Basis::Authored
    }
}

/// The index that a test of this name has, or would have. `tests` are in natural order.
pub(super) fn place_of(name: &str, tests: &[Test]) -> usize {
    tests.partition_point(|test| text::natural_order(&test.name, name).is_lt())
}
