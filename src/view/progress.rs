//! Live progress on a terminal's standard error, and warnings anywhere.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::style::safe;
use crate::model::{Event, Phase, Progress};
use crate::sync::locked;
use crate::{paths, text};

#[derive(Default)]
struct Display {
    /// The phases that have started and not ended, of which only the last is shown.
    phases: Vec<OpenPhase>,
    bar: Option<ProgressBar>,
    warned: HashSet<String>,
}

struct OpenPhase {
    title: String,
    total: Option<usize>,
    counts_tests: bool,
}

pub fn listener() -> impl Fn(Event<'_>) + Send + Sync {
    let (display, is_live) = (Mutex::new(Display::default()), std::io::stderr().is_terminal());
    move |event| {
        if is_live || matches!(event, Event::Warning(_)) {
            locked(&display).show(event);
        }
    }
}

fn title(phase: Phase<'_>) -> String {
    match phase {
        Phase::Loading => "Loading".into(),
        Phase::Preparing { problem } => format!("Preparing {problem}"),
        Phase::BuildingGenerators => "Building generators".into(),
        Phase::GeneratingTests { problem } => format!("Generating the tests of {problem}"),
        Phase::FindingTimeLimit { problem } => format!("Finding the time limit of {problem}"),
        Phase::Judging => "Judging".into(),
        Phase::Grading { submissions } => format!("Grading {}, tests", text::count(submissions, "submission")),
        Phase::Verifying { problem } => format!("Verifying {problem}"),
        Phase::Explaining => "Explaining".into(),
        Phase::Generating => "Generating".into(),
        Phase::Validating => "Validating".into(),
        Phase::Answering => "Answering".into(),
        Phase::Building => "Building".into(),
        Phase::StressTesting => "Stress testing".into(),
        Phase::Shrinking => "Shrinking".into(),
        Phase::TryingToolchains => "Trying each toolchain".into(),
    }
}

impl Display {
    fn show(&mut self, event: Event<'_>) {
        let counts_tests = self.phases.last().is_some_and(|phase| phase.counts_tests);
        match (event, &self.bar) {
            (Event::PhaseStarted { phase, total }, _) => {
                self.phases.push(OpenPhase { title: title(phase), total, counts_tests: phase.counts_tests() });
                self.restart();
            }
            (Event::PhaseEnded, _) => {
                self.phases.pop();
                self.restart();
            }
            (Event::Warning(message), bar) if self.warned.insert(message.into()) => match bar {
                Some(bar) => bar.suspend(|| super::warn(message)),
                None => super::warn(message),
            },
            (Event::Advanced, Some(bar)) => bar.inc(1),
            (Event::Request { submission, progress, .. }, Some(bar)) if counts_tests => match progress {
                Progress::Built => bar.set_message(safe(&paths::name(submission.as_ref()))),
                Progress::TestFinished { .. } => bar.inc(1),
                _ => {}
            },
            (Event::Compiling { file }, Some(bar)) => bar.set_message(safe(&format!("compiling {file}"))),
            (Event::Precompiling { header }, Some(bar)) => bar.set_message(format!("precompiling <{header}>, once")),
            (Event::Shrunk { size }, Some(bar)) => bar.set_message(size.to_string()),
            _ => {}
        }
    }

    fn restart(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        let Some(OpenPhase { title, total, .. }) = self.phases.last() else { return };
        let template = if total.is_some() {
            "{prefix} {bar:24} {pos}/{len}{left}  {wide_msg}"
        } else {
            "{spinner} {prefix}  {wide_msg}"
        };
        let bar = ProgressBar::new(total.unwrap_or(0) as u64).with_prefix(safe(title));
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
        bar.enable_steady_tick(Duration::from_millis(100));
        self.bar = Some(bar);
    }
}
