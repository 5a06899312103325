//! Makes trial inputs from a format, and puts them before the validators or, if there is none, before the witnesses.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_format::InputFormat;
use judge_format::syntax::{Commented, FormatTree, RuleLine};
use judge_model::{InputPlan, Problem, Test, Voucher};
use judge_problems::generators::write_input;

use crate::checks::answers::AnswerCheck;
use crate::checks::validators::Validators;
use crate::evidence::panel::{Panel, Poll, answered_by};
use crate::generate::checked::CheckedWitness;

/// So many inputs are tried before it is known whether one took the witnesses too long.
const BATCH: usize = 4;

pub struct Prober<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    pub validators: &'a Validators<'a>,
    pub panel: &'a Panel<'a>,
    pub answers: &'a AnswerCheck,
    /// An input has been too much for the witnesses. More would only take long, so none is tried.
    pub is_overstrained: AtomicBool,
}

#[derive(Clone)]
pub struct Probe {
    pub input: Vec<u8>,
    /// No program objects to it.
    pub is_valid: bool,
}

impl Prober<'_> {
    pub fn has_validator(&self) -> bool {
        !self.problem.declared.validators.is_empty()
    }

    /// A plan that gives no input of at most `most` bytes is left out.
    pub fn probe(&self, tree: &FormatTree, plans: &[InputPlan], most: Bytes) -> Result<Vec<Probe>> {
        self.probe_with(None, tree, plans, most)
    }

    /// The same, where a checked build may object too.
    pub fn probe_with(
        &self,
        checked: Option<&CheckedWitness<'_>>,
        tree: &FormatTree,
        plans: &[InputPlan],
        most: Bytes,
    ) -> Result<Vec<Probe>> {
        let Some(format) = resolved(tree) else { return Ok(Vec::new()) };
        let (folder, mut all) = (self.host.cache.temporary()?, Vec::new());
        let batches = plans.chunks(if self.has_validator() { plans.len().max(1) } else { BATCH });
        for batch in batches.take_while(|_| !self.is_overstrained.load(Ordering::Relaxed)) {
            let probes = self.host.map(self.problem.limits.memory, batch, |plan| {
                let file = |extension: &str| folder.path().join(plan.seed.to_string()).with_extension(extension);
                let test = Test::like_last_of(self.problem, file("in"), file("out"));
                match write_input(&format, plan, most, &test.input) {
                    Ok(_) => {
                        let input = std::fs::read(&test.input)?;
                        Ok(self.is_valid(&test, &format, checked)?.map(|is_valid| Probe { input, is_valid }))
                    }
                    Err(error) if error.is::<std::io::Error>() => Err(error),
                    Err(_) => Ok(None),
                }
            })?;
            all.extend(probes.into_iter().flatten());
        }
        Ok(all)
    }

    /// `None` if the input is too much for the witnesses. One that a majority outvotes has a bug, and does not count.
    fn is_valid(
        &self,
        test: &Test,
        format: &InputFormat,
        checked: Option<&CheckedWitness<'_>>,
    ) -> Result<Option<bool>> {
        if self.has_validator() {
            return Ok(Some(self.validators.ask_programs(test, None)?.is_none()));
        }
        // This comes first, since an overrun array can make the ordinary build hang.
        if checked.map_or(Ok(false), |own| own.crashes(test))? {
            return Ok(Some(false));
        }
        let support = match self.panel.vote(test, Poll::default(), Voucher::Guess)? {
            Ok(support) => support,
            Err(reason) if reason.is_about_size() => {
                self.is_overstrained.store(true, Ordering::Relaxed);
                return Ok(None);
            }
            Err(_) => return Ok(Some(false)),
        };
        let answered = answered_by(test, support.agree[0]);
        let has_majority = support.agree.len() > support.differ.len();
        Ok(Some(has_majority && self.answers.doubt(&answered, format)?.is_none()))
    }
}

/// `None` if the tree makes no sense, as when a rule compares a word with a number.
pub fn resolved(tree: &FormatTree) -> Option<InputFormat> {
    InputFormat::parse(&tree.to_string(), judge_format::FILE).ok()
}

/// The tree with one more rule for the whole problem, above those of the subtasks.
pub fn with_rule(tree: &FormatTree, rule: Commented<RuleLine>) -> FormatTree {
    let mut tree = tree.clone();
    let place = tree.rules.iter().take_while(|own| own.line.value.subtask.is_none()).count();
    tree.rules.insert(place, rule);
    tree
}
