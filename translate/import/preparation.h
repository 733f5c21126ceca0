// Rewrites a module so that upstream's importer can take all that is left in it. What is taken out
// is recorded, to be put on the operations that the importer makes.

#ifndef TENURE_TRANSLATE_IMPORT_PREPARATION_H_
#define TENURE_TRANSLATE_IMPORT_PREPARATION_H_

#include <vector>

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "mlir/IR/BuiltinOps.h"
#include "translate/import/attributes.h"
#include "translate/import/debug_records.h"
#include "translate/import/locations.h"
#include "translate/import/metadata.h"
#include "translate/import/ranges.h"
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

  // A call to this is a debug record.
  mlir::StringAttr recordFunction;

  Locations locations;
  Ranges ranges;
};

// In the residue of a site, until it is restored.
inline constexpr llvm::StringLiteral kBundleTags = "op_bundle_tags";

// The declaration of an intrinsic with an operation of its own is dropped, so nothing may be
// attached to it, or name it.
inline bool canBeDropped(const llvm::Function &intrinsic) {
  return !intrinsic.hasGC() && !intrinsic.isUsedByMetadata();
}

// Whether the intrinsic's own operation has a place for all of this call.
bool fitsOwnOp(const llvm::CallBase &call);

// What the two halves of the preparation share.
struct Preparation {
  llvm::Module &module;
  mlir::Builder builder;
  Report &report;
  Removed &removed;
  MetadataEncoder &metadata;
  llvm::DenseSet<llvm::Intrinsic::ID> intrinsicsWithOps;
  RecordCalls records = RecordCalls();

  // Whether upstream can make an operation of its own of a call to `function`.
  bool hasOwnOp(const llvm::Function &function) const {
    return intrinsicsWithOps.contains(function.getIntrinsicID()) && canBeDropped(function);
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
void restore(const Removed &removed, mlir::ModuleOp module);

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_PREPARATION_H_
