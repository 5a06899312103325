// For a submission that defines both Anna and Bruno in one file.
#pragma once

#include "Anna.h"
#include "Bruno.h"
