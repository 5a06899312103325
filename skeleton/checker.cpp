// Decides whether an output is right. The judge runs it as: checker INPUT OUTPUT ANSWER
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

using Tokens = std::vector<std::string>;

// The exit codes. FAILED blames the checker, and not the solution.
enum Code { ACCEPTED = 0, WRONG = 1, FAILED = 3 };

// Gets the tokens of the input, the solution's output and the jury's answer. Returns a code and a message.
std::pair<Code, std::string> check([[maybe_unused]] const Tokens &input, const Tokens &output, const Tokens &answer) {
    if (output == answer) return {ACCEPTED, ""};
    // Test here whether this other output is right too, and return ACCEPTED or WRONG. It may hold any text.
    return {FAILED, "UNFINISHED"};
}

Tokens tokens(const char *path) {
    std::ifstream file(path);
    return Tokens(std::istream_iterator<std::string>(file), {});
}

int main(int argc, char **argv) {
    if (argc < 4) return FAILED;
    const auto [code, message] = check(tokens(argv[1]), tokens(argv[2]), tokens(argv[3]));
    std::cerr << message << '\n';
    return code;
}
