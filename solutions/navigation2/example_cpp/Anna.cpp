// L = 12, for 100 points, by the strategy that reference.rs explains.

#include "Anna.h"

#include <vector>

// Anna.cpp and Bruno.cpp are linked together, so each keeps its names to itself.
namespace {

enum Step { kEast, kWest, kSouth, kNorth };

// Codes 1 to 8 are the offsets around a cell, row by row. Code kFar + step names a step.
constexpr int kFar = 9;
constexpr int kMarker = 12;
constexpr int kSpareSlot = 8;

// Slot 0 holds the marker, i + 1 describes target i, and 8 is spare.
int slot_of(int row, int column, int shift) {
    return (row + shift / 3) % 3 * 3 + (column + shift) % 3;
}

// The code for a target at offset (dr, dc), which is never (0, 0).
int encode(int dr, int dc) {
    if (dr <= -2) return kFar + kNorth;
    if (dr >= 2) return kFar + kSouth;
    if (dc <= -2) return kFar + kWest;
    if (dc >= 2) return kFar + kEast;
    const int index = (dr + 1) * 3 + dc + 1;
    return index < 4 ? index + 1 : index;
}

}  // namespace

void Anna(int N, int K, std::vector<int> R, std::vector<int> C) {
    // Whether some target lies at this offset from a cell that describes it.
    const auto is_used = [&](int dr, int dc, int shift) {
        for (int i = 0; i < K; ++i) {
            if (slot_of(R[i] - dr, C[i] - dc, shift) == i + 1) return true;
        }
        return false;
    };

    int shift = 0;
    while (is_used(0, 0, shift)) ++shift;

    int unused = 0;
    for (int dr = -1; dr <= 1; ++dr) {
        for (int dc = -1; dc <= 1; ++dc) {
            if ((dr != 0 || dc != 0) && !is_used(dr, dc, shift)) unused = encode(dr, dc);
        }
    }

    for (int row = 0; row < N; ++row) {
        for (int column = 0; column < N; ++column) {
            const int slot = slot_of(row, column, shift);
            if (slot == 0) {
                SetFlag(row, column, kMarker);
            } else if (slot == kSpareSlot) {
                SetFlag(row, column, unused);
            } else {
                const int code = encode(R[slot - 1] - row, C[slot - 1] - column);
                SetFlag(row, column, code > unused ? code - 1 : code);
            }
        }
    }
}
