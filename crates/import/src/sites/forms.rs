//! Tells which form a file has, and hands it to the reader for that form or says why it cannot be read.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_base::paths;

use super::imported::Imported;
use super::{companion, hub, hydro, pasted, saved};

const RESAVE: &str = "open it, then save the page as HTML or paste its text into a .txt file";

const EXTENSIONS: [&str; 14] =
    ["mhtml", "mht", "webarchive", "maff", "warc", "pdf", "xps", "rtf", "doc", "docx", "odt", "hwp", "hwpx", "pages"];
const ARCHIVES: [&str; 11] = ["zip", "7z", "rar", "tar", "tgz", "gz", "bz2", "xz", "zst", "egg", "alz"];

/// Refuses archives, web archives and documents by their name.
pub fn check_form(path: &Path) -> Result<()> {
    let extension = paths::extension(path).to_lowercase();
    if EXTENSIONS.contains(&&*extension) {
        bail!("{}: a page saved as .{extension} cannot be read; {RESAVE}", paths::shown(path));
    }
    if ARCHIVES.contains(&&*extension) {
        bail!("{}: an archive cannot be read; unpack it, and import what it holds", paths::shown(path));
    }
    Ok(())
}

/// Reads any of the forms that one file can have. The file's name may be all that tells a problem's number.
pub fn parse(text: &str, file_stem: &str) -> Result<Vec<Imported>> {
    let start = text.trim_start();
    ensure!(!start.is_empty(), "it is empty");
    let is_address = start.starts_with("http") && start.split_whitespace().count() == 1;
    ensure!(!is_address, "this is an address, and the judge fetches nothing; give it the page's text instead");
    let is_archive = start.lines().take(10).any(|line| line.starts_with("Content-Type: multipart/related"));
    ensure!(!is_archive, "a page saved as MHTML cannot be read; {RESAVE}");
    if start.starts_with('{') || start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{')) {
        return companion::parse(text.as_bytes());
    }
    let is_html = start.starts_with('<') && (text.contains("problem_title") || !pasted::is_from_boj(text));
    let readers = [hub::parse, hydro::parse_statement].into_iter().chain(is_html.then_some(saved::parse as _));
    let page = readers.chain([pasted::parse as _]).find_map(|read| read(text).transpose()).transpose()?;
    let page = page.context(
        "neither a problem's page, nor its text, nor Competitive Companion's JSON. Text needs a sample under headings \
         such as `Sample Input 1` and `Sample Output 1`, or `예제 입력 1` and `예제 출력 1`. A page that is cut short must be \
         pasted whole, and one that has no samples must be saved as HTML",
    )?;
    Ok(vec![page.into_problem(file_stem)])
}
