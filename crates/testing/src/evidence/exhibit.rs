//! A program that is offered as evidence: a solution, a generator, a validator or a checker.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use judge_engine::build::{Likeness, Sources};
use judge_engine::host::Host;
use judge_model::{Problem, Program, Standing};

#[derive(Clone)]
pub struct Exhibit {
    pub name: String,
    pub program: Program,
    pub standing: Standing,
    /// The user gave it just now.
    pub is_new: bool,
    pub likeness: Arc<Likeness>,
}

/// Why a program is no evidence.
pub struct UnusedProgram {
    pub name: String,
    pub reason: UnusedReason,
}

#[derive(Debug, thiserror::Error)]
pub enum UnusedReason {
    #[error("it is a copy of {0}")]
    Copy(String),
    #[error("it rejects the samples")]
    RejectsSamples,
    #[error("{}", crate::warnings::first_line_of(.0))]
    Failed(anyhow::Error),
}

impl Exhibit {
    pub fn new(host: &Host, problem: &Problem, name: String, program: Program, standing: Standing) -> Result<Self> {
        let likeness = Arc::new(Likeness::of(&Sources::gather(&host.config, &problem.build_context, &program)?));
        Ok(Self { name, program, standing, is_new: false, likeness })
    }

    /// Whether it must not be left out in silence.
    pub fn is_required(&self) -> bool {
        self.is_new || self.standing >= Standing::Named
    }

    /// Whether the two count as one witness where they agree.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.likeness.is_copy_of(&other.likeness) || [self.standing, other.standing] == [Standing::Submitted; 2]
    }

    /// By its whole name, by the last parts of it, or by a path that ends in it.
    pub fn is_called(&self, name: &str) -> bool {
        Path::new(&self.name).ends_with(name) || Path::new(name).ends_with(&self.name)
    }

    pub fn unused(&self, reason: UnusedReason) -> UnusedProgram {
        UnusedProgram { name: self.name.clone(), reason }
    }
}
