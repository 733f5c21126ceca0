// Takes debug records through upstream as calls, since it would drop some and move others.

#ifndef TENURE_TRANSLATE_IMPORT_DEBUG_RECORDS_H_
#define TENURE_TRANSLATE_IMPORT_DEBUG_RECORDS_H_

#include "llvm/IR/Module.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/import/node_table.h"

namespace tenure::importing {

// The calls that stand for records, with their dictionaries.
using RecordCalls = llvm::DenseMap<const llvm::Instruction *, mlir::DictionaryAttr>;

// Replaces each record by a call, and sets `callee` to the name of what those call.
RecordCalls takeDebugRecords(llvm::Module &module, mlir::Builder builder, NodeTable &table,
                             mlir::StringAttr &callee);

// Replaces such a call, which now has its dictionary, by the operation for the record.
void restoreDebugRecord(mlir::LLVM::CallOp call);

}  // namespace tenure::importing

#endif  // TENURE_TRANSLATE_IMPORT_DEBUG_RECORDS_H_
