use super::*;

pub const POLYGON: &str = r#"<problem short-name="echo"><judging input-file="" output-file=""><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test method="manual" points="10" group="1"/><test method="manual" points="15" group="1"/>
    <test method="generated" cmd="gen 'a b'" points="25" group="2"/><test method="generated" cmd="gen c" from-file="4" points="50" group="3"/></tests>
  <groups><group name="1" points-policy="each-test"/><group name="2" points-policy="complete-group"/>
    <group name="3" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group></groups>
  </testset></judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/></executable></executables></files>
  <assets><checker><source path="files/check.c" type="c.gcc"/><testset><tests><test/></tests></testset></checker>
    <solutions><solution tag="main"><source path="solutions/main.c"/></solution>
      <solution tag="wrong-answer"><source path="solutions/echo.c"/></solution></solutions></assets></problem>"#;

#[test]
fn polygon_groups_generators_and_tags() {
    needs!("gcc");
    let space = Space::new().own_cache().with(&[
        ("p/problem.xml", POLYGON),
        ("p/files/gen.c", &c(r#"puts(argv[1]); fputs("filed", fopen("04", "w"));"#)),
        ("p/files/check.c", &c(r#"char a[99], b[99]; return !fgets(a, 99, fopen(argv[2], "r")) || strcmp(a, fgets(b, 99, fopen(argv[3], "r")));"#)),
        ("p/solutions/main.c", &c(r#"char s[99]; fputs(*fgets(s, 99, stdin) == 'y' ? "z\n" : s, stdout);"#)),
        ("p/solutions/echo.c", &echo()),
        ("p/tests/01", "x\r\n"),
        ("p/tests/01.a", "x\r\n"),
        ("p/tests/02", "y\r\n"),
        ("echo.c", &echo()),
    ]);
    assert_eq!(scores(&space), "10 25 0 = 35/100");
    let generated =
        || space.shell("cd ../cache/entries/tests-*/files; cat 2.in 3.in; stat -c %y 2.in").shows("a b\nfiled").stdout;
    let first = generated();
    space.judge("verify p").exits(0).shows("2 of 2");
    assert_eq!(generated(), first);
    space.judge("list p").shows("Format Polygon").shows("2 s, 256 MB").shows("3 50 1 min 1");

    space.write("p/solutions/main.c", "#include <windows.h>");
    space.judge("run echo.c -p p").refuses("main.c does not compile");
    space.write("p/problem.xml", POLYGON.replace("wrong-answer", "accepted"));
    space.judge("run echo.c -p p").exits(0).warns("missing answers come from echo.c");
}

/// One test, and a checker that says this and exits with this code.
fn checked(judging: &str, test: &str, said: &str, code: u8) -> Space {
    let xml = format!(
        r#"<problem><judging {judging}><testset name="tests"><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>%d</input-path-pattern><answer-path-pattern>%d.a</answer-path-pattern><tests>{test}</tests></testset></judging>
        <assets><checker><source path="check.c"/></checker></assets></problem>"#
    );
    let checker = c(&format!("fputs({said:?}, stderr); return {code};"));
    let space = Space::new().with(&[("p/problem.xml", &xml), ("p/check.c", &checker), ("echo.c", &echo())]);
    add_tests(&space, &["1", "2"], ["p/*", "p/*.a"]);
    space
}

#[test]
fn testlibs_verdict_is_what_it_prints_last() {
    needs!("gcc");
    for (said, code, verdict, score) in [
        ("debug\npartially correct (0) nothing\n", 0, "WA", 0),
        ("ok so far\nn = 5 partially correct (0) it looks ok to me\nok?\n", 0, "WA", 0),
        ("debug\npartially correct (3) little\n", 3, "PC", 3),
        ("debug partially correct (40) some\n", 90, "PC", 40),
        ("points 90 at most\nsum = 3points 25 some\n", 7, "PC", 25),
        ("wrong answer found 'partially correct (1)'\n", 1, "WA", 0),
        ("wrong answer got:\npartially correct (100)\n", 1, "WA", 0),
        ("partially correct (9) so far\nok fine\n", 0, "AC", 100),
    ] {
        let report = checked("", "<test points='100'/>", said, code).judge("run echo.c -p p --json").json();
        assert_eq!((&report["verdict"], &report["score"]), (&verdict.into(), &score.into()), "{said}");
    }
}

#[test]
fn polygon_says_what_a_checkers_points_are_out_of() {
    needs!("gcc");
    for (judging, tests, said, earned) in [
        ("treat-points-from-checker-as-percent='true'", "<test points='20'/>", "points 10.0", "2 = 2/20"),
        ("", "<test points='20'/>", "points 10.0", "10 = 10/20"),
        ("", "<test points='0.0'/><test points='0.0'/>", "points 50.0", "100 = 100/null"),
    ] {
        assert_eq!(scores(&checked(judging, tests, said, 7)), earned);
    }
    let report =
        checked("", "<test points='0'/><test points='5'/>", "points 0", 7).judge("run echo.c -p p --json").json();
    assert_eq!(column(&report["tests"], "verdict"), "AC WA");
    assert_eq!(scores(&checked("", "<test points='0.0'/>", "ok", 0)), "100 = 100/100");
    assert_eq!(scores(&checked("", "<test/>", "points are distinct", 0)), "100 = 100/100");
}

#[test]
fn polygon_tells_the_group_only_to_a_checker_that_asks() {
    needs!("gcc");
    let space = checked("", "<test group='g' points='1'/>", "", 0);
    for checker in ["return argc != 4;", r#"return argc != 8 || strcmp(argv[6], "--group") || *argv[7] != 'g';"#] {
        space.write("p/check.c", c(checker));
        space.judge("run echo.c -p p").exits(0);
    }
}

#[test]
fn polygon_types_choose_the_language_and_resources_need_not_be_graders() {
    needs!("gcc", "pypy3");
    let space = checked("", "<test/>", "", 0).with(&[("p/s.py", "import __pypy__, lib"), ("p/lib.py", "")]);
    let rest = r#"<solutions><solution tag="main"><source path="s.py" type="python.pypy3-64"/></solution></solutions></assets>
        <files><resources><file path="lib.py" for-types="python.*"><assets><asset name="solution"/></assets></file></resources></files>"#;
    space.write("p/problem.xml", space.read("p/problem.xml").replace("</assets>", rest));
    space.judge("verify p").exits(0).shows("1 of 1");
    space.judge("run echo.c -p p").exits(0);
}
