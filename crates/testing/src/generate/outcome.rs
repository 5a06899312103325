//! What `generate` has made.

use std::path::{Path, PathBuf};

use judge_base::text;
use judge_base::units::Bytes;
use judge_model::{Doubt, Worth};
use judge_storage::files;

use crate::checks::reasons::DropReason;
use crate::evidence::exhibit::UnusedProgram;

const LONGEST_EXAMPLE: Bytes = Bytes(60);

/// What `generate` has made for one problem.
#[derive(Default)]
pub struct TestGeneration {
    pub problem: String,
    /// Why it has made nothing, if so. The other fields are then empty.
    pub error: Option<String>,
    /// The error already says which problem or file it is about.
    pub error_has_name: bool,
    /// `None` if all inputs come from a collection. `without_format` then says why, if a format could not be had.
    pub format_file: Option<PathBuf>,
    pub without_format: Option<String>,
    /// No person has confirmed the format.
    pub is_inferred: bool,
    pub is_model_written: bool,
    /// The sentences of the statement that inference could not turn into a rule.
    pub not_understood: Vec<String>,
    /// The rules that were guessed from the samples, because the statement gives no bound.
    pub unbounded: Vec<String>,
    pub worth: Worth,
    /// Why the inputs that nobody vouches for may be forbidden.
    pub doubts: Vec<Doubt>,
    pub lacks_checker: bool,
    /// The checker that the assistant has written in its place.
    pub model_checker: Option<PathBuf>,
    pub unused: Vec<UnusedProgram>,
    /// Of all the files that are stored.
    pub size: Bytes,
    /// How many inputs are not stored, and are made when needed.
    pub deferred: usize,
    /// How many inputs were planned as one case of the largest size, and are smaller.
    pub scaled_down: usize,
    /// The format allows an input that is too large to be made.
    pub is_huge: bool,
    pub tried: usize,
    pub dropped: Vec<DroppedInputs>,
}

/// The inputs that did not become tests for one reason.
pub struct DroppedInputs {
    pub reason: DropReason,
    pub inputs: usize,
    /// The shortest of them, if it is short.
    pub example: Option<String>,
}

#[derive(Default)]
pub struct DropCounts(Vec<DroppedInputs>);

impl DropCounts {
    pub fn add(&mut self, reason: DropReason, input: Option<&Path>) {
        let example = input.and_then(|path| files::read(path, LONGEST_EXAMPLE).ok()).map(|all| text::from_bytes(&all));
        match self.0.iter_mut().find(|known| known.reason == reason) {
            Some(known) => {
                known.inputs += 1;
                known.example = known.example.take().into_iter().chain(example).min_by_key(String::len);
            }
            None => self.0.push(DroppedInputs { reason, inputs: 1, example }),
        }
    }

    /// How many inputs were too large for the witnesses.
    pub fn too_large(&self) -> usize {
        self.0.iter().filter(|dropped| dropped.reason.is_about_size()).map(|dropped| dropped.inputs).sum()
    }

    pub fn sign_of_forbidden_input(&self) -> Option<&DropReason> {
        self.0.iter().map(|dropped| &dropped.reason).find(|reason| reason.suggests_forbidden_input())
    }

    pub fn into_sorted(mut self) -> Vec<DroppedInputs> {
        self.0.sort_by_cached_key(|dropped| dropped.reason.to_string());
        self.0
    }
}
