//! What a generated test rests on, and so whether failing it proves a program wrong.

use judge_base::text;
use judge_base::units::Bytes;
use serde::{Deserialize, Serialize};

use crate::{Doubt, Program, Rulings, TestResult, Verdict};

/// Who vouches that the statement allows an input, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Voucher {
    #[default]
    Guess,
    /// An inferred format, for which the whole statement was understood.
    Format,
    /// A format that a person wrote or confirmed.
    Person,
    Validator,
}

/// Why a solution is believed to be right, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// A language model wrote it. Only a checker has this standing.
    Model,
    /// A submission that only this judge has passed. All such count as one witness, since they tend to share their bugs.
    Submitted,
    /// It passes the samples, and no more is known. Somebody's repository may hold unfinished work.
    Unconfirmed,
    /// A site accepted it, or a collection lists it as correct.
    Accepted,
    /// The user named it as right.
    #[default]
    Named,
    Reference,
}

/// A solution whose output is evidence for a test's answer.
#[derive(Clone, Debug)]
pub struct Witness {
    pub name: String,
    pub standing: Standing,
    /// `None` for the problem's reference.
    pub program: Option<Program>,
}

/// The evidence for one test. Witnesses are given by their index in [`Grounds::witnesses`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Support {
    pub input: Voucher,
    pub agree: Vec<usize>,
    /// Those that give another answer, or crash.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differ: Vec<usize>,
    /// Every witness needs more than half of the time limit.
    #[serde(rename = "slow", skip_serializing_if = "std::ops::Not::not")]
    pub is_slow: bool,
}

/// The evidence that all of a problem's generated tests share.
#[derive(Clone, Debug, Default)]
pub struct Grounds {
    /// The problem has no tests of a setter's, so generated ones stand in for those.
    pub stand_in: bool,
    pub witnesses: Vec<Witness>,
    /// Why an input that nobody vouches for may be forbidden.
    pub input_doubts: Vec<Doubt>,
    /// The programs that were copied from a collection.
    pub validator: Option<Program>,
    pub checker: Option<Program>,
    /// A checker that a language model wrote. It may accept an output that differs from the answer, but rejects none firmly.
    pub model_checker: Option<Program>,
    pub largest_input: Bytes,
    /// No generated input is larger than the samples.
    pub is_small: bool,
    /// The witnesses differ so often that the problem seems to have several right answers.
    pub has_open_ties: bool,
    pub rulings: Rulings,
}

/// How much it proves to pass a problem's generated tests.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Worth {
    pub tests: usize,
    #[serde(rename = "largest_input_bytes")]
    pub largest_input: u64,
    #[serde(rename = "small")]
    pub is_small: bool,
    /// Who vouches for the inputs, each with a number of tests.
    pub inputs: Vec<(Voucher, usize)>,
    /// The other solutions that gave answers.
    pub witnesses: Vec<String>,
    /// Those that differ from some answers, each with a number of tests.
    pub dissenters: Vec<(String, usize)>,
    /// The tests whose answer only the judged program itself gave, or a copy of it.
    pub own_answers: usize,
    /// The outputs that passed only by the word of a model's checker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_checked: Option<usize>,
    pub set_aside: usize,
    pub accepted_outputs: usize,
}

impl Standing {
    /// Whether more is known of the solution than that it passes some tests here.
    pub fn is_known_right(self) -> bool {
        self >= Self::Accepted
    }
}

impl Grounds {
    /// Why a program that fails a test in this way may be right all the same. If there is no reason, the failure is firm.
    pub fn doubts(&self, support: &Support, failure: &TestResult) -> Vec<Doubt> {
        let (Support { input, agree, differ, is_slow }, verdict) = (support, failure.apparent_verdict());
        let mut doubts = match (input, &self.input_doubts[..]) {
            (Voucher::Guess, []) => vec![Doubt::UncheckedFormat],
            (Voucher::Guess, known) => known.into(),
            _ => Vec::new(),
        };
        let may_be_forbidden = *input <= Voucher::Format || (verdict == Verdict::Re && *input == Voucher::Validator);
        if self.is_disputed(support) && (verdict == Verdict::Wa || may_be_forbidden) {
            doubts.push(Doubt::Disagreement { agree: self.names(agree), differ: self.names(differ) });
        } else if verdict == Verdict::Wa && self.has_open_ties {
            doubts.push(Doubt::OpenTies);
        } else if let (&[only], Verdict::Wa) = (&agree[..], verdict) {
            let Witness { name, standing, .. } = &self.witnesses[only];
            if !standing.is_known_right() {
                doubts.push(Doubt::OneSolution(name.clone()));
            } else if failure.is_near_miss && *standing != Standing::Reference {
                // A site's tests avoid values that round either way, so it accepts solutions that get those wrong.
                doubts.push(Doubt::Rounding(name.clone()));
            }
        }
        if *is_slow && verdict == Verdict::Tle {
            doubts.push(Doubt::SlowForAll);
        } else if failure.is_barely_slow {
            doubts.push(Doubt::NearTimeLimit);
        }
        doubts
    }

