//! Makes trial inputs from a format, and puts them before the validators.

use anyhow::Result;
use judge_base::units::Bytes;
use judge_engine::host::Host;
use judge_format::InputFormat;
use judge_format::syntax::{Commented, FormatTree, RuleLine};
use judge_model::{InputPlan, Problem, Test};
use judge_problems::generators::write_input;

use crate::checks::validators::Validators;

pub struct Prober<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    pub validators: &'a Validators<'a>,
}

#[derive(Clone)]
pub struct Probe {
    pub input: Vec<u8>,
    pub is_valid: bool,
}

impl Prober<'_> {
    /// A plan that gives no input of at most `most` bytes is left out.
    pub fn probe(&self, tree: &FormatTree, plans: &[InputPlan], most: Bytes) -> Result<Vec<Probe>> {
        let Some(format) = resolved(tree) else { return Ok(Vec::new()) };
        let folder = self.host.cache.temporary()?;
        let probes = self.host.map(self.problem.limits.memory, plans, |plan| {
            let file = |extension: &str| folder.path().join(plan.seed.to_string()).with_extension(extension);
            let test = Test::like_last_of(self.problem, file("in"), file("out"));
            match write_input(&format, plan, most, &test.input) {
                Ok(_) => {
                    let is_valid = self.validators.ask_programs(&test, None)?.is_none();
                    Ok(Some(Probe { input: std::fs::read(&test.input)?, is_valid }))
                }
                Err(error) if error.is::<std::io::Error>() => Err(error),
                Err(_) => Ok(None),
            }
        })?;
        Ok(probes.into_iter().flatten().collect())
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
