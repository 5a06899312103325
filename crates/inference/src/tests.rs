use judge_format::{FormatCaveats, InputFormat};
use judge_statement::{Statement, read};

use crate::{Inference, InferredFormat, ProblemPage, restore_line_breaks};

fn infer(page: &ProblemPage<'_>) -> anyhow::Result<InferredFormat> {
    Inference::new(page)?.format(0)
}

/// A statement in Markdown, or in TeX if it starts with a command.
fn document(source: &str) -> Statement {
    if source.starts_with('\\') { read::tex(source) } else { read::markdown(source).unwrap() }
}

/// The file without its first line, its remarks and its empty lines.
fn inferred(statement: &str, inputs: &[&str]) -> String {
    let text = infer(&ProblemPage { statement: &document(statement), inputs, answers: &[], subtasks: &[] })
        .map_or_else(|error| format!("\n{error:#}"), |inferred| inferred.tree.to_string());
    let lines = text.lines().skip(1).map(|line| line.rsplit_once(" # ").map_or(line, |(rule, _)| rule).trim_end());
    Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#'))).join("; ")
}

#[test]
fn reads_bounds_in_symbols_and_in_words() {
    for (statement, sample, format) in [
        (
            "## Input\n첫째 줄에 상자의 수 $N$과 한도 $K$가 주어진다. ($1 \\le K \\le N \\le 2 \\times 10^5$)\n\n둘째 줄에 상자의 무게가 차례로 주어진다. 무게는 20,000보다 작은 양의 정수이다.",
            "3 2\n40 7 19\n",
            "N K; A[N]; where; N <= 200000; 1 <= K <= N; 1 <= A < 20000",
        ),
        (
            "## Input\n첫째 줄에 단어가 주어진다. 단어는 알파벳 소문자로만 이루어져 있고, 길이는 최대 백만이다.",
            "pebble\n",
            "S; where; len(S) <= 10^6; S is text of \"a-z\"",
        ),
        (
            "\\section*{Input}\nThe first line contains $n$ ($2 \\le n \\le 50\\,000$). The second line contains $n$ distinct integers $h_i$, each between 0 and one million.",
            "4\n70 3 900 12\n",
            "n; h[n]; where; 2 <= n <= 50000; 0 <= h <= 10^6; h is distinct",
        ),
        (
            "## Input\n첫 줄에 테스트케이스의 개수 T가 주어진다. 각 케이스마다 출발점 p 와 도착점 q 가 정수로 주어진다. (0 ≤ p < q < 2^30)",
            "3\n0 30\n14 52\n7 9\n",
            "N; repeat N: a b; where; 1 <= N <= 10; 0 <= a, b < 1073741824; a < b",
        ),
    ] {
        assert_eq!(inferred(statement, &[sample]), format);
    }
}

