//! Each guard, on files, listeners and processes that the test makes itself. An attempt must
//! succeed with the sandbox off, or it would prove nothing with the sandbox on.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};

use crate::support::*;

const HEADERS: &str = "#include <sys/socket.h>\n#include <sys/un.h>\n#include <netinet/in.h>\n#include <sys/resource.h>\n#include <sys/shm.h>
                       #include <sys/inotify.h>\n#include <sys/file.h>\n#include <sys/uio.h>\n#include <utime.h>\n#include <dirent.h>\n#include <sys/syscall.h>";

/// `attempt` is a C expression that is true if it got through.
#[track_caller]
fn is_guarded(space: &Space, attempt: &str) {
    let source = c_with(HEADERS, &format!("puts(({attempt}) ? \"through\" : \"3\");"));
    expect(&space.submit("a.c", &source, "--sandbox required"), "AC", "");
    expect(&space.submit("a.c", &source, "--sandbox off"), "WA", "through");
}

#[test]
fn it_cannot_read_answers_or_the_users_files() {
    needs!("gcc", "confinement");
    let space = Space::sum().with(&[("../secret", "")]);
    for path in [space.path("1.out"), space.outside("secret"), space.path("a.c"), space.cache.join("entries")] {
        is_guarded(&space, &format!("open({path:?}, O_RDONLY) >= 0"));
    }
    is_guarded(&space, &format!("opendir({:?})", space.path("")));
    is_guarded(
        &space,
        &format!("link({:?}, \"mine\") == 0 || errno == EXDEV && open({0:?}, O_RDONLY) >= 0", space.path("1.out")),
    );
    is_guarded(&space, &format!("inotify_add_watch(inotify_init(), {:?}, IN_OPEN) >= 0", space.path("")));
}

#[test]
fn a_workspace_inside_a_readable_folder_is_still_hidden() {
    needs!("gcc", "confinement");
    let space = Space::sum().with(&[("../library/open", "")]);
    space.write("judge.toml", format!("[languages.c]\nread = [{:?}]", space.outside("")));
    expect(
        &space.submit(
            "a.c",
            &c(&format!("if (open({:?}, O_RDONLY) >= 0) puts(\"3\");", space.outside("library/open"))),
            "",
        ),
        "AC",
        "",
    );
    is_guarded(&space, &format!("open({:?}, O_RDONLY) >= 0", space.path("1.out")));
}

#[test]
fn so_are_an_archive_and_a_workspace_that_the_user_is_not_in() {
    needs!("gcc", "confinement");
    let space = Space::new().with(&[
        ("../course/judge.toml", ""),
        ("../course/notes", ""),
        ("../course/p/1.in", ""),
        ("../course/p/1.out", "3"),
    ]);
    space.write("judge.toml", format!("[languages.c]\nread = [{:?}]", space.outside("")));
    let mut zip = zip::ZipWriter::new(std::fs::File::create(space.outside("p.zip")).unwrap());
    for name in ["1.in", "1.out"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, b"3").unwrap();
    }
    zip.finish().unwrap();
    for (problem, secret) in [("course/p", "course/notes"), ("p.zip", "p.zip")] {
        let source = c(&format!("puts(open({:?}, O_RDONLY) >= 0 ? \"through\" : \"3\");", space.outside(secret)));
        expect(&space.submit("a.c", &source, &format!("-p ../{problem}")), "AC", "");
        expect(&space.submit("a.c", &source, &format!("-p ../{problem} --sandbox off")), "WA", "through");
    }
}

