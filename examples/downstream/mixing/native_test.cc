// Native code calls a managed library.

#include "mixing/list.h"

int main() { return sum_of_squares() != 338350; }
