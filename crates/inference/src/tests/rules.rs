use super::*;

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
fn finds_the_bounds_that_are_meant() {
    for (statement, sample, rules) in [
        (
            "첫째 줄에 단어가 주어진다. 단어는 대문자로만 이루어져 있고, 2글자 ~ 20글자이다.",
            "PEAR\n",
            "2 <= len(S) <= 20",
        ),
        ("첫째 줄에 현재 시각이 주어진다.", "09:05\n", "0 <= a <= 23; 0 <= b <= 59"),
        ("첫째 줄에 n과 m이 :을 사이에 두고 주어진다. (1 ≤ n, m ≤ 5000)", "100:10\n", "where; 1 <= n, m <= 5000$"),
        ("The line contains two integers c and d (1 ≤ c, d ≤ 999, 1 ≤ c x d ≤ 5000).", "7 9\n", "c * d <= 5000"),
        (
            "The first line contains n (1 ≤ n ≤ 9). Each of the next n lines contains K_i and T_i (1 ≤ K_i, T_i ≤ 99, K_iT_i ≤ 500).",
            "2\n7 9\n30 2\n",
            "K * T <= 500",
        ),
        ("The line contains two integers n and d (1 ≤ n ≤ 999, n/10 ≤ d ≤ n).", "70 9\n", "-(-n / 10) <= d <= n"),
        ("The line contains an integer n in the range [10,500].", "70\n", "10 <= n <= 500"),
        ("The line contains two integers n and k (1 ≤ n ≤ 50, 1 ≤ k ≤ 2^n - 1).", "3 2\n", "k <= 2^n - 1$"),
        (
            "첫째 줄에 N, M, K가 주어진다. (1 ≤ N, M ≤ 99, 1 ≤ K ≤ 500) 다음 K개의 줄에 돌의 좌표 r, c가 주어진다.",
            "4 4 3\n3 2\n1 4\n2 2\n",
            "1 <= r <= N; 1 <= c <= M",
        ),
        ("첫째 줄에 방향 W와 N(1 ≤ N ≤ 9)이 주어진다. W는 'L', 'R' 중 하나이다.", "R 3\n", "W in \"R\", \"L\""),
    ] {
        let format = inferred(&format!("## Input\n{statement}"), &[sample]) + "$";
        assert!(format.contains(rules), "{format}");
    }
}

#[test]
fn takes_no_more_rules_than_are_meant() {
    for (statement, sample, rules) in [
        (
            "Write a program that counts the divisors of c between a and b.\n## Input\nThe line contains three integers a, b and c (1 ≤ a, b, c ≤ 999).",
            "5 14 80\n",
            "a b c; where; 1 <= a, b, c <= 999",
        ),
        (
            "Bob will pick k crates, where k ≤ n.\n## Input\nThe line contains two integers n and k (1 ≤ n, k ≤ 999).",
            "14 7\n",
            "n k; where; 1 <= n, k <= 999; k <= n",
        ),
        (
            "## Input\nThe line contains 9 integers c_i (1 ≤ c_i ≤ 9).",
            "1 2 3 4 5 6 7 8 9\n",
            "c[9]; where; 1 <= c <= 9",
        ),
        (
            "No two plates may touch.\n## Input\nThe first line contains the number of test cases t (1 ≤ t ≤ 9). Each of the next t lines contains two integers h and w (3 ≤ h, w ≤ 20).",
            "3\n3 5\n7 4\n5 6\n",
            "t; repeat t: h w; where; 1 <= t <= 9; 3 <= h, w <= 20",
        ),
    ] {
        assert_eq!(inferred(statement, &[sample]), rules);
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
fn stays_within_the_samples_where_nothing_is_said() {
    assert_eq!(
        inferred("", &["3\n50 20 90\n", "2\n70 10\n"]),
        "N; A[N]; where; 2 <= N <= 3; 10 <= A <= 90; A is distinct"
    );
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
