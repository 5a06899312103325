// Follows every path, breadth first. Fast enough only because the grid and the answer are small.

use std::collections::VecDeque;
use std::io::{read_to_string, stdin};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Horizontal,
    Vertical,
    Diagonal,
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let n: usize = words[0].parse().unwrap();

    // Cells are numbered row by row. Walls to the right and below save every bounds check.
    let width = n + 1;
    let mut free = vec![false; width * width];
    for (index, &word) in words[1..].iter().enumerate() {
        free[index / n * width + index % n] = word == "0";
    }
    let goal = (n - 1) * width + n - 1;

    // Nothing is marked as visited: each entry is a path of its own. Millions wait at once,
    // so a cell is stored in 16 bits.
    let mut queue = VecDeque::from([(1_u16, Direction::Horizontal)]);
    let mut count = 0;
    while let Some((head, direction)) = queue.pop_front() {
        let head = usize::from(head);
        if head == goal {
            count += 1;
            continue;
        }
        let (right, below, across) = (head + 1, head + width, head + width + 1);
        if direction != Direction::Vertical && free[right] {
            queue.push_back((right as u16, Direction::Horizontal));
        }
        if direction != Direction::Horizontal && free[below] {
            queue.push_back((below as u16, Direction::Vertical));
        }
        if free[right] && free[below] && free[across] {
            queue.push_back((across as u16, Direction::Diagonal));
        }
    }
    println!("{count}");
}
