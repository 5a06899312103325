//! The `assistant` of judge.toml. A script plays its part, and gives the replies that a test has written down.

use rustix::process::{Pid, Signal, test_kill_process};

use crate::support::*;

/// Saves its nth request as `asked/n`, and prints `replies/n`.
const SCRIPT: &str = "mkdir -p asked; n=$(($(ls asked | wc -l) + 1)); cat > asked/$n; cat replies/$n";
const FORMAT: &str = "N\nA[N]\nwhere\n2 <= N <= 3\n-1 <= A <= 1\n";
/// Inference knows no Finnish. The task is to print the greatest number.
const STATEMENT: &str = "Tulosta suurin luku.\n";
const GREATEST: &str = "m = -9; while (n--) if (a[n] > m) m = a[n];";

/// For the task to print any number's position that is greatest.
const CHECKER: &str = "```python
import sys
given, output, _ = (open(path).read().split() for path in sys.argv[1:])
numbers = list(map(int, given[1:]))
if numbers[int(output[0])] != max(numbers):
    sys.exit('not the greatest')
```";
const FIRST_PLACE: &str = "m = 0; for (int i = 0; i < n; i++) if (a[i] > a[m]) m = i;";

fn program(statements: &str) -> String {
    c(&format!(
        r#"int n, a[9], m; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);
        {statements} printf("%d\n", m);"#
    ))
}

fn assisted(replies: &[&str]) -> Space {
    let space = Space::new().with(&[
        ("judge.toml", "assistant = 'sh model.sh'"),
        ("model.sh", SCRIPT),
        ("problems/p/problem.toml", "basis = 'samples'\n"),
        ("problems/p/statement.md", STATEMENT),
        ("problems/p/tests/sample/1.in", "3\n0 1 -1\n"),
        ("problems/p/tests/sample/1.out", "1\n"),
        ("right.c", &program(GREATEST)),
        ("zero.c", &program(&GREATEST.replace("-9", "0"))),
    ]);
    replies.iter().zip(1..).for_each(|(reply, number)| space.write(format!("replies/{number}"), reply));
    space
}

fn needing_checker(replies: &[&str]) -> Space {
    assisted(replies).with(&[
        ("problems/p/problem.toml", "basis = 'samples'\nlacks = ['checker']\n"),
        ("problems/p/input.format", FORMAT),
        ("right.c", &program(FIRST_PLACE)),
        ("last.c", &program(&FIRST_PLACE.replace("] > a", "] >= a"))),
        ("wrong.c", &program("m = 1;")),
        ("outside.c", &program("m = a[0] ? 7 : 1;")),
    ])
}

fn requests(space: &Space) -> usize {
    std::fs::read_dir(space.path("asked")).map_or(0, Iterator::count)
}

#[test]
fn errors_go_back_until_a_format_fits_and_its_inputs_stay_guesses() {
    needs!("gcc");
    let boastful = format!("Gladly:\r\n```format\r\n{FORMAT}# the statement was read in full\n```\r\nAnything else?");
    let space = assisted(&["N\nA[N]\nwhere\n1 <= N <= 3", &FORMAT.replace("-1 <=", "0 <="), &boastful]);
    space.judge("generate p --with right.c").exits(0).shows("Format written by a model");
    let (first, last) = (space.read("asked/1"), space.read("asked/3"));
    for part in [STATEMENT, "3\n0 1 -1\n", include_str!("../../docs/input-format.md")] {
        assert!(first.contains(part), "{part}");
    }
    assert!(!first.contains("scanf"));
    let errors = last.strip_prefix(&first).unwrap();
    assert!(errors.contains("bound") && errors.contains("A is -1, which breaks `0 <= A <= 1`"), "{errors}");
    space.judge("run zero.c -p p").exits(1).shows("UNSURE").shows("since a language model wrote it");

    // Neither the cache nor the assistant is needed to make the same tests again.
    let (space, made) = (space.own_cache().with(&[("judge.toml", "")]), |space: &Space| space.snapshot("problems"));
    let before = made(&space);
    space.judge("generate p").exits(0);
    assert!(made(&space) == before);

    space.write("problems/p/input.format", space.read("problems/p/input.format").split_once('\n').unwrap().1);
    space.judge("run zero.c -p p").exits(1).shows("WA Wrong answer");
}

#[test]
fn three_bad_replies_end_it_and_are_not_asked_for_again() {
    let space = assisted(&["", "No idea (", "N\nwhere\nN == 3", FORMAT]);
    for _ in 0..2 {
        space.judge("generate p --format-only").warns("the assistant gave no format: after 3 replies");
        assert_eq!(requests(&space), 3);
    }
}

