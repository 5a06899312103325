//! Java's two rules about names: a file is called after its public class, and a run names a class.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;
use walkdir::WalkDir;

use crate::config::Language;
use crate::{paths, text};

/// Comments and literals, to be passed over, then braces and public types.
static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
    let public =
        r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*(?:class|interface|enum|record)\s+([\w$\x80-\xFF]+)";
    Regex::new(&format!("(?s-u){skipped}|[{{}}]|{public}")).expect("a valid pattern")
});

pub fn runs_a_class(language: &Language) -> bool {
    language.run.0.iter().any(|word| word.contains("{class}"))
}

/// The public type at the top level of a source.
pub fn public_class(source: &[u8]) -> Option<String> {
    let mut depth = 0;
    TOKENS.captures_iter(source).find_map(|token| {
        depth += i32::from(&token[0] == b"{") - i32::from(&token[0] == b"}");
        token.get(1).filter(|_| depth == 0).map(|name| text::from_bytes(name.as_bytes()))
    })
}

/// The compiled class that has a `main`: that of the entry file if it does, else `Main`, else the first.
pub fn main_class(folder: &Path, entry: &Path) -> Option<String> {
    // Names in a class file come after their length.
    let has_main = |class: &Vec<u8>| memchr::memmem::find(class, b"\x01\x00\x04main").is_some();
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(walkdir::DirEntry::into_path);
    let classes = paths
        .filter(|path| paths::extension(path) == "class" && std::fs::read(path).is_ok_and(|class| has_main(&class)));
    let rank = |class: &std::path::PathBuf| {
        let name = paths::stem(class);
        (name != paths::stem(entry), name != "Main", name.contains('$'))
    };
    classes.min_by_key(rank).map(|class| paths::below(folder, &class.with_extension("")).replace('/', "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_only_the_top_level_public_class() {
        let source = r#"// public class A
            /* public class B */ class C { char c = '{'; String s = "}"; public class D {} }
            public final class 풀이 {}"#;
        assert_eq!(public_class(source.as_bytes()).as_deref(), Some("풀이"));
        assert_eq!(public_class(b"class Main { public class Inner {} }"), None);
    }
}
