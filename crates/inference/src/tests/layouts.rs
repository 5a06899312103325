use super::*;

#[test]
fn the_statement_chooses_among_layouts_that_fit_by_chance() {
    for (statement, sample, layout) in [
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 보드가 주어진다.",
            "3\n1 2 3\n4 5 6\n7 8 9\n",
            "N; G[N][N];",
        ),
        (
            "첫째 줄에 N, M, K가 주어진다. (1 ≤ N, M, K ≤ 9) 둘째 줄에 N개의 수가 주어진다. 다음 M+K개의 줄에 a, b, c가 주어지는데, a가 1인 경우 b번을 c로 바꾸고, 2인 경우 b번부터 c번까지 더한다.",
            "6 2 2\n5 6 8 7 9 5\n1 3 4\n2 1 4\n1 6 1\n2 2 3\n",
            "N M K; A[N]; repeat M + K:;     one of:;         1 b c;",
        ),
        ("N K\n\nH_1 H_2 ... H_N\n## Limits\n1 ≤ N ≤ 9, 1 ≤ K ≤ 50, 1 ≤ H_i ≤ 7", "3 20\n5 1 5\n", "N K; H[N];"),
        ("첫째 줄에 배열 A, B의 크기 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 A_i가 주어진다.", "3\n5 1 5\n", "N; A[N];"),
        ("첫째 줄에 소문자와 공백으로 이루어진 문장이 주어진다. 길이는 99 이하이다.", "a cat sat on it\n", "S; where"),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 단어가 주어진다. 단어의 길이는 20을 넘지 않는다.",
            "3\ncat\ndog\nhen\n",
            "N; repeat N: S;",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 r, s, d가 주어진다. (1 ≤ r, s, d ≤ 9) d가 1인 경우는 위를 뜻한다.",
            "2\n1 5 1\n2 7 2\n",
            "N; repeat N: r s d;",
        ),
        (
            "```\n$N$ $Q$\n$a_0$ ... $a _ {N - 1}$\n$l_0$ $r_0$\n$l_1$ $r_1$\n:\n$l_{Q-1}$ $r_{Q-1}$\n```",
            "3 3\n5 1 5\n0 1\n1 2\n0 2\n",
            "N Q; a[N]; repeat Q: l r;",
        ),
        (
            "입력은 여러 개의 테스트 케이스로 이루어져 있다. 각 테스트 케이스는 한 줄이며, N(1 ≤ N ≤ 30)이 주어진다. 입력의 마지막 줄에는 0이 주어진다.",
            "7\n2\n9\n0\n",
            "repeat 1..10 until \"0\": N;",
        ),
        (
            "첫째 줄에 테스트 케이스의 개수가 주어진다. 각 테스트 케이스엔 자연수 N이 주어진다. (3 ≤ N ≤ 9)",
            "2\n4\n8\n",
            "N; repeat N:",
        ),
        ("첫째 줄에 R, C, W가 차례로 주어진다. (1 ≤ R, C, W ≤ 30)", "5 1 7\n", "R C W;"),
        (
            "첫째 줄에 S(1 ≤ S ≤ 99)가 주어진다. 다음 S개의 줄에 막대의 길이 L(1 ≤ L ≤ 5000)이 주어진다.",
            "3\n410\n275\n980\n",
            "S; repeat S: L;",
        ),
        (
            "The first line contains the number of test cases t (1 ≤ t ≤ 9). The first line of each test case contains n (1 ≤ n ≤ 99). Each of the next n - 1 lines contains two integers u and v (1 ≤ u, v ≤ n).",
            "3\n1\n2\n2 1\n4\n1 2\n3 2\n2 4\n",
            "t; repeat t:;     n;     repeat n - 1: u v;",
        ),
        ("첫째 줄에 Stack의 크기 N과 M이 주어진다. (1 ≤ N, M ≤ 9)", "3 7\n", "N M;"),
    ] {
        let format = inferred(&format!("## Input\n{statement}"), &[sample]);
        assert!(format.starts_with(layout), "{format}");
    }
}

#[test]
fn restores_line_breaks_only_where_there_is_one_way() {
    let statement = "## Input\n첫째 줄에 N과 M이 주어진다. 다음 M개의 줄에 a, b, c가 주어진다.";
    let restored = |statement, whole: &[&str], flat| {
        Some(restore_line_breaks(&document(statement), whole, &[flat])?.inputs.concat())
    };
    assert_eq!(restored(statement, &[], "3 2 1 2 9 2 3 8").unwrap(), "3 2\n1 2 9\n2 3 8\n");
    assert_eq!(restored("", &["3\n7 8 9\n"], "2 5 6").unwrap(), "2\n5 6\n");
    assert_eq!(restored("## Input\n첫째 줄에 어떤 것이, 둘째 줄에 다른 것이 주어진다.", &[], "7 8 9 5"), None);
}

#[test]
fn takes_the_layout_from_a_drawing() {
    for (drawing, sample, layout) in [
        ("H W\nc_{11}...c_{1W}\n:\nc_{H1}...c_{HW}", "2 3\n#..\n..#\n", "H W; c[H][W] unspaced;"),
        ("N\nA_0 A_1 \\ldots A_{2^N-1}", "2\n9 8 7 5\n", "N; A[2^N];"),
        ("N M\nk_1 s_{1,1} ... s_{1,k_1}\n:\nk_M s_{M,1} ... s_{M,k_M}", "2 2\n2 1 2\n1 2\n", "N M; repeat M: k s[k];"),
        ("N\np_2 c_2\n:\np_N c_N", "3\n1 50\n1 70\n", "N; repeat N - 1: p c;"),
        (
            "T\ncase_1\n:\ncase_T\n```\nEach is:\n```\nN\nA_1 ... A_N",
            "2\n2\n5 6\n1\n7\n",
            "T; repeat T:;     N;     A[N];",
        ),
        (
            "Q\nquery_1\n:\nquery_Q\n```\nEach is:\n```\n1 x\n2 l r",
            "2\n2 5 6\n1 7\n",
            "Q; repeat Q:;     one of:;         1 x;         2 l r;",
        ),
    ] {
        let format = inferred(&format!("## Input\n```\n{drawing}\n```"), &[sample]);
        assert!(format.starts_with(layout), "{format}");
    }
}

#[test]
fn reads_numbers_with_signs_between_them() {
    let time = inferred("## Input\nThe line has a time HH:MM (0 ≤ HH ≤ 23, 0 ≤ MM ≤ 59).", &["09:05\n"]);
    assert!(
        time.starts_with("HH ~ \":\" ~ MM;") && time.contains("0 <= MM <= 59") && time.contains("HH is padded(2)"),
        "{time}"
    );
    let list = inferred("## Input\nThe first line has N (1 ≤ N ≤ 9). The next has N numbers.", &["3\n17,5,60\n"]);
    assert!(list.starts_with("N; A[N] separated by \",\";"), "{list}");
}

#[test]
fn a_list_without_a_count_needs_the_statements_word() {
    let cases = "첫째 줄에 N(1 ≤ N ≤ 9)이, 다음 N개의 줄에 A_i(1 ≤ A_i ≤ 99)가 주어진다.";
    let found =
        |end: &str| caveats(["", &format!("{cases} {end}"), ""], "2\n50\n60\n1\n70\n3\n40\n90\n80\n", "21\n").doubt;
    assert!(found("").is_some_and(|doubt| doubt.contains("laid out")));
    assert_eq!(found("입력은 EOF로 끝난다."), None);
}
