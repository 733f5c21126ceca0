// Each claim covers one body, with the records that it refers to by name alone, since a file may
// lack theirs. Those get claims of their own, so the number of claims is linear. A variant
// counts as a record here.

#include "dialect/lower/record_claims.h"

#include "collector/claims/claim.h"
#include "dialect/dialect.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace tenure::gc {
namespace {

// The type of a symbol that other files can see, or null.
Type sharedTypeOf(Operation &op) {
  if (auto function = dyn_cast<func::FuncOp>(op)) {
    auto stated = function->getAttrOfType<LLVM::LinkageAttr>("llvm.linkage");
    bool isLocal = stated ? llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                                               stated.getLinkage())
                          : function.isPrivate();
    return isLocal && !function.isExternal() ? Type() : function.getFunctionType();
  }
  auto typeOf = [](auto variable) {
    return variable.isPrivate() && !variable.getExternal() ? Type() : variable.getContentType();
  };
  if (auto global = dyn_cast<GlobalOp>(op)) return typeOf(global);
  if (auto object = dyn_cast<StaticOp>(op)) return typeOf(object);
  return {};
}

std::string locationOf(Operation &op) {
  auto line = op.getLoc()->findInstanceOf<FileLineColLoc>();
  return line ? line.getFilename().str() + ":" + llvm::utostr(line.getLine()) : "";
}

// The records that `type` names, without looking into them.
void collectRecords(Type type, llvm::SetVector<Type> &records) {
  if (Type referent = referentOf(type)) return collectRecords(referent, records);
  if (auto box = dyn_cast<BoxType>(type)) return collectRecords(box.getContents(), records);
  if (auto array = dyn_cast<ArrayType>(type))
    return collectRecords(array.getElementType(), records);
  if (auto function = dyn_cast<FunctionType>(type)) {
    for (Type each : llvm::concat<const Type>(function.getInputs(), function.getResults())) {
      collectRecords(each, records);
    }
  }
  if (hasBody(type)) records.insert(type);
}

SmallVector<Type> membersOf(Type type) {
  if (auto record = dyn_cast<RecordType>(type)) {
    return llvm::map_to_vector(record.getFields(), [](const Field &field) { return field.type; });
  }
  SmallVector<Type> members;
  for (const Case &each : cast<VariantType>(type).getCases()) {
    llvm::append_range(members, each.payload);
  }
  return members;
}

}  // namespace

void stateRecordClaims(ModuleOp module, ManagedSymbols &symbols) {
  std::vector<Claim> claims;
  llvm::DenseSet<Type> seen;
  for (Operation &op : *module.getBody()) {
    Type type = sharedTypeOf(op);
    if (!type) continue;
    std::vector<std::pair<std::string, SmallVector<Type>>> owners = {
        {SymbolTable::getSymbolName(&op).str(), {type}}};
    while (!owners.empty()) {
      auto [owner, types] = std::move(owners.back());
      owners.pop_back();
      llvm::SetVector<Type> records;
      for (Type each : types) collectRecords(each, records);
      for (Type record : records) {
        std::string body = llvm::utostr(symbols.digest(record, true));
        claims.push_back(
            Claim::onRecord(Topic::kRecord, nameOf(record), owner, body, locationOf(op)));
        if (!seen.insert(record).second) continue;
        owners.emplace_back(Claim::recordAsOwner(nameOf(record), body), membersOf(record));
      }
    }
  }
  if (!claims.empty()) symbols.addString("gc.claims", kClaimsSection, writeClaims(claims));
}

}  // namespace tenure::gc
