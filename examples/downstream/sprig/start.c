// The `main` of a compiled program.

#include <tenure.h>

#include "sprig/library.h"

TenureRef sprig_program(void);

int main(void) { return sprig_run((void *)sprig_program, false) ? 0 : 1; }
