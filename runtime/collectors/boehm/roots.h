// The roots that Boehm's collector would miss: tagged references, thread-locals, blocks, pins,
// stacks that the program switches itself, and AddressSanitizer's fake stacks.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_ROOTS_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_ROOTS_H_

namespace tenure::boehm {

// Has each collection mark from them. It must then hold the locks of `lockTables`.
void addRoots();

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_ROOTS_H_
