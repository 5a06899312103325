use super::*;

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
fn doubts_a_format_that_does_not_match_its_statement() {
    for (statement, sample, doubt) in [
        ("W pierwszym wierszu są dwie liczby (1 ≤ k, w, m ≤ 99).", "7 9\n", "neither Korean nor English"),
        ("첫째 줄에 A가 주어진다. 모든 수는 9 이하이다.\n## Limits\n1 ≤ x, y, z ≤ 5", "4\n", "no place for x, y, z"),
        ("첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 트리를 전위 순회한 결과가 주어진다.", "3\n2 1 3\n", "traversal"),
        ("첫째 줄에 N(1 ≤ N ≤ 9)이, 둘째 줄에 99 이하의 수들이 주어진다.", "5\n31 41 59 26 53 58\n", "a list of N + 1"),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 A_1, …, A_N, 셋째 줄에 B_1, …, B_N이 주어진다. (1 ≤ A_i, B_i ≤ 99)",
            "1\n3\n3\n",
            "is laid out",
        ),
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
        (ENGLISH_LIST, input, "The first line contains a lucky number n."),
        (ENGLISH_LIST, story, "Each town is joined to exactly two others."),
        (ENGLISH_LIST, input, "Here n is the maximum of the array."),
        (ENGLISH_LIST, input, "It is guaranteed that the sum is a square, but it is not guaranteed that it is large."),
        (ENGLISH_LIST, input, "The first line has n — the perfect number that Bob chose."),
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
fn notices_that_several_answers_are_right() {
    for (story, output, is_open) in [
        ("", "If there are several answers, you can print any.", true),
        ("", "Print either any number that fits, or -1.", true),
        ("", "Describe any way to stack the crates.", true),
        ("Help her find any such pair.", "Print the pair.", true),
        ("", "Print the answer (i.e. any number of throws that can do it).", true),
        ("", "The names can be printed in an arbitrary order.", true),
        ("", "Print whether such a fence exists. If it does, print three pairs of integers, its corners.", true),
        ("", "Print the least cost. At least one solution exists.", false),
        ("", "If it is possible to stack the crates, print n integers, their order. Otherwise print NO.", true),
        ("", "If it is possible to stack the crates, print n integers, the lexicographically first order.", false),
        ("", "If it is possible to stack the crates, print their height.", false),
        ("In one move, choose any crate.", "Print YES or NO, in any case.", false),
        ("", "Do not print any spaces.", false),
    ] {
        let statement = document(&format!("{story}\n## Output\n{output}"));
        assert_eq!(crate::allows_several_answers(&statement), is_open, "{story} {output}");
    }
}

#[test]
fn doubts_a_list_that_the_samples_have_in_order() {
    let doubt = |sample| caveats(["She walks from the mill to the sea.", ENGLISH_LIST, ""], sample, "21\n").doubt;
    assert!(doubt("4\n3 20 21 90\n").is_some_and(|own| own.contains("sorted in every sample")));
    assert_eq!([doubt("4\n1 2 3 4\n"), doubt("4\n3 21 20 90\n")], [None, None]);
}

#[test]
fn a_bound_on_a_name_of_the_output_is_on_the_answer() {
    let statement = &document(&format!("## Input\n{ENGLISH_LIST}\n## Output\nPrint the total X (X ≤ 10^9)."));
    for (answer, is_bounded) in [("21\n", true), ("21\n10 4 7\n", false)] {
        let page = ProblemPage { statement, inputs: &["3\n10 4 7\n"], answers: &[answer], subtasks: &[] };
        assert_eq!(infer(&page).unwrap().tree.to_string().contains("answer <= 1000000000"), is_bounded);
    }
}

#[test]
fn a_task_to_restore_something_is_a_doubt() {
    let doubt = |output| caveats(["Restore the lost weights.", ENGLISH_LIST, output], "3\n10 4 7\n", "21\n").doubt;
    assert!(doubt("Print their sum.").is_some_and(|own| own.contains("what the input was made from")));
    assert_eq!(doubt("Print their sum, or -1 if that is impossible."), None);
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

#[test]
fn what_is_computed_from_a_list_does_not_make_it_distinct() {
    for promise in
        ["All prefix sums are distinct.", "The values are distinct. The differences of neighbours are all different."]
    {
        let found = caveats(["", &format!("{ENGLISH_LIST} {promise}"), "Print the sum."], "3\n5 1 9\n", "15\n");
        assert_eq!(found.not_understood.len(), 1, "{promise}");
    }
}
