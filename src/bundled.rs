//! The example problems and the skeleton of a new one, which are built into the binary.

use std::fs;
use std::path::Path;

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};
use judge_base::paths::{self, At};
use judge_base::text;
use judge_engine::config;
use judge_problems::workspace::scaffold::{Files, SETTINGS};
use judge_storage::transaction::Transaction;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/solutions");
static SKELETON: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/skeleton");
/// What the skeleton's checkers return for an output that differs from the answer.
const UNDECIDED: &str = r#"FAILED, "UNFINISHED""#;

/// Makes the current folder a workspace. Returns whether there was anything to do.
pub fn init(with_examples: bool) -> Result<bool> {
    let transaction = Transaction::begin(Path::new("."))?;
    let mut content: Files = vec![(config::FILE.into(), SETTINGS.to_vec())];
    for (folder, examples) in [("problems", &PROBLEMS), ("solutions", &SOLUTIONS)] {
        fs::create_dir_all(folder).at(folder.as_ref())?;
        // A problem of the user's that has an example's name must not be mixed with it.
        let is_free = |path: &Path| path.iter().next().is_some_and(|name| !Path::new("problems").join(name).exists());
        let placed = embedded(examples).into_iter().filter(|(path, _)| with_examples && is_free(path));
        content.extend(placed.map(|(path, bytes)| (Path::new(folder).join(path), bytes)));
    }
    content.retain(|(path, _)| path.symlink_metadata().is_err());
    content.iter().try_for_each(|(path, bytes)| transaction.write(path, &bytes[..]))?;
    transaction.commit()?;
    Ok(!content.is_empty())
}

/// A small problem, whose programs have this extension.
pub fn skeleton(extension: &str, has_checker: bool) -> Files {
    let [reference, checker] = ["reference", "checker"].map(|stem| format!("{stem}.{extension}"));
    let is_wanted = |path: &Path| match &*paths::stem(path) {
        "reference" => path.ends_with(&reference),
        "checker" => has_checker && path.ends_with(&checker),
        _ => true,
    };
    let filled_in = |content: &[u8]| {
        // This problem has only one right answer, so its checker can reject any other.
        let text = text::from_bytes(content)
            .replace("REFERENCE", &reference)
            .replace(UNDECIDED, r#"WRONG, "the output differs from the answer""#);
        if has_checker {
            text.replace(r#"compare = "tokens""#, &format!(r#"checker = {{ source = "{checker}" }}"#))
        } else {
            text
        }
    };
    let own = embedded(&SKELETON).into_iter().filter(|(path, _)| is_wanted(path));
    own.map(|(path, content)| (path, filled_in(&content).into())).collect()
}

/// The name and source of a checker for any problem. It accepts the jury's answer, and gives no verdict on another output.
pub fn unfinished_checker(extension: &str) -> (String, String) {
    let name = format!("checker.{extension}");
    let source = text::from_bytes(SKELETON.get_file(&name).expect("a checker in each language").contents());
    let undecided =
        format!(r#"FAILED, "this output differs from the answer; finish the problem's {name} to judge it""#);
    (name, source.replace(UNDECIDED, &undecided))
}

/// The files of a folder that is built into the judge.
fn embedded(folder: &Dir<'_>) -> Files {
    let files =
        folder.entries().iter().filter(|entry| !entry.path().iter().any(paths::is_junk)).flat_map(
            |entry| match entry {
                DirEntry::Dir(inner) => embedded(inner),
                DirEntry::File(file) => vec![(file.path().to_owned(), file.contents().to_vec())],
            },
        );
    files.collect()
}
