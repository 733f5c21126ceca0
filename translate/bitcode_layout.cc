#include "translate/bitcode_layout.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

namespace tenure {
namespace {

using namespace llvm;

std::optional<std::string> statedLayout(MemoryBufferRef file) {
  auto modules = expectedToStdOptional(getBitcodeModuleList(file));
  if (!modules || modules->empty()) return std::nullopt;
  BitstreamCursor cursor(modules->front().getBuffer());
  SmallVector<uint64_t> record;
  while (std::optional<BitstreamEntry> entry = expectedToStdOptional(cursor.advance())) {
    if (entry->Kind == BitstreamEntry::SubBlock) {
      bool isModule = entry->ID == bitc::MODULE_BLOCK_ID;
      if (errorToBool(isModule ? cursor.EnterSubBlock(entry->ID) : cursor.SkipBlock())) break;
    } else if (entry->Kind == BitstreamEntry::Record) {
      record.clear();
      std::optional<unsigned> code = expectedToStdOptional(cursor.readRecord(entry->ID, record));
      if (!code) break;
      if (code == bitc::MODULE_CODE_DATALAYOUT) return std::string(record.begin(), record.end());
    } else {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

void restoreLayout(Module &module, MemoryBufferRef file) {
  std::optional<std::string> stated = statedLayout(file);
  if (!stated) return;
  if (auto layout = expectedToStdOptional(DataLayout::parse(*stated)))
    module.setDataLayout(*layout);
}

}  // namespace tenure
