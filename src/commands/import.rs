//! `import` and `listen`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::Args;
use judge_base::sync::locked;
use judge_base::{caps, paths};
use judge_engine::config::Config;
use judge_import::adding::{self, add_problems};
use judge_import::outcome::ImportOutcome;
use judge_import::sites::{self, Imported};
use judge_import::view::{self, NEW_WORKSPACE};
use judge_model::ONLY_SAMPLES;
use judge_problems::package::GENERATED_FILE;
use judge_problems::workspace::Workspace;
use judge_sandbox::interrupt;
use judge_site::web::{Server, extension};
use judge_view::terminal;

use super::options::{default_host, read_text};
use crate::status::Status;

#[derive(Args)]
pub struct ImportArgs {
    /// A saved page, its pasted text, Competitive Companion's JSON, a Hydro package, or a folder of many; - is standard input
    #[arg(value_name = "FILE|FOLDER", required_unless_present = "collection")]
    file: Option<PathBuf>,
    /// The name of its folder under problems/ [default: its number or its title]
    #[arg(long)]
    name: Option<String>,
    /// Make tests from this folder of other people's solutions, generators, validators and checkers
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["file", "name"])]
    collection: Option<PathBuf>,
}

impl ImportArgs {
    pub fn execute(&self) -> Result<Status> {
        if let Some(folder) = &self.collection {
            let added = judge_collection::add_collection(&default_host()?, folder)?;
            terminal::print(&judge_collection::view::collection(&added))?;
        }
        let config = Config::find()?;
        let errors = match self.file.as_deref().map(|path| (path, sites::read_package(&config, path))) {
            Some((_, Some(package))) => add(&config, vec![package?], self.name.as_deref())?,
            Some((folder, None)) if folder.is_dir() => self.add_folder(folder)?,
            Some((file, None)) => self.add_file(&config, file)?,
            None => Vec::new(),
        };
        errors.iter().for_each(|error| terminal::error(error));
        Ok(Status::of(!errors.is_empty(), false))
    }

    fn add_folder(&self, folder: &Path) -> Result<Vec<String>> {
        ensure!(self.name.is_none(), "--name is for one problem, and {} is a folder", paths::shown(folder));
        let outcome = adding::add_folder(&default_host()?, folder)?;
        for problem in &outcome.problems {
            problem.notes.iter().for_each(|note| terminal::warn(&format!("{}: {note}", paths::name(&problem.folder))));
        }
        terminal::print(if outcome.has_made_workspace { NEW_WORKSPACE } else { "" })?;
        terminal::print(&view::bulk(&outcome))?;
        Ok(outcome.errors)
    }

    fn add_file(&self, config: &Config, file: &Path) -> Result<Vec<String>> {
        interrupt::exit_at_once()?;
        if file == Path::new("-") && std::io::stdin().is_terminal() {
            terminal::remark("Paste the text of the page; Ctrl-D on a line of its own ends it.");
        }
        sites::check_form(file)?;
        let (name, text) = read_text(file, caps::CONFIG_SIZE)?;
        let stem = if file.is_file() { paths::stem(file) } else { String::new() };
        let mut problems = sites::parse(&text, &stem).context(name)?;
        problems.iter_mut().for_each(|problem| problem.find_pictures(file));
        ensure!(
            self.name.is_none() || problems.len() == 1,
            "--name is for one problem, and there are {}",
            problems.len()
        );
        add(config, problems, self.name.as_deref())
    }
}

#[derive(Args)]
pub struct ListenArgs {
    /// One of the ports that the extension posts to
    #[arg(long, value_name = "N", default_value_t = extension::PORT)]
    port: u16,
}

impl ListenArgs {
    pub fn execute(&self) -> Result<Status> {
        // One problem is added at a time, since its name and letter depend on those before it.
        let (config, server) = (Mutex::new(Config::find()?), Server::bind(Server::LOOPBACK, self.port)?);
        terminal::remark(&format!(
            "Listening on {}; click Competitive Companion's button on the page of a contest or a problem. Ctrl-C ends.",
            server.address()?
        ));
        terminal::remark("If this folder has a template.cpp, or one in another language, each problem gets a copy.");
        server.serve(extension::alone(move |problems| {
            let errors = add(&locked(&config), problems, None)?;
            ensure!(errors.is_empty(), errors.join("\n"));
            Ok(())
        }))?;
        Ok(Status::Fine)
    }
}

/// Adds problems and tells of each. Returns an error for each that was not added.
fn add(config: &Config, problems: Vec<Imported>, name: Option<&str>) -> Result<Vec<String>> {
    let latest = || Workspace::new(&config.root).latest_contest().map(String::from);
    let earlier = latest();
    let ((added, has_made_workspace), mut errors) = (add_problems(config, problems, name)?, Vec::new());
    terminal::print(if has_made_workspace { NEW_WORKSPACE } else { "" })?;
    for problem in &added {
        if problem.outcome == ImportOutcome::Present {
            let advice = if problem.has_other_samples {
                "; its samples differ from these, which it gets if you delete it and import again"
            } else {
                ""
            };
            errors.push(format!("{} exists already, and is left as it is{advice}", paths::shown(&problem.folder)));
        } else if !problem.folder.join(GENERATED_FILE).exists() {
            // With generated tests, a problem has more than samples, and may have a collection's checker.
            // A contest is known to have only samples, and would repeat that for each problem.
            let caveat = (problem.contest.is_none() && !problem.has_tests).then(|| ONLY_SAMPLES.into());
            let warnings = view::warnings(problem).into_iter().chain(caveat);
            warnings.for_each(|warning| terminal::warn(&format!("{}: {warning}", paths::name(&problem.folder))));
        }
        terminal::print(&view::problem(problem))?;
    }
    if let Some((earlier, now)) = earlier.zip(latest()).filter(|(earlier, now)| earlier != now) {
        terminal::say(&format!("A file such as a.cpp is now for {now}, and no longer for {earlier}."))?;
    }
    Ok(errors)
}
