//! Collections: what `import --collection` finds in one, and how `run` comes by a problem's files there.

use std::fs;

use crate::support::{Space, expect};

const PAGE: &str = "99001번 - 연습\n시간 제한\t메모리 제한\n1 초\t256 MB\n문제\n가장 큰 수를 찾는다.\n입력\n첫째 줄에 N이 주어진다. \
    (1 ≤ N ≤ 100)\n둘째 줄에 N개의 정수 $A_i$가 주어진다. ($-1000 \\le A_i \\le 1000$)\n출력\n가장 큰 수를 출력한다.\n\
    예제 입력 1\n3\n10 -4 7\n예제 출력 1\n10\n";
const RIGHT: &str = "input()\nprint(max(map(int, input().split())))\n";
/// It passes the sample, and fails when all the numbers are negative.
const WRONG: &str = "input()\nprint(max(0, *map(int, input().split())))\n";
const GENERATOR: &str = "import sys\nn = int(sys.argv[1]) % 3 + 1\nprint(n)\nprint(*range(-n, 0))\n";
const METADATA: &str = "title: \"가장 큰 수\"\ntimeLimitMs: 1500\nmemoryLimitMb: 128\nisSpecialJudge: false\n";

/// With problem 99001 in testcase.ac's layout, and nothing under `problems/`.
fn with_shelf() -> Space {
    Space::new().with(&[
        ("judge.toml", "collections = [\"shelf\"]\n"),
        ("shelf/testcase/boj/99001/metadata.yaml", METADATA),
        ("shelf/testcase/boj/99001/correct_1234.py", RIGHT),
        ("shelf/testcase/boj/99001/generator_5678.py", GENERATOR),
    ])
}

/// With problem 99001 from its page, and an empty collection `theirs`.
fn with_page() -> Space {
    let space = Space::new().with(&[
        ("judge.toml", "collections = [\"theirs\"]\n"),
        ("page.txt", PAGE),
        ("theirs/README.md", ""),
    ]);
    space.judge("import page.txt").exits(0);
    space
}

/// Whether a collection has given the problem tests beyond its sample.
fn catches_wrong(space: &Space) -> bool {
    let verdict = space.submit("mine.py", WRONG, "-p 99001")["verdict"].clone();
    assert!(["AC", "WA", "UNSURE"].iter().any(|own| verdict == *own), "{verdict}");
    verdict != "AC"
}

#[test]
fn import_says_what_a_folder_of_clones_covers() {
    let space = with_page();
    let files = [
        "ac/testcase/boj/99001/correct_a.py",
        "ac/testcase/boj/99001/generator_2000.py",
        "ac/testcase/boj/99001/validator.cpp",
        "ac/testcase/boj/99002/metadata.yaml",
        "ac/testcase/boj/99002/checker.cpp",
        "ac/testcase/boj/99002/rejected_a.py",
        "ac/testcase/koi/2021/metadata.yaml",
        "hub/백준/Gold/1753.\u{2005}최단경로/최단경로.py",
        "hub/프로그래머스/1/12901. 제목/제목.py",
        "mixed/1234/A.cpp",
        "mixed/abc123_a.rs",
        "mixed/Kattis/hello.c",
        "mixed/CSES/Weird Algorithm.cpp",
        "mixed/1001_WA.cpp",
        "mixed/unsolved/1002.cpp",
        "mixed/1003/Time limit exceeded.cpp",
        "mixed/1004/gen.py",
    ];
    files.iter().for_each(|file| space.write(format!("clones/{file}"), ""));
    space.write("clones/mixed/Problem Solving/shortest.py", "# https://www.acmicpc.net/problem/1916\n");
    let before = space.snapshot("clones");
    space
        .judge("import --collection clones")
        .exits(0)
        .shows("BOJ: 4 problems (3 with solutions, 1 with generators, 1 with a validator, 1 with a checker)")
        .shows("AtCoder: 1 problem (")
        .shows("Codeforces: 1 problem (")
        .shows("Kattis: 1 problem (")
        .shows("CSES: 1 problem known only by title")
        .shows("1 of this workspace's 1 problem");
    assert_eq!(space.snapshot("clones"), before);
}

