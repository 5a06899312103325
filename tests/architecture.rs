//! Holds the source to the rules of docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// The code of each module, without comments and unit tests. Its key is a path such as `engine::build::jvm`.
static MODULES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut modules = BTreeMap::new();
    for entry in ["src", "crates"].into_iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder))) {
        let path = entry.unwrap().into_path();
        let Some(name) = path.strip_prefix(root).unwrap().to_str().unwrap().strip_suffix(".rs") else { continue };
        let name = name.strip_prefix("crates/").map_or(format!("judge/{name}"), String::from);
        let parts = Vec::from_iter(name.split('/').filter(|part| !["src", "lib", "main", "mod"].contains(part)));
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//")));
        if !parts.contains(&"tests") && !parts.contains(&"man_page") {
            modules.insert(parts.join("::"), code.join("\n"));
        }
    }
    modules
});

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:(struct|enum|trait|type)|(?:\w+ )?fn|const|static) (\w+)").unwrap()
});

/// The module that a path leads to, or that defines the item which it leads to.
fn home_of(from: &str, path: &str) -> Option<String> {
    let mut parts = Vec::from_iter(from.split("::"));
    for part in path.split("::") {
        match part {
            "crate" => parts.truncate(1),
            "super" => drop(parts.pop()),
            "self" => {}
            _ if MODULES.contains_key(&format!("{}::{part}", parts.join("::"))) => parts.push(part),
            // An item may be exported by a module above the one that defines it.
            item => {
                let start = parts.join("::");
                let mut below = MODULES.iter().filter(|(name, _)| name.starts_with(&start));
                let home = below.find(|(_, code)| DEFINITION.captures_iter(code).any(|found| &found[2] == item));
                return home.map(|(name, _)| name.clone());
            }
        }
    }
    Some(parts.join("::"))
}

/// The other modules of its crate that a module uses. To pass on a child's item with `pub use` is not to use it.
fn used_by(module: &str) -> BTreeSet<String> {
    static EXPORT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"pub(?:\(\w+\))? use [^;]*;").unwrap());
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b([a-z_0-9]+)::((?:\w+::)*)(?:\{([^}]*)\}|(\w+))").unwrap());
    let mut used = BTreeSet::new();
    for found in PATH.captures_iter(&EXPORT.replace_all(&MODULES[module], "")) {
        if ["crate", "super", "self"].contains(&&found[1]) || MODULES.contains_key(&format!("{module}::{}", &found[1]))
        {
            let ends = found
                .get(3)
                .or(found.get(4))
                .unwrap()
                .as_str()
                .split(',')
                .filter_map(|end| end.split_whitespace().next());
            used.extend(ends.filter_map(|end| home_of(module, &format!("{}::{}{end}", &found[1], &found[2]))));
        }
    }
    used.remove(module);
    used
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let mut left = BTreeMap::from_iter(MODULES.keys().map(|module| (module.clone(), used_by(module))));
    assert!(left["sandbox::runner"].contains("sandbox::wire") && left["model::report"].contains("model::result"));
    // A file that uses nothing, or that nothing uses, is in no circle.
    loop {
        let all = left.clone();
        left.values_mut().for_each(|used| used.retain(|other| all.contains_key(other)));
        left.retain(|module, used| !used.is_empty() && all.values().any(|others| others.contains(module)));
        if left == all {
            break;
        }
    }
    assert!(left.is_empty(), "{left:#?}");
}

#[test]
fn a_crate_depends_only_on_those_above_it_in_the_map() {
    let page = include_str!("../docs/architecture.md");
    let table = page.split("## The crates").nth(1).unwrap().split("\n## ").next().unwrap();
    let order = Vec::from_iter(table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()));
    let place = |name: &str| order.iter().position(|own| *own == name).unwrap_or_else(|| panic!("no row for {name}"));
    let dependency = Regex::new(r"\bjudge_(\w+)::").unwrap();
    for (module, code) in MODULES.iter().filter(|(module, _)| !module.starts_with("judge")) {
        let own = place(module.split("::").next().unwrap());
        dependency.captures_iter(code).for_each(|found| assert!(place(&found[1]) < own, "{module} uses {}", &found[1]));
    }
}

#[test]
fn only_the_sandbox_calls_the_operating_system() {
    let calls = Regex::new(r"\b(std::os|libc|rustix|landlock::|signal_hook|target_os|unsafe|Command::new)").unwrap();
    for (module, code) in MODULES.iter().filter(|(module, _)| !module.starts_with("sandbox")) {
        assert_eq!(calls.find(code).map(|call| call.as_str()), None, "{module}");
    }
}

#[test]
fn no_two_types_have_one_name() {
    let mut homes = BTreeMap::new();
    // Each system defines the same names, and only one is compiled.
    for (module, code) in MODULES.iter().filter(|(module, _)| *module != "sandbox::macos") {
        for found in DEFINITION.captures_iter(code).filter(|found| found.get(1).is_some()) {
            assert_eq!(homes.insert(found[2].to_owned(), module), None, "{} in {module}", &found[2]);
        }
    }
    assert!(homes.contains_key("Report"));
}

#[test]
fn inference_keeps_its_words_in_the_tables() {
    let hangul = Regex::new(r".*\p{Hangul}.*").unwrap();
    let is_outside = |module: &str| module.starts_with("inference") && !module.starts_with("inference::cues");
    for (module, code) in MODULES.iter().filter(|(module, _)| is_outside(module)) {
        assert_eq!(hangul.find(code).map(|line| line.as_str()), None, "{module}");
    }
}
