//! A digest of all in a problem that can change a result. Two results compare only if their versions are equal.
//!
//! It depends on content and not on paths or dates, so copies of a problem on two machines have the same version.

use std::path::PathBuf;

use judge_base::text;
use judge_model::{
    AfterFailure, Aggregation, Batch, BuildContext, Communication, Comparison, Dialect, Group, InputPart, Jury, Member,
    OutputCheck, Problem, Program, Rulings, Scale, Task, TaskKind, Test, TestMaking, TestOptions, TestResult, Verdict,
    VerdictRule,
};
use judge_sandbox::fs::Stamp;
use judge_storage::cache::CacheKey;
use judge_storage::files;
use serde::Serialize;

use crate::build::Sources;
use crate::host::Host;

pub struct ProblemVersion {
    pub digest: String,
    files: Vec<PathBuf>,
    /// Digests of those files: of their sizes and dates, which is quick to check, and of their content.
    stamps: [u8; 32],
    content: [u8; 32],
}

impl ProblemVersion {
    pub fn of(host: &Host, problem: &Problem) -> Self {
        let mut parts = VersionParts { host, problem, settings: blake3::Hasher::new(), files: Vec::new() };
        parts.add_problem();
        let VersionParts { mut settings, files, .. } = parts;
        let (key, stamps) = (CacheKey::new("version", &problem.root.as_os_str()), digest_stamps(&files));
        let content = match host.cache.recall::<[[u8; 32]; 2]>(&key) {
            Some([known, content]) if known == stamps => content,
            _ => {
                let content = digest_content(&files);
                // Remembering it only saves time.
                let _ = host.cache.remember(&key, &[stamps, content], Vec::new());
                content
            }
        };
        Self { digest: settings.update(&content).finalize().to_hex()[..16].into(), files, stamps, content }
    }

    /// Whether the files are unchanged. A lock keeps other judges from changing them, but not an editor.
    pub fn is_current(&self) -> bool {
        digest_stamps(&self.files) == self.stamps || digest_content(&self.files) == self.content
    }
}

fn digest_stamps(files: &[PathBuf]) -> [u8; 32] {
    let stamps = Vec::from_iter(files.iter().map(|path| (path.as_os_str(), Stamp::of(path))));
    blake3::hash(&postcard::to_stdvec(&stamps).unwrap_or_default()).into()
}

/// A file that cannot be read is reported by the test that needs it.
fn digest_content(files: &[PathBuf]) -> [u8; 32] {
    let each = Vec::from_iter(files.iter().map(|path| files::digest(path).map_or([0; 32], Into::into)));
    blake3::hash(each.as_flattened()).into()
}

/// Collects what a version is made from.
struct VersionParts<'a> {
    host: &'a Host,
    problem: &'a Problem,
    settings: blake3::Hasher,
    files: Vec<PathBuf>,
}

