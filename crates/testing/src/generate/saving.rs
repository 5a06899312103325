//! Replaces a problem's generated tests, and the copies of the programs that they rest on, in one transaction.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_base::paths;
use judge_engine::build::Sources;
use judge_engine::host::Host;
use judge_format::stamp;
use judge_model::{Problem, Standing, Test};
use judge_problems::package::{GENERATED_FILE, GeneratedTests, TRUSTED_FOLDER, TrustedProgram};
use judge_storage::files;
use judge_storage::locks::FolderLock;
use judge_storage::transaction::Transaction;

use super::format::FormatText;
use super::inputs::MadeTest;
use crate::evidence::exhibit::Exhibit;
use crate::evidence::materials::{Materials, own_reference};

#[derive(Debug, thiserror::Error)]
#[error("another command has changed its generated tests meanwhile; try again")]
pub struct ChangedMeanwhile;

/// A change to a problem's generated tests. No judge reads the problem until it is committed or dropped.
pub struct Replacement<'a> {
    host: &'a Host,
    problem: &'a Problem,
    earlier: &'a GeneratedTests,
    transaction: Transaction,
    /// The tests' folder, within the problem's.
    folder: &'a Path,
    /// For each file that the problem will have, the file to copy it from.
    origins: BTreeMap<PathBuf, PathBuf>,
    /// The earlier tests, and the earlier copies that nobody has edited since.
    replaceable: BTreeSet<PathBuf>,
    pub new: GeneratedTests,
}

impl<'a> Replacement<'a> {
    /// `earlier` is what the change was worked out from. `new` starts with no tests and no programs.
    pub fn begin(
        host: &'a Host,
        problem: &'a Problem,
        earlier: &'a GeneratedTests,
        new: GeneratedTests,
    ) -> Result<Self> {
        let folder = problem.storage.tests_folder.as_ref().context("there is no folder for tests")?;
        let transaction = Transaction::under(FolderLock::exclusive(&[&problem.root, folder])?.into(), &problem.root)?;
        ensure!(GeneratedTests::read(problem)?.to_toml()? == earlier.to_toml()?, ChangedMeanwhile);
        let folder = folder.strip_prefix(&problem.root)?;
        // The user may have made one of the copies the problem's reference, or its checker.
        let juries = problem.task.juries().into_iter().map(|jury| &jury.program);
        let own_juries = juries.filter(|&own| Some(own) != problem.grounds.checker.as_ref());
        let adopted = Vec::from_iter(own_juries.chain(own_reference(problem, earlier)).map(|own| own.path()));
        let is_as_copied = |(name, old): &(&PathBuf, &String)| {
            let place = problem.root.join(name);
            !adopted.contains(&&place) && files::short_digest(&place).is_ok_and(|now| now == **old)
        };
        let copies = earlier.copies.iter().filter(is_as_copied).map(|(name, _)| name.clone());
        let replaceable = earlier.tests.keys().flat_map(|name| files_of(folder, name)).chain(copies).collect();
        Ok(Self { host, problem, earlier, transaction, folder, origins: BTreeMap::new(), replaceable, new })
    }

    pub fn add_tests(&mut self, tests: &[MadeTest]) {
        for (MadeTest { test, record, .. }, number) in tests.iter().zip(1..) {
            let name = format!("{number:00$}", tests.len().to_string().len());
            let made = [test.input.clone(), test.answer.clone()];
            let copies = files_of(self.folder, &name)
                .into_iter()
                .zip(made)
                .filter(|(_, made)| record.deferred.is_none() || *made != test.input);
            self.origins.extend(copies.filter(|(_, made)| made.exists()));
            self.new.largest_input = self.new.largest_input.max(files::size(&test.input));
            self.new.tests.insert(name, record.clone());
        }
    }

    pub fn add_programs(
        &mut self,
        Materials { solutions, generators, validator, checker, .. }: &Materials,
    ) -> Result<()> {
        // The copies that stay where they are come first, so that no new one takes their place.
        let all = || solutions.iter().chain(generators).chain(validator).chain(checker);
        let staying = Vec::from_iter(all().filter(|own| self.is_copy(own)));
        staying.into_iter().try_for_each(|own| self.copy(own).map(drop))?;
        self.new.witnesses = solutions.iter().map(|own| self.copy(own)).collect::<Result<_>>()?;
        self.new.generators = generators.iter().map(|own| self.copy(own)).collect::<Result<_>>()?;
        self.new.validator = validator.as_ref().map(|own| self.copy(own)).transpose()?;
        self.new.checker = checker.as_ref().map(|own| self.copy(own)).transpose()?;
        Ok(())
    }

