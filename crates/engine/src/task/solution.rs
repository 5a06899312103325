//! Starting a solution: its limits, its options and the files in its working folder.

use std::path::Path;

use anyhow::Result;
use judge_base::caps;
use judge_base::units::Bytes;
use judge_model::{Limits, Problem, Task, Test, TestResult, Usage};
use judge_sandbox::{Launch, Outcome, Role};
use judge_storage::files;

use crate::build::Executable;

/// How far past its time limit a solution runs, to tell a near miss from an endless loop.
pub const OVERTIME: f64 = 1.2;
/// A site's machine may be this much faster, so on a generated input only a slower run fails for sure.
pub const SITE_SPEED: f64 = 2.0;

/// How a solution is run, where that differs from what its problem says.
#[derive(Clone, Copy)]
pub struct ExecutionOptions {
    /// Replaces the problem's limits, and the language's extra time and memory.
    pub limits: Option<Limits>,
    /// The solution is stopped at this many times the time limit.
    pub overtime: f64,
    /// The memory that the stack and a runtime's heap are sized for, if that is not the memory limit.
    pub told_memory: Option<Bytes>,
    /// The output is not judged, and is saved as the test's answer.
    pub writes_answer: bool,
    /// Every test gets evidence, with its input, output, answer and standard error whole.
    pub keeps_evidence: bool,
    /// On a test of the caller's own too, an output that only a checker could judge is `UNSURE`.
    pub doubts_output: bool,
    /// The judge made the input, and the site may never give one as hard.
    pub is_generated: bool,
}

impl Default for ExecutionOptions {
    fn default() -> Self {
        Self {
            limits: None,
            overtime: OVERTIME,
            told_memory: None,
            writes_answer: false,
            keeps_evidence: false,
            doubts_output: false,
            is_generated: false,
        }
    }
}

/// A built solution, with the limits and options that it is run under.
#[derive(Clone, Copy)]
pub struct SolutionSetup<'a> {
    pub executable: &'a Executable,
    pub limits: Limits,
    pub options: ExecutionOptions,
}

impl<'a> SolutionSetup<'a> {
    pub fn new(problem: &Problem, executable: &'a Executable, options: ExecutionOptions) -> Self {
        Self {
            executable,
            limits: options.limits.unwrap_or_else(|| executable.language().limits_for(problem)),
            options,
        }
    }

    pub fn launch(self, task: &Task, folder: &Path) -> Launch {
        let Self { executable, limits, options } = self;
        let told = Limits { memory: options.told_memory.unwrap_or(limits.memory), ..limits };
        let mut launch = executable.launch(Role::Solution, folder, told);
        launch.limits.memory = limits.memory;
        let least_overtime = if options.is_generated { SITE_SPEED * OVERTIME } else { 0.0 };
        launch.limits.cpu = limits.time.mul_f64(options.overtime.max(least_overtime));
        if options.keeps_evidence {
            launch.limits.log = caps::SHOWN_SIZE;
        }
        launch.may_fork |= task.allows_processes;
        if let Some(property) = task.java_property
            && let Some(at) = launch.command.iter().position(|word| word == "-DONLINE_JUDGE=true")
        {
            launch.command.insert(at, property.into());
        }
        launch
    }
}

/// Fills the working folder of a solution or a validator: with its own files if the task says so, then with the test's.
pub fn place_files(launch: &mut Launch, task: &Task, program: &Executable, test: &Test) -> Result<()> {
    let own = task.places_program_files.then(|| program.several_files()).into_iter().flatten();
    own.chain(test.options().files.iter().cloned()).try_for_each(|(name, origin)| place(launch, &name, &origin))
}

/// Copies a file into a program's working folder. It does not count towards the program's disk limit.
pub fn place(launch: &mut Launch, name: &Path, origin: &Path) -> Result<()> {
    launch.limits.disk.0 += files::size(origin);
    files::copy(origin, &Path::new(&launch.folder).join(name))
}

/// A result with the figures of the solution's processes: CPU summed, memory of the largest.
pub fn measured(result: TestResult, processes: &[Outcome]) -> TestResult {
    let usage = Usage {
        cpu: processes.iter().map(|process| process.cpu).sum(),
        wall: processes.iter().map(|process| process.wall).max().unwrap_or_default(),
        memory: processes.iter().map(|process| process.memory).max().unwrap_or_default(),
    };
    TestResult { usage: Some(usage), ..result }
}