impl VersionParts<'_> {
    /// Versions are stored, so they must not depend on the names in our source. Give this only numbers, texts and lists,
    /// or a type whose serialised form is itself stored in `problem.toml`.
    fn add(&mut self, setting: impl Serialize) {
        self.settings.update(&serde_json::to_vec(&setting).expect("plain values"));
    }

    fn add_problem(&mut self) {
        let Problem { limits, language_limits, tests, scoring, task, .. } = self.problem;
        self.add((limits.time, limits.memory.0, limits.output.0));
        language_limits.iter().for_each(|(name, own)| self.add((name, own.time, own.memory.map(|bytes| bytes.0))));
        self.add(self.problem.time_rule.as_ref().map(|rule| (&rule.runs, rule.factor, rule.resolution)));
        let BuildContext { constants, flags, graders, needs_grader, .. } = &self.problem.build_context;
        self.add((constants, Vec::from_iter(flags.iter().map(|own| own.flag)), needs_grader, scoring.root));
        tests.iter().for_each(|test| self.add_test(test));
        scoring.groups.iter().for_each(|group| self.add_group(group));
        self.add_task(task);
        self.problem.grounds.model_checker.iter().for_each(|checker| self.add_program(checker));
        // Resolving one of these doubts turns a judge error into a verdict.
        let doubts = &self.problem.doubts;
        self.add((&doubts.lacks, Vec::from_iter(doubts.samples.iter().map(|(_, doubt)| doubt))));
        let Rulings { outputs, doubted_answers, .. } = &self.problem.grounds.rulings;
        outputs.iter().for_each(|ruling| self.add(ruling));
        doubted_answers.keys().for_each(|input| self.add(input));
        for grader in graders {
            self.add((
                &grader.language,
                grader.entry.as_ref().map(text::from_os),
                &grader.submission_name,
                &grader.flags,
            ));
            self.add_placed(&grader.files);
        }
        if self.problem.unstored_recipes().next().is_some() {
            self.add_recipes();
        }
    }

    fn add_test(&mut self, test: &Test) {
        let TestOptions { solution_arguments, checker_arguments, comparison, files, scale } = test.options();
        self.add((
            &test.name,
            solution_arguments,
            checker_arguments,
            comparison.map(plain_comparison),
            plain_scale(*scale),
        ));
        if let Some(support) = &test.support {
            let is_firm = |verdict, is_near_miss| {
                self.problem
                    .grounds
                    .doubts(support, &TestResult { verdict, is_near_miss, ..TestResult::default() })
                    .is_empty()
            };
            let (usual, if_near) = (Verdict::FAULTS.map(|verdict| is_firm(verdict, false)), is_firm(Verdict::Wa, true));
            self.add((usual, if_near));
        }
        self.files.extend([test.input.clone(), test.answer.clone()]);
        self.add_placed(files);
    }

    fn add_group(&mut self, group: &Group) {
        let members = Vec::from_iter(group.members.iter().map(|member| match *member {
            Member::Test { test, accept_score, reject_score } => (test, Some([accept_score, reject_score])),
            Member::Group(group) => (group, None),
        }));
        let after_failure = match group.after_failure {
            AfterFailure::Skip => "skip",
            AfterFailure::Stop => "stop",
            AfterFailure::Continue => "continue",
        };
        let VerdictRule { takes_worst, accepts_if_any, accepts_always } = group.verdict_rule;
        self.add((&group.name, group.points, members, &group.requires, after_failure));
        self.add((takes_worst, accepts_if_any, accepts_always));
        match &group.aggregation {
            Aggregation::Min => self.add("min"),
            Aggregation::Sum => self.add("sum"),
            Aggregation::Max => self.add("max"),
            Aggregation::Mean => self.add("mean"),
            Aggregation::Product => self.add("product"),
            Aggregation::Threshold(most) => self.add(("threshold", most)),
            Aggregation::AllOrNothing => self.add("all or nothing"),
            Aggregation::Program(program, arguments) => {
                self.add_program(program);
                self.add(arguments);
            }
        }
    }

    fn add_task(&mut self, task: &Task) {
        // Each field is named, so that a new one is not forgotten.
        let Task {
            kind,
            is_output_only,
            passes,
            allows_processes,
            places_program_files,
            stream_names,
            cleans_text,
            legacy_encoding,
            detects_runaway_output,
            java_property,
            jury_limits,
        } = task;
        self.add((is_output_only, passes, allows_processes, places_program_files, stream_names, task.named_files()));
        self.add((cleans_text, legacy_encoding.map(|own| own.name()), detects_runaway_output, java_property));
        self.add((jury_limits.time, jury_limits.memory.0));
        match kind {
            TaskKind::Batch(Batch { check: OutputCheck::Compare(comparison), .. }) => {
                self.add(plain_comparison(*comparison))
            }
            TaskKind::Communication(Communication { processes, fifos, .. }) => self.add((processes, fifos)),
            other => self.add(other.is_interactive()),
        }
        for Jury { program, dialect, arguments, scale, .. } in task.juries() {
            let dialect = match dialect {
                Dialect::Testlib => "testlib",
                Dialect::Kattis => "kattis",
                Dialect::Cms => "cms",
                Dialect::Plain => "plain",
            };
            self.add((dialect, arguments, scale.map(plain_scale)));
            self.add_program(program);
        }
    }

    /// For tests that are not stored, adds what they are made from.
    fn add_recipes(&mut self) {
        let TestMaking { recipes, generators, reference, input_format } = &self.problem.making;
        for part in recipes.iter().flat_map(|recipe| &recipe.input) {
            match part {
                InputPart::File(path) => self.files.push(path.clone()),
                InputPart::Generated(how) => {
                    self.add((how.generator, &how.arguments));
                    self.add_placed(&how.reads);
                }
                InputPart::Planned(plan) => self.add(plan),
            }
        }
        self.files.extend(input_format.clone());
        generators.iter().map(|own| &own.program).chain(reference).for_each(|program| self.add_program(program));
    }

    /// Adds a program with the files that it imports. If it cannot be read, its build will report that.
    fn add_program(&mut self, program: &Program) {
        let sources = Sources::gather(&self.host.config, &self.problem.build_context, program);
        self.add(sources.ok().map(|sources| sources.digest()));
    }

    fn add_placed(&mut self, files: &[(PathBuf, PathBuf)]) {
        self.add(Vec::from_iter(files.iter().map(|(name, _)| text::from_os(name))));
        self.files.extend(files.iter().map(|(_, origin)| origin.clone()));
    }
}

fn plain_comparison(Comparison { spacing, ignores_case, keeps_bom, tolerance }: Comparison) -> impl Serialize {
    (spacing.name(), ignores_case, keeps_bom, tolerance.map(|own| [own.absolute, own.relative]))
}

fn plain_scale(scale: Scale) -> (&'static str, Option<f64>) {
    match scale {
        Scale::OutOf(most) => ("out of", Some(most)),
        Scale::Open => ("open", None),
        Scale::Unstated => ("unstated", None),
        Scale::PassFail => ("pass or fail", None),
        Scale::Ignored => ("ignored", None),
    }
}
