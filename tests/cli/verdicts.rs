//! Each way in which a run can end, and the figures that are reported of it.

use crate::support::*;

fn verdict_of(name: &str, source: &str) -> serde_json::Value {
    Space::sum().submit(name, source, "--memory-limit 256MB --time-limit 60")
}

#[test]
fn endless_loops_and_sleeps_say_which_they_are() {
    needs!("gcc");
    let space = Space::sum();
    expect(&space.submit("loop.c", &c("for (;;);"), "--time-limit 0.3"), "TLE", "CPU time");
    expect(&space.submit("sleep.c", &c("sleep(80);"), "--time-limit 0.3"), "TLE", "wall time");
    expect(&space.submit("stop.c", &c("close(1); close(2); sleep(80);"), "--time-limit 0.3"), "TLE", "wall time");
}

#[test]
fn touching_too_much_memory_is_mle_however_it_is_got() {
    needs!("gcc", "g++");
    let touch = "for (long i = 0; i < 400 << 20; i += 4096) p[i] = 1;";
    expect(&verdict_of("a.c", &c(&format!("volatile char *p = malloc(400 << 20); {touch}"))), "MLE", "256 MB");
    expect(&verdict_of("a.c", &c(&format!("static volatile char p[400 << 20]; {touch}"))), "MLE", "256 MB");
    expect(
        &verdict_of(
            "a.cpp",
            "#include <vector>\nint main(int n, char **) { std::vector<char> v(400 << 20, 1); return v[n]; }",
        ),
        "MLE",
        "",
    );
    expect(
        &verdict_of(
            "a.cpp",
            "#include <vector>\nint main(int n, char **) { std::vector<char> v(1L << 60, 1); return v[n]; }",
        ),
        "MLE",
        "",
    );
}

#[test]
fn reserved_memory_is_free() {
    needs!("gcc");
    expect(
        &verdict_of(
            "a.c",
            &c(&format!("volatile char *p = malloc(2L << 30); for (int i = 0; i < 1 << 20; i++) p[i] = 1; {ADD}")),
        ),
        "AC",
        "",
    );
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    needs!("gcc");
    let deep = "int down(int n) { volatile char a[1000]; a[n % 1000] = 1; return n ? down(n - 1) + a[n % 1000] : 0; }";
    let space = Space::sum().with(&[("a.c", &c_with(deep, &format!("if (!down(200000)) return 1; {ADD}")))]);
    let report =
        space.shell("ulimit -Ss 8192; judge run a.c --json --memory-limit 256MB --time-limit 60").exits(0).json();
    assert!(report["tests"][0]["memory_kib"].as_u64().unwrap() > 190 << 10);
}