#[test]
fn import_changes_only_the_list_in_the_settings() {
    let space = Space::new().with(&[("it's/1000.py", RIGHT), ("one/1000.py", RIGHT)]);
    space.judge("import --collection one").exits(0).shows("now a workspace");
    assert!(space.read("judge.toml").contains("format = 1\ncollections = [\"one\"]\n"));

    let cases = [
        (
            "# mine\r\nformat = 1 # v\r\n[languages.c]\r\n",
            "# mine\r\nformat = 1 # v\r\ncollections = [\"it's\"]\r\n[languages.c]\r\n",
        ),
        ("[languages.c]", "collections = [\"it's\"]\n[languages.c]"),
        ("collections = [ ] # none", "collections = [\"it's\" ] # none"),
        ("collections = [\n  'gone', # old\n]\n", "collections = [\n  'gone', \"it's\", # old\n]\n"),
    ];
    for (before, after) in cases {
        space.write("judge.toml", before);
        space.shell("judge import --collection \"it's\"").exits(0).shows("Added");
        space.shell("judge import --collection \"one/../it's/\"").exits(0).shows("already");
        assert_eq!(space.read("judge.toml"), after);
    }
}

#[test]
fn import_refuses_what_is_no_collection() {
    let space = Space::new().with(&[("notes/main.py", RIGHT), ("notes/leetcode/1753.py", RIGHT), ("1000.py", RIGHT)]);
    space.judge("import --collection notes").refuses("notes: covers no problem");
    space.judge("import --collection 1000.py").refuses("a collection is a folder");
    space.judge("import --collection nowhere").refuses("nowhere");
    space.judge("import --collection .").refuses("its own collection");
    // The workspace's own files do not count, even within a collection.
    space.judge("import --collection ..").refuses("covers no problem");
    assert!(!space.path("judge.toml").exists());
}

#[test]
fn a_covered_problem_needs_no_page_and_its_page_completes_it() {
    let space = with_shelf().with(&[("page.txt", PAGE), ("template.py", "")]);
    assert_ne!(space.submit("99001.py", WRONG, "")["verdict"], "AC");
    let settings = space.read("problems/99001/problem.toml");
    for line in
        ["title = \"가장 큰 수\"", "site = \"boj\"", "time_limit = \"1500ms\"", "python = { time_limit = \"6500ms\""]
    {
        assert!(settings.contains(line), "no {line} in {settings}");
    }
    assert!(!space.path("solutions").exists());

    space.judge("import page.txt").exits(0).shows("Completed problems/99001");
    assert!(space.read("problems/99001/statement.md").contains("가장 큰 수를 찾는다"));
    assert!(catches_wrong(&space));
    space.judge("import page.txt").refuses("exists already");
}

#[test]
fn a_problem_comes_with_its_samples_and_lacks_its_checker() {
    let space = with_shelf().with(&[
        ("shelf/testcase/boj/99001/metadata.yaml", &METADATA.replace("false", "true")),
        ("shelf/testcase/boj/99001/sample_1.in", "1\n5\n"),
        ("shelf/testcase/boj/99001/sample_1.out", "5\n"),
    ]);
    expect(&space.submit("mine.py", RIGHT, "-p 99001 --samples"), "AC", "");
    assert_eq!(space.read("problems/99001/tests/sample/1.out"), "5\n");
    assert!(space.read("problems/99001/problem.toml").contains("lacks = [\"checker\"]"));
}

#[test]
fn a_problem_that_reads_nothing_gets_one_empty_input() {
    let space = with_shelf().with(&[
        ("shelf/testcase/boj/99002/metadata.yaml", &format!("{METADATA}outputOnly: true\n")),
        ("shelf/testcase/boj/99002/correct_a.py", "print('hello')\n"),
    ]);
    expect(&space.submit("99002.py", "print('hel' + 'lo')\n", ""), "AC", "");
    assert_ne!(space.submit("99002.py", "print('bye')\n", "")["verdict"], "AC");
}

