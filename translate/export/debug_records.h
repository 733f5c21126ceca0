// Takes the residue's debug records through upstream as calls, and makes records of those.

#ifndef TENURE_TRANSLATE_EXPORT_DEBUG_RECORDS_H_
#define TENURE_TRANSLATE_EXPORT_DEBUG_RECORDS_H_

#include <vector>

#include "llvm/IR/Instructions.h"
#include "translate/export/node_table.h"

namespace tenure::exporting {

// For as long as this lives, each debug operation that refers to the table is in the general form.
class RecordsAsCalls {
 public:
  explicit RecordsAsCalls(mlir::ModuleOp module);
  RecordsAsCalls(const RecordsAsCalls &) = delete;
  RecordsAsCalls &operator=(const RecordsAsCalls &) = delete;
  ~RecordsAsCalls();

 private:
  std::vector<std::pair<mlir::Operation *, mlir::Operation *>> callsAndOriginals_;
};

class RecordWriter {
 public:
  explicit RecordWriter(const NodeTable &table) : table_(table) {}

  // Takes an operation that has a record's dictionary. Emits an error if that is malformed.
  mlir::LogicalResult add(mlir::Operation *op, llvm::Instruction &instruction);

  // Replaces the calls, which by now have their locations. One that has none is only removed.
  void finish();

 private:
  struct Record {
    llvm::CallInst *call;
    llvm::MDNode *subject = nullptr;  // Null if it gives a late value.
    llvm::DbgVariableRecord::LocationType type = {};
    llvm::DIExpression *expression = nullptr;
    llvm::DIExpression *addressExpression = nullptr;
    unsigned values = 0;
    bool isList = false;
    mlir::Attribute key = {};
    uint64_t position = 0;
  };

  bool decode(mlir::DictionaryAttr fields, Record &record) const;
  bool decodeVariable(llvm::StringRef kind, mlir::DictionaryAttr fields, Record &record) const;
  void supplyLateValues();
  static llvm::DbgRecord *make(const Record &record);

  const NodeTable &table_;
  std::vector<Record> records_;
};

}  // namespace tenure::exporting

#endif  // TENURE_TRANSLATE_EXPORT_DEBUG_RECORDS_H_