#[test]
fn keeps_the_promises_of_a_statement() {
    for (statement, sample, rules) in [
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 99) 둘째 줄에 N개의 수 A_i가 오름차순으로 주어진다. (1 ≤ A_i ≤ 999)",
            "3\n5 70 81\n",
            "A is increasing",
        ),
        (
            "첫째 줄에 트리의 정점의 수 N이 주어진다. (2 ≤ N ≤ 99) 다음 N-1개의 줄에 간선 u, v가 주어진다.",
            "4\n1 2\n3 1\n3 4\n",
            "1 <= u, v <= N; (u, v) is a tree",
        ),
        (
            "각 줄에 a와 b가 주어진다. (1 ≤ a, b ≤ 50) 마지막 줄에는 0 0이 주어진다.",
            "9 4\n2 31\n0 0\n",
            "until \"0 0\": a b",
        ),
        ("첫째 줄에 A가 주어진다. A는 -9 이상 9 이하이며, 0이 아니다.", "4\n", "A != 0"),
        ("첫째 줄에 소수 P가 주어진다. (2 ≤ P ≤ 97)", "13\n", "P is prime"),
        ("\\section*{Input} The line has two integers $s$ and $t$ ($1 \\le t < s \\le 99$).", "8 3\n", "1 <= t < s"),
        ("The line has a string of at most 9 uppercase letters, each ``A'' or ``B''.", "ABBA\n", "S is text of \"AB\""),
        ("첫째 줄에 0이 아닌 두 개의 정수 A, B가 주어진다. (-9 ≤ A, B ≤ 9)", "4 -2\n", "B != 0"),
        ("첫째 줄에 A, B, C가 주어진다. (1 ≤ A, B, C ≤ 9) 세 수는 모두 다르다.", "4 9 2\n", "C != A"),
        ("첫째 줄에 서로소인 A와 B가 주어진다. (1 ≤ A, B ≤ 99)", "9 4\n", "gcd(A, B) == 1"),
        ("첫째 줄에 월 m(1 ≤ m ≤ 12)과 일 d(1 ≤ d ≤ 31)가 주어진다.", "3 14\n", "d <= 28"),
        ("첫째 줄에 이진수 B가 주어진다. B는 최대 50자리이다.", "10110\n", "B is digits(2)"),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 99) 둘째 줄에 N개의 수가 주어진다. 이 수는 절댓값이 500을 넘지 않는다.",
            "3\n7 2 9\n",
            "-500 <= A <= 500",
        ),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 99) 둘째 줄에 N개의 수 A_i가 주어진다. (0 ≤ A_i ≤ 99) A_1 = 1이고, A_N = 0이다.",
            "3\n1 42 0\n",
            "A[1] == 1; A[N] == 0",
        ),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 99) 다음 N개의 줄에 두 경기의 순위가 주어진다. 선수들을 비교한다.",
            "5\n2 4\n5 1\n1 3\n4 5\n3 2\n",
            "a is distinct; b is distinct",
        ),
        (
            "문자열 S가 주어진다. 길이는 9 이하이다.\n## Problem\nS는 0과 1로만 되어 있다. 같은 숫자로 만들어라.",
            "0110\n",
            "text of \"01\"",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)과 K(1 ≤ K ≤ 99), 둘째 줄에 w_i(1 ≤ w_i ≤ 99)가 주어진다. K ≤ w_1 + w_2 + ... + w_N이다.",
            "3 50\n20 7 31\n",
            "sum(w) >= K",
        ),
        ("첫째 줄에 N(1 ≤ N ≤ 9)과 K(1 ≤ K ≤ ⌈N/3⌉)가 주어진다.", "7 2\n", "K <= -(-N / 3)"),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 사과의 무게가 주어진다. 무게는 300g 이하이다.",
            "3\n20 7 31\n",
            "A <= 300",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄에 p_i, q_i가 주어진다. (1 ≤ p_i, q_i ≤ 99) q_i ≠ q_j이다.",
            "2\n20 7\n31 5\n",
            "q is distinct",
        ),
        (
            "첫째 줄에 문자열의 길이 n(1 ≤ n ≤ 99)이, 둘째 줄에 소문자로 된 문자열이 주어진다.",
            "6\npebble\n",
            "1 <= n <= 99; len(S) == n",
        ),
        (
            "첫째 줄에 소문자로 된 S가, 둘째 줄에 T가 주어진다. 두 문자열의 길이는 같고, 99 이하이다.",
            "stone\nbrick\n",
            "len(T) == len(S)",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 99), 둘째 줄에 N자리 수 X가 주어진다. X는 0으로 시작하지 않는다.",
            "4\n7105\n",
            "X is digits",
        ),
        (
            "첫째 줄에 K(1 ≤ K ≤ 9)가 주어진다. 다음 K개의 줄에 벽 a, b, c, d가 주어진다. (0 ≤ a, b, c, d ≤ 50) 벽은 축에 평행하다.",
            "2\n4 7 4 30\n9 8 1 8\n",
            "min(|a - c|, |b - d|) == 0",
        ),
        (
            "첫째 줄에 N(2 ≤ N ≤ 99)과 M(1 ≤ M ≤ 50)이 주어진다. 다음 M개의 줄에 도로 u, v가 주어진다. (1 ≤ u, v ≤ 99)",
            "5 3\n1 4\n5 2\n3 1\n",
            "u <= N",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 99)이 주어진다. 둘째 줄에 신호가 주어진다. 정지는 1로, 서행은 2로, 진행은 3으로 표시한다.",
            "4\n2 1 2 2\n",
            "A in 1, 2, 3",
        ),
        ("첫째 줄에 암호의 네 자리 숫자들이 주어진다.\n## Problem\n암호는 0부터 9999까지이다.", "0 4 2 5\n", "<= 9;"),
        (
            "소문자로 된 문자열이 주어진다. 길이는 9 이하이다.\n## Problem\n예를 들어 'a'와 'b'를 고른다.",
            "abb\n",
            "text of \"a-z\"",
        ),
        ("첫째 줄에 짝수 N이 주어진다. (2 ≤ N ≤ 98)", "14\n", "N % 2 == 0"),
        (
            "첫째 줄에 R과 C가 주어진다. (3 ≤ R, C ≤ 9) 다음 R개의 줄에 지도가 주어진다. 가장자리는 모두 벽이다.",
            "4 5\n#####\n#..@#\n#.#.#\n#####\n",
            "S[R][C] unspaced; where; 3 <= R, C <= 9; S in \"#\", \".\", \"@\"; border(S) == \"#\"; count(S, \"@\") == 1",
        ),
        (
            "The first line holds the number of test cases T (1 ≤ T ≤ 9). Each test case starts with a line with N (1 ≤ N ≤ 500). The next line holds N integers X_i (1 ≤ X_i ≤ 7). The sum of N does not exceed 800.",
            "2\n2\n7 1\n3\n2 5 2\n",
            "sum(N) <= 800",
        ),
    ] {
        let format = inferred(&format!("## Input\n{statement}"), &[sample]);
        assert!(format.contains(rules), "{format}");
    }
}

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
        ("첫째 줄에 Stack의 크기 N과 M이 주어진다. (1 ≤ N, M ≤ 9)", "3 7\n", "N M;"),
    ] {
        let format = inferred(&format!("## Input\n{statement}"), &[sample]);
        assert!(format.starts_with(layout), "{format}");
    }
}

