//! Collects a problem's evidence: what earlier tests rested on, what the user adds, and what the collections hold.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use judge_base::paths;
use judge_collection::Holdings;
use judge_engine::host::Host;
use judge_model::{Doubt, Problem, Program, Standing};
use judge_problems::package::{GeneratedTests, NATIVE_FILE, TrustedProgram};
use judge_problems::prepare::borrowed;
use judge_statement::source;
use judge_storage::files;

use super::exhibit::{Exhibit, UnusedProgram, UnusedReason};
use crate::checks::known::{accepted_solutions, samples};

/// A collection's C++ programs include all of testlib. With these flags they compile in a third of the time.
const QUICK_BUILD: [&str; 2] = ["-O1", "-fwhole-program"];

/// What the user adds to a problem's evidence, and takes from it.
#[derive(Default)]
pub struct EvidenceChange {
    pub with: Vec<NewWitness>,
    /// The names of programs to withdraw for good.
    pub without: Vec<String>,
}

pub struct NewWitness {
    pub name: String,
    pub program: Program,
    pub standing: Standing,
}

#[derive(Default)]
pub struct Materials {
    /// The most trusted first, and among equals the oldest.
    pub solutions: Vec<Exhibit>,
    pub generators: Vec<Exhibit>,
    /// Generators that take no seed.
    pub single_generators: Vec<Exhibit>,
    pub inputs: Vec<PathBuf>,
    pub validator: Option<Exhibit>,
    /// The rules that the validator says it has guessed.
    pub validator_guesses: Vec<Doubt>,
    pub checker: Option<Exhibit>,
    pub unused: Vec<UnusedProgram>,
    /// The fingerprints of the programs that must not be used.
    pub withdrawn: BTreeSet<String>,
}

/// The problem's reference, unless that is only the copy of a witness.
pub fn own_reference<'a>(problem: &'a Problem, earlier: &GeneratedTests) -> Option<&'a Program> {
    problem.making.reference.as_ref().filter(|&own| Some(own) != earlier.solution(&problem.root).as_ref())
}

/// The digest of each file that could change which tests are made, apart from the format.
pub fn digests(problem: &Problem, holdings: &Holdings) -> BTreeSet<String> {
    let Holdings { solutions, generators, single_generators, inputs, validator, checker, .. } = holdings;
    let mut all = vec![problem.root.join(NATIVE_FILE)];
    all.extend(source::find(&problem.root).ok().flatten().map(|statement| statement.path));
    all.extend(samples(problem).flat_map(|test| [test.input.clone(), test.answer.clone()]));
    all.extend(declared_solutions(problem).map(|program| program.path().clone()));
    all.extend(solutions.iter().map(|found| found.path.clone()));
    all.extend(generators.iter().chain(single_generators).chain(inputs).chain(validator).chain(checker).cloned());
    all.iter().filter_map(|path| files::short_digest(path).ok()).collect()
}

fn declared_solutions(problem: &Problem) -> impl Iterator<Item = Program> {
    accepted_solutions(problem).into_iter().filter(|own| Some(own) != problem.making.reference.as_ref())
}

impl Materials {
    /// The problem must be able to import from the collections.
    pub fn collect(
        host: &Host,
        problem: &Problem,
        earlier: &GeneratedTests,
        holdings: Holdings,
        change: &EvidenceChange,
    ) -> Result<Self> {
        let mut collector = Collector { host, problem, unused: Vec::new() };
        let mut all = Self {
            solutions: collector.solutions(earlier, &holdings, &change.with)?,
            generators: collector.tools(&earlier.generators, &holdings.generators),
            single_generators: collector.tools(&[], &holdings.single_generators),
            inputs: holdings.inputs,
            withdrawn: earlier.withdrawn.clone(),
            ..Self::default()
        };
        if problem.declared.validators.is_empty() {
            all.validator = collector.tools(earlier.validator.as_slice(), holdings.validator.as_slice()).pop();
            all.validator_guesses = match holdings.validator {
                Some(_) => holdings.validator_guesses.into_iter().map(Doubt::ValidatorGuess).collect(),
                None => earlier.doubts.iter().filter(|own| matches!(own, Doubt::ValidatorGuess(_))).cloned().collect(),
            };
        }
        if borrowed::wants_checker(problem) {
            all.checker = collector.tools(earlier.checker.as_slice(), holdings.checker.as_slice()).pop();
        }
        all.unused = collector.unused;
        all.withdraw(&change.without)?;
        Ok(all)
    }

    /// Whether there are inputs to be had without a format.
    pub fn has_inputs(&self) -> bool {
        !(self.generators.is_empty() && self.single_generators.is_empty() && self.inputs.is_empty())
    }

    fn programs(&self) -> impl Iterator<Item = &Exhibit> {
        let generators = self.generators.iter().chain(&self.single_generators);
        self.solutions.iter().chain(generators).chain(&self.validator).chain(&self.checker)
    }