#[test]
fn it_cannot_change_anything_outside() {
    needs!("gcc", "confinement");
    let space = Space::sum();
    let attempts = [
        "open(P, O_WRONLY) >= 0",
        "open(P, O_RDONLY | O_TRUNC) >= 0",
        "truncate(P, 0) == 0",
        "chmod(P, 0600) == 0",
        "utime(P, 0) == 0",
        "utimensat(AT_FDCWD, P, 0, 0) == 0",
        "symlink(P, \"link\") == 0 && chmod(\"link\", 0600) == 0",
        "fchmod(open(P, O_RDONLY), 0600) == 0",
        // With the mark by which the keeper's own calls pass the filter.
        "syscall(SYS_fchmodat, AT_FDCWD, P, 0600, 0, 0, 0x6A756467) == 0",
        "unlink(P) == 0",
        "creat(P \"2\", 0600) >= 0",
        "mkdir(P \"3\", 0700) == 0",
    ];
    for attempt in attempts {
        space.write("../precious", "kept");
        is_guarded(&space, &format!("\n#define P {:?}\n{attempt}", space.outside("precious")));
    }
}

#[test]
fn it_cannot_change_its_input_or_its_own_build() {
    needs!("gcc", "confinement");
    for size in [4, 40 << 20] {
        let space = Space::sum().own_cache().with(&[("1.in", &" ".repeat(size))]);
        let attempts = "fchmod(0, 0), ftruncate(0, 0), write(0, \"x\", 1), write(open(\"/dev/stdin\", O_WRONLY | O_TRUNC), \"x\", 1)";
        expect(&space.submit("a.c", &c(&format!("{attempts}; puts(\"3\");")), ""), "AC", "");
        assert!(
            space.read("1.in") == " ".repeat(size)
                && space.path("1.in").metadata().unwrap().permissions().mode() & 0o400 != 0
        );
        is_guarded(&space, "creat(strcat(strcpy(malloc(9999), argv[0]), \".note\"), 0600) >= 0");
    }
}

#[test]
fn it_cannot_open_a_connection() {
    needs!("gcc", "confinement");
    let space = Space::sum();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!(
        "(void *)&(struct sockaddr_in){{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}, 16",
        tcp.local_addr().unwrap().port()
    );
    is_guarded(&space, &format!("connect(socket(AF_INET, SOCK_STREAM, 0), {address}) == 0"));
    let udp = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = address.replace(
        &format!("({})", tcp.local_addr().unwrap().port()),
        &format!("({})", udp.local_addr().unwrap().port()),
    );
    is_guarded(&space, &format!("sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, {address}) == 1"));

    let _listeners =
        (UnixListener::bind(space.outside("stream")).unwrap(), UnixDatagram::bind(space.outside("datagram")).unwrap());
    let local = |name: &str| format!("(void *)&(struct sockaddr_un){{AF_UNIX, {:?}}}, 110", space.outside(name));
    is_guarded(&space, &format!("connect(socket(AF_UNIX, SOCK_STREAM, 0), {}) == 0", local("stream")));
    is_guarded(
        &space,
        &format!(
            "({{ int p[2]; socketpair(AF_UNIX, SOCK_DGRAM, 0, p) == 0 && sendto(p[0], \"x\", 1, 0, {}) == 1; }})",
            local("datagram")
        ),
    );
}

#[test]
fn it_cannot_signal_or_inspect_another_process() {
    needs!("gcc", "confinement");
    let space = Space::sum();
    let mut other = space.program("sleep").arg("100").spawn().unwrap();
    let attempts = [
        "kill(PID, SIGCONT) == 0",
        "open(\"/proc/PID/environ\", O_RDONLY) >= 0",
        "open(\"/proc/PID/cmdline\", O_RDONLY) >= 0",
        "setpriority(PRIO_PROCESS, PID, 19) == 0",
        "prlimit(PID, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0",
    ];
    attempts.iter().for_each(|attempt| is_guarded(&space, &attempt.replace("PID", &other.id().to_string())));
    is_guarded(&space, "kill(getppid(), 0) == 0");
    other.kill().and_then(|()| other.wait()).unwrap();
}