    pub fn add_format(&mut self, described: &FormatText) -> Result<()> {
        self.new.digest = stamp::digest_of_meaning(&described.text);
        if described.is_new()? {
            self.transaction.write(judge_format::FILE.as_ref(), described.text.as_bytes())?;
        }
        Ok(())
    }

    /// Leaves all earlier files where they are, but for those of the tests that `new` no longer has.
    pub fn keep_the_rest(&mut self) {
        let gone = self.earlier.tests.keys().filter(|name| !self.new.tests.contains_key(*name));
        self.replaceable = gone.flat_map(|name| files_of(self.folder, name)).collect();
    }

    pub fn commit(self) -> Result<()> {
        for (name, origin) in self.origins.iter().filter(|(name, origin)| self.problem.root.join(name) != **origin) {
            self.host.cancellation.check()?;
            let place = paths::shown(&self.problem.root.join(name));
            ensure!(self.may_write(name, origin), "{place} is in the way, and is not as the judge left it; move it");
            self.transaction.write(name, files::open(origin)?)?;
        }
        let unneeded = self.replaceable.iter().filter(|name| !self.origins.contains_key(*name));
        unneeded.into_iter().try_for_each(|name| self.transaction.remove(name))?;
        self.transaction.write(GENERATED_FILE.as_ref(), self.new.to_toml()?.as_bytes())?;
        self.transaction.commit()
    }

    fn is_copy(&self, exhibit: &Exhibit) -> bool {
        exhibit.standing != Standing::Reference
            && exhibit.program.path().starts_with(self.problem.root.join(TRUSTED_FOLDER))
    }

    /// Puts a program in `trusted/`, or in a numbered folder there if one of its names is taken.
    fn copy(&mut self, exhibit: &Exhibit) -> Result<TrustedProgram> {
        let Exhibit { name, standing, program, .. } = exhibit;
        let mut record = TrustedProgram { name: name.clone(), standing: *standing, ..TrustedProgram::default() };
        if *standing == Standing::Reference {
            return Ok(record);
        }
        let sources = Sources::gather(&self.host.config, &self.problem.build_context, program)?;
        (record.language, record.flags) = (Some(sources.language.name.clone()), program.flags.clone());
        let numbered = (2..).map(|number| Path::new(TRUSTED_FOLDER).join(number.to_string()));
        let has_room =
            |folder: &PathBuf| sources.files.iter().all(|(name, own)| self.is_free(&folder.join(name), &own.origin));
        let folder = [TRUSTED_FOLDER.into()].into_iter().chain(numbered).find(has_room).expect("some number is free");
        for (name, source) in &sources.files {
            let staying = source.origin.strip_prefix(&self.problem.root).ok().filter(|_| self.is_copy(exhibit));
            let copy = staying.filter(|own| own.starts_with(TRUSTED_FOLDER)).map_or(folder.join(name), PathBuf::from);
            if source.is_unit {
                record.files.insert(if *name == sources.entry { 0 } else { record.files.len() }, copy.clone());
            }
            // A copy that the user has edited keeps its old digest, and so stays theirs.
            let old = self.earlier.copies.get(&copy).filter(|_| staying.is_some()).cloned();
            self.new.copies.insert(copy.clone(), old.map_or_else(|| files::short_digest(&source.origin), Ok)?);
            self.origins.insert(copy, source.origin.clone());
        }
        Ok(record)
    }

    fn is_free(&self, name: &Path, origin: &Path) -> bool {
        self.origins.get(name).map_or_else(|| self.may_write(name, origin), |taken| files::are_equal(taken, origin))
    }

    fn may_write(&self, name: &Path, origin: &Path) -> bool {
        let place = self.problem.root.join(name);
        self.replaceable.contains(name) || !place.exists() || files::are_equal(&place, origin)
    }
}

fn files_of(folder: &Path, name: &str) -> [PathBuf; 2] {
    ["in", "out"].map(|extension| folder.join(format!("{}{name}.{extension}", Test::GENERATED)))
}