#[test]
fn stays_within_the_samples_where_nothing_is_said() {
    assert_eq!(
        inferred("", &["3\n50 20 90\n", "2\n70 10\n"]),
        "N; A[N]; where; 2 <= N <= 3; 10 <= A <= 90; A is distinct"
    );
}

#[test]
fn says_what_it_read_guessed_and_did_not_understand() {
    let statement =
        "## Input\n첫째 줄에 N이 주어진다. (1 ≤ N ≤ 9) 둘째 줄에 점수 N개가 주어진다. 우승자가 한 명임이 보장된다.";
    let InferredFormat { tree, doubt } =
        infer(&ProblemPage { statement: &document(statement), inputs: &["2\n40 15\n"], answers: &[], subtasks: &[] })
            .unwrap();
    let text = tree.to_string();
    assert_eq!(doubt.unwrap().to_string(), "no bound was found for A, such as `40` in a sample");
    let remarks = Vec::from_iter(text.lines().skip(1).filter_map(|line| Some(line.split_once("# ")?.1)));
    assert_eq!(
        remarks,
        [
            "read",
            "guessed: no bound was found",
            "not understood: 우승자가 한 명임이 보장된다.",
            "doubt: no bound was found for A, such as `40` in a sample"
        ]
    );
    assert_eq!(inferred("", &["12+7*(3-1)\n"]), "text such as `12+7*(3-1)` seems to have a grammar of its own");
}

