//! What the machine denies a program is never the contestant's verdict.

use crate::support::*;

const PROGRAMS: [(&str, &str, &str); 3] = [
    ("gcc", "a.c", "#include <stdio.h>\nint main() { puts(\"3\"); }"),
    ("python3", "a.py", "import threading\nthreading.Thread(target=print, args=[3]).start()"),
    ("javac", "Main.java", "class Main { public static void main(String[] a) { System.out.println(3); } }"),
];

/// Asserts that a right program is accepted, or that the judge takes the blame and names the cause.
#[track_caller]
fn assert_not_blamed(ran: Ran, cause: &str) {
    let said =
        format!("{}{}", ran.stdout, ran.stderr.lines().filter(|line| !line.contains("warning")).collect::<String>());
    assert!(ran.code == 0 || (ran.code == 2 && said.contains(cause)), "{cause}: exit {}: {said}", ran.code);
    assert!(!said.contains("install"), "{said}");
}

#[test]
fn a_hard_limit_of_the_shell_is_named() {
    for (tool, name, source) in PROGRAMS {
        needs!(tool);
        let space = Space::sum().own_cache().with(&[(name, source)]);
        for (flag, value) in [("-v", 200_000), ("-v", 1_000_000), ("-n", 12), ("-n", 34), ("-f", 100)] {
            let ran = space.shell(&format!("ulimit {flag} {value}; judge run {name} --time-limit 10"));
            assert_not_blamed(ran, &format!("ulimit {flag}"));
        }
        // Nothing that was learnt under a limit outlives it.
        space.judge(&format!("run {name} --time-limit 10")).exits(0);
    }
}

#[test]
fn a_limit_on_processes_is_named() {
    needs!("python3");
    let space = Space::sum().own_cache().with(&[("a.py", PROGRAMS[1].2)]);
    for most in 1..6 {
        assert_not_blamed(space.shell(&format!("ulimit -u {most}; exec judge run a.py --time-limit 10")), "ulimit -u");
    }
}

#[test]
fn a_soft_limit_of_the_shell_does_not_matter() {
    let space = Space::sum().with(&[("a.c", &c(&format!("{} {ADD}", touch(300))))]);
    let ran = space.shell("ulimit -Sv 200000 -Sn 20 -Sf 100; judge run a.c --time-limit 20").exits(0);
    assert_eq!(ran.stderr, "");
}

#[test]
fn memory_that_the_shell_denies_is_no_fault_but_a_wrong_answer_still_is() {
    let space = Space::sum().with(&[("big.c", &c(&format!("{} {ADD}", touch(700)))), ("wrong.c", &c("puts(\"4\");"))]);
    space.shell("ulimit -v 600000; judge run big.c --time-limit 20").exits(2).shows("ulimit -v");
    space.shell("ulimit -v 600000; judge run wrong.c").exits(1).shows("WA");
}

#[test]
fn a_cache_that_is_deleted_during_a_run_is_named() {
    needs!("python3");
    let space = Space::sum().own_cache().with(&[("2.in", "1 2\n"), ("2.out", "3\n")]);
    space.write(
        "a.py",
        "import os, time\nfor _ in range(600):\n    if os.path.exists(__file__): time.sleep(0.1)\nprint(3)",
    );
    let started = "until grep -qs $JUDGE_CACHE_DIR/entries/.*a.p[y] /proc/*/cmdline; do sleep 0.1; done";
    let ran = space.shell(&format!("judge run a.py -j 1 --time-limit 60 & {started}; rm -r $JUDGE_CACHE_DIR; wait $!"));
    ran.exits(2).shows("the cache was deleted");
}

#[test]
fn a_program_with_its_own_malloc_does_not_change_how_others_are_linked() {
    let own = "static char heap[1 << 20], *top = heap;
        void *malloc(size_t size) { return (top += size + 15 & ~15) - (size + 15 & ~15); }";
    let is_static = "printf(\"%d\\n\", getauxval(AT_BASE) ? 0 : 3);";
    let space = Space::sum().own_cache();
    expect(&space.submit("own.c", &c_with(own, ADD), ""), "AC", "");
    expect(&space.submit("other.c", &c_with("#include <sys/auxv.h>", is_static), ""), "AC", "");
}

#[test]
fn long_work_reports_progress_in_plain_lines_when_it_is_piped() {
    let space = Space::sum().with(&[("a.c", &c(&format!("sleep(7); {ADD}")))]);
    let ran = space.judge("run a.c --time-limit 20").exits(0);
    assert!(ran.progress.contains(&"progress: Judging 0/1\n".into()), "{:?}", ran.progress);
}