#[test]
fn it_sees_neither_the_users_environment_nor_open_files() {
    needs!("gcc");
    let source = c(
        r#"puts(getenv("SECRET") || strstr(getenv("HOME"), "/nowhere") || fcntl(7, F_GETFD) >= 0 ? "through" : "3");"#,
    );
    let space = Space::sum().with(&[("a.c", &source)]);
    space.shell("export SECRET=1; judge run a.c 7< 1.out").exits(0);
    space.shell("gcc a.c -o plain && SECRET=1 ./plain").shows("through");
}

#[test]
fn nothing_passes_from_one_test_to_the_next() {
    needs!("gcc", "confinement");
    let space = Space::sum().with(&[("2.in", ""), ("2.out", "3")]);
    let key = std::process::id();
    let through = |path: &str| format!("unlink({path}) == 0 || (creat({path}, 0600), 0)");
    let doors = [
        through(&format!("\"/dev/shm/judge-test-{key}\"")),
        through("\"../note\""),
        format!("shmctl(shmget({key}, 1, 0), IPC_RMID, 0) == 0 || (shmget({key}, 1, IPC_CREAT | 0600), 0)"),
    ];
    for door in doors {
        let source = c_with(HEADERS, &format!("puts({door} ? \"through\" : \"3\");"));
        expect(&space.submit("a.c", &source, "-j 1"), "AC", "");
        expect(&space.submit("a.c", &source, "-j 1 --sandbox off"), "WA", "through");
    }
    let scratch = r#"if (mkdir("folder", 0700) == 0 && write(creat("folder/note", 0600), "x", 1) == 1) puts("3");"#;
    expect(&space.submit("a.c", &c(scratch), "-j 1"), "AC", "");
    // A lock on a file that two processes can both read would be a signal between them.
    is_guarded(
        &space,
        "flock(open(argv[0], O_RDONLY), LOCK_EX) == 0 && flock(open(argv[0], O_RDONLY), LOCK_EX | LOCK_NB) != 0",
    );
}

#[test]
fn child_processes_are_refused_unless_allowed_and_then_counted() {
    needs!("gcc", "confinement");
    let space = Space::sum();
    is_guarded(&space, "({ int p = fork(); if (!p) _exit(0); p > 0; })");
    is_guarded(&space, "system(\"true\") == 0");
    space.write("problem.toml", "allow_processes = true\nmemory_limit = 128\ntime_limit = 0.5");
    let in_child = |work: &str| c(&format!("if (!fork()) {{ alarm(60); {work} return 0; }} wait(0);"));
    expect(&space.submit("a.c", &in_child(ADD), ""), "AC", "");
    expect(&space.submit("a.c", &in_child("for (;;);"), ""), "TLE", "CPU time");
    expect(&space.submit("a.c", &in_child(&touch(200)), "--time-limit 9"), "MLE", "");
    let crowd = c("for (int i = 0; i < 300; i++) if (!fork()) { sleep(30); return 0; } sleep(30);");
    expect(&space.submit("a.c", &crowd, "--memory-limit 2GB --time-limit 9"), "RE", "too many processes");
}

#[test]
fn scratch_space_is_bounded() {
    needs!("gcc");
    let space = Space::sum().own_cache().with(&[("problem.toml", "output_limit = 1\ntime_limit = 20")]);
    let fill = |count: u32, each: u32, after: &str| {
        c(&format!(
            r#"static char b[1 << 20], n[9]; for (int i = 0; i < {count}; i++) {{ sprintf(n, "%d", i); int f = creat(n, 0600); {after}
                      for (int j = 0; j < {each}; j++) write(f, b, sizeof b); }} sleep(2); puts("3");"#
        ))
    };
    for source in [fill(1, 100, ""), fill(10, 10, ""), fill(10, 10, "unlink(n);"), fill(11_000, 0, "close(f);")] {
        expect(&space.submit("a.c", &source, ""), "OLE", "files");
    }
    let burrow =
        c(r#"for (int i = 0; i < 3000; i++) { mkdir("d", 0700); mkdir("locked", 0); chdir("d"); } puts("3");"#);
    expect(&space.submit("a.c", &burrow, ""), "OLE", "files");
    assert_eq!(std::fs::read_dir(space.cache.join("work")).unwrap().count(), 0);
}

