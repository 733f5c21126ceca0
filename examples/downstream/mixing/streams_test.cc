// The streams work only if the C++ library is as new as its headers.

#include <tenure.h>

#include <iostream>

TENURE_GC int main() { return !(std::cout << TENURE_LENGTH(TENURE_NEW_ARRAY(char, 7)) << '\n'); }
