//! Exits with 0 if standard input is a valid test. A subtask's name may come as the argument.

fn main() -> Result<(), &'static str> {
    let input = std::io::read_to_string(std::io::stdin()).or(Err("not text"))?;
    let line = input.strip_suffix('\n').ok_or("no line break at the end")?;
    let (a, b) = line.split_once(' ').ok_or("not two numbers")?;
    for word in [a, b] {
        let number: u32 = word.parse().or(Err("not a number"))?;
        if number > 1_000_000_000 || number.to_string() != word {
            return Err("a number is out of range, or oddly written");
        }
    }
    Ok(())
}