#[test]
fn gcc_cannot_include_the_answer_or_grow_for_ever() {
    needs!("gcc", "confinement");
    let space = Space::sum().with(&[("judge.toml", "compile_memory_limit = 300")]);
    let including = |path: &str| c(&format!("printf(\"%d\",\n#include \"{path}\"\n);"));
    let absolute = including(&space.path("1.out").to_string_lossy());
    expect(&space.submit("a.c", &absolute, "--sandbox off"), "AC", "");
    expect(&space.submit("a.c", &absolute, ""), "CE", "1.out");
    expect(&space.submit("a.c", &including("1.out"), ""), "CE", "1.out");
    space.link("answer.h", "1.out");
    expect(&space.submit("a.c", &including("answer.h"), ""), "CE", "answer.h");
    expect(&space.submit("a.c", &including("/dev/zero"), ""), "CE", "was stopped");
}

#[test]
fn rustc_cannot_include_the_answer_or_run_for_ever() {
    needs!("confinement");
    let space = Space::sum();
    expect(
        &space.submit("a.rs", &format!("fn main() {{ print!(include_str!({:?})) }}", space.path("1.out")), ""),
        "CE",
        "1.out",
    );
    space.write("judge.toml", "compile_time_limit = 3");
    let endless = "#![allow(long_running_const_eval)] const N: u64 = { let mut n = 0; while n < 100_000_000 { n += 1 } n }; fn main() { print!(\"{N}\") }";
    expect(&space.submit("a.rs", endless, ""), "CE", "was stopped");
}

#[test]
fn jury_programs_are_confined_too() {
    needs!("gcc", "confinement");
    let keys = [
        ("[checker]\nsource = 'jury.c'", "run a.c"),
        ("validator = 'jury.c'", "verify"),
        ("[[generator]]\nsource = 'jury.c'\ntests = { g = '1' }", "regen --with a.c"),
    ];
    for (settings, command) in keys {
        let space = Space::sum().with(&[("problem.toml", settings), ("a.c", &c("puts(\"3\");"))]);
        space.write("jury.c", c(&format!("creat({:?}, 0600);", space.outside("trace"))));
        space.judge(command).exits(0);
        assert!(!space.outside("trace").exists());
        space.judge(&format!("{command} --sandbox off")).exits(0);
        assert!(space.outside("trace").exists());
    }
}

/// Runs a command as if the kernel had no Landlock.
const WITHOUT_LANDLOCK: &str = r#"
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, 444, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){4, code})) return 9;
    execvp(argv[1], argv + 1);"#;

#[test]
fn on_a_lesser_kernel_auto_warns_once_and_required_refuses() {
    needs!("gcc", "confinement");
    let wrapper =
        c_with("#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>", WITHOUT_LANDLOCK);
    let solution =
        c(&format!("signal(SIGUSR1, SIG_IGN); if (kill(getppid(), 0) == 0 || raise(SIGUSR1)) return 1; {ADD}"));
    let space = Space::sum().with(&[("2.in", "1 2"), ("2.out", "3"), ("a.c", &solution), ("../old.c", &wrapper)]);
    space.shell("gcc ../old.c -o ../old").exits(0);
    let on_old = |arguments: &str| space.shell(&format!("../old judge {arguments}"));
    let ran = on_old("run a.c --json").exits(0);
    assert_eq!(ran.stderr.matches("without Landlock").count(), 1);
    assert_eq!(
        ran.json()["sandbox"],
        serde_json::json!({ "confined": false, "landlock": 0, "seccomp": true, "portable": false })
    );
    on_old("run a.c --sandbox required").refuses("cannot confine");
    assert_eq!(space.judge("run a.c --json").json()["sandbox"]["confined"], true);
}
