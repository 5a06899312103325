//! What a generated test rests on, and so whether failing it proves a program wrong.

use judge_base::text;
use judge_base::units::Bytes;
use serde::{Deserialize, Serialize};

use crate::{Doubt, Program, Test, Verdict};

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
    /// The same for all copies of one program.
    pub fingerprint: String,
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
    pub largest_input: Bytes,
    /// No generated input is larger than the samples.
    pub is_small: bool,
    /// How many inputs the user has ruled out.
    pub set_aside: usize,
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
    pub set_aside: usize,
}

impl Grounds {
    /// Why a program that gets this verdict on a test may be right all the same. If there is no reason, the failure is firm.
    pub fn doubts(&self, support: &Support, verdict: Verdict) -> Vec<Doubt> {
        let Support { input, agree, differ, is_slow } = support;
        let mut doubts = match (input, &self.input_doubts[..]) {
            (Voucher::Guess, []) => vec![Doubt::UncheckedFormat],
            (Voucher::Guess, known) => known.into(),
            _ => Vec::new(),
        };
        // Solutions also differ on a forbidden input, or where the statement leaves a tie open. A validator rules out
        // the first and as a rule the second, so only then does a majority decide.
        let is_known =
            |witnesses: &[usize]| witnesses.iter().any(|&own| self.witnesses[own].standing > Standing::Unconfirmed);
        let is_outvoted =
            *input == Voucher::Validator && agree.len() > differ.len() && is_known(agree) >= is_known(differ);
        if !differ.is_empty() && !is_outvoted && (verdict == Verdict::Wa || *input <= Voucher::Format) {
            doubts.push(Doubt::Disagreement { agree: self.names(agree), differ: self.names(differ) });
        } else if let (&[only], Verdict::Wa) = (&agree[..], verdict)
            && self.witnesses[only].standing == Standing::Unconfirmed
        {
            doubts.push(Doubt::OneSolution(self.witnesses[only].name.clone()));
        }
        if *is_slow && verdict == Verdict::Tle {
            doubts.push(Doubt::SlowForAll);
        }
        doubts
    }

    pub fn names(&self, witnesses: &[usize]) -> Vec<String> {
        witnesses.iter().map(|&witness| self.witnesses[witness].name.clone()).collect()
    }

    /// `fingerprint` is that of the judged program, which is no witness for itself. `None` if no test is generated.
    pub fn worth(&self, tests: &[Test], fingerprint: Option<&str>) -> Option<Worth> {
        let all = Vec::from_iter(tests.iter().filter_map(|test| test.support.as_deref()));
        let count = |is_counted: &dyn Fn(&Support) -> bool| all.iter().filter(|support| is_counted(support)).count();
        // A setter's reference defines the answers, so it needs no witness.
        let is_own = |&index: &usize| {
            let witness = &self.witnesses[index];
            Some(&*witness.fingerprint) == fingerprint && witness.standing != Standing::Reference
        };
        let mut worth = Worth {
            tests: all.len(),
            largest_input: self.largest_input.0,
            is_small: self.is_small,
            own_answers: count(&|support| support.agree.iter().all(is_own)),
            set_aside: self.set_aside,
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
                "There are {}, with inputs of up to {}.",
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
        if self.set_aside > 0 {
            all.push(format!("You have set {} aside.", tests(self.set_aside)));
        }
        all
    }
}
