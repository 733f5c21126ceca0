#include "translate/export/residue_writer.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "translate/residue.h"

namespace tenure::exporting {
namespace {

using namespace llvm;
using mlir::NamedAttribute;

bool isResidue(NamedAttribute entry) {
  StringRef name = entry.getName();
  return name == residue::kPassthrough || name.starts_with(residue::kPrefix);
}

bool holdsResidue(mlir::ArrayAttr dictionaries) {
  return dictionaries && any_of(dictionaries.getAsRange<mlir::DictionaryAttr>(),
                                [](mlir::DictionaryAttr each) { return any_of(each, isResidue); });
}

// An operation's own dictionaries count as if they were the residue's.
SmallVector<NamedAttribute> residueOf(mlir::Operation *op) {
  auto entries = filter_to_vector(op->getDiscardableAttrDictionary(), isResidue);
  if (isa<mlir::LLVM::CallIntrinsicOp, mlir::LLVM::CallOp, mlir::LLVM::InvokeOp,
          mlir::LLVM::LLVMFuncOp>(op)) {
    for (StringRef name : {residue::kArguments, residue::kResults}) {
      auto own = op->getAttrOfType<mlir::ArrayAttr>(name.drop_front(residue::kPrefix.size()));
      if (holdsResidue(own)) entries.emplace_back(name, own);
    }
  }
  return SmallVector<NamedAttribute>(entries.begin(), entries.end());
}

mlir::LogicalResult writeAll(mlir::Operation *op, function_ref<bool(NamedAttribute)> write) {
  for (NamedAttribute entry : residueOf(op)) {
    if (write(entry)) continue;
    auto module = dyn_cast<mlir::ModuleOp>(op);
    return emitError(module ? placeOfErrors(module) : op->getLoc())
           << "cannot export " << entry.getName() << " = " << entry.getValue() << " on '"
           << op->getName() << "'; it is malformed or misplaced";
  }
  return mlir::success();
}

std::optional<StringRef> textOf(mlir::Attribute value) {
  auto text = dyn_cast<mlir::StringAttr>(value);
  return text ? std::optional(text.getValue()) : std::nullopt;
}

bool setMetadataArgument(Function &, unsigned, Metadata *) { return false; }

bool setMetadataArgument(CallBase &call, unsigned index, Metadata *metadata) {
  if (!metadata || !call.getArgOperand(index)->getType()->isMetadataTy()) return false;
  call.setArgOperand(index, MetadataAsValue::get(call.getContext(), metadata));
  return true;
}

void moveBundlesToInvoke(CallInst &call) {
  SmallVector<OperandBundleDef> bundles;
  call.getOperandBundlesAsDefs(bundles);
  auto *plain = cast<InvokeInst>(call.getParent()->getTerminator());
  InvokeInst *invoke = InvokeInst::Create(plain, bundles, plain->getIterator());
  invoke->copyMetadata(*plain);
  plain->replaceAllUsesWith(invoke);
  plain->eraseFromParent();
  call.eraseFromParent();
}

void replaceStandIn(CallInst &call, unsigned opcode) {
  if (opcode == Instruction::Invoke) return moveBundlesToInvoke(call);
  Value *result = call.getArgOperand(0);
  if (opcode != Instruction::PHI) {
    auto *cast = CastInst::Create(static_cast<Instruction::CastOps>(opcode), result, call.getType(),
                                  "", call.getIterator());
    cast->copyMetadata(call);
    result = cast;
  } else if (auto *phi = dyn_cast<PHINode>(result); phi && phi->getParent() == call.getParent()) {
    // Otherwise a pass has folded the phi away.
    phi->copyMetadata(call);
    phi->copyIRFlags(&call);
  }
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

bool hasResidue(mlir::Operation *op) { return !residueOf(op).empty(); }

template <typename FunctionOrCall>
bool ResidueWriter::writeValues(mlir::Attribute dictionaries, bool isResult,
                                FunctionOrCall &holder) {
  LLVMContext &context = module_.getContext();
  auto list = dyn_cast<mlir::ArrayAttr>(dictionaries);
  if (!list || list.size() > (isResult ? 1 : holder.arg_size())) return false;
  for (auto [index, each] : enumerate(list)) {
    auto dictionary = dyn_cast<mlir::DictionaryAttr>(each);
    if (!dictionary) return false;
    for (NamedAttribute entry : make_filter_range(dictionary, isResidue)) {
      if (entry.getName() == residue::kMetadata && !isResult) {
        Metadata *metadata = decoder_.metadata(entry.getValue()).value_or(nullptr);
        if (!setMetadataArgument(holder, index, metadata)) return false;
        continue;
      }
      AttrBuilder added(context);
      if (entry.getName() != residue::kAttributes ||
          !decoder_.addAttributes(entry.getValue(), true, added)) {
        return false;
      }
      unsigned position =
          isResult ? AttributeList::ReturnIndex : AttributeList::FirstArgIndex + index;
      holder.setAttributes(holder.getAttributes().addAttributesAtIndex(context, position, added));
    }
  }
  return true;
}

template <typename FunctionOrCall>
bool ResidueWriter::writeSignature(NamedAttribute entry, FunctionOrCall &holder) {
  StringRef name = entry.getName();
  mlir::Attribute value = entry.getValue();
  if (name == residue::kArguments || name == residue::kResults) {
    return writeValues(value, name == residue::kResults, holder);
  }
  if (auto number = dyn_cast<mlir::IntegerAttr>(value); name == residue::kCallingConvention) {
    if (!number || number.getValue().ugt(CallingConv::MaxID)) return false;
    holder.setCallingConv(number.getValue().getZExtValue());
    return true;
  }
  AttrBuilder added(module_.getContext());
  bool isRead = name == residue::kPassthrough
                    ? decoder_.addPassthrough(value, added)
                    : name == residue::kAttributes && decoder_.addAttributes(value, false, added);
  holder.setAttributes(holder.getAttributes().addFnAttributes(module_.getContext(), added));
  return isRead;
}

bool ResidueWriter::writeStandIn(mlir::Attribute opcode, Function &function) {
  auto isCalled = [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return call && call->isCallee(&use) && call->getCalledFunction();
  };
  if (!function.isDeclaration() || !all_of(function.uses(), isCalled)) return false;
  if (textOf(opcode) == "invoke") {
    standIns_.emplace_back(&function, Instruction::Invoke);
    return function.getReturnType()->isVoidTy() && all_of(function.users(), [](const User *call) {
             return isa<InvokeInst>(cast<CallInst>(call)->getParent()->getTerminator());
           });
  }
  if (function.arg_size() != 1) return false;
  if (textOf(opcode) == "phi" && function.getArg(0)->getType() == function.getReturnType()) {
    standIns_.emplace_back(&function, Instruction::PHI);
    return true;
  }
  for (auto cast : {Instruction::AddrSpaceCast, Instruction::IntToPtr, Instruction::PtrToInt}) {
    if (textOf(opcode) == Instruction::getOpcodeName(cast) &&
        CastInst::castIsValid(cast, function.getArg(0), function.getReturnType())) {
      standIns_.emplace_back(&function, cast);
      return true;
    }
  }
  return false;
}

bool ResidueWriter::writeEntry(NamedAttribute entry, Function &function) {
  StringRef name = entry.getName();
  if (std::optional<StringRef> section = textOf(entry.getValue());
      section && name == residue::kSection) {
    function.setSection(*section);
    return true;
  }
  if (name == residue::kStandsFor) return writeStandIn(entry.getValue(), function);
  auto set = name == residue::kPersonality    ? &Function::setPersonalityFn
             : name == residue::kPrefixData   ? &Function::setPrefixData
             : name == residue::kPrologueData ? &Function::setPrologueData
                                              : nullptr;
  if (!set) return writeSignature(entry, function);
  auto symbol = dyn_cast<mlir::FlatSymbolRefAttr>(entry.getValue());
  GlobalVariable *stash = symbol ? module_.getNamedGlobal(symbol.getValue()) : nullptr;
  if (!stash || !stash->hasInitializer()) return false;
  (function.*set)(stash->getInitializer());
  stashes_.insert(stash);
  return true;
}

bool ResidueWriter::writeEntry(NamedAttribute entry, GlobalValue &symbol) {
  StringRef name = entry.getName();
  std::optional<StringRef> text = textOf(entry.getValue());
  if (name == residue::kUnnamed) {
    unnamed_.push_back(&symbol);
    return true;
  }
  if (name == residue::kPartition && text) {
    symbol.setPartition(*text);
    return true;
  }
  for (const residue::Choice &choice : residue::choices()) {
    if (name != choice.name || !text || text->empty()) continue;
    const StringLiteral *found = find(choice.values, *text);
    return found != choice.values.end() && choice.set(symbol, found - choice.values.begin());
  }
  if (auto *object = dyn_cast<GlobalObject>(&symbol); object && name == residue::kMetadata) {
    return decoder_.forEachNode(entry.getValue(), [&](StringRef kind, ArrayRef<MDNode *> nodes) {
      for (MDNode *node : nodes) object->addMetadata(kind, *node);
      // A function's subprogram is in its location.
      return kind != "dbg" || !isa<Function>(object);
    });
  }
  if (auto *function = dyn_cast<Function>(&symbol)) return writeEntry(entry, *function);
  auto *variable = dyn_cast<GlobalVariable>(&symbol);
  if (variable && name == residue::kStandsFor) {
    constants_.push_back(variable);
    return text == "constant" && variable->hasInitializer() && variable->use_empty();
  }
  AttrBuilder added(module_.getContext());
  if (!variable || name != residue::kAttributes ||
      !decoder_.addAttributes(entry.getValue(), false, added)) {
    return false;
  }
  variable->setAttributes(AttributeSet::get(module_.getContext(), added));
  return true;
}

bool ResidueWriter::writeEntry(NamedAttribute entry, Instruction &instruction) {
  if (entry.getName() == residue::kMetadata || entry.getName() == residue::kScopes) {
    return decoder_.forEachNode(entry.getValue(), [&](StringRef kind, ArrayRef<MDNode *> nodes) {
      // LLVM takes the class of these two on trust.
      if (kind == "dbg" || (kind == "DIAssignID" && !all_of(nodes, IsaPred<DIAssignID>))) {
        return false;
      }
      for (MDNode *node : nodes) instruction.setMetadata(kind, node);
      return true;
    });
  }
  if (entry.getName() == residue::kFastMath) {
    std::optional<FastMathFlags> flags = residue::fastMathFlagsNamed(entry.getValue());
    if (!flags || !isa<FPMathOperator>(instruction)) return false;
    instruction.setFastMathFlags(*flags);
    return true;
  }
  // An instruction can have no range. It is only a hint.
  if (entry.getName() == residue::kInRange) return isa<GetElementPtrInst>(instruction);
  for (const residue::Flag &flag : residue::flags()) {
    if (entry.getName() == flag.name) return flag.set(instruction);
  }
  auto *call = dyn_cast<CallBase>(&instruction);
  return call && writeSignature(entry, *call);
}

mlir::LogicalResult ResidueWriter::write(mlir::ModuleOp op) {
  return writeAll(op, [&](NamedAttribute entry) {
    StringRef name = entry.getName();
    if (name == residue::kNamedMetadata) {
      return decoder_.forEachNode(entry.getValue(), [&](StringRef list, ArrayRef<MDNode *> nodes) {
        NamedMDNode *named = module_.getOrInsertNamedMetadata(list);
        for (MDNode *node : nodes) named->addOperand(node);
        return list != "llvm.dbg.cu" || all_of(nodes, IsaPred<DICompileUnit>);
      });
    }
    std::optional<StringRef> text = textOf(entry.getValue());
    if (text && name == residue::kSourceFile) {
      module_.setSourceFileName(*text);
    } else if (text && name == residue::kAssembly) {
      module_.appendModuleInlineAsm(*text);
    } else {
      return name == residue::kVersion || name == residue::kNodes;
    }
    return true;
  });
}

mlir::LogicalResult ResidueWriter::write(mlir::Operation *op, GlobalValue &symbol) {
  return writeAll(op, [&](NamedAttribute entry) { return writeEntry(entry, symbol); });
}

mlir::LogicalResult ResidueWriter::write(mlir::Operation *op, Instruction &instruction) {
  return writeAll(op, [&](NamedAttribute entry) { return writeEntry(entry, instruction); });
}

void ResidueWriter::finish() {
  for (GlobalValue *symbol : unnamed_) symbol->setName("");
  for (GlobalVariable *constant : constants_) {
    ValueAsMetadata::handleRAUW(constant, constant->getInitializer());
    stashes_.insert(constant);
  }
  for (GlobalVariable *stash : stashes_) {
    if (stash->use_empty()) stash->eraseFromParent();
  }
  for (auto [function, opcode] : standIns_) {
    for (User *user : make_early_inc_range(function->users())) {
      replaceStandIn(*cast<CallInst>(user), opcode);
    }
    function->eraseFromParent();
  }
}

}  // namespace tenure::exporting
