// The exporter takes only a line and a column from a location; the file and the function come from
// a scope that is fused with it. MLIR's own pass for this puts a line of another file in its
// function's file, loses fused locations, and names an inlined frame after its caller.

#include "tools/driver/line_tables.h"

#include "dialect/upstream/attribute_names.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/FileSystem.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace tenure::driver {
namespace {

// One line of a backtrace.
struct Frame {
  FileLineColRange position;
  StringAttr function;           // Null if the location does not say.
  LLVM::DILocalScopeAttr scope;  // Null unless the front end gave one.
};

// Appends the frames of `loc`, innermost first.
void addFrames(Location loc, SmallVectorImpl<Frame> &frames) {
  size_t first = frames.size();
  if (auto position = dyn_cast<FileLineColRange>(loc)) {
    frames.push_back({position});
  } else if (auto opaque = dyn_cast<OpaqueLoc>(loc)) {
    addFrames(opaque.getFallbackLocation(), frames);
  } else if (auto named = dyn_cast<NameLoc>(loc)) {
    addFrames(named.getChildLoc(), frames);
    if (frames.size() > first && !frames[first].function) frames[first].function = named.getName();
  } else if (auto fused = dyn_cast<FusedLoc>(loc)) {
    // The inliner fuses a callee's name with the location of its call, which is the next frame.
    auto callee = dyn_cast_or_null<FlatSymbolRefAttr>(fused.getMetadata());
    if (callee && !frames.empty()) frames.back().function = callee.getAttr();
    for (Location part : fused.getLocations()) {
      addFrames(part, frames);
      if (frames.size() == first) continue;
      if (!frames.back().scope) {
        frames.back().scope = dyn_cast_or_null<LLVM::DILocalScopeAttr>(fused.getMetadata());
      }
      break;
    }
  } else if (auto site = dyn_cast<CallSiteLoc>(loc)) {
    addFrames(site.getCallee(), frames);
    addFrames(site.getCaller(), frames);
  }
}

// The position in the outermost frame, or null.
FileLineColRange positionOf(Location loc) {
  SmallVector<Frame> frames;
  addFrames(loc, frames);
  return frames.empty() ? nullptr : frames.back().position;
}

// A function with no position takes that of its first operation with one.
FileLineColRange positionOf(LLVM::LLVMFuncOp function) {
  FileLineColRange position;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    position = positionOf(op->getLoc());
    return position ? WalkResult::interrupt() : WalkResult::advance();
  });
  return position;
}

// The importer fuses a function's location with the index of its subprogram.
bool hasImportedScope(LLVM::LLVMFuncOp function) {
  return isa<FusedLocWith<IntegerAttr>>(function.getLoc()) &&
         function->getParentOp()->hasAttr(gc::kNodesAttribute);
}

class Scopes {
 public:
  Scopes(ModuleOp module, bool hasVariables)
      : context_(module.getContext()), unit_(unitOf(module, hasVariables)) {}

  void addTo(LLVM::LLVMFuncOp function) {
    if (function.getLoc()->findInstanceOf<FusedLocWith<LLVM::DISubprogramAttr>>() ||
        hasImportedScope(function)) {
      return;
    }
    FileLineColRange position = positionOf(function);
    LLVM::DISubprogramAttr subprogram =
        makeSubprogram(function.getSymNameAttr(), position ? fileOf(position) : unit_.getFile(),
                       position ? position.getStartLine() : 0, !function.isExternal());
    function->setLoc(FusedLoc::get(context_, {function.getLoc()}, subprogram));
    function.getBody().walk([&](Operation *op) { op->setLoc(scopedLocation(op, subprogram)); });
  }

 private:
  static LLVM::DICompileUnitAttr unitOf(ModuleOp module, bool hasVariables) {
    if (auto given = module.getLoc()->findInstanceOf<FusedLocWith<LLVM::DICompileUnitAttr>>()) {
      return given.getMetadata();
    }
    // Every relative path is taken from the unit's folder.
    SmallString<128> folder;
    if (llvm::sys::fs::current_path(folder)) folder.clear();
    MLIRContext *context = module.getContext();
    FileLineColRange position = positionOf(module.getLoc());
    StringRef name = position ? position.getFilename().getValue() : "<unknown>";
    return LLVM::DICompileUnitAttr::get(
        DistinctAttr::create(UnitAttr::get(context)), llvm::dwarf::DW_LANG_C,
        LLVM::DIFileAttr::get(context, name, folder), StringAttr::get(context, "Tenure"),
        /*isOptimized=*/true,
        hasVariables ? LLVM::DIEmissionKind::Full : LLVM::DIEmissionKind::LineTablesOnly);
  }

  LLVM::DIFileAttr fileOf(FileLineColRange position) const {
    return LLVM::DIFileAttr::get(context_, position.getFilename().getValue(), "");
  }

  LLVM::DISubprogramAttr makeSubprogram(StringAttr name, LLVM::DIFileAttr file, unsigned line,
                                        bool isDefinition) const {
    auto flags = LLVM::DISubprogramFlags::Optimized;
    if (isDefinition) flags = flags | LLVM::DISubprogramFlags::Definition;
    return LLVM::DISubprogramAttr::get(
        context_, isDefinition ? DistinctAttr::create(UnitAttr::get(context_)) : nullptr,
        isDefinition ? unit_ : nullptr, file, name, name, file, line, /*scopeLine=*/line, flags,
        LLVM::DISubroutineTypeAttr::get(context_, llvm::dwarf::DW_CC_normal, {}),
        /*retainedNodes=*/{}, /*annotations=*/{});
  }

  Attribute inlinedScope(const Frame &frame) {
    if (frame.scope) return frame.scope;
    StringAttr name = frame.function ? frame.function : StringAttr::get(context_, "inlined");
    LLVM::DISubprogramAttr &subprogram = inlined_[{name, frame.position.getFilename()}];
    if (!subprogram) subprogram = makeSubprogram(name, fileOf(frame.position), 0, true);
    return subprogram;
  }

  Location inScope(FileLineColRange position, Attribute scope) const {
    Location start = FileLineColLoc::get(position.getFilename(), position.getStartLine(),
                                         position.getStartColumn());
    return FusedLoc::get(context_, {start}, scope);
  }

  Location scopedLocation(Operation *op, LLVM::DISubprogramAttr function) {
    SmallVector<Frame> frames;
    addFrames(op->getLoc(), frames);
    if (frames.empty()) {
      // LLVM requires a location on a call. Line 0 means none.
      if (!isa<CallOpInterface>(op)) return op->getLoc();
      return FileLineColLoc::get(function.getFile().getName(), 0, 0);
    }
    FileLineColRange outermost = frames.pop_back_val().position;
    Attribute scope = function;
    if (fileOf(outermost) != function.getFile()) {
      scope = LLVM::DILexicalBlockFileAttr::get(function, fileOf(outermost), /*discriminator=*/0);
    }
    Location loc = inScope(outermost, scope);
    for (const Frame &frame : llvm::reverse(frames)) {
      loc = CallSiteLoc::get(inScope(frame.position, inlinedScope(frame)), loc);
    }
    return loc;
  }

  MLIRContext *context_;
  LLVM::DICompileUnitAttr unit_;
  DenseMap<std::pair<StringAttr, StringAttr>, LLVM::DISubprogramAttr>
      inlined_;  // By name and file.
};

}  // namespace

void addLineTables(ModuleOp module, bool hasVariables) {
  module.getContext()->getOrLoadDialect<LLVM::LLVMDialect>();
  Scopes scopes(module, hasVariables);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) scopes.addTo(function);
}

}  // namespace tenure::driver
