#pragma once

#include <vector>

// Written by the contestant. Takes nine numbers, row by row, and returns a step for each target.
std::vector<int> Bruno(int K, std::vector<int> value);
