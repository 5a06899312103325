#pragma once

#include <vector>

// Written by the contestant. Target i is the cell (R[i], C[i]).
void Anna(int N, int K, std::vector<int> R, std::vector<int> C);

// Provided by the grader. Anna calls it once for each cell.
void SetFlag(int r, int c, int value);
