// Puts what the preparation took out of a module on the operations that upstream has made of it.

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/debug_record.h"
#include "translate/import/preparation.h"
#include "translate/residue.h"

using namespace mlir;

namespace tenure::importing {
namespace {

// Adds `extra` to a list of dictionaries that the operation may already have.
void mergeDictionaries(Operation *op, StringRef name, ArrayAttr extra) {
  SmallVector<Attribute> merged(extra.getValue());
  if (auto present = op->getAttrOfType<ArrayAttr>(name)) {
    for (auto [dictionary, own] : llvm::zip(merged, present.getAsRange<DictionaryAttr>())) {
      NamedAttrList entries(own);
      entries.append(cast<DictionaryAttr>(dictionary).getValue());
      dictionary = entries.getDictionary(op->getContext());
    }
  }
  op->setAttr(name, ArrayAttr::get(op->getContext(), merged));
}

void attach(Operation *op, DictionaryAttr residue) {
  bool hasDictionaries = isa<LLVM::CallOp, LLVM::InvokeOp, LLVM::LLVMFuncOp>(op);
  for (NamedAttribute entry : residue) {
    StringRef name = entry.getName();
    if (hasDictionaries && (name == residue::kArguments || name == residue::kResults)) {
      mergeDictionaries(op, name.drop_front(residue::kPrefix.size()),
                        cast<ArrayAttr>(entry.getValue()));
    } else if (name != residue::kFastMath || !isa<LLVM::FastmathFlagsInterface>(op)) {
      op->setAttr(entry.getName(), entry.getValue());
    }
  }
}

class Restorer {
 public:
  Restorer(const Removed &removed, MLIRContext *context)
      : removed_(removed), site_(StringAttr::get(context, residue::kSite)) {}

  void restoreSymbol(SymbolOpInterface symbol) {
    if (symbol.getNameAttr() == removed_.bundleFunction ||
        symbol.getNameAttr() == removed_.recordFunction ||
        removed_.zeroFunctions.contains(symbol.getNameAttr())) {
      return symbol.erase();
    }
    if (StringAttr real = removed_.realNames.lookup(symbol.getNameAttr())) symbol.setName(real);
    removed_.locations.restore(symbol);
    if (DictionaryAttr residue = removed_.ofSymbols.lookup(symbol.getNameAttr())) {
      attach(symbol, residue);
    }
    symbol->walk([&](Operation *op) { restoreOp(op); });
    auto zeros = removed_.zeros.find(symbol.getNameAttr());
    if (zeros != removed_.zeros.end()) zeros->second.restore(symbol);
  }

 private:
  void restoreOp(Operation *op) {
    if (auto call = dyn_cast<LLVM::CallOp>(op)) {
      if (call.getCalleeAttr() && call.getCalleeAttr().getAttr() == removed_.bundleFunction) {
        bundles_.emplace_back(call.getCalleeOperands());
        return call.erase();
      }
      if (call.getCalleeAttr() && removed_.zeroFunctions.contains(call.getCalleeAttr().getAttr())) {
        OpBuilder builder(call);
        call->replaceAllUsesWith(
            LLVM::ZeroOp::create(builder, call.getLoc(), call.getResult().getType()));
        return call.erase();
      }
      // Upstream makes these up from the bundles, which it then drops.
      call.removeMemoryEffectsAttr();
      restoreCall(call);
    } else if (auto invoke = dyn_cast<LLVM::InvokeOp>(op)) {
      restoreCall(invoke);
    } else if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
      address.setGlobalNameAttr(realName(address.getGlobalNameAttr()));
    } else if (auto step = dyn_cast<LLVM::GEPOp>(op); step && removed_.ranges.restore(step)) {
      return;
    } else if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op)) {
      assembly.setHasSideEffects(true);
    }
    if (auto number = cast_if_present<IntegerAttr>(op->getDiscardableAttr(site_))) {
      op->removeDiscardableAttr(site_);
      attach(op, removed_.ofSites[number.getInt()]);
      if (op->hasAttr(record::kAttribute)) restoreDebugRecord(cast<LLVM::CallOp>(op));
    }
  }

  // The bundles' operands are the last of a call's.
  template <typename Op>
  void restoreCall(Op call) {
    if (call.getCalleeAttr()) call.setCalleeAttr(realName(call.getCalleeAttr()));
    if (bundles_.empty()) return;
    SmallVector<int32_t> sizes;
    for (ValueRange operands : bundles_) {
      call->insertOperands(call->getNumOperands(), operands);
      sizes.push_back(static_cast<int32_t>(operands.size()));
      call.getProperties().operandSegmentSizes.back() += sizes.back();
    }
    call.setOpBundleSizes(sizes);
    bundles_.clear();
  }

  FlatSymbolRefAttr realName(FlatSymbolRefAttr name) const {
    StringAttr real = removed_.realNames.lookup(name.getAttr());
    return real ? FlatSymbolRefAttr::get(real) : name;
  }

  const Removed &removed_;
  StringAttr site_;
  SmallVector<SmallVector<Value>> bundles_;  // Of the next call.
};

}  // namespace

void restore(const Removed &removed, ModuleOp module) {
  for (NamedAttribute entry : removed.ofModule) module->setAttr(entry.getName(), entry.getValue());
  Restorer restorer(removed, module.getContext());
  for (auto symbol : llvm::make_early_inc_range(module.getOps<SymbolOpInterface>())) {
    restorer.restoreSymbol(symbol);
  }
}

}  // namespace tenure::importing
