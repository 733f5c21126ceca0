// The residue: what LLVM IR can say and MLIR's LLVM dialect cannot, kept as attributes that the
// importer writes and the exporter reads. These names are a stored format; see docs/translate.md.

#ifndef TENURE_TRANSLATE_RESIDUE_H_
#define TENURE_TRANSLATE_RESIDUE_H_

#include <optional>

#include "dialect/upstream/attribute_names.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/FMF.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/IR/Instruction.h"
#include "mlir/IR/Dialect.h"

namespace tenure::residue {

inline constexpr llvm::StringLiteral kPrefix = "tenure.";
inline constexpr int kCurrentVersion = 2;

// On the module.
inline constexpr llvm::StringLiteral kVersion = "tenure.version";
inline constexpr llvm::StringLiteral kSourceFile = "tenure.source_filename";
inline constexpr llvm::StringLiteral kAssembly = "tenure.module_asm";
inline constexpr llvm::StringLiteral kNamedMetadata = "tenure.named_metadata";
// Metadata nodes in LLVM's syntax. An `index` elsewhere in the module is a position in this list.
inline constexpr llvm::StringLiteral kNodes = gc::kNodesAttribute;

// On symbols and instructions, and in the dictionaries of arguments and results.
inline constexpr llvm::StringLiteral kPassthrough = gc::kPassthroughAttribute;
inline constexpr llvm::StringLiteral kAttributes = "tenure.attributes";
inline constexpr llvm::StringLiteral kMetadata = "tenure.metadata";
inline constexpr llvm::StringLiteral kCallingConvention = gc::kCallingConventionAttribute;

// On instructions.
inline constexpr llvm::StringLiteral kScopes = gc::kScopesAttribute;
inline constexpr llvm::StringLiteral kFastMath = "tenure.fast_math";
inline constexpr llvm::StringLiteral kInRange = "tenure.inrange";

// On an operation that stands for a call but has no such dictionaries.
inline constexpr llvm::StringLiteral kArguments = "tenure.arg_attrs";
inline constexpr llvm::StringLiteral kResults = "tenure.res_attrs";

// On symbols.
inline constexpr llvm::StringLiteral kUnnamed = "tenure.unnamed";
inline constexpr llvm::StringLiteral kSection = "tenure.section";  // Of a declared function.
inline constexpr llvm::StringLiteral kPartition = "tenure.partition";

// On a function, an opcode. A call to it stands for that cast, or holds the residue of that phi or
// the bundles of that invoke. On a global, "constant": in metadata, it stands for its initializer.
inline constexpr llvm::StringLiteral kStandsFor = "tenure.stands_for";

// On a function, the global whose initializer is this constant.
inline constexpr llvm::StringLiteral kPersonality = "tenure.personality";
inline constexpr llvm::StringLiteral kPrefixData = "tenure.prefix";
inline constexpr llvm::StringLiteral kPrologueData = "tenure.prologue";

// The names of unnamed structs start with this.
inline constexpr llvm::StringLiteral kUnnamedType = "tenure.unnamed.";

// A property of a symbol that takes one of a few values. The first is the default, and is left out.
struct Choice {
  llvm::StringLiteral name;
  llvm::ArrayRef<llvm::StringLiteral> values;
  unsigned (*get)(const llvm::GlobalValue &);
  bool (*set)(llvm::GlobalValue &, unsigned);  // False if the symbol has no such property.
};

llvm::ArrayRef<Choice> choices();

// A property of an instruction that is there or not.
struct Flag {
  llvm::StringLiteral name;
  bool (*get)(const llvm::Instruction &);
  bool (*set)(llvm::Instruction &);
};

llvm::ArrayRef<Flag> flags();

inline bool isIndex(mlir::Attribute value) {
  auto number = llvm::dyn_cast_if_present<mlir::IntegerAttr>(value);
  return number && number.getType().isIndex();
}

// The names of fast-math flags, and the flags that a list of names sets. An unknown name gives
// none.
llvm::SmallVector<llvm::StringRef> namesOf(llvm::FastMathFlags flags);
std::optional<llvm::FastMathFlags> fastMathFlagsNamed(mlir::Attribute names);

// Upstream tells a dialect which operation and instruction belong together, if one of them has its
// attribute or metadata. So each direction numbers the places that have residue under this name,
// and looks for the numbers in the result.
inline constexpr llvm::StringLiteral kSite = "tenure.site";

// It exists for such hooks alone, and nothing of it is left in a module.
class SiteDialect : public mlir::Dialect {
 public:
  explicit SiteDialect(mlir::MLIRContext *context);
  static llvm::StringRef getDialectNamespace() { return "tenure"; }
};

}  // namespace tenure::residue

MLIR_DECLARE_EXPLICIT_TYPE_ID(tenure::residue::SiteDialect)

#endif  // TENURE_TRANSLATE_RESIDUE_H_
