//! From the results of tests to the grade of each group.

use anyhow::{Result, ensure};

use crate::model::{AfterFailure, Fold, Grade, Group, Member, Program, Ruling, Scoring, TestResult, Verdict};

/// Runs a problem's grading program, with its arguments, on a group's members.
pub type Grading<'a> = dyn FnMut(&Program, &[String], &[Grade]) -> Result<(Verdict, f64)> + 'a;

/// So near to full marks, a score differs from them only by rounding: three thirds make a whole.
const SLACK: f64 = 1e-5;
const WORST_FIRST: [Verdict; 6] = [Verdict::Je, Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa];

pub fn grade(scoring: &Scoring, results: &[Option<TestResult>], grading: &mut Grading<'_>) -> Result<Vec<Grade>> {
    let mut folder = Folder { scoring, results, grading, grades: vec![None; scoring.groups.len()] };
    let rounded = |(index, group): (usize, &Group)| {
        let grade = folder.group(index)?;
        let score = if grade.score == group.points { grade.score } else { (grade.score * 1e6).round() / 1e6 + 0.0 };
        Ok(Grade { score, ..grade })
    };
    scoring.groups.iter().enumerate().map(rounded).collect()
}

struct Folder<'a, 'g> {
    scoring: &'a Scoring,
    results: &'a [Option<TestResult>],
    grading: &'a mut Grading<'g>,
    grades: Vec<Option<Grade>>,
}

impl Folder<'_, '_> {
    fn group(&mut self, index: usize) -> Result<Grade> {
        if let Some(grade) = self.grades[index] {
            return Ok(grade);
        }
        let group = &self.scoring.groups[index];
        let mut members = Vec::new();
        for &member in &group.members {
            let grade = self.member(member)?;
            members.push(grade);
            if grade.verdict.is_failure() && group.after_failure == AfterFailure::Stop {
                break;
            }
        }
        let has_run = |member: &Grade| member.verdict != Verdict::Skip;
        let (verdict, score) = match &group.fold {
            Fold::Program(program, arguments) if members.iter().all(has_run) => {
                (self.grading)(program, arguments, &members)?
            }
            _ => (rule(group.ruling, &members), fold(group, &members)),
        };
        let (name, points) = (if group.name.is_empty() { "total" } else { &group.name }, group.points);
        ensure!(score <= points + SLACK, "group `{name}` scored {score}, above its maximum of {points}");
        let score = if score >= points - SLACK { points } else { score };

        let mut grade = Grade { verdict, score, is_perfect: members.iter().all(|member| member.is_perfect) };
        for &required in &group.requires {
            if !self.group(required)?.is_perfect {
                grade =
                    Grade { verdict: if verdict.is_failure() { verdict } else { Verdict::Skip }, ..Grade::default() };
            }
        }
        Ok(*self.grades[index].insert(grade))
    }

    fn member(&mut self, member: Member) -> Result<Grade> {
        let (test, worth, consolation) = match member {
            Member::Group(child) => return self.group(child),
            Member::Test { test, worth, consolation } => (test, worth, consolation),
        };
        Ok(match &self.results[test] {
            Some(result) if result.verdict.is_pass() => Grade {
                verdict: Verdict::Ac,
                score: result.points.unwrap_or(result.score * worth),
                is_perfect: result.verdict == Verdict::Ac,
            },
            Some(result) if result.verdict.is_failure() => {
                Grade { verdict: result.verdict, score: consolation, is_perfect: false }
            }
            _ => Grade::default(),
        })
    }
}

fn rule(ruling: Ruling, members: &[Grade]) -> Verdict {
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    if ruling.accepts_always || (ruling.accepts_if_any && has(&Verdict::Ac)) {
        return Verdict::Ac;
    }
    let failure = if ruling.worst_not_first {
        WORST_FIRST.into_iter().find(has)
    } else {
        members.iter().map(|member| member.verdict).find(|verdict| verdict.is_failure())
    };
    failure.unwrap_or(if has(&Verdict::Skip) { Verdict::Skip } else { Verdict::Ac })
}

fn fold(group: &Group, members: &[Grade]) -> f64 {
    let scores = || members.iter().map(|member| member.score);
    let points_if = |condition: bool| if condition { group.points } else { 0.0 };
    if members.is_empty() {
        return 0.0;
    }
    match group.fold {
        Fold::Min => scores().fold(f64::INFINITY, f64::min),
        Fold::Max => scores().fold(f64::NEG_INFINITY, f64::max),
        Fold::Sum => scores().sum(),
        Fold::Mean => scores().sum::<f64>() / members.len() as f64,
        Fold::Product if group.points == 0.0 => 0.0,
        Fold::Product => group.points * scores().map(|score| score / group.points).product::<f64>(),
        Fold::Threshold(most) => points_if(scores().all(|score| 0.0 < score && score <= most * group.points)),
        Fold::AllOrNothing => points_if(members.iter().all(|member| member.verdict == Verdict::Ac)),
        // The program cannot be asked about members that have not run.
        Fold::Program(..) => 0.0,
    }
}