    /// Takes out the programs with these names, and copies of any that was withdrawn, unless the user has given those.
    fn withdraw(&mut self, names: &[String]) -> Result<()> {
        let (mut withdrawn, mut named) = (self.withdrawn.clone(), Vec::new());
        for name in names {
            let listed = |all: Vec<&Exhibit>| Vec::from_iter(all.iter().map(|own| &*own.name)).join(", ");
            let mut called = Vec::from_iter(self.programs().filter(|own| own.is_called(name)));
            if let Some(&exact) = called.iter().find(|own| own.name == *name) {
                called = vec![exact];
            }
            match called[..] {
                [] => {
                    let in_use = self.programs().filter(|own| !withdrawn.contains(&own.likeness.fingerprint()));
                    bail!("no test rests on `{name}`; the programs are: {}", listed(in_use.collect()))
                }
                [only] => {
                    ensure!(
                        only.standing != Standing::Reference,
                        "{name} is the reference; change it in {NATIVE_FILE}"
                    );
                    withdrawn.insert(only.likeness.fingerprint());
                    named.push(only.name.clone());
                }
                _ => bail!("`{name}` could be any of {}", listed(called)),
            }
        }
        let is_out = |own: &Exhibit| {
            named.contains(&own.name) || (!own.is_required() && withdrawn.contains(&own.likeness.fingerprint()))
        };
        for list in [&mut self.solutions, &mut self.generators, &mut self.single_generators] {
            list.retain(|own| !is_out(own));
        }
        self.validator.take_if(|own| is_out(own));
        self.checker.take_if(|own| is_out(own));
        self.withdrawn = withdrawn;
        Ok(())
    }
}

struct Collector<'a> {
    host: &'a Host,
    problem: &'a Problem,
    unused: Vec<UnusedProgram>,
}

impl Collector<'_> {
    fn solutions(
        &mut self,
        earlier: &GeneratedTests,
        holdings: &Holdings,
        given: &[NewWitness],
    ) -> Result<Vec<Exhibit>> {
        let (host, problem) = (self.host, self.problem);
        let name_of = |program: &Program| paths::below(&host.config.root, program.path());
        let mut all = self.stored(&earlier.witnesses);
        if let Some(reference) = own_reference(problem, earlier) {
            join(&mut all, Exhibit::new(host, problem, name_of(reference), reference.clone(), Standing::Reference)?);
        }
        for program in declared_solutions(problem) {
            self.add(&mut all, name_of(&program), program, Standing::Accepted);
        }
        for found in &holdings.solutions {
            let program = Program { language: found.language.clone(), ..Program::jury(found.path.clone()) };
            let standing = if found.is_curated { Standing::Accepted } else { Standing::Unconfirmed };
            self.add(&mut all, found.name.clone(), program, standing);
        }
        for NewWitness { name, program, standing } in given {
            let exhibit = Exhibit::new(host, problem, name.clone(), program.clone(), *standing)?;
            join(&mut all, Exhibit { is_new: true, ..exhibit });
        }
        all.sort_by_key(|own| Reverse(own.standing));
        Ok(all)
    }

    /// Generators, validators or checkers: the stored ones, and then those that a collection has now.
    fn tools(&mut self, stored: &[TrustedProgram], found: &[PathBuf]) -> Vec<Exhibit> {
        let mut all = self.stored(stored);
        for path in found {
            self.add(&mut all, paths::name(path), quickly_built(path), Standing::Accepted);
        }
        all
    }

    fn stored(&mut self, stored: &[TrustedProgram]) -> Vec<Exhibit> {
        let mut all = Vec::new();
        for own in stored {
            if let Some(program) = own.program(&self.problem.root) {
                self.add(&mut all, own.name.clone(), program, own.standing);
            }
        }
        all
    }

    fn add(&mut self, all: &mut Vec<Exhibit>, name: String, program: Program, standing: Standing) {
        match Exhibit::new(self.host, self.problem, name.clone(), program, standing) {
            Ok(exhibit) => join(all, exhibit),
            Err(error) => self.unused.push(UnusedProgram { name, reason: UnusedReason::Failed(error) }),
        }
    }
}

/// A program with a known name is a newer version, and takes the place of the older.
fn join(all: &mut Vec<Exhibit>, new: Exhibit) {
    match all.iter_mut().find(|known| known.name == new.name) {
        Some(known) => *known = Exhibit { standing: known.standing.max(new.standing), ..new },
        None => all.push(new),
    }
}

fn quickly_built(path: &Path) -> Program {
    let flags = QUICK_BUILD.iter().filter(|_| paths::extension(path) == "cpp").map(|&flag| flag.into());
    Program { flags: flags.collect(), ..Program::jury(path.into()) }
}
