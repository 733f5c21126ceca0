// How the residue holds a debug record, such as `#dbg_value`: as a dictionary, on a call to an
// intrinsic whose arguments are the record's values and then its address. A record that fits one of
// the LLVM dialect's own debug operations is that instead, so that MLIR's passes know it.

#ifndef TENURE_TRANSLATE_DEBUG_RECORD_H_
#define TENURE_TRANSLATE_DEBUG_RECORD_H_

#include "llvm/ADT/StringRef.h"

namespace tenure::record {

inline constexpr llvm::StringLiteral kAttribute = "tenure.record";
inline constexpr llvm::StringLiteral kIntrinsic = "llvm.fake.use";

// The dictionary's keys.
inline constexpr llvm::StringLiteral kKind = "kind";
// An #llvm.di_local_variable or #llvm.di_label. Its scope is `#llvm.di_file<"N" in "tenure.nodes">`
// for node N of the table, which has the rest.
inline constexpr llvm::StringLiteral kSubject = "of";
inline constexpr llvm::StringLiteral kExpression = "expression";
inline constexpr llvm::StringLiteral kList = "list";  // The values are a DIArgList.
inline constexpr llvm::StringLiteral kAssignment = "id";
inline constexpr llvm::StringLiteral kAddressExpression = "address_expression";
inline constexpr llvm::StringLiteral kNoAddress = "no_address";
// LLVM lets a record use a value that is defined later, and MLIR does not. The record then has
// `poison` there, and a key. After the definition, a record of the kind kLate gives the value.
inline constexpr llvm::StringLiteral kKey = "key";
inline constexpr llvm::StringLiteral kPosition = "position";

// In the order of llvm::DbgVariableRecord::LocationType. LLVM 21 lacks the last.
inline constexpr llvm::StringLiteral kVariableKinds[] = {"declare", "value", "assign",
                                                         "declare_value"};
inline constexpr llvm::StringLiteral kLabel = "label";
inline constexpr llvm::StringLiteral kLate = "late";

}  // namespace tenure::record

#endif  // TENURE_TRANSLATE_DEBUG_RECORD_H_