#[test]
fn does_not_take_a_look_alike_for_a_promise() {
    let pairs = "첫째 줄에 N(2 ≤ N ≤ 99)이 주어진다. 다음 N개의 줄에";
    for (statement, sample, absent) in [
        (
            "첫째 줄에 N(1 ≤ N ≤ 9), 둘째 줄에 A_i(1 ≤ A_i ≤ 9)가 주어진다. A_1 + A_3 + ... + A_N ≥ 5",
            "3\n4 1 4\n",
            "sum(",
        ),
        (&format!("{pairs} 도시의 좌표 x, y가 주어진다. (1 ≤ x, y ≤ 99)"), "3\n1 2\n3 1\n3 3\n", "x <= N"),
        (
            &format!("{pairs} x_i, y_i가 주어진다. (1 ≤ x_i, y_i ≤ 9) x_i ≠ x_j 또는 y_i ≠ y_j"),
            "2\n1 2\n3 1\n",
            "y is distinct",
        ),
        (
            "The first line has N (1 ≤ N ≤ 9). The next line has N numbers. Print 1 if so and 0 if not.",
            "2\n1 0\n",
            " in ",
        ),
    ] {
        let format = inferred(&format!("## Input\n{statement}"), &[sample]);
        assert!(format.contains("where") && !format.contains(absent), "{format}");
    }
}

#[test]
fn an_index_in_a_statement_bounds_nothing() {
    let statement = "## Input\n첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 다음 N개의 줄 중 i (1 ≤ i ≤ N)번째 줄에 A_i가 주어진다.\n## Limits\n1 ≤ A_i ≤ 50";
    assert_eq!(inferred(statement, &["2\n40\n40\n"]), "N; repeat N: A; where; 1 <= N <= 9; 1 <= A <= 50");
    let text =
        infer(&ProblemPage { statement: &document(statement), inputs: &["2\n40\n40\n"], answers: &[], subtasks: &[] })
            .unwrap()
            .tree
            .to_string();
    assert!(!text.contains("not understood"), "{text}");
}

