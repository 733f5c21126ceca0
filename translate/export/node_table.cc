// The entries are parsed as a module of their own, so that a malformed one cannot change the
// export.

#include "translate/export/node_table.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "translate/residue.h"

namespace tenure::exporting {
namespace {

using namespace llvm;

constexpr int kMaxNesting = 1000;  // The parser recurses.

Error faultIn(size_t entry, const Twine &problem) {
  return createStringError("entry " + Twine(entry) + ": " + problem);
}

class Parser {
 public:
  Parser(mlir::ArrayAttr entries, Module &scratch) : scratch_(scratch) {
    raw_string_ostream out(text_);
    for (auto [index, entry] : enumerate(entries.getAsValueRange<mlir::StringAttr>())) {
      out << '!' << index << " = " << entry << '\n';
      ends_.push_back(text_.size());
    }
    sources_.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text_), {});
  }

  // Leaves a declaration in the scratch module for each symbol that the nodes name.
  Error parse(std::vector<TrackingMDNodeRef> &nodes) {
    LLLexer lexer(text_, sources_, problem_, scratch_.getContext());
    lexer.Lex();
    for (size_t entry : seq(ends_.size())) {
      if (Error error = scan(lexer, entry)) return error;
    }
    SlotMapping slots;
    if (LLParser(text_, sources_, problem_, &scratch_, nullptr, scratch_.getContext(), &slots)
            .Run(/*UpgradeDebugInfo=*/false)) {
      return faultIn(entryAt(problem_.getLoc()), problem_.getMessage());
    }
    for (TrackingMDNodeRef &node : make_second_range(slots.MetadataNodes)) {
      nodes.push_back(std::move(node));
    }
    return Error::success();
  }

 private:
  size_t entryAt(SMLoc place) const {
    return upper_bound(ends_, static_cast<size_t>(place.getPointer() - text_.data())) -
           ends_.begin();
  }

  // Passes over one entry, which must end where its first bracket closes.
  Error scan(LLLexer &lexer, size_t entry) {
    const char *end = text_.data() + ends_[entry];
    int depth = 0;
    bool isClosed = false;
    unsigned lastNumber = 0;
    for (lltok::Kind previous = lltok::Eof; lexer.getLoc().getPointer() < end; lexer.Lex()) {
      lltok::Kind kind = lexer.getKind();
      if (isClosed || kind == lltok::Eof || kind == lltok::Error) {
        return faultIn(entry, "this is not one node in LLVM's syntax");
      }
      if (is_contained({lltok::lbrace, lltok::less, lltok::lparen, lltok::lsquare}, kind)) {
        if (++depth > kMaxNesting) return faultIn(entry, "its brackets nest too deep");
      } else if (is_contained({lltok::rbrace, lltok::greater, lltok::rparen, lltok::rsquare},
                              kind)) {
        isClosed = --depth <= 0;
      } else if (kind == lltok::APSInt) {
        lastNumber = lexer.getAPSIntVal().getLimitedValue(maxUIntN(24));
      } else if (kind == lltok::GlobalVar) {
        // Only `addrspace(N)` can put a parenthesis before a symbol.
        declare(lexer.getStrVal(), previous == lltok::rparen ? lastNumber : 0);
      }
      previous = kind;
    }
    return isClosed ? Error::success() : faultIn(entry, "this is not one node in LLVM's syntax");
  }

  void declare(StringRef name, unsigned addressSpace) {
    if (scratch_.getNamedValue(name)) return;
    new GlobalVariable(scratch_, Type::getInt8Ty(scratch_.getContext()), /*isConstant=*/false,
                       GlobalValue::ExternalWeakLinkage, nullptr, name, nullptr,
                       GlobalValue::NotThreadLocal, addressSpace);
  }

  Module &scratch_;
  std::string text_;
  std::vector<size_t> ends_;
  SourceMgr sources_;
  SMDiagnostic problem_;
};

