// Reads the codes that Anna.cpp writes.

#include "Bruno.h"

#include <algorithm>
#include <vector>

namespace {

enum Step { kEast, kWest, kSouth, kNorth, kStay };

constexpr int kFar = 9;
constexpr int kMarker = 12;
constexpr int kSpareSlot = 8;

// Bruno's step, given the code at `index` in his window.
int decode(int code, int index) {
    if (code >= kFar) return code - kFar;
    const int offset = code <= 4 ? code - 1 : code;
    // Both `index` and `offset` count the cells of a 3x3 square whose centre is (1, 1).
    const int dr = index / 3 + offset / 3 - 2;
    const int dc = index % 3 + offset % 3 - 2;
    if (dr != 0) return dr > 0 ? kSouth : kNorth;
    if (dc != 0) return dc > 0 ? kEast : kWest;
    return kStay;
}

}  // namespace

std::vector<int> Bruno(int K, std::vector<int> value) {
    const int marker = static_cast<int>(std::ranges::find(value, kMarker) - value.begin());
    const auto locate = [marker](int slot) {
        return (marker / 3 + slot / 3) % 3 * 3 + (marker + slot) % 3;
    };

    const int unused = value[locate(kSpareSlot)];
    std::vector<int> steps;
    for (int slot = 1; slot <= K; ++slot) {
        const int index = locate(slot);
        const int flag = value[index];
        steps.push_back(decode(flag >= unused ? flag + 1 : flag, index));
    }
    return steps;
}