#[test]
fn no_problem_is_added_that_could_not_be_judged_or_is_another_sites() {
    let space = with_shelf().with(&[
        ("shelf/testcase/boj/99002/metadata.yaml", METADATA),
        ("99002.py", RIGHT),
        ("swea/99001.py", RIGHT),
    ]);
    space.judge("run 99002.py").refuses("cannot tell which problem");
    space.judge("run swea/99001.py").refuses("cannot tell which problem");
    assert!(!space.path("problems").exists());
}

#[test]
fn a_new_solution_is_noticed_wherever_it_is_put() {
    // Beside others, in a new folder, in a range that held one file, and in the problem's own folder.
    for file in ["flat/99001.py", "flat/new/99001.py", "99000/99001.py", "each/99001/main.py"] {
        let space = with_page().with(&[
            ("theirs/flat/1000.py", ""),
            ("theirs/99000/99000.py", ""),
            ("theirs/each/99001/notes.md", ""),
        ]);
        space.write("mine.py", RIGHT);
        assert!(!space.judge("run mine.py -p 99001").exits(0).stderr.contains("theirs/"));
        // A solution that fails the sample is named, and no time goes into making tests.
        space.write(format!("theirs/{file}"), "print(0)\n");
        space.judge("run mine.py -p 99001").exits(0).warns(&format!("theirs/{file}"));
    }
}

#[test]
fn links_lead_neither_out_nor_round_and_rejected_submissions_do_not_count() {
    let space = with_page();
    fs::write(space.outside("99001.py"), RIGHT).unwrap();
    space.link("theirs/out", space.outside(""));
    space.link("theirs/99001.py", space.outside("99001.py"));
    space.link("theirs/again", ".");
    let submit = |id: u32, result: &str| {
        let record =
            format!(r#"{{"submissionId": {id}, "problemId": 99001, "result": "{result}", "language": "Python 3"}}"#);
        space.write(format!("theirs/submissions/99001/{id}.json"), record);
        space.write(format!("theirs/submissions/99001/{id}.py"), RIGHT);
    };
    submit(70_000_001, "시간 초과");
    submit(70_000_002, "30점");
    assert!(!catches_wrong(&space));
    submit(70_000_003, "맞았습니다!!");
    assert!(catches_wrong(&space));
}

#[test]
fn a_contests_problem_is_found_by_its_address_or_its_title() {
    let cases = [
        ("https://codeforces.com/problemset/problem/1234/B2", "B2. Greatest", "theirs/1234/B2.py"),
        ("https://codeforces.com/contest/1234/problem/B", "B. Greatest", "theirs/codeforces/Round 590/B_Greatest.py"),
        ("https://atcoder.jp/contests/abc042/tasks/arc058_a", "C - Greatest", "theirs/abc042/c.py"),
        ("https://open.kattis.com/problems/greatest2", "The Greatest", "theirs/kattis/greatest2.py"),
        ("https://cses.fi/problemset/task/1068", "Greatest", "theirs/cses/1068.py"),
    ];
    for (url, title, file) in cases {
        let settings = format!("format = 1\nurl = \"{url}\"\ntitle = \"{title}\"\nbasis = \"samples\"\n");
        let space = Space::new().with(&[
            ("problems/p/problem.toml", &settings),
            ("others/1234/A.py", ""),
            ("others/1068.py", ""),
            (file, ""),
        ]);
        space.judge("import --collection others").shows("0 of this workspace's");
        space.judge("import --collection theirs").shows("1 of this workspace's");
    }
}

#[test]
fn a_collection_that_is_gone_or_damaged_is_only_warned_of() {
    let space = with_page().with(&[("mine.py", RIGHT), ("theirs/99001/metadata.yaml", "title: [")]);
    space.judge("run mine.py -p 99001").exits(0).warns("metadata.yaml");
    fs::remove_dir_all(space.path("theirs")).unwrap();
    space.judge("run mine.py -p 99001").exits(0).warns("the collection theirs is not there");
    space.judge("list").exits(0);
}
