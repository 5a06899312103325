//! Progress and warnings on standard error: a live bar on a terminal, and a plain line now and then elsewhere.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use judge_base::sync::locked;
use judge_base::{paths, text};
use judge_model::{Event, Phase, Progress};

use crate::style::safe;
use crate::terminal;

const BETWEEN_REDRAWS: Duration = Duration::from_millis(100);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Display {
    is_live: bool,
    /// The phases that have started and not ended, of which only the last is shown.
    phases: Vec<OpenPhase>,
    bar: Option<ProgressBar>,
    warned: HashSet<String>,
}

struct OpenPhase {
    title: String,
    done: usize,
    total: Option<usize>,
    counts_tests: bool,
    shows_rate: bool,
}

pub fn listener() -> impl Fn(Event<'_>) + Send + Sync {
    let is_live = std::io::stderr().is_terminal();
    let display = Arc::new(Mutex::new(Display { is_live, ..Display::default() }));
    let watched = Arc::downgrade(&display);
    // If no thread can be had, the work goes on with less to see.
    let _ = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(if is_live { BETWEEN_REDRAWS } else { BETWEEN_LINES });
            let Some(display) = watched.upgrade() else { return };
            locked(&display).tick();
        }
    });
    move |event| locked(&display).show(event)
}

pub fn title(phase: Phase<'_>) -> String {
    match phase {
        Phase::Loading => "Loading".into(),
        Phase::Importing => "Importing".into(),
        Phase::Preparing { problem } => format!("Preparing {problem}"),
        Phase::BuildingGenerators => "Building generators".into(),
        Phase::GeneratingTests { problem } => format!("Generating the tests of {problem}"),
        Phase::FindingTimeLimit { problem } => format!("Finding the time limit of {problem}"),
        Phase::Judging => "Judging".into(),
        Phase::Grading { submissions } => format!("Grading {}, tests", text::count(submissions, "submission")),
        Phase::Verifying { problem } => format!("Verifying {problem}"),
        Phase::LookingForMistakes { problem } => format!("Looking for mistakes in {problem}"),
        Phase::Exporting => "Exporting".into(),
        Phase::Explaining => "Explaining".into(),
        Phase::Inferring => "Inferring the input's format".into(),
        Phase::AskingAssistant => "Asking the assistant".into(),
        Phase::TryingInputs { problem } => format!("Trying inputs for {problem}"),
        Phase::Generating => "Generating".into(),
        Phase::Validating => "Validating".into(),
        Phase::Answering => "Answering".into(),
        Phase::Building => "Building".into(),
        Phase::StressTesting => "Stress testing".into(),
        Phase::SeekingSlowness => "Looking for slow inputs".into(),
        Phase::Shrinking => "Shrinking".into(),
        Phase::TryingToolchains => "Trying each toolchain".into(),
    }
}

impl Display {
    fn show(&mut self, event: Event<'_>) {
        let counts_tests = self.phases.last().is_some_and(|phase| phase.counts_tests);
        match (event, &self.bar) {
            (Event::PhaseStarted { phase, total }, _) => {
                let (counts_tests, shows_rate) = (phase.counts_tests(), matches!(phase, Phase::StressTesting));
                self.phases.push(OpenPhase { title: title(phase), done: 0, total, counts_tests, shows_rate });
                self.restart();
            }
            (Event::PhaseEnded, _) => {
                self.phases.pop();
                self.restart();
            }
            (Event::Warning(message), bar) if self.warned.insert(message.into()) => match bar {
                Some(bar) => bar.suspend(|| terminal::warn(message)),
                None => terminal::warn(message),
            },
            (Event::Advanced, _) if !counts_tests => self.advance(),
            (Event::Request { progress: Progress::TestFinished { .. }, .. }, _) if counts_tests => self.advance(),
            (Event::Request { submission, progress: Progress::Built, .. }, Some(bar)) if counts_tests => {
                bar.set_message(safe(&paths::name(submission.as_ref())))
            }
            (Event::Compiling { file }, Some(bar)) => bar.set_message(safe(&format!("compiling {file}"))),
            (Event::Precompiling { title }, Some(bar)) => bar.set_message(safe(&format!("precompiling {title}, once"))),
            (Event::Notice(message), _) => terminal::remark(message),
            (Event::Shrunk { size }, Some(bar)) => bar.set_message(size.to_string()),
            _ => {}
        }
    }

    fn advance(&mut self) {
        self.phases.last_mut().into_iter().for_each(|phase| phase.done += 1);
        self.bar.iter().for_each(|bar| bar.inc(1));
    }

    fn tick(&self) {
        match (&self.bar, self.phases.last()) {
            (Some(bar), _) => bar.tick(),
            (None, Some(OpenPhase { title, done, total, .. })) => {
                let count = total.map(|total| format!(" {done}/{total}")).unwrap_or_default();
                let _ = writeln!(std::io::stderr(), "progress: {}{count}", safe(title));
            }
            (None, None) => {}
        }
    }

    fn restart(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        let Some(OpenPhase { title, done, total, shows_rate, .. }) = self.phases.last().filter(|_| self.is_live) else {
            return;
        };
        let template = if *shows_rate {
            "{spinner} {prefix}  {human_pos} runs, {per_sec:0}  {wide_msg}"
        } else if total.is_some() {
            "{prefix} {bar:24} {pos}/{len}{left}  {wide_msg}"
        } else {
            "{spinner} {prefix}  {wide_msg}"
        };
        let bar = ProgressBar::new(total.unwrap_or(0) as u64).with_prefix(safe(title)).with_position(*done as u64);
        let time_left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            if state.pos() > 0 {
                let _ = write!(text, ", {:#} left", HumanDuration(state.eta()));
            }
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar())
                .with_key("left", time_left),
        );
        self.bar = Some(bar);
    }
}
