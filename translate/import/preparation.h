// Rewrites a module so that upstream's importer can take all that is left in it. What is taken out
// is recorded, to be put on the operations that the importer makes.

#ifndef TENURE_TRANSLATE_IMPORT_PREPARATION_H_
#define TENURE_TRANSLATE_IMPORT_PREPARATION_H_

#include <vector>

#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"
#include "translate/import/attributes.h"
#include "translate/import/metadata.h"
#include "translate/import/report.h"
#include "translate/import/zeros.h"

namespace tenure::importing {

struct Removed {
  mlir::NamedAttrList ofModule;
  llvm::DenseMap<mlir::StringAttr, mlir::DictionaryAttr> ofSymbols;  // By their real names.
  std::vector<mlir::DictionaryAttr> ofSites;                         // By their numbers.
  llvm::DenseMap<mlir::StringAttr, DisguisedZeros> zeros;            // By the symbols' real names.

  // Upstream gives some names a meaning of its own, so those symbols go through it under others.
  llvm::DenseMap<mlir::StringAttr, mlir::StringAttr> realNames;

  // Before a call, one call to this function holds the operands of each of its bundles.
  mlir::StringAttr bundleFunction;

  // A call to one of these is a zero of its type.
  llvm::DenseSet<mlir::StringAttr> zeroFunctions;
};

// In the residue of a site, until it is restored.
inline constexpr llvm::StringLiteral kBundleTags = "op_bundle_tags";
inline constexpr llvm::StringLiteral kHasFastMath = "tenure.has_fast_math";

// What the two halves of the preparation share.
struct Preparation {
  llvm::Module &module;
  mlir::Builder builder;
  Report &report;
  Removed &removed;
  MetadataEncoder &metadata;
  llvm::DenseSet<llvm::Intrinsic::ID> intrinsicsWithOps;

  // Whether upstream can make an operation of its own of a call to `function`. Its declaration
  // is then dropped, so nothing may be attached to that, or name it.
  bool hasOwnOp(const llvm::Function &function) const {
    return intrinsicsWithOps.contains(function.getIntrinsicID()) && !function.hasGC() &&
           !function.isUsedByMetadata();
  }

  // Renames `symbol` for its way through upstream. In MLIR it is then called `realName`.
  void hide(llvm::GlobalValue &symbol, llvm::StringRef realName);

  // Upstream crashes on a convention that it does not know, and gives assembly none.
  template <typename FunctionOrCall>
  void takeCallingConvention(FunctionOrCall &from, Holder holder, mlir::NamedAttrList &residue) {
    if (!takeCallingConvention(from.getCallingConv(), holder, residue)) return;
    from.setCallingConv(llvm::CallingConv::C);
  }
  bool takeCallingConvention(llvm::CallingConv::ID convention, Holder holder,
                             mlir::NamedAttrList &residue);
};

void prepareInstructions(Preparation &preparation);

// Prepares the whole module, its instructions included.
Removed prepareModule(llvm::Module &module, mlir::MLIRContext &context, Report &report);

// Puts what was removed on the imported module.
void restore(const Removed &removed, mlir::ModuleOp module, Report &report);

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_PREPARATION_H_