Error bindSymbols(Module &scratch, Module &exported) {
  for (GlobalVariable &declared : make_early_inc_range(scratch.globals())) {
    // As in LLVM, metadata does not keep a symbol from being deleted.
    if (GlobalValue *real = exported.getNamedValue(declared.getName())) {
      if (real->getType() != declared.getType()) {
        return createStringError("'" + real->getName() + "' is in another address space");
      }
      declared.replaceAllUsesWith(real);
    }
    declared.eraseFromParent();
  }
  return Error::success();
}

const Metadata *outerOf(const Metadata *node) {
  if (const auto *location = dyn_cast<DILocation>(node)) return location->getRawInlinedAt();
  const auto *block = dyn_cast<DILexicalBlockBase>(node);
  return block ? block->getRawScope() : nullptr;
}

// LLVM's verifier would follow such a chain for ever.
Error refuseEndlessChains(ArrayRef<TrackingMDNodeRef> nodes) {
  DenseMap<const Metadata *, size_t> firstReachedFrom;
  for (auto [entry, start] : enumerate(nodes)) {
    for (const Metadata *node = start; node; node = outerOf(node)) {
      auto [known, isNew] = firstReachedFrom.try_emplace(node, entry);
      if (isNew) continue;
      if (known->second == entry) return faultIn(entry, "its scopes or calls form a cycle");
      break;
    }
  }
  return Error::success();
}

Error verifyNodes(ArrayRef<TrackingMDNodeRef> nodes, Module &scratch) {
  NamedMDNode *all = scratch.getOrInsertNamedMetadata("all");
  NamedMDNode *units = scratch.getOrInsertNamedMetadata("llvm.dbg.cu");
  for (MDNode *node : nodes) (isa<DICompileUnit>(node) ? units : all)->addOperand(node);
  std::string problems;
  raw_string_ostream out(problems);
  if (!verifyModule(scratch, &out)) return Error::success();
  return createStringError(StringRef(problems).rtrim());
}

Error readNodes(mlir::Attribute table, Module &exported, std::vector<TrackingMDNodeRef> &nodes) {
  auto entries = dyn_cast<mlir::ArrayAttr>(table);
  if (!entries || !all_of(entries, IsaPred<mlir::StringAttr>)) {
    return createStringError("it must be a list of strings");
  }
  Module scratch("", exported.getContext());
  if (Error error = Parser(entries, scratch).parse(nodes)) return error;
  if (Error error = bindSymbols(scratch, exported)) return error;
  if (Error error = refuseEndlessChains(nodes)) return error;
  return verifyNodes(nodes, scratch);
}

}  // namespace

mlir::Location placeOfErrors(mlir::ModuleOp module) {
  auto position = dyn_cast<mlir::FileLineColLoc>(module.getLoc());
  if (!position || !module->hasAttr(residue::kNodes)) return module.getLoc();
  return mlir::FileLineColLoc::get(position.getFilename(), position.getLine(), 0);
}

mlir::LogicalResult NodeTable::read(mlir::ModuleOp source, Module &exported) {
  mlir::Attribute table = source->getAttr(residue::kNodes);
  if (!table) return mlir::success();
  Error error = readNodes(table, exported, nodes_);
  if (!error) return mlir::success();
  return emitError(placeOfErrors(source))
         << "cannot export '" << residue::kNodes << "': " << toString(std::move(error));
}

bool NodeTable::isIndex(mlir::Attribute value) const {
  return !nodes_.empty() && residue::isIndex(value);
}

MDNode *NodeTable::at(uint64_t index) const {
  return index < nodes_.size() ? nodes_[index].get() : nullptr;
}

MDNode *NodeTable::at(mlir::Attribute index) const {
  return isIndex(index) ? at(cast<mlir::IntegerAttr>(index).getValue().getZExtValue()) : nullptr;
}

}  // namespace tenure::exporting
