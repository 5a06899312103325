use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use judge_base::text;
use judge_class::grading::shard::{Grading, check_whole};
use judge_sandbox::interrupt;
use judge_testing::verify::view;
use judge_view::{json, report, summary, terminal};

use super::result_files::{ClassRecords, ResultFileArgs, read_stored};
use crate::results::StoredResults;
use crate::status::Status;

#[derive(Args)]
pub struct ReportArgs {
    /// What `run`, `grade` or `verify` printed with --json; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON document and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    result_files: ResultFileArgs,
}

impl ReportArgs {
    pub fn execute(&self) -> Result<Status> {
        interrupt::exit_at_once()?;
        self.result_files.refuse_to_overwrite(&self.files)?;
        let records = self.result_files.read_records()?;
        let files = self.files.iter().map(|path| read_stored(path)).collect::<Result<Vec<_>>>()?;
        // The faults of the original run are only warnings here, since showing them has worked.
        let mut warnings: BTreeSet<String> = files.iter().flatten().flat_map(StoredResults::problem_faults).collect();
        let results = StoredResults::merge(files, records.roster.as_ref());
        let results = if records.is_empty() { results } else { StoredResults::Grade(results.into_grading()) };
        self.print(&results, &records)?;
        let Grading { reports, shards } = results.into_grading();
        warnings.extend(reports.is_empty().then(|| "there are no reports in what was given".into()));
        for problem in reports.iter().filter_map(|report| report.problem.as_ref()) {
            let notes = problem.notes.iter();
            warnings.extend(notes.map(|note| format!("{}: {note}", problem.name)));
        }
        let stale = reports.iter().filter(|report| report.is_stale()).count();
        warnings.extend((stale > 0).then(|| {
            format!(
                "no mark rests on {}: other results are for another version of the problem or the submission",
                text::count(stale, "stale result")
            )
        }));
        warnings.extend(summary::judge_errors(&reports));
        warnings.iter().for_each(|warning| terminal::warn(warning));
        check_whole(&shards)?;
        self.result_files.write(&reports, records)?;
        Ok(Status::Fine)
    }

    fn print(&self, results: &StoredResults, records: &ClassRecords) -> Result<()> {
        match (results, self.json) {
            (StoredResults::Run(report), true) => json::run(report),
            (StoredResults::Run(report), false) => terminal::print(&report::report(report, None, false)),
            (StoredResults::Grade(grading), _) => records.print(grading, self.json),
            (StoredResults::Verify(all), true) => view::json(all),
            (StoredResults::Verify(all), false) => {
                let each = all.iter().filter(|verification| !verification.is_broken).map(view::terminal);
                terminal::print(&(Vec::from_iter(each).join("\n") + &view::agreement(all)))
            }
        }
    }
}
