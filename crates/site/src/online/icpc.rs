//! What one person's tries at one problem come to by ICPC's rules.

use judge_history::submission::PastSubmission;
use judge_model::Verdict;
use serde::Serialize;

use super::Round;

#[derive(Default, Serialize)]
pub struct IcpcTries {
    /// The minute of the round in which it was first solved.
    pub solved_in: Option<i64>,
    /// The rejected tries before that.
    rejected: i64,
    /// Whether an unsure try came before that. Settling it would change the time or the penalty.
    has_unsure: bool,
}

impl IcpcTries {
    /// Takes the tries from the earliest on. Only a firm failure of a program that compiles costs a penalty.
    pub fn note(&mut self, past: &PastSubmission, round: &Round) {
        let result = past.current_result();
        match result.verdict {
            _ if self.solved_in.is_some() => {}
            None | Some(Verdict::Ce | Verdict::Je) => {}
            Some(Verdict::Unsure) => self.has_unsure = true,
            _ if result.is_solved() => {
                self.solved_in =
                    past.submitted.zip(round.start).map(|(time, start)| time.duration_since(start).as_mins());
            }
            _ => self.rejected += 1,
        }
    }

    /// In minutes. `None` unless it is solved.
    pub fn penalty(&self, round: &Round) -> Option<i64> {
        Some(self.solved_in? + self.rejected * i64::from(round.penalty))
    }
}