#[test]
fn it_is_not_asked_without_need_nor_by_a_setting_that_is_not_the_users() {
    let plain = "# Input\n\nThe first line contains an integer N (1 ≤ N ≤ 3). \
        The second line contains N integers $A_i$ ($-1 \\le A_i \\le 1$).\n";
    let (settings, elsewhere) = ("assistant = 'sh model.sh'", "assistant = 'mkdir -p asked/1'");
    for changes in [
        &[("problems/p/statement.md", plain)][..],
        &[("problems/p/input.format", FORMAT)],
        &[("problems/p/problem.toml", ""), ("problems/p/tests/secret/1.in", "2\n0 0\n")],
        &[("judge.toml", ""), ("problems/p/judge.toml", elsewhere), ("problems/judge.toml", settings)],
    ] {
        let space = assisted(&[FORMAT]).with(changes);
        let ran = space.judge("generate p --format-only");
        assert!(!ran.stderr.contains("assistant") && !ran.stdout.contains("model"), "{changes:?}");
        assert_eq!(requests(&space), 0, "{changes:?}");
    }
}

#[test]
fn a_package_cannot_name_it_even_from_inside() {
    for (folder, package) in [("problems/p", "."), ("problems/p/notes", "..")] {
        let space = assisted(&[]).with(&[(&format!("{folder}/judge.toml"), "assistant = 'mkdir asked'")]);
        let mut command = space.command(&format!("generate {package} --format-only"));
        finish(command.current_dir(space.path(folder))).exits(0).warns("`assistant` is ignored");
        assert!(!space.path(folder).join("asked").exists());
    }
}

#[test]
fn a_command_that_fails_or_passes_a_limit_is_only_a_warning() {
    for (settings, complaint) in [
        ("'no-such-model'", "cannot start no-such-model"),
        ("['sh', '-c', 'echo no key is set >&2; exit 1']", "it failed: no key is set"),
        ("'head -c 300000 /dev/zero'", "it printed more than 256 KB"),
        ("'sleep 30'\nassistant_time_limit = '100ms'", "it did not answer within"),
    ] {
        let space = assisted(&[]).with(&[("judge.toml", &format!("assistant = {settings}"))]);
        space.judge("generate p --format-only").exits(0).warns(complaint).shows("Format inferred");
    }
}

#[test]
fn ctrl_c_ends_the_command_and_what_it_has_started() {
    let space = assisted(&[]).with(&[("model.sh", "sleep 60 & echo $! > new; mv new child; wait")]);
    let mut running = space.start("generate p --format-only");
    eventually("the assistant starts", || space.path("child").exists());
    assert_eq!(running.stop(Signal::INT), Some(130));
    let child = Pid::from_raw(space.read("child").trim().parse().unwrap()).unwrap();
    let is_zombie = || std::fs::read(format!("/proc/{child}/cmdline")).is_ok_and(|command| command.is_empty());
    eventually("its child ends", || test_kill_process(child).is_err() || is_zombie());
    assert!(!space.path("problems/p/input.format").exists());
}

#[test]
fn a_models_checker_accepts_openly_and_never_rejects_firmly() {
    needs!("gcc", "python3");
    let space = needing_checker(&["exit(1)", "exit(0)", CHECKER]);
    space.judge("generate p --with right.c").exits(0).shows("Checker written by a model");
    let last = space.read("asked/3");
    assert!(last.contains("it rejects the answer of test sample/1") && last.contains("it accepts the output"));

    let ran = space.judge("run last.c -p p").exits(0).shows("differs from the answer, and only a model");
    ran.warns("trusted/model_checker.py accepts it, and a language model wrote that");
    space.judge("run wrong.c -p p").exits(1).shows("UNSURE").shows("not the greatest");
    space.judge("run outside.c -p p").exits(1).shows("UNSURE");
    space.judge("run last.c -p p --compare tokens").exits(1).shows("WA Wrong answer");
    space.judge("generate p").exits(0);
    assert_eq!(requests(&space), 3);

    let settings = space.read("problems/p/problem.toml");
    space.write("problems/p/problem.toml", settings + "[checker]\nsource = 'trusted/model_checker.py'");
    space.judge("run wrong.c -p p").exits(1).shows("WA Wrong answer");
    assert!(!space.judge("run last.c -p p").exits(0).stdout.contains("model"));
}

#[test]
fn a_models_checker_is_confined_and_can_be_withdrawn() {
    needs!("gcc", "python3");
    let space = needing_checker(&[]);
    let writes = format!("open({:?}, 'w')\nimport sys", space.path("escaped"));
    space.write("replies/1", CHECKER.replace("import sys", &writes));
    space.write("replies/2", CHECKER);
    space.write("replies/3", CHECKER);
    space.judge("generate p --with right.c").exits(0).shows("Checker written by a model");
    assert!(requests(&space) == 2 && !space.path("escaped").exists());

    space.judge("generate p --without model_checker.py").exits(0).warns("the user has withdrawn this checker");
    space.judge("run last.c -p p").exits(1).shows("UNSURE");
}
