fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = input.split_whitespace().map(|word| word.parse::<i64>());
    println!("{}", numbers.map(Result::unwrap).sum::<i64>());
}
