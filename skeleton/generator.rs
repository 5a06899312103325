//! Usage: generator SEED [LARGEST]

fn main() {
    let argument = |index: usize| std::env::args().nth(index)?.parse::<u64>().ok();
    let mut state = argument(1).expect("the first argument is a seed");
    let largest = argument(2).unwrap_or(9);
    // Its own arithmetic gives the same numbers on every machine.
    let mut random = || {
        state = (state ^ 0x5DEE_CE66).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (state >> 24) % (largest + 1)
    };
    println!("{} {}", random(), random());
}
