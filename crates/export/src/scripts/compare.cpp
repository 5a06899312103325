// A Kattis output validator that compares an output with the answer by the problem's own rules.
//
// Usage: compare INPUT ANSWER FEEDBACK_FOLDER SPACING IGNORES_CASE KEEPS_BOM_AND_NBSP [ABSOLUTE RELATIVE] < OUTPUT
//
// Unless KEEPS_BOM_AND_NBSP is `true`, a byte order mark is dropped and a no-break space counts as a space.
// The unordered kinds of SPACING take no tolerance.
#include <algorithm>
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

constexpr int ACCEPTED = 42, REJECTED = 43;

// A text, read as gaps of white space and tokens in turn.
class Text {
  public:
    long line = 1;

    Text(FILE *file, bool drops_returns, bool cleans) {
        char block[1 << 16];
        while (size_t length = fread(block, 1, sizeof block, file)) bytes.append(block, length);
        if (drops_returns) bytes.erase(std::remove(bytes.begin(), bytes.end(), '\r'), bytes.end());
        if (cleans) clean();
    }

    std::string gap() { return take(true); }
    std::string token() { return take(false); }

  private:
    std::string bytes;
    size_t position = 0;

    // Drops a byte order mark, and makes each no-break space a space.
    void clean() {
        size_t kept = 0;
        for (size_t at = bytes.compare(0, 3, "\xEF\xBB\xBF") == 0 ? 3 : 0; at < bytes.size(); at++) {
            const bool is_no_break = bytes[at] == '\xC2' && bytes[at + 1] == '\xA0';
            bytes[kept++] = is_no_break ? ' ' : bytes[at];
            at += is_no_break;
        }
        bytes.resize(kept);
    }

    std::string take(bool is_space) {
        size_t start = position;
        for (; position < bytes.size(); position++) {
            if ((isspace(static_cast<unsigned char>(bytes[position])) != 0) != is_space) break;
            line += bytes[position] == '\n';
        }
        return bytes.substr(start, position - start);
    }
};

bool gaps_agree(const std::string &spacing, const std::string &expected, const std::string &got, bool is_last) {
    auto breaks = [](const std::string &gap) { return std::count(gap.begin(), gap.end(), '\n'); };
    auto indent = [](const std::string &gap) { return gap.substr(gap.rfind('\n') + 1); };
    if (expected == got) return true;
    if (spacing == "exact") return false;
    if (spacing == "tokens" || is_last) return true;
    return breaks(expected) == breaks(got) && (spacing == "breaks" || indent(expected) == indent(got));
}

std::string lowercase(std::string token) {
    for (char &letter : token) letter = static_cast<char>(tolower(static_cast<unsigned char>(letter)));
    return token;
}

// The tokens, or the lines as their tokens with one space between them.
std::vector<std::string> sorted_items(Text &text, bool by_lines, bool ignores_case) {
    std::vector<std::string> items;
    while (true) {
        const bool is_on_new_line = text.gap().find('\n') != std::string::npos;
        const std::string token = ignores_case ? lowercase(text.token()) : text.token();
        if (token.empty()) break;
        if (by_lines && !is_on_new_line && !items.empty()) {
            items.back() += ' ' + token;
        } else {
            items.push_back(token);
        }
    }
    std::sort(items.begin(), items.end());
    return items;
}

// NaN, unless the token is a finite decimal number.
double number(const std::string &token) {
    if (token.empty() || token.size() > 1024 || token.find_first_not_of("0123456789+-.eE") != token.npos) return NAN;
    char *end;
    double value = strtod(token.c_str(), &end);
    return *end == '\0' && std::isfinite(value) ? value : NAN;
}

bool are_close(double expected, double got, double absolute, double relative) {
    // An error of exactly the tolerance must pass, though decimals are not exact in binary.
    double rounding = DBL_EPSILON * std::max(std::fabs(expected), std::fabs(got));
    double allowed = std::max(absolute, relative * std::fabs(expected));
    return std::fabs(expected - got) <= allowed + std::min(rounding, allowed);
}

int main(int argc, char **argv) {
    FILE *answer = argc >= 7 ? fopen(argv[2], "rb") : nullptr;
    if (!answer) return 1;
    const std::string spacing = argv[4];
    const bool ignores_case = argv[5] == std::string("true"), has_tolerance = argc >= 9;
    const bool cleans = spacing != "exact" && argv[6] != std::string("true");
    const double absolute = has_tolerance ? atof(argv[7]) : 0, relative = has_tolerance ? atof(argv[8]) : 0;
    Text expected(answer, spacing == "lines", cleans), got(stdin, spacing == "lines", cleans);
    fclose(answer);

    std::ofstream message(std::string(argv[3]) + "/judgemessage.txt");
    if (spacing == "unordered-lines" || spacing == "unordered-tokens") {
        const auto wanted = sorted_items(expected, spacing == "unordered-lines", ignores_case);
        const auto found = sorted_items(got, spacing == "unordered-lines", ignores_case);
        const auto parting = std::mismatch(wanted.begin(), wanted.end(), found.begin(), found.end());
        const bool has_wanted = parting.first != wanted.end(), has_found = parting.second != found.end();
        if (!has_wanted && !has_found) return ACCEPTED;
        const bool is_missing = has_wanted && (!has_found || *parting.first < *parting.second);
        const std::string &item = is_missing ? *parting.first : *parting.second;
        message << (is_missing ? "missing" : "extra") << " \"" << item.substr(0, 40) << "\"\n";
        return REJECTED;
    }

    auto reject = [&](const std::string &why) {
        message << "line " << got.line << ": " << why << '\n';
        return REJECTED;
    };
    while (true) {
        const std::string wanted_gap = expected.gap(), found_gap = got.gap();
        const std::string wanted = expected.token(), found = got.token();
        const bool is_same = wanted == found || (ignores_case && lowercase(wanted) == lowercase(found));
        if (!is_same && !(has_tolerance && are_close(number(wanted), number(found), absolute, relative))) {
            return reject("expected \"" + wanted.substr(0, 40) + "\", got \"" + found.substr(0, 40) + '"');
        }
        if (!gaps_agree(spacing, wanted_gap, found_gap, wanted.empty())) return reject("the white space differs");
        if (wanted.empty()) return ACCEPTED;
    }
}
