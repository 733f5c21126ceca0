// The patterns that lower gc operations to managed IR in the LLVM dialect, and what they share.
// Accesses stay plain and allocation stays a call, so nothing here depends on the collector.

#ifndef TENURE_DIALECT_LOWER_PATTERNS_H_
#define TENURE_DIALECT_LOWER_PATTERNS_H_

#include "dialect/dialect.h"
#include "dialect/lower/managed_symbols.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace tenure::gc {

// The lowering of one operation.
struct Lowering {
  mlir::ConversionPatternRewriter &rewriter;
  const mlir::TypeConverter &types;
  ManagedSymbols &symbols;
  mlir::Location loc;

  template <typename Op, typename... Arguments>
  Op create(Arguments &&...arguments) const {
    return Op::create(rewriter, loc, std::forward<Arguments>(arguments)...);
  }

  mlir::Type typeOf(mlir::Value value) const { return types.convertType(value.getType()); }
  mlir::Type referentTypeOf(mlir::Value address) const;
  mlir::Type pointerType() const;

  mlir::Value constant(int64_t value) const;
  mlir::Value widen(mlir::Value integer) const;
  mlir::Value sizeOf(mlir::Type type) const;
  mlir::Value layoutOf(mlir::Type object) const;
  mlir::Value isNull(mlir::Value pointer) const;

  // The address of element `index` of `array`, which is a gc array or a record with a tail.
  mlir::Value element(mlir::Type array, mlir::Value pointer, mlir::Value index) const;

  // Calls one of managed IR's functions. With no result type it gives null.
  mlir::Value call(llvm::StringRef name, mlir::Type result, mlir::ValueRange arguments) const;

  // Calls llvm.memmove or llvm.memset. The element type tells later passes where references lie.
  void callBulk(llvm::StringRef name, mlir::Value target, mlir::Value source, mlir::Value count,
                mlir::Type element) const;

  // One if there is no count. In unsigned arithmetic a negative count would be a huge one.
  mlir::Value clampedCount(mlir::Value count) const;

  // In the function's first block, so that a loop uses the same one again.
  mlir::Value createPinSlot(mlir::Operation *op) const;
};

// What `type` is lowered to as a member of an object. A managed memref's pointers may be interior.
mlir::Type typeInMemory(mlir::Type type, const mlir::TypeConverter &types);

// The values that replace an operation's results.
using Lowered = llvm::SmallVector<mlir::Value, 2>;

class Patterns {
 public:
  // Without `symbols`, each pattern looks for them in the module around its operation.
  Patterns(mlir::RewritePatternSet &set, const mlir::TypeConverter &types, ManagedSymbols *symbols,
           unsigned benefit = 1)
      : set_(set), types_(types), symbols_(symbols), benefit_(benefit) {}

  // `lower` takes any of `Ops`, its adaptor and a Lowering, and gives the Lowered values.
  template <typename... Ops, typename Function>
  void add(Function lower) {
    (add(Ops::getOperationName(),
         [lower](mlir::Operation *op, llvm::ArrayRef<mlir::Value> operands, const Lowering &to) {
           auto typed = llvm::cast<Ops>(op);
           return lower(typed, typename Ops::Adaptor(operands, typed), to);
         }),
     ...);
  }

  using Lower =
      std::function<Lowered(mlir::Operation *, llvm::ArrayRef<mlir::Value>, const Lowering &)>;

 private:
  void add(llvm::StringRef name, Lower lower);

  mlir::RewritePatternSet &set_;
  const mlir::TypeConverter &types_;
  ManagedSymbols *symbols_;
  unsigned benefit_;
};

void addBoxPatterns(Patterns &patterns);
void addCallPatterns(Patterns &patterns);
void addMemoryPatterns(Patterns &patterns);
void addReferencePatterns(Patterns &patterns);
void addSymbolPatterns(Patterns &patterns);
void addVariantPatterns(Patterns &patterns);

// Adds all of those, and the conversions of the dialect's types.
void addConversions(mlir::LLVMTypeConverter &types, ManagedSymbols *symbols,
                    mlir::RewritePatternSet &set);

// Reports an operation that is valid but cannot be lowered.
mlir::LogicalResult checkLowerable(mlir::Operation *op);

// Export folds the offsets of fields, and LLVM's default layout would put them in the wrong places.
void setDefaultTarget(mlir::ModuleOp module);

}  // namespace tenure::gc

#endif  // TENURE_DIALECT_LOWER_PATTERNS_H_
