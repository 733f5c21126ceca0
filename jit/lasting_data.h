// The part of a module that outlives it: layouts, static objects, and the variables that those
// refer to. Objects in the heap may point to any of these long after the code is removed.
//
// Each gets memory that is never freed, and the module uses that address. The variable itself stays
// in the module as an initial value, which the linker relocates and `fill` then copies.

#ifndef TENURE_JIT_LASTING_DATA_H_
#define TENURE_JIT_LASTING_DATA_H_

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "collector/abi.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace tenure::jit {

// Stands for the ResourceTracker that holds a module. Zero is none.
using Owner = uintptr_t;

// Gives a layout that has a name one address, whichever module defines it and whatever has been
// removed, so that a type test holds for objects of any age. Any thread may use it.
class LayoutTable {
 public:
  struct Entry {
    TenureLayout *layout = nullptr;
    bool isInHost = false;
    bool isFilled = false;
    Owner wordOwner = 0;  // Until it is removed, no other module may set the word.
    bool isWordStrong = false;
  };

  Entry &entryOf(const llvm::GlobalVariable &layout);

  // Whether the definition has nothing to add to its entry.
  bool knows(const llvm::GlobalVariable &layout);

  // Returns false if it has a word that conflicts with another module's.
  bool define(Entry &entry, std::span<const char> value, bool isStrong, Owner owner);

  void changeOwner(Owner from, Owner to);

 private:
  std::mutex mutex_;
  llvm::StringMap<Entry> entries_;  // By name and shape.
};

llvm::SetVector<llvm::GlobalVariable *> findLastingVariables(llvm::Module &module,
                                                             LayoutTable &layouts);

class LastingData {
 public:
  struct Symbol {
    std::string name;
    const char *address;
  };

  // Leaves each of `variables` private and unused.
  static llvm::Expected<LastingData> extract(llvm::Module &module,
                                             llvm::ArrayRef<llvm::GlobalVariable *> variables,
                                             LayoutTable &layouts);

  // The names that the module no longer defines itself.
  const std::vector<Symbol> &symbols() const { return symbols_; }

  // `initialValues` has the linked address of each of those variables.
  llvm::Error fill(const char *const *initialValues, LayoutTable &layouts, Owner owner) const;

 private:
  struct Piece {
    std::string name;
    char *memory = nullptr;
    size_t size = 0;  // Of what there is to copy.
    LayoutTable::Entry *entry = nullptr;
    bool isStrong = false;
  };

  void extractAliases(llvm::Module &module,
                      const llvm::DenseMap<const llvm::Value *, const char *> &addresses);

  std::vector<Piece> pieces_;
  std::vector<Symbol> symbols_;
};

}  // namespace tenure::jit

#endif  // TENURE_JIT_LASTING_DATA_H_