#[test]
fn printing_for_ever_is_ole() {
    needs!("gcc");
    expect(&verdict_of("a.c", &c("static char b[65536]; for (;;) write(1, b, sizeof b);")), "OLE", "256 MB");
    expect(
        &verdict_of("a.c", &c("signal(SIGPIPE, SIG_IGN); static char b[65536]; for (;;) write(1, b, sizeof b);")),
        "OLE",
        "",
    );
    expect(&Space::sum().submit("a.c", &c(r#"for (;;) write(1, "12345678\n", 9);"#), ""), "OLE", "");
}

#[test]
fn crashes_are_named_in_words() {
    needs!("gcc", "g++");
    expect(&verdict_of("a.c", &c(&format!("{ADD} return 1;"))), "RE", "exit code 1");
    expect(&verdict_of("a.c", &c("return 127;")), "RE", "exit code 127");
    expect(&verdict_of("a.c", &c("*(volatile int *)8 = 1;")), "RE", "segmentation fault");
    expect(&verdict_of("a.c", &c("abort();")), "RE", "abort");
    expect(&verdict_of("a.c", &c("raise(SIGFPE);")), "RE", "division by zero");
    expect(
        &verdict_of("a.cpp", "#include <stdexcept>\nint main() { throw std::runtime_error(\"no way\"); }"),
        "RE",
        "no way",
    );
    expect(&verdict_of("a.rs", "fn main() { panic!(\"no way\") }"), "RE", "no way");
}

#[test]
fn unread_input_and_a_flood_of_errors_do_no_harm() {
    needs!("gcc");
    let space = Space::sum().with(&[("1.in", &"1 ".repeat(5 << 20))]);
    let source =
        c(r#"static char b[1 << 20]; for (int i = 0; i < 50; i++) fwrite(b, 1, sizeof b, stderr); puts("3");"#);
    expect(&space.submit("a.c", &source, "--time-limit 60"), "AC", "");
}

#[test]
fn an_input_too_large_to_copy_can_still_be_reopened() {
    needs!("gcc");
    let space = Space::sum().with(&[("1.in", &format!("1 2{}", " ".repeat(40 << 20)))]);
    expect(
        &space.submit("a.c", &c(&format!(r#"if (!freopen("/dev/stdin", "r", stdin)) return 1; {ADD}"#)), ""),
        "AC",
        "",
    );
}

#[test]
fn memory_is_what_gnu_time_reports_even_after_a_huge_output() {
    needs!("gcc", "time");
    let source = c(
        r#"long n, m; scanf("%ld %ld", &n, &m); volatile char *p = malloc(m + 1); while (m--) p[m] = 1; while (n--) puts("123456789");"#,
    );
    let space =
        Space::new().with(&[("a.c", &source), ("1.in", "3000000 0"), ("1.out", &"123456789\n".repeat(3_000_000))]);
    let space = space.with(&[("2.in", "0 0"), ("2.out", ""), ("3.in", "0 50000000"), ("3.out", "")]);
    let report = space.judge("run a.c --json -j 1 --time-limit 60").exits(0).json();
    space.shell("gcc -O2 -w a.c -o plain").exits(0);
    for test in [2, 3] {
        let theirs: i64 = space.shell(&format!("env time -f %M ./plain < {test}.in")).stderr.trim().parse().unwrap();
        let ours = report["tests"][test - 1]["memory_kib"].as_i64().unwrap();
        assert!((ours - theirs).abs() <= 1536, "{ours} KiB against {theirs} KiB");
    }
}

#[test]
fn cpu_time_is_the_programs_own_and_counts_its_threads() {
    needs!("gcc");
    let spin = format!("#include <pthread.h>\nvoid *spin(void *unused) {{ {} return 0; }}", burn(1.0));
    let main = r#"pthread_t t; if (pthread_create(&t, 0, spin, 0)) return 1; spin(0); pthread_join(t, 0);
                  usleep(300000); fprintf(stderr, "%ld", clock() * 1000 / CLOCKS_PER_SEC);"#;
    let test = &verdict_of("a.c", &c_with(&spin, main))["tests"][0];
    let own: f64 = test["evidence"]["stderr"].as_str().unwrap().parse().unwrap();
    let [cpu, wall] = ["cpu_ms", "wall_ms"].map(|key| test[key].as_f64().unwrap());
    assert!(own >= 1000.0 && (own..own * 1.05).contains(&cpu) && wall > 300.0, "{test}");
}

#[test]
fn a_result_near_the_limit_is_marked() {
    needs!("gcc");
    let space = Space::sum();
    // A burn can only overshoot, so each stops at the very start of its range.
    for (seconds, verdict, is_near) in
        [(0.0, "AC", false), (3.6, "AC", true), (4.001, "TLE", true), (60.0, "TLE", false)]
    {
        let report = space.submit("a.c", &c(&(burn(seconds) + ADD)), "--time-limit 4");
        expect(&report, verdict, "");
        assert_eq!(report["tests"][0]["near_limit"], is_near, "{report}");
    }
}

#[test]
fn waiting_for_a_cpu_is_not_the_contestants_time() {
    needs!("gcc", "taskset");
    // Always ready to run, and giving way to five busy processes, until well past the wall limit of 3 s.
    let yielding = format!("for (time_t end = time(0) + 5; time(0) < end;) sched_yield(); {ADD}");
    let space = Space::sum().with(&[("a.c", &c_with("#include <sched.h>", &yielding)), ("busy.c", &c("for (;;);"))]);
    let script =
        "gcc busy.c -o busy; core=$(taskset -cp $$ | grep -o '[0-9]*$'); for i in 1 2 3 4 5; do setsid taskset -c $core ./busy & done
         taskset -c $core judge run a.c --json; kill $(jobs -p)";
    let report = space.shell(script).json();
    expect(&report, "AC", "");
    assert!(report["tests"][0]["wall_ms"].as_f64().unwrap() > 3000.0, "{report}");
}

#[test]
fn every_limit_holds_without_confinement() {
    needs!("gcc");
    let space = Space::sum();
    let cases = [
        (ADD, "AC"),
        ("for (;;);", "TLE"),
        ("signal(SIGPROF, SIG_IGN); for (;;);", "TLE"),
        ("sleep(80);", "TLE"),
        (&(touch(200) + "sleep(80);"), "MLE"),
        ("static char b[65536]; for (;;) write(1, b, sizeof b);", "OLE"),
        ("abort();", "RE"),
    ];
    for (body, verdict) in cases {
        space.write("a.c", c(body));
        let limit = if verdict == "TLE" { 0.5 } else { 60.0 };
        let mut command = space.command(&format!("run a.c --json --memory-limit 64 --time-limit {limit}"));
        let ran = finish(command.env("JUDGE_PORTABLE", "1")).warns("not fully confined");
        expect(&ran.json(), verdict, "");
        assert_eq!(ran.json()["sandbox"]["portable"], true);
    }
}

#[test]
fn the_kernels_time_for_fresh_memory_does_not_decide_between_two_limits() {
    let (space, limits) = (Space::sum(), "--time-limit 0.5 --memory-limit 256");
    // Each read stands for a page that is slow to come, as on a virtual machine.
    let slow_pages = r#"static char page[1 << 20]; int zero = open("/dev/zero", O_RDONLY);
        for (int mb = 0; clock() < 0.9 * CLOCKS_PER_SEC; read(zero, page, sizeof page))
            if (clock() > mb * CLOCKS_PER_SEC / 100) read(zero, malloc(1 << 20), 1 << 20), mb++;"#;
    expect(&space.submit("a.c", &c(&format!("{slow_pages} {}", touch(200))), limits), "MLE", "");
    // A program that is slow by its own work is stopped as usual.
    let slow_work =
        format!("for (int mb = 1; mb < 300; mb++) {{ {} {} }}", touch(1), burn(0.01).replace("0.01", "0.01 * mb"));
    expect(&space.submit("b.c", &c(&slow_work), limits), "TLE", "");
}