#[test]
fn doubts_a_format_that_does_not_match_its_statement() {
    for (statement, sample, doubt) in [
        ("W pierwszym wierszu są dwie liczby (1 ≤ k, w, m ≤ 99).", "7 9\n", "neither Korean nor English"),
        ("첫째 줄에 A가 주어진다. 모든 수는 9 이하이다.\n## Limits\n1 ≤ x, y, z ≤ 5", "4\n", "no place for x, y, z"),
        ("첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 트리를 전위 순회한 결과가 주어진다.", "3\n2 1 3\n", "traversal"),
        ("첫째 줄에 N(1 ≤ N ≤ 9)이, 둘째 줄에 99 이하의 수들이 주어진다.", "5\n31 41 59 26 53 58\n", "a list of N + 1"),
        ("첫째 줄에 99 이하의 자연수로 된 수열이 주어진다.", "31 41 59 26 53 58\n", "a line of 6 values"),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이, 다음 N개의 줄에 원 x, y, r이 주어진다. (1 ≤ x, y, r ≤ 99) 원이 교차하는 경우는 없다.",
            "2\n10 10 4\n50 40 7\n",
            "cannot state the promise `원이",
        ),
        (
            "첫째 줄에 R과 C가 주어진다. (1 ≤ R, C ≤ 9) 다음 R개의 줄에 지도가 주어진다. 갇힌 칸이 있는 입력은 주어지지 않는다.",
            "2 3\n#..\n..#\n",
            "cannot state the promise `갇힌",
        ),
    ] {
        let page = ProblemPage {
            statement: &document(&format!("## Input\n{statement}")),
            inputs: &[sample],
            answers: &[],
            subtasks: &[],
        };
        let InferredFormat { tree, doubt: found } = infer(&page).unwrap();
        assert!(found.as_ref().is_some_and(|found| found.to_string().contains(doubt)), "{found:?}\n{tree}");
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

/// The caveats that a format's own comments give, where the statement is a story, an input section and an output section.
fn caveats([story, input, output]: [&str; 3], sample: &str, answer: &str) -> FormatCaveats {
    let statement = &document(&format!("{story}\n## Input\n{input}\n## Output\n{output}"));
    let tree = infer(&ProblemPage { statement, inputs: &[sample], answers: &[answer], subtasks: &[] }).unwrap().tree;
    InputFormat::parse(&tree.to_string(), judge_format::FILE).unwrap().caveats
}

const LIST: &str = "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 1,000) 둘째 줄에 N개의 정수 A_i가 주어진다. (-1000 ≤ A_i ≤ 1000)";
const ENGLISH_LIST: &str =
    "The first line contains n (1 ≤ n ≤ 10^5). The second line contains n integers a_i (1 ≤ a_i ≤ 10^9).";

#[test]
fn reads_a_plain_statement_in_full() {
    let list = "3\n10 4 7\n";
    for (statement, sample) in [
        (["가장 큰 수를 찾는다.", LIST, "가장 큰 수를 출력한다."], list),
        (["Weigh the crates.", ENGLISH_LIST, "Print the total weight."], list),
        (["", &format!("{LIST} A_i는 모두 다르다."), "합을 출력한다."], list),
        (
            [
                "",
                "첫째 줄에 수의 개수 N이 주어진다. (1 ≤ N ≤ 99) 둘째 줄에 N개의 정수 A_i가 주어진다. (1 ≤ A_i ≤ 99)",
                "",
            ],
            list,
        ),
        (
            [
                "",
                "첫째 줄에 상자의 개수 N(1 ≤ N ≤ 100,000)이 주어진다. 둘째 줄에 상자의 무게 N개가 주어진다. 무게는 1,000,000,000보다 작은 자연수이다.",
                "무게의 합을 출력한다.",
            ],
            list,
        ),
        (
            [
                "합이 N인 두 자연수를 찾는다.",
                "첫째 줄에 N이 주어진다. (2 ≤ N ≤ 1,000,000)",
                "두 수를 출력한다. 답이 여러 개이면 아무거나 출력한다.",
            ],
            "5\n",
        ),
        (["", "The only line contains an integer k (1 ≤ k ≤ 50), the number of pears that Ana sold.", ""], "5\n"),
    ] {
        let found = caveats(statement, sample, "21\n");
        assert!(found.is_read_in_full, "{statement:?}: {:?} {:?}", found.not_understood, found.doubt);
    }
}

#[test]
fn quotes_a_sentence_unless_all_of_it_was_read() {
    let (story, input, output) = (0, 1, 2);
    for (start, section, sentence) in [
        (LIST, input, "N은 1000 이하이고, 수열은 가운데가 볼록하다."),
        (LIST, input, "A는 순열이다."),
        (LIST, input, "A_i 중에 7이 있다."),
        (LIST, input, "|A_i - A_(i+2)| ≤ 9"),
        (LIST, input, "|A_i - A_j| ≤ 9"),
        (LIST, story, "수열은 정렬된 채로 놓여 있다."),
        (LIST, story, "7로 나누어 떨어지지 않는 수들이 주어졌을 때, 합을 구하시오."),
        (LIST, input, "맨 끝의 수는 '7'이다."),
        (LIST, story, "N은 삼각수이다."),
        (LIST, output, "이 값은 900 이하의 정수이다."),
        (LIST, output, "항상 차이가 큰 두 수를 고를 수 있다."),
        (LIST, output, "답이 있는 경우만 주어진다."),
        (ENGLISH_LIST, input, "The first value is the largest."),
        (LIST, input, "N은 세 수의 곱으로 나누어 떨어지는 정수이다."),
        (LIST, input, "N은 피보나치 수이다."),
        (LIST, input, "A_i는 2의 거듭제곱을 나타낸다."),
        (LIST, input, "같은 수는 최대 두 번까지 주어질 수 있다."),
        (LIST, story, "수열에는 반드시 7이 들어 있다."),
        (LIST, story, "선생님은 학생들을 키가 큰 사람부터 차례로 세웠다."),
        (ENGLISH_LIST, input, "The list represents a palindrome."),
        (ENGLISH_LIST, input, "If n is odd, the sum is odd too."),
        (ENGLISH_LIST, input, "Each value can appear at most twice."),
        (ENGLISH_LIST, input, "The differences of the numbers are distinct."),
        (ENGLISH_LIST, input, "The array contains a majority element."),
        (ENGLISH_LIST, input, "The positions are given from west to east."),
        (ENGLISH_LIST, story, "The socks come in pairs, but one is lost."),
        (ENGLISH_LIST, story, "The deck has one card for each number."),
        (ENGLISH_LIST, story, "Exactly one crate is heavier than the others."),
    ] {
        let mut statement = ["", start, ""].map(String::from);
        statement[section] += &format!("\n\n{sentence}");
        let found = caveats(statement.each_ref().map(String::as_str), "3\n10 4 7\n", "21\n");
        assert_eq!((found.not_understood, found.is_read_in_full), (vec![sentence.into()], false));
    }
}

#[test]
fn quotes_the_likeliest_culprit_first() {
    let input = format!("{LIST} 수열은 아름답다. 짝이 맞음이 보장된다.");
    let found = caveats(["", &input, ""], "3\n10 4 7\n", "21\n");
    assert_eq!(found.not_understood, ["짝이 맞음이 보장된다.", "수열은 아름답다."]);
}

#[test]
fn doubts_an_answer_that_right_programs_may_differ_on() {
    for (output, answer, doubt) in
        [("평균을 출력한다.", "7.0\n", "allows no error"), ("가장 큰 수의 위치를 출력한다.", "1\n", "in a tie")]
    {
        let found = caveats(["", LIST, output], "3\n10 4 7\n", answer);
        assert!(found.doubt.is_some_and(|found| found.contains(doubt)) && !found.is_read_in_full, "{output}");
    }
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
fn reads_english_as_contests_write_it() {
    let cases = "The input consists of multiple test cases. The first line contains t (1 ≤ t ≤ 99) — the number of test cases. \
        The first line of each test case contains n (2 ≤ n ≤ 50) — the length of the string s.";
    for (story, input, sample, rules) in [
        ("", format!("{cases} The second line contains a binary string s."), "1\n3\n101\n", "t; repeat t:;     n;     s;"),
        ("", format!("{cases} The second line has s, of characters 'L', 'R' and 'U'. The sum of n over all the test cases doesn't exceed 70."), "1\n3\nLLR\n", "s is text of \"LRU\"; sum(n) <= 70"),
        ("Choose two distinct crates.", "The line has n, cap (1 ≤ n ≤ 9, 1 ≤ cap ≤ 50). Here n is odd.".into(), "3 7\n", "1 <= cap <= 50; n % 2 == 1"),
        ("", "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_i. You may assume that each a_i is at most 10^9.".into(), "2\n4 4\n", "a <= 10^9"),
        ("", "The only line contains x and y (- 50 ≤ x, y ≤ 50) — the place of the lamp.".into(), "3 7\n", "-50 <= x, y <= 50"),
    ] {
        let found = caveats([story, &input, ""], sample, "21\n");
        let format = inferred(&format!("## Input\n{input}"), &[sample]);
        assert!(format.contains(rules) && found.is_read_in_full, "{format}: {:?} {:?}", found.not_understood, found.doubt);
    }
}

#[test]
fn a_description_or_a_guarantee_can_still_restrict() {
    for sentence in [
        "The third line contains k (1 ≤ k ≤ 9) — a divisor of n.",
        "The third line contains k (1 ≤ k ≤ 9) and ![](formula.png) holds.",
        "The third line contains k (1 ≤ k ≤ 9). It is guaranteed that the input is as given.",
    ] {
        assert!(
            !caveats(["", &format!("{ENGLISH_LIST} {sentence}"), ""], "3\n10 4 7\n3\n", "21\n").is_read_in_full,
            "{sentence}"
        );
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
fn notices_that_several_answers_are_right() {
    for (story, output, is_open) in [
        ("", "If there are several answers, you can print any.", true),
        ("", "Print either any number that fits, or -1.", true),
        ("", "Describe any way to stack the crates.", true),
        ("Help her find any such pair.", "Print the pair.", true),
        ("In one move, choose any crate.", "Print YES or NO, in any case.", false),
        ("", "Do not print any spaces.", false),
    ] {
        let statement = document(&format!("{story}\n## Output\n{output}"));
        assert_eq!(crate::allows_several_answers(&statement), is_open, "{story} {output}");
    }
}

#[test]
fn a_list_without_a_count_needs_the_statements_word() {
    let cases = "첫째 줄에 N(1 ≤ N ≤ 9)이, 다음 N개의 줄에 A_i(1 ≤ A_i ≤ 99)가 주어진다.";
    let found =
        |end: &str| caveats(["", &format!("{cases} {end}"), ""], "2\n50\n60\n1\n70\n3\n40\n90\n80\n", "21\n").doubt;
    assert!(found("").is_some_and(|doubt| doubt.contains("laid out")));
    assert_eq!(found("입력은 EOF로 끝난다."), None);
}

#[test]
fn doubts_a_list_that_the_samples_have_in_order() {
    let doubt = |sample| caveats(["She walks from the mill to the sea.", ENGLISH_LIST, ""], sample, "21\n").doubt;
    assert!(doubt("4\n3 20 21 90\n").is_some_and(|own| own.contains("sorted in every sample")));
    assert_eq!([doubt("4\n1 2 3 4\n"), doubt("4\n3 21 20 90\n")], [None, None]);
}

#[test]
fn reads_tex_that_has_lost_its_dollar_signs() {
    let format =
        inferred("## Input\nThe line has an integer n.\n## Constraints\n1 \\\\le n \\\\le 2 \\\\cdot 10^5", &["4\n"]);
    assert_eq!(format, "n; where; 1 <= n <= 200000");
}

#[test]
fn a_blocked_goal_in_the_samples_is_no_rule() {
    let statement = "A mole starts in the top left cell.\n## Input\nThe first line contains r and c (2 ≤ r, c ≤ 9). \
        Each of the next r lines contains c characters.";
    let format = inferred(statement, &["2 3\n..#\n#.#\n"]);
    assert!(format.contains("[1][1] == \".\"") && !format.contains("[r][c] =="), "{format}");
}

#[test]
fn a_bound_in_the_output_section_is_on_the_answer() {
    let statement = &document(&format!("## Input\n{LIST}\n## Output\n곱을 출력한다. 이 값은 2^31-1 이하의 정수이다."));
    let page = ProblemPage { statement, inputs: &["3\n10 4 7\n"], answers: &["280\n"], subtasks: &[] };
    assert!(infer(&page).unwrap().tree.to_string().contains("answer <= 2147483647"));
    let statement = &document(&format!("## Input\n{LIST}\n## Output\n답을 출력한다. (-50000 ≤ 답 ≤ 50000)"));
    let format = infer(&ProblemPage { statement, ..page }).unwrap().tree.to_string();
    assert!(format.contains("answer >= -50000") && format.contains("answer <= 50000"), "{format}");
}

#[test]
fn words_with_punctuation_are_a_guess() {
    let found = caveats(["", "The line has a message of at most 80 characters.", ""], "Well, who goes there?\n", "4\n");
    assert!(found.doubt.is_some_and(|doubt| doubt.contains("only the samples say which values")));
}

#[test]
fn a_time_without_bounds_is_a_guess() {
    assert!(!caveats(["", "첫째 줄에 현재 시간이 주어진다.", ""], "09:05:41\n", "21\n").is_read_in_full);
}
