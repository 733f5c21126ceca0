// Makes managed IR a program for runner/plain_heap.cc, with none of Tenure's passes.

#ifndef TENURE_FUZZ_PROGRAMS_REFERENCE_H_
#define TENURE_FUZZ_PROGRAMS_REFERENCE_H_

#include "llvm/IR/Module.h"

namespace tenure::fuzz {

void removeCollector(llvm::Module &module);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_REFERENCE_H_
