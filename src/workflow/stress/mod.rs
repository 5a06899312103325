//! Looks for an input that a solution fails on, and makes it small.

mod edits;
mod shrink;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

use crate::build::{
    Executable, {self},
};
use crate::cache::CacheKey;
use crate::files;
use crate::host::{Event, Host};
use crate::model::{Generation, Generator, Problem, Program, Test, TestResult, Verdict};
use crate::paths::At;
use crate::platform::interrupt;
use crate::task::{Contestant, PreparedProblem};
use crate::workflow::{
    Validators, {self},
};

pub struct StressOptions {
    pub solution: Program,
    pub reference: Option<Program>,
    pub generators: Vec<Generator>,
    pub first_seed: u64,
    pub runs: usize,
    pub search_time: Duration,
    pub shrink_time: Duration,
}

pub enum Conclusion {
    Passed {
        runs: usize,
    },
    Failed {
        seed: u64,
        generated_size: u64,
        smallest: Candidate,
    },
    /// The generator, the reference or the jury failed, on this input or while making it.
    Broken {
        seed: u64,
        error: anyhow::Error,
        candidate: Candidate,
    },
}

/// An input in a folder of its own, with what came of it.
pub struct Candidate {
    pub test: Test,
    pub result: TestResult,
    _folder: TempDir,
}

impl Candidate {
    pub fn size(&self) -> u64 {
        files::size(&self.test.input)
    }

    /// Leaves the input in the cache, with its answer beside it, and returns its path.
    pub fn keep(&self, host: &Host) -> Result<PathBuf> {
        let (folder, mut hasher) = (host.cache.temporary()?, blake3::Hasher::new());
        for (file, name) in self.files(Path::new("stress")) {
            hasher.update_reader(files::open(file)?)?;
            files::copy(file, &folder.path().join(name))?;
        }
        let key = CacheKey::new("found", hasher.finalize().as_bytes());
        let entry = host.cache.get(&key).map_or_else(|| host.cache.put(&key, folder, Vec::new()), Ok)?;
        let path = entry.path.join("stress.in");
        host.cache.hold(entry);
        Ok(path)
    }

    /// Makes it one of a problem's tests, under a name that is free, and returns that name.
    pub fn add_to(&self, problem: &Problem) -> Result<String> {
        let folder = problem.tests_folder.as_ref().context("this problem's tests cannot be added to")?;
        let is_free = |name: &String| {
            ["in", "out"]
                .iter()
                .all(|extension| folder.join(name).with_extension(extension).symlink_metadata().is_err())
        };
        let name = (1..).map(|number: u32| format!("stress-{number}")).find(is_free).context("no name is free")?;
        // The answer goes first, so that there is never an input without one.
        for (file, path) in self.files(&folder.join(&name)).rev() {
            files::draft(&path, files::open(file)?)?
                .persist_noclobber(&path)
                .map_err(|failed| failed.error)
                .at(&path)?;
        }
        Ok(name)
    }

    /// The files that it has, each with its path as a test called `name`.
    fn files(&self, name: &Path) -> impl DoubleEndedIterator<Item = (&PathBuf, PathBuf)> {
        [(&self.test.input, name.with_extension("in")), (&self.test.answer, name.with_extension("out"))]
            .into_iter()
            .filter(|(file, _)| file.exists())
    }
}

/// One way to get inputs from seeds.
struct InputSource<'a> {
    generator: &'a Executable,
    size: &'a [String],
}

struct StressTest<'a> {
    host: &'a Host,
    prepared: &'a PreparedProblem,
    solution: Contestant<'a>,
    reference: Option<Contestant<'a>>,
    validators: Validators<'a>,
    /// From the smallest inputs to the largest.
    sources: Vec<InputSource<'a>>,
    workers: usize,
}

