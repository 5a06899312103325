// The entry point of a C++ submission: plays Anna if the last argument is 0, Bruno if it is 1.
// manager.rs describes the protocol.

#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "navigation2.h"

// The submission is linked with this file, and is free to reuse any name in here.
namespace {

constexpr int kMaxFlag = 1'000'000'000;
constexpr int kUnset = 0;
constexpr int kWindowCells = 9;

// The grid as Anna fills it in.
struct Grid {
    int size = 0;
    int cells_set = 0;
    std::vector<int> flags;
    // The report of the first call that broke a rule, if any did.
    std::string fault;
};

Grid grid;

std::string line(std::string_view head, std::span<const int> numbers) {
    constexpr std::size_t kMaxDigits = sizeof "-2147483648" - 1;
    std::string text = "@judge ";
    text += head;
    const std::size_t start = text.size();
    // A test has up to three million numbers, so they are formatted in place.
    text.resize(start + numbers.size() * (kMaxDigits + 1) + 1);
    char* end = text.data() + start;
    for (const int number : numbers) {
        *end++ = ' ';
        end = std::to_chars(end, end + kMaxDigits, number).ptr;
    }
    *end++ = '\n';
    text.resize(end - text.data());
    return text;
}

bool read_number(int& number) { return std::scanf("%d", &number) == 1; }

// Each of the two plays one scenario and returns the reply, or nothing once the input has ended.
std::string play_anna() {
    int size = 0;
    int k = 0;
    if (!read_number(size) || !read_number(k)) return {};
    std::vector<int> rows(k);
    std::vector<int> columns(k);
    for (int i = 0; i < k; ++i) {
        if (!read_number(rows[i]) || !read_number(columns[i])) return {};
    }

    grid = Grid{size, 0, std::vector<int>(size * size, kUnset), {}};
    Anna(size, k, rows, columns);
    if (!grid.fault.empty()) return grid.fault;
    if (grid.cells_set != size * size) return line("cells-set", std::vector{grid.cells_set});

    std::string reply;
    for (int row = 0; row < size; ++row) {
        reply += line("row", std::span(grid.flags).subspan(row * size, size));
    }
    return reply;
}

std::string play_bruno() {
    int k = 0;
    if (!read_number(k)) return {};
    std::vector<int> window(kWindowCells);
    for (int& flag : window) {
        if (!read_number(flag)) return {};
    }
    return line("steps", Bruno(k, window));
}

}  // namespace

void SetFlag(int r, int c, int value) {
    if (!grid.fault.empty()) return;
    if (r < 0 || r >= grid.size || c < 0 || c >= grid.size) {
        grid.fault = line("off-grid", std::vector{r, c});
    } else if (value < 1 || value > kMaxFlag) {
        grid.fault = line("bad-value", std::vector{r, c, value});
    } else if (int& flag = grid.flags[r * grid.size + c]; flag != kUnset) {
        grid.fault = line("set-twice", std::vector{r, c});
    } else {
        flag = value;
        ++grid.cells_set;
    }
}

int main(int argc, char** argv) {
    const std::string_view role = argv[argc - 1];
    if (role != "0" && role != "1") {
        std::fputs("the last argument must be 0 (Anna) or 1 (Bruno)\n", stderr);
        return 2;
    }

    // Keep the pipe for the protocol, and send the submission's prints to stderr.
    std::FILE* const replies = fdopen(dup(STDOUT_FILENO), "w");
    if (replies == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        std::perror("cannot set stdout aside");
        return 2;
    }
    // A manager that has stopped listening has its verdict: that is no crash.
    std::signal(SIGPIPE, SIG_IGN);

    const auto play = role == "0" ? play_anna : play_bruno;
    for (std::string reply = play(); !reply.empty(); reply = play()) {
        if (std::fputs(reply.c_str(), replies) == EOF || std::fflush(replies) == EOF) break;
    }
    return 0;
}