    /// Right solutions also differ on a forbidden input, or where the statement leaves a tie open. A validator rules out
    /// the first, and as a rule the second. So only with one does a majority decide.
    fn is_disputed(&self, Support { input, agree, differ, .. }: &Support) -> bool {
        let is_majority = agree.len() > differ.len() && self.has_known_right(agree) >= self.has_known_right(differ);
        !(differ.is_empty() || (*input == Voucher::Validator && is_majority))
    }

    /// A solution that a site has accepted is hardly wrong on a third of all inputs. More likely, its answers are right too.
    pub fn notice_open_ties(&mut self, all: &[&Support]) {
        let disputed = all.iter().filter(|support| self.is_disputed(support) && self.has_known_right(&support.differ));
        self.has_open_ties = self.rulings.had_open_ties || disputed.count() * 3 > all.len();
    }

    fn has_known_right(&self, witnesses: &[usize]) -> bool {
        witnesses.iter().any(|&witness| self.witnesses[witness].standing.is_known_right())
    }

    pub fn names(&self, witnesses: &[usize]) -> Vec<String> {
        witnesses.iter().map(|&witness| self.witnesses[witness].name.clone()).collect()
    }

    /// What passing all these tests proves of a program. `own` are the witnesses that are that program, or copies of it.
    pub fn worth(&self, all: &[&Support], own: &[usize]) -> Option<Worth> {
        let count = |is_counted: &dyn Fn(&Support) -> bool| all.iter().filter(|support| is_counted(support)).count();
        let is_own = |witness: &usize| own.contains(witness);
        let mut worth = Worth {
            tests: all.len(),
            largest_input: self.largest_input.0,
            is_small: self.is_small,
            own_answers: count(&|support| support.agree.iter().all(is_own)),
            set_aside: self.rulings.set_aside.len(),
            accepted_outputs: self.rulings.outputs.values().filter(|verdict| verdict.is_pass()).count(),
            ..Worth::default()
        };
        for voucher in [Voucher::Validator, Voucher::Person, Voucher::Format, Voucher::Guess] {
            worth.inputs.extend(Some((voucher, count(&|support| support.input == voucher))).filter(|own| own.1 > 0));
        }
        for (index, Witness { name, .. }) in self.witnesses.iter().enumerate() {
            if !is_own(&index) && count(&|support| support.agree.contains(&index)) > 0 {
                worth.witnesses.push(name.clone());
            }
            let differing = count(&|support| support.differ.contains(&index));
            worth.dissenters.extend((differing > 0).then(|| (name.clone(), differing)));
        }
        (!all.is_empty()).then_some(worth)
    }
}

impl Voucher {
    /// What is to follow "the input is".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Validator => "checked by a validator",
            Self::Person => "made from a format that a person checked",
            Self::Format => "made from a statement that was read in full",
            Self::Guess => "guessed, and may be forbidden",
        }
    }
}

impl Worth {
    /// Whether the tests say no more of the program than the samples do.
    pub fn adds_nothing(&self) -> bool {
        self.is_small || self.own_answers == self.tests
    }

    pub fn sentences(&self) -> Vec<String> {
        let tests = |count: usize| text::count(count, "test");
        let mut all = vec![if self.is_small {
            format!("The {} made here are no larger than the samples, so they prove little.", tests(self.tests))
        } else {
            format!(
                "It passed {}, with inputs of up to {}.",
                text::count(self.tests, "generated test"),
                Bytes(self.largest_input)
            )
        }];
        all.extend(self.inputs.iter().map(|&(voucher, count)| match count == self.tests {
            true => format!("The inputs are {}.", voucher.in_words()),
            false => format!("In {}, the input is {}.", tests(count), voucher.in_words()),
        }));
        if !self.witnesses.is_empty() {
            all.push(format!("Answers from {}.", self.witnesses.join(", ")));
        }
        all.extend(self.dissenters.iter().map(|(name, count)| format!("{name} disagrees on {}.", tests(*count))));
        if self.own_answers > 0 {
            let own = tests(self.own_answers);
            all.push(format!(
                "This program wrote the answers of {own} itself, so those check only its time, memory and crashes."
            ));
        }
        all.extend(self.model_checked.map(|count| {
            format!(
                "On {}, the output differs from the answer, and only a model-written checker accepts it.",
                tests(count)
            )
        }));
        if self.set_aside > 0 {
            all.push(format!("You have set {} aside.", text::count(self.set_aside, "input")));
        }
        if self.accepted_outputs > 0 {
            all.push(format!("You have accepted {} with no checker.", text::count(self.accepted_outputs, "output")));
        }
        all
    }
}
