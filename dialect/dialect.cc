// Sets up the gc dialect: its bytecode version, the aliases under which named types are printed,
// and what may be inlined.

#include "dialect/dialect.h"

#include <memory>

#include "llvm/ADT/StringExtras.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"

// Generated code needs the headers above.
#include "dialect/dialect.cc.inc"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace tenure::gc {
namespace {

constexpr uint64_t kBytecodeVersion = 1;

struct Versioning : BytecodeDialectInterface {
  explicit Versioning(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kBytecodeVersion);
  }

  std::unique_ptr<DialectVersion> readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version))) return nullptr;
    if (version > kBytecodeVersion) {
      reader.emitError() << "this file has version " << version << " of the gc dialect, but this "
                         << "Tenure reads up to version " << kBytecodeVersion << "; upgrade Tenure";
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};

struct TypeAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::getAlias;
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &out) const override {
    if (!hasBody(type)) return AliasResult::NoAlias;
    // An alias with a dot would be read as a dialect's type.
    for (char letter : nameOf(type)) out << (llvm::isAlnum(letter) ? letter : '_');
    return AliasResult::FinalAlias;
  }
};

struct Inlining : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  using DialectInlinerInterface::isLegalToInline;

  // Only a return gives back the stack that a dynamic array took, a tail call would end the caller,
  // and a generator's body runs later. Its frame cannot keep a stack slot across a suspension.
  bool isLegalToInline(Operation *op, Region *into, bool, IRMapping &) const override {
    if (isa<FinishOp, ProduceOp, TailCallOp>(op)) return false;
    auto slot = dyn_cast<AllocaOp>(op);
    if (!slot) return true;
    auto caller = into->getParentOfType<FunctionOpInterface>();
    return !slot.getCount() && !(caller && llvm::any_of(caller.getResultTypes(), productOf));
  }

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override { return true; }
};

}  // namespace

void GcDialect::initialize() {
  registerTypes();
  registerOps();
  addInterfaces<Inlining, TypeAliases, Versioning>();
}

Operation *GcDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                          Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

}  // namespace tenure::gc
