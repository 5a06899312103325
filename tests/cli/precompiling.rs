//! Work that is done ahead makes builds faster, and changes nothing else.

use std::fs::File;

use serde_json::Value;

use crate::support::*;

const NOTICE: &str = "in the background";
const THREE: &str = "\nint main() { puts(\"3\"); }\n";

/// Judges a source that no cache has, with the background allowed.
fn edit(space: &Space, name: &str, source: &str) -> Ran {
    space.write(name, format!("{source}\n// {:?}\n", std::time::Instant::now()));
    finish(space.command(&format!("run --json {name}")).env_remove("JUDGE_NO_BACKGROUND"))
}

fn is_background_busy(space: &Space) -> bool {
    File::open(space.cache.join("background")).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// Returns the report of a build that had nothing precompiled.
fn precompile(space: &Space, name: &str, source: &str) -> Value {
    let first = edit(space, name, source);
    assert!(!first.stderr.contains(NOTICE) && !is_background_busy(space), "{}", first.stderr);
    edit(space, name, source).warns(NOTICE);
    eventually("the background process ends", || !is_background_busy(space));
    first.json()
}

/// How many builds have used a precompiled header.
fn quick_builds(space: &Space) -> usize {
    space.shell("grep -l preamble- ../cache/entries/build-*/files/*.d").stdout.lines().count()
}

#[test]
fn a_header_is_made_after_the_second_build_and_changes_nothing_that_compiles() {
    needs!("g++");
    let space = Space::sum().own_cache();
    let source =
        "// A + B\n#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { std::cout << std::gcd(6, 9); }";
    expect(&precompile(&space, "a.cpp", source), "AC", "");
    assert_eq!(quick_builds(&space), 0);
    let third = edit(&space, "a.cpp", &source.replace("A + B", "another comment")).exits(0);
    assert_eq!((quick_builds(&space), &*third.stderr), (1, ""));

    expect(&space.submit("a.cpp", "int main() { std::cout << 3; }", ""), "CE", "cout");
    expect(&space.submit("a.cpp", &format!("#define vector (\n{source}"), ""), "CE", "");
    expect(&space.submit("a.cpp", "#include <cstdio>\nint main() { std::cout << 3; }", ""), "CE", "cout");
}

#[test]
fn macros_and_pragmas_before_a_header_mean_what_they_did() {
    needs!("g++");
    let space = Space::sum().own_cache();
    // The library takes `min` away again, and GCC's pragma sets its macros too late for some versions' `#ifdef`.
    let source = r#"#pragma GCC optimize("Ofast")
#define min(a, b) 7
#define NDEBUG
#include <algorithm>
#include <cassert>
#include <cstdio>
int main() {
    assert(false);
    volatile double zero = 0;
    printf("%d %d %d", std::min(1, 2), __LINE__, __builtin_isnan(zero / zero));
#ifdef __FAST_MATH__
    printf(" fast");
#endif
}"#;
    let plain = precompile(&space, "a.cpp", source);
    let quick = edit(&space, "a.cpp", source).json();
    assert_eq!(quick_builds(&space), 1);
    let [plain, quick] = [plain, quick].map(|own| own["tests"][0]["evidence"]["mismatch"]["got"]["lines"].to_string());
    assert!(plain.starts_with("[\"1 10 ") && quick == plain, "{plain} {quick}");
}

#[test]
fn errors_name_the_sources_own_lines_and_come_without_warnings() {
    needs!("g++");
    let space = Space::sum().own_cache();
    let source = "// one\n\n#define BAD missing\n#include <cstdio>\nvoid f(int a) { if (a = 1) puts(\"\"); }\nint main() { BAD; }";
    precompile(&space, "a.cpp", source);
    let report = edit(&space, "a.cpp", source).json();
    expect(&report, "CE", "a.cpp:3:13: error: ");
    expect(&report, "CE", "a.cpp:6:14: note: in expansion of macro");
    assert!(["preamble", "warning"].iter().all(|word| !report["message"].as_str().unwrap().contains(word)), "{report}");

    expect(&edit(&space, "a.cpp", &source.replace("BAD;", "puts(\"3\");")).json(), "AC", "");
    assert_eq!(quick_builds(&space), 1);
}

#[test]
fn a_programs_own_header_still_hides_the_systems() {
    needs!("g++");
    let space = Space::sum().own_cache().with(&[("own/stdio.h", "#error the own header\n")]);
    let source = format!("#include <cstdio>{THREE}");
    precompile(&space, "a.cpp", &source);
    space.write("own/a.cpp", &source);
    expect(&space.judge("run own -p . --json").json(), "CE", "the own header");
}

#[test]
fn a_header_does_not_outlast_what_it_was_made_from() {
    needs!("g++");
    let space = Space::sum().own_cache().with(&[("lib/shared.h", "#define SHARED 0\n")]);
    let settings = |own: u32| {
        let library = space.path("lib");
        let compile = format!("g++ -I. -I{} {{flags}} {{sources}} -o {{exe}}", library.to_str().unwrap());
        format!("[languages.cpp]\ncompile = {compile:?}\nread = [{library:?}]\nfiles.'own.h' = '#define OWN {own}'")
    };
    let source =
        "#include <own.h>\n#include <shared.h>\n#include <cstdio>\nint main() { printf(\"%d\", OWN + SHARED); }";
    // The workspace's own folders are never read, so the library moves beside it.
    space.shell("mv lib ../lib && ln -s ../lib lib").exits(0);
    space.write("judge.toml", settings(1));
    precompile(&space, "a.cpp", source);
    space.write("lib/shared.h", "#define SHARED 2\n");
    edit(&space, "a.cpp", source).exits(0);
    eventually("the background process ends", || !is_background_busy(&space));
    space.write("judge.toml", settings(2));
    expect(&edit(&space, "a.cpp", source).json(), "WA", "got \"4\"");
}

#[test]
fn a_header_that_is_too_large_is_tried_once_and_costs_the_cache_nothing() {
    needs!("g++");
    let space = Space::sum().own_cache().with(&[("judge.toml", "cache_size = '20MB'")]);
    let source = format!("#include <iostream>{THREE}");
    precompile(&space, "a.cpp", &source);
    assert_eq!(space.shell("ls ../cache/entries | grep -c '^build-\\|^precompiled-'").stdout, "2\n");
    assert_eq!(edit(&space, "a.cpp", &source).exits(0).stderr, "");
}

#[test]
fn a_command_with_many_builds_makes_the_header_between_them() {
    needs!("g++");
    let space = Space::course().own_cache();
    for (student, second) in ["cmath", "cstring", "cstdlib", "climits", "cctype", "ctime"].iter().enumerate() {
        space.write(format!("class/{student}.cpp"), format!("#include <cstdio>\n#include <{second}>{THREE}"));
    }
    let graded = finish(space.command("grade class -p sum -j 1").env_remove("JUDGE_NO_BACKGROUND")).exits(0);
    assert!(!graded.stderr.contains(NOTICE) && !is_background_busy(&space));
    assert_eq!(quick_builds(&space), 3);
}

#[test]
fn the_background_can_be_forbidden_and_so_can_precompiling() {
    needs!("g++");
    let space = Space::sum().own_cache().with(&[("judge.toml", "[languages.cpp]\nprecompile = false")]);
    let source = format!("#include <cstdio>{THREE}");
    (0..2).for_each(|_| assert_eq!(edit(&space, "a.cpp", &source).exits(0).stderr, ""));

    // This is how format 1 first said yes.
    space.write("judge.toml", "[languages.cpp]\nprecompile = 'bits/stdc++.h'");
    for round in 0..2 {
        space.write("a.cpp", format!("{source}// {round}"));
        assert_eq!(space.judge("run a.cpp").exits(0).stderr, "");
    }
    assert!(!space.cache.join("background").exists());
    edit(&space, "a.cpp", &source).warns(NOTICE);
    eventually("the background process ends", || !is_background_busy(&space));
}

#[test]
fn the_background_pauses_while_a_program_is_timed() {
    needs!("g++", "gcc");
    let space = Space::sum().own_cache().with(&[("hang.c", &c(HANG))]);
    let source = format!("#include <bits/stdc++.h>{THREE}");
    edit(&space, "a.cpp", &source);
    let timed = space.start("run hang.c --time-limit 40");
    space.hanging();
    edit(&space, "a.cpp", &source).warns(NOTICE);

    let compiles_here = format!(
        "for own in $(pgrep -r T 'g\\+\\+|cc1plus'); do readlink /proc/$own/cwd; done | grep -q '^{}'",
        space.cache.to_str().unwrap()
    );
    eventually("the compiler is paused", || space.shell(&compiles_here).code == 0);
    drop(timed);
    eventually("the background process ends", || !is_background_busy(&space));
    edit(&space, "a.cpp", &source).exits(0);
    assert_eq!(quick_builds(&space), 1);
}

#[test]
fn a_build_that_finds_the_background_at_work_orders_nothing() {
    needs!("g++");
    let space = Space::sum().own_cache();
    let headers = "#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>";
    edit(&space, "a.cpp", &format!("{headers}{THREE}"));
    let at_work = File::create(space.cache.join("background")).unwrap();
    at_work.lock().unwrap();
    space.write("a.cpp", format!("{headers}\nint main() {{ {HANG} }}"));
    let ran = std::thread::scope(|scope| {
        let judging =
            scope.spawn(|| finish(space.command("run a.cpp --time-limit 40").env_remove("JUDGE_NO_BACKGROUND")));
        let program = space.hanging();
        at_work.unlock().unwrap();
        rustix::process::kill_process(program, rustix::process::Signal::TERM).unwrap();
        judging.join().unwrap()
    });
    assert_eq!(ran.exits(1).stderr, "");
}

#[test]
fn a_linker_that_does_not_work_is_not_used() {
    needs!("g++");
    for flags in ["-fuse-ld=missing", "-Wl,--entry=abort"] {
        let space = Space::sum().own_cache();
        space.write("judge.toml", format!("[languages.cpp]\nlinker.flags = '{flags}'"));
        expect(&space.submit("a.cpp", &format!("#include <cstdio>{THREE}"), ""), "AC", "");
    }
}

#[test]
fn compilers_on_the_jvm_get_an_archive_of_their_classes() {
    needs!("javac", "kotlinc");
    for (name, source) in [
        ("a.java", "class A { public static void main(String[] a) { System.out.println(3); } }"),
        ("a.kt", "fun main() { println(3) }"),
    ] {
        let space = Space::sum().own_cache();
        let plain = precompile(&space, name, source);
        space.shell("test -s ../cache/entries/precompiled-*/files/compiler.jsa").exits(0);
        let quick = edit(&space, name, source).exits(0).json();
        assert_eq!(quick["warnings"], plain["warnings"]);
        expect(&edit(&space, name, &source.replace('3', "three")).json(), "CE", "three");
    }
}
