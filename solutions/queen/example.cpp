// Running sums along each of the eight directions: O(8 N M K), 100 points.

#include <array>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

constexpr std::int64_t modulus = 998'244'353;
constexpr int row_step[8] = {0, 1, 1, 1, 0, -1, -1, -1};
constexpr int col_step[8] = {1, 1, 0, -1, -1, -1, 0, 1};

// Routes to one cell, by the direction of their last move. The ninth stands for "not moved yet".
using Ways = std::array<std::int64_t, 9>;
using Table = std::vector<std::vector<Ways>>;

std::int64_t total(const Ways& ways) {
    return std::accumulate(ways.begin(), ways.end(), std::int64_t{0});
}

int main() {
    int rows, cols, moves;
    std::cin >> rows >> cols >> moves;
    std::vector<std::string> board(rows);
    for (std::string& line : board) std::cin >> line;
    int start_row, start_col, end_row, end_col;
    std::cin >> start_row >> start_col >> end_row >> end_col;

    // Tables count from 1 and have a frame of zeros, which saves every bounds check.
    const Table zeros(rows + 2, std::vector<Ways>(cols + 2));
    Table ways = zeros;
    ways[start_row][start_col][8] = 1;

    for (int move = 0; move < moves; ++move) {
        Table next = zeros;
        for (int dir = 0; dir < 8; ++dir) {
            // Sweep the way the queen travels, so that the cell behind is always done.
            for (int i = 1; i <= rows; ++i) {
                const int row = row_step[dir] < 0 ? rows + 1 - i : i;
                for (int j = 1; j <= cols; ++j) {
                    const int col = col_step[dir] < 0 ? cols + 1 - j : j;
                    if (board[row - 1][col - 1] == '#') continue;
                    const int back_row = row - row_step[dir];
                    const int back_col = col - col_step[dir];
                    const Ways& behind = ways[back_row][back_col];
                    const std::int64_t setting_off = total(behind) - behind[dir];
                    const std::int64_t sliding = next[back_row][back_col][dir];
                    next[row][col][dir] = (setting_off + sliding) % modulus;
                }
            }
        }
        ways = std::move(next);
    }
    std::cout << total(ways[end_row][end_col]) % modulus << '\n';
}
