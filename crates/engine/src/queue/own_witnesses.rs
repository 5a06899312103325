//! Which of a problem's witnesses are the judged program itself. No program is a witness for itself.

use judge_base::paths;
use judge_model::{Doubt, Problem, Standing, Test, TestResult, Verdict, Witness};

use crate::build::{Likeness, Sources};
use crate::config::Config;

#[derive(Default)]
pub struct OwnWitnesses {
    /// Its copies and its earlier version, by their index among the problem's witnesses.
    pub all: Vec<usize>,
    /// The one that the user gave from the same file. They may since have mended a bug that it had.
    earlier_version: Option<usize>,
}

impl OwnWitnesses {
    pub fn of(config: &Config, problem: &Problem, sources: &Sources) -> Self {
        let witnesses = &problem.grounds.witnesses;
        if witnesses.is_empty() {
            return Self::default();
        }
        let (likeness, name) =
            (Likeness::of(sources), paths::below(&config.root, &sources.files[&sources.entry].origin));
        // A setter's reference has no copy. It defines the answers, and so needs no witness.
        let is_copy = |Witness { program, .. }: &Witness| {
            let theirs = program.as_ref().and_then(|own| Sources::gather(config, &problem.build_context, own).ok());
            theirs.is_some_and(|theirs| Likeness::of(&theirs).is_copy_of(&likeness))
        };
        let earlier_version = witnesses.iter().position(|own| own.name == name && own.standing == Standing::Named);
        let all = (0..witnesses.len()).filter(|&own| Some(own) == earlier_version || is_copy(&witnesses[own]));
        Self { all: all.collect(), earlier_version }
    }

    /// Makes a wrong answer `UNSURE` if the program differs only from its earlier self.
    pub fn weigh(&self, problem: &Problem, test: &Test, result: &mut TestResult) {
        if let Some(own) = self.earlier_version.filter(|_| result.apparent_verdict() == Verdict::Wa)
            && test.support.as_ref().is_some_and(|support| support.agree == [own])
        {
            let doubt = Doubt::OwnAnswer(problem.grounds.witnesses[own].name.clone());
            result.set_doubts([result.doubts(), &[doubt]].concat());
        }
    }
}
