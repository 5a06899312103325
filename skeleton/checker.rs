//! Decides whether an output is right. The judge runs it as: checker INPUT OUTPUT ANSWER
#![allow(dead_code)]

// The exit codes. FAILED blames the checker, and not the solution.
const ACCEPTED: i32 = 0;
const WRONG: i32 = 1;
const FAILED: i32 = 3;

/// Gets the tokens of the input, the solution's output and the jury's answer. Returns a code and a message.
fn check(_input: &[String], output: &[String], answer: &[String]) -> (i32, String) {
    if output == answer {
        return (ACCEPTED, String::new());
    }
    // Test here whether this other output is right too, and return ACCEPTED or WRONG. It may hold any text.
    (FAILED, "UNFINISHED".into())
}

fn tokens(argument: usize) -> Vec<String> {
    let bytes = std::fs::read(std::env::args_os().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    let (code, message) = check(&tokens(1), &tokens(2), &tokens(3));
    eprintln!("{message}");
    std::process::exit(code);
}
