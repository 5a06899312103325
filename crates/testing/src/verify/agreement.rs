//! How our verdicts agree with those that a site has recorded.

use judge_base::paths;
use judge_engine::build::{Likeness, Sources};
use judge_engine::host::Host;
use judge_model::{Problem, Program, Report, Verdict};
use serde::{Deserialize, Serialize};

/// What the site and we said of one submission.
#[derive(Serialize, Deserialize)]
pub struct VerdictPair {
    pub submission: String,
    /// `PC` stands for any score below full marks.
    pub site: Verdict,
    pub ours: Verdict,
    /// The site accepted it, and it or a copy gave answers to our tests. So its passing them proves nothing.
    #[serde(rename = "witness")]
    pub is_witness: bool,
    /// Its index among the problem's solutions.
    #[serde(skip)]
    solution: usize,
}

#[derive(Serialize)]
pub struct Agreement {
    pub rows: Vec<AgreementRow>,
    /// The sums of the rows. Witnesses are in neither, nor is a compile error on the site, which takes no test to find.
    pub accepted: OurVerdicts,
    pub rejected: OurVerdicts,
}

#[derive(Serialize)]
pub struct AgreementRow {
    pub site: Verdict,
    #[serde(rename = "witness")]
    pub is_witness: bool,
    #[serde(flatten)]
    pub ours: OurVerdicts,
}

/// How many submissions got each kind of verdict from us.
#[derive(Default, Serialize)]
pub struct OurVerdicts {
    pub total: usize,
    pub passed: usize,
    pub same_failure: usize,
    pub other_failure: usize,
    pub unsure: usize,
    pub no_verdict: usize,
}

/// A pair for each recorded submission, as yet with no verdict of ours. It stays so if the problem cannot be prepared.
pub fn unjudged(host: &Host, problem: &Problem) -> Vec<VerdictPair> {
    let likeness = |program: &Program| {
        Sources::gather(&host.config, &problem.build_context, program).ok().map(|sources| Likeness::of(&sources))
    };
    let witnesses = problem.grounds.witnesses.iter().filter(|_| !problem.declared.recorded.is_empty());
    let programs = witnesses.filter_map(|witness| witness.program.as_ref().or(problem.making.reference.as_ref()));
    let witnesses = Vec::from_iter(programs.filter_map(likeness));
    let is_witness = |program: &Program| {
        !witnesses.is_empty() && likeness(program).is_some_and(|own| witnesses.iter().any(|one| own.is_copy_of(one)))
    };
    let pair = |(&solution, &site): (&usize, &Verdict)| {
        let program = &problem.declared.solutions[solution].program;
        VerdictPair {
            submission: paths::shown(program.path()),
            site,
            ours: Verdict::Je,
            solution,
            is_witness: site == Verdict::Ac && is_witness(program),
        }
    };
    problem.declared.recorded.iter().map(pair).collect()
}

impl VerdictPair {
    /// `reports` are those of the problem's solutions, in order.
    pub fn take_ours(&mut self, reports: &[Report]) {
        self.ours = reports.get(self.solution).map_or(self.ours, |report| report.verdict);
    }
}

impl Agreement {
    /// `None` if no verdict is recorded.
    pub fn of<'a>(pairs: impl Iterator<Item = &'a VerdictPair> + Clone) -> Option<Self> {
        let count = |is_counted: &dyn Fn(&&VerdictPair) -> bool| OurVerdicts::of(pairs.clone().filter(is_counted));
        let rejections = Verdict::FAULTS.into_iter().chain([Verdict::Pc, Verdict::Ce]).map(|site| (site, false));
        let rows =
            [(Verdict::Ac, false), (Verdict::Ac, true)].into_iter().chain(rejections).map(|(site, is_witness)| {
                AgreementRow {
                    site,
                    is_witness,
                    ours: count(&|pair| (pair.site, pair.is_witness) == (site, is_witness)),
                }
            });
        let rows = Vec::from_iter(rows.filter(|row| row.ours.total > 0));
        (!rows.is_empty()).then(|| Self {
            rows,
            accepted: count(&|pair| pair.site == Verdict::Ac && !pair.is_witness),
            rejected: count(&|pair| pair.site == Verdict::Pc || Verdict::FAULTS.contains(&pair.site)),
        })
    }
}

impl OurVerdicts {
    fn of<'a>(pairs: impl Iterator<Item = &'a VerdictPair>) -> Self {
        let mut counts = Self::default();
        for &VerdictPair { site, ours, .. } in pairs {
            counts.total += 1;
            *match ours {
                Verdict::Ac => &mut counts.passed,
                Verdict::Unsure => &mut counts.unsure,
                Verdict::Je | Verdict::Skip => &mut counts.no_verdict,
                _ if ours == site || (site == Verdict::Pc && ours != Verdict::Ce) => &mut counts.same_failure,
                _ => &mut counts.other_failure,
            } += 1;
        }
        counts
    }

    pub fn firm_failures(&self) -> usize {
        self.same_failure + self.other_failure
    }
}
