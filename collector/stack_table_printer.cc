#include "collector/stack_table_printer.h"

#include "collector/abi.h"
#include "collector/strategy.h"
#include "collector/word_size.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/StackMaps.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCStreamer.h"
#include "transforms/target/target.h"

namespace tenure {
namespace {

using namespace llvm;
using Location = StackMaps::Location;
using CallSite = StackMaps::CallsiteInfo;

constexpr int64_t kWord = kWordSize;

// Writes the record of one function.
class FunctionWriter {
 public:
  FunctionWriter(AsmPrinter &printer, const MCSymbol &function, const FrameRegisters &registers)
      : out_(*printer.OutStreamer),
        context_(printer.OutContext),
        function_(function),
        registers_(registers) {}

  void write(ArrayRef<CallSite> records, unsigned sectionId, const Module &module) {
    if (!registers_.problem.empty())
      return context_.reportError(
          {}, "'" + function_.getName() + "' cannot have a stack table: " + registers_.problem);
    MCSymbol *here = beginAttachedTable(out_, TENURE_FRAMES_SECTION, function_, sectionId, module);
    // Not the function's symbol, which the linker or the loader may give to another definition.
    const MCExpr *previous = labelOf(records.front());
    out_.emitValue(
        MCBinaryExpr::createSub(previous, MCSymbolRefExpr::create(here, context_), context_), 4);

    auto isAreas = [](const CallSite &record) { return record.ID == kAreasStackMapId; };
    SmallVector<Location> areas;
    for (const CallSite &record : make_filter_range(records, isAreas))
      append_range(areas, record.Locations);
    writeAreas(areas);

    out_.emitULEB128IntValue(records.size() - count_if(records, isAreas));
    for (const CallSite &site : records) {
      if (isAreas(site)) continue;
      const MCExpr *returnAddress = labelOf(site);
      out_.emitULEB128Value(MCBinaryExpr::createSub(returnAddress, previous, context_));
      previous = returnAddress;
      writeRoots(site.Locations);
    }
  }

 private:
  // A record's offset is its label minus the function's start.
  static const MCExpr *labelOf(const CallSite &record) {
    return cast<MCBinaryExpr>(record.CSOffsetExpr)->getLHS();
  }

  // In words.
  int64_t frameOffsetOf(const Location &location) {
    auto base = registers_.distances.find(location.Reg);
    bool isInMemory = location.Type == Location::Direct || location.Type == Location::Indirect;
    if (isInMemory && base != registers_.distances.end() &&
        (base->second + location.Offset) % kWord == 0)
      return (base->second + location.Offset) / kWord;
    context_.reportError({}, "a reference in '" + function_.getName() +
                                 "' is in a register, or not at a fixed offset in the frame");
    return 0;
  }

  void writeAreas(ArrayRef<Location> operands) {
    out_.emitULEB128IntValue(operands.size() / 5);
    for (; operands.size() >= 5; operands = operands.drop_front(5)) {
      out_.emitULEB128IntValue(operands[1].Offset);
      out_.emitSLEB128IntValue(frameOffsetOf(operands[0]) + operands[2].Offset);
      out_.emitULEB128IntValue(operands[3].Offset);
      out_.emitULEB128IntValue(operands[4].Offset);
    }
  }

  // A statepoint has three constants, the last a count of the deopt values that follow.
  void writeRoots(ArrayRef<Location> locations) {
    if (locations.size() < 3 || locations[2].Type != Location::Constant ||
        locations.size() != size_t{3} + locations[2].Offset) {
      context_.reportError({}, "'" + function_.getName() + "' has a stack map of its own");
      return;
    }
    locations = locations.drop_front(3);
    if (locations.size() < 2) {
      out_.emitULEB128IntValue(0);
      return;
    }
    int64_t area = frameOffsetOf(locations[0]);
    ArrayRef<Location> runs = locations.drop_front(2).take_front(size_t{2} * locations[1].Offset);
    ArrayRef<Location> derived = locations.drop_front(2 + runs.size());
    out_.emitULEB128IntValue(runs.size() / 2 << 1 | !derived.empty());
    for (; runs.size() >= 2; runs = runs.drop_front(2)) {
      out_.emitSLEB128IntValue(area + runs[0].Offset);
      out_.emitULEB128IntValue(runs[1].Offset);
    }
    if (derived.empty()) return;
    out_.emitULEB128IntValue(derived.size() / 2);
    for (const Location &word : derived) out_.emitSLEB128IntValue(area + word.Offset);
  }

  MCStreamer &out_;
  MCContext &context_;
  const MCSymbol &function_;
  const FrameRegisters &registers_;
};

}  // namespace

// A function's frame is known only while its code is written.
void StackTablePrinter::beginAssembly(Module &, GCModuleInfo &, AsmPrinter &printer) {
  struct Watcher : AsmPrinterHandler {
    Watcher(AsmPrinter &printer, Frames &frames) : printer(printer), frames(frames) {}
    void beginFunction(const MachineFunction *function) override {
      frames[printer.CurrentFnSym] = frameRegistersOf(*function);
    }
    void endFunction(const MachineFunction *) override {}
    void endModule() override {}
    AsmPrinter &printer;
    Frames &frames;
  };
  printer.addAsmPrinterHandler(std::make_unique<Watcher>(printer, frames_));
}

// LLVM hands over the records of every function. Those of native ones go back, for its own section.
bool StackTablePrinter::emitStackMaps(StackMaps &maps, AsmPrinter &printer) {
  DenseSet<const MCSymbol *> managed;
  for (const Function &function : *printer.MMI->getModule()) {
    if (function.hasGC() && findCollector(function.getGC()))
      managed.insert(printer.getSymbol(&function));
  }
  StackMaps::CallsiteInfoList all = std::exchange(maps.getCSInfos(), {});
  ArrayRef<CallSite> records = all;
  unsigned sectionId = 0;
  for (const auto &[function, info] : maps.getFnInfos()) {
    ArrayRef<CallSite> own = records.take_front(info.RecordCount);
    records = records.drop_front(info.RecordCount);
    if (managed.contains(function)) {
      FunctionWriter(printer, *function, frames_[function])
          .write(own, sectionId++, *printer.MMI->getModule());
    } else {
      append_range(maps.getCSInfos(), own);
    }
  }
  maps.getFnInfos().remove_if([&](const auto &entry) { return managed.contains(entry.first); });
  if (!maps.getCSInfos().empty()) maps.serializeToStackMapSection();
  maps.reset();
  return true;
}

}  // namespace tenure
