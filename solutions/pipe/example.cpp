// A memoised search, written as contestants do: C++20 and GCC's all-in-one header.

#include <bits/stdc++.h>

enum class Direction { horizontal, vertical, diagonal };

// Counts the ways to finish with the head at (row, col), counted from 0.
long long count_ways(const auto& is_free, auto& memo, int n, int row, int col, Direction lying) {
    if (row == n - 1 && col == n - 1) return 1;
    const std::tuple state{row, col, lying};
    if (memo.contains(state)) return memo[state];

    const bool right = is_free(row, col + 1);
    const bool below = is_free(row + 1, col);
    long long ways = 0;
    if (right && lying != Direction::vertical) {
        ways += count_ways(is_free, memo, n, row, col + 1, Direction::horizontal);
    }
    if (below && lying != Direction::horizontal) {
        ways += count_ways(is_free, memo, n, row + 1, col, Direction::vertical);
    }
    if (right && below && is_free(row + 1, col + 1)) {
        ways += count_ways(is_free, memo, n, row + 1, col + 1, Direction::diagonal);
    }
    return memo[state] = ways;
}

int main() {
    int n;
    std::cin >> n;
    std::vector walls(n, std::vector<int>(n));
    for (auto& line : walls) {
        for (int& wall : line) std::cin >> wall;
    }

    const auto is_free = [&](int row, int col) { return row < n && col < n && !walls[row][col]; };
    std::map<std::tuple<int, int, Direction>, long long> memo;
    std::cout << count_ways(is_free, memo, n, 0, 1, Direction::horizontal) << '\n';
}