pub fn stress(host: &Host, prepared: &PreparedProblem, options: &StressOptions) -> Result<Conclusion> {
    let problem = &*prepared.problem;
    ensure!(!options.generators.is_empty(), "{} has no generator; pass one with --gen FILE", problem.name);
    ensure!(options.reference.is_some() || !problem.task.needs_answers(), problem.lacks_reference("--against"));
    let building = host.begin("Building", None);
    let programs: Vec<&Program> = [&options.solution].into_iter().chain(&options.reference).collect();
    let memory = host.config.compile_limits.memory;
    let solutions = host.map(memory, &programs, |program| build::solution(host, problem, program))?;
    let generators =
        host.map(memory, &options.generators, |generator| build::jury(host, problem, &generator.program))?;
    let sources = options.generators.iter().zip(&generators).flat_map(|(declared, generator)| {
        let sizes = declared.sizes.iter().map(Vec::as_slice).chain(declared.sizes.is_empty().then_some(&[][..]));
        sizes.map(move |size| InputSource { generator, size })
    });
    let stress = StressTest {
        host,
        prepared,
        solution: Contestant::new(host, prepared, &solutions[0]),
        reference: solutions.get(1).map(|reference| Contestant::new(host, prepared, reference)),
        validators: Validators::build(host, problem)?,
        sources: sources.collect(),
        workers: host.workers(problem.limits.memory),
    };
    drop(building);

    match stress.search(options)? {
        Conclusion::Failed { seed, generated_size, smallest } => Ok(Conclusion::Failed {
            seed,
            generated_size,
            smallest: shrink::shrink(&stress, smallest, seed, options.shrink_time),
        }),
        other => Ok(other),
    }
}

impl StressTest<'_> {
    fn search(&self, options: &StressOptions) -> Result<Conclusion> {
        let _phase = self.host.begin("Stress testing", Some(options.runs).filter(|&runs| runs != usize::MAX));
        let started = Instant::now();
        let found = self.host.search(self.workers, options.runs, |index| {
            if started.elapsed() > options.search_time {
                return Ok(Some(Conclusion::Passed { runs: index }));
            }
            let seed = options.first_seed.wrapping_add(index as u64);
            let mut candidate = self.new_candidate()?;
            let outcome = self
                .generate(self.source_of(seed), seed, &candidate.test.input)
                .and_then(|()| self.judge(&mut candidate));
            interrupt::check()?;
            self.host.emit(Event::Advanced(1));
            Ok(match outcome {
                Err(error) => Some(Conclusion::Broken { seed, error, candidate }),
                Ok(verdict) if verdict.is_pass() => None,
                Ok(_) => Some(Conclusion::Failed { seed, generated_size: candidate.size(), smallest: candidate }),
            })
        })?;
        Ok(found.unwrap_or(Conclusion::Passed { runs: options.runs }))
    }

    /// The seed alone chooses the source, so that it reproduces its input.
    fn source_of(&self, seed: u64) -> usize {
        (seed.wrapping_sub(1) % self.sources.len() as u64) as usize
    }

    fn generate(&self, source: usize, seed: u64, to: &Path) -> Result<()> {
        let InputSource { generator, size } = self.sources[source];
        let how = Generation { arguments: [&[seed.to_string()], size].concat(), ..Generation::default() };
        workflow::generate(self.host, generator, &how, to)
    }

    fn new_candidate(&self) -> Result<Candidate> {
        let folder = self.host.cache.temporary()?;
        let mut test = Test::new("stress", folder.path().join("input"), folder.path().join("answer"));
        // What the checker is told for the problem's last test, it is told for this one.
        test.options = self.prepared.problem.tests.last().and_then(|last| last.options.clone());
        Ok(Candidate { test, result: TestResult::default(), _folder: folder })
    }

    /// Validates a candidate's input, has the reference answer it, and judges the solution on it.
    fn judge(&self, candidate: &mut Candidate) -> Result<Verdict> {
        if let Some(rejection) = self.validators.rejection(&candidate.test.input)? {
            return Err(anyhow!(rejection)).context("the generator made an invalid input");
        }
        self.reference.map(|reference| workflow::make_answer(reference, &candidate.test)).transpose()?;
        candidate.result = self.solution.judge(&mut *self.host.runner()?, &candidate.test)?;
        Ok(candidate.result.verdict)
    }
}
