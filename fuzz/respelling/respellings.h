// Other ways to write the same managed IR. None changes what a program prints, or takes a valid one
// outside the contract. Each applies at one in `rarity` of the sites where it could.

#ifndef TENURE_FUZZ_RESPELLING_RESPELLINGS_H_
#define TENURE_FUZZ_RESPELLING_RESPELLINGS_H_

#include <memory>
#include <string>

#include "fuzz/support/choices.h"
#include "llvm/IR/Module.h"

namespace tenure::fuzz {

// values.cc. Each takes operands on a detour.
void throughBitcasts(llvm::Module &module, Choices &choices, int rarity);
void throughZeroOffsets(llvm::Module &module, Choices &choices, int rarity);
void throughPhis(llvm::Module &module, Choices &choices, int rarity);
void throughSelects(llvm::Module &module, Choices &choices, int rarity);
void throughFreezes(llvm::Module &module, Choices &choices, int rarity);
void throughAggregates(llvm::Module &module, Choices &choices, int rarity);
void throughLocals(llvm::Module &module, Choices &choices, int rarity);
void throughResults(llvm::Module &module, Choices &choices, int rarity);
void callThroughPointers(llvm::Module &module, Choices &choices, int rarity);

// functions.cc
void promoteVariables(llvm::Module &module, Choices &choices, int rarity);
void inlineCalls(llvm::Module &module, Choices &choices, int rarity);
void outlineStatements(llvm::Module &module, Choices &choices, int rarity);

// files.cc. The first gives the module that the functions went to.
std::unique_ptr<llvm::Module> moveFunctions(llvm::Module &module, Choices &choices, int rarity);
std::string withTypedPointers(llvm::StringRef text, Choices &choices);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_RESPELLING_RESPELLINGS_H_
