#include "translate/compare/normal_form.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "translate/llvm_io.h"

namespace tenure::comparing {
namespace {

using namespace llvm;

Constant *foldedConstant(Constant *constant, const DataLayout &layout) {
  if (!isa<ConstantArray, ConstantStruct>(constant)) return ConstantFoldConstant(constant, layout);
  auto members = map_to_vector(constant->operand_values(), [&](Value *member) {
    return foldedConstant(cast<Constant>(member), layout);
  });
  if (auto *type = dyn_cast<StructType>(constant->getType()))
    return ConstantStruct::get(type, members);
  return ConstantArray::get(cast<ArrayType>(constant->getType()), members);
}

void foldOperands(User &user, const DataLayout &layout) {
  for (Use &operand : user.operands()) {
    if (isa_and_present<ConstantAggregate, ConstantExpr>(operand.get())) {
      operand.set(foldedConstant(cast<Constant>(operand), layout));
    }
  }
}

Value *folded(Instruction &instruction) {
  bool isCastOrStep = isa<BitCastInst, GetElementPtrInst>(instruction);
  if (isCastOrStep && instruction.getNumOperands() == 1 &&
      instruction.getType() == instruction.getOperand(0)->getType()) {
    return instruction.getOperand(0);
  }
  if (auto *phi = dyn_cast<PHINode>(&instruction); phi && phi->getNumIncomingValues() == 1 &&
                                                   !phi->hasMetadataOtherThanDebugLoc() &&
                                                   !phi->getRawSubclassOptionalData()) {
    return phi->getIncomingValue(0);
  }
  if (isa<CallBase, FreezeInst, LoadInst, PHINode>(instruction)) return nullptr;
  return ConstantFoldInstruction(&instruction, instruction.getDataLayout());
}

void foldConstants(Function &function) {
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    for (Instruction &instruction : make_early_inc_range(*block)) {
      foldOperands(instruction, function.getDataLayout());
      if (Value *value = folded(instruction)) {
        instruction.replaceAllUsesWith(value);
        instruction.eraseFromParent();
      }
    }
  }
}

bool onlyLeadsOn(const BasicBlock &block) {
  return block.size() == 1 && block.getSingleSuccessor() && isa<BranchInst>(block.front()) &&
         !block.front().hasMetadataOtherThanDebugLoc() && !block.front().hasDbgRecords() &&
         block.getSinglePredecessor() && !block.hasAddressTaken();
}

// Each edge into a block with phis gets exactly one block of its own, and other edges get none.
// A landing pad's edges then pass through a block, which LLVM forbids but can print.
void normalizeEdges(Function &function) {
  SmallPtrSet<const BasicBlock *, 16> leadingOn;
  SmallVector<BasicBlock *> others;
  for (BasicBlock &block : function) {
    if (onlyLeadsOn(block)) {
      leadingOn.insert(&block);
    } else {
      others.push_back(&block);
    }
  }
  for (BasicBlock &block : make_pointee_range(others)) {
    Instruction *branch = block.getTerminator();
    for (unsigned index : seq(branch->getNumSuccessors())) {
      BasicBlock *last = &block, *target = branch->getSuccessor(index);
      while (leadingOn.contains(target)) last = std::exchange(target, target->getSingleSuccessor());
      if (target->phis().empty()) {
        branch->setSuccessor(index, target);
        continue;
      }
      if (last == &block) {
        last = BasicBlock::Create(function.getContext(), "", &function);
        BranchInst::Create(target, last);
        for (PHINode &phi : target->phis()) {
          phi.setIncomingBlock(phi.getBasicBlockIndex(&block), last);
        }
      }
      last->front().setDebugLoc({});
      branch->setSuccessor(index, last);
    }
  }
}

// Names say where a value is, so that a change in one block does not show in the next.
void orderAndName(Function &function) {
  for (Argument &argument : function.args()) argument.setName("");
  for (BasicBlock &block : function) {
    block.setName("");
    for (Instruction &instruction : block) instruction.setName("");
  }
  for (Argument &argument : function.args()) argument.setName("a" + Twine(argument.getArgNo()));
  DenseMap<BasicBlock *, size_t> numbers;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    size_t number = numbers.size();
    numbers[block] = number;
    block->moveAfter(&function.back());
    block->setName("b" + Twine(number));
    for (auto [position, instruction] : enumerate(*block)) {
      if (instruction.getType()->isVoidTy()) continue;
      instruction.setName("b" + Twine(number) + "." + Twine(position));
    }
  }
  for (BasicBlock &block : function) {
    for (PHINode &phi : block.phis()) {
      std::map<size_t, std::pair<Value *, BasicBlock *>> entries;
      for (auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
        entries[numbers[from]] = {value, from};
      }
      phi.removeIncomingValueIf([](unsigned) { return true; }, /*DeletePHIIfEmpty=*/false);
      for (auto [value, from] : make_second_range(entries)) phi.addIncoming(value, from);
    }
  }
}

void normalizeBody(Function &function) {
  EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  foldConstants(function);
  normalizeEdges(function);
  EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true);
  orderAndName(function);
}

// Prints attribute groups in place, where LLVM's printer would give them numbers.
class Notes : public AssemblyAnnotationWriter {
 public:
  void take(GlobalObject &object) {
    std::string &note = notes_[&object];
    if (auto *function = dyn_cast<Function>(&object)) {
      if (function->getIntrinsicID()) function->setAttributes({});
      note += takeAttributes(*function);
    } else if (auto *variable = dyn_cast<GlobalVariable>(&object)) {
      note += " " + variable->getAttributes().getAsString();
      variable->setAttributes({});
    }
    if (const Comdat *comdat = object.getComdat()) {
      note += " comdat kind " + std::to_string(comdat->getSelectionKind());
    }
  }

  void take(CallBase &call) { notes_[&call] = takeAttributes(call); }

  void emitFunctionAnnot(const Function *function, formatted_raw_ostream &out) override {
    printInfoComment(*function, out);
    out << "\n";
  }

  void printInfoComment(const Value &value, formatted_raw_ostream &out) override {
    std::string note = notes_.lookup(&value);
    // An attribute's key is not escaped, and may hold the end of a line.
    std::replace(note.begin(), note.end(), '\n', ' ');
    if (!StringRef(note).trim().empty()) out << " ;" << note;
  }

 private:
  template <typename FunctionOrCall>
  static std::string takeAttributes(FunctionOrCall &holder) {
    AttributeList all = holder.getAttributes();
    holder.setAttributes(all.removeFnAttributes(holder.getContext()));
    return all.hasFnAttrs() ? " " + all.getFnAttrs().getAsString() : "";
  }

  DenseMap<const Value *, std::string> notes_;
};

// The constants in nodes and in debug records.
void foldMetadata(Module &module) {
  SmallSetVector<Constant *, 8> constants;
  auto add = [&](Value *value) {
    if (isa_and_present<ConstantAggregate, ConstantExpr>(value))
      constants.insert(cast<Constant>(value));
  };
  ModuleSlotTracker tracker(&module);
  MDTuple::get(module.getContext(), {})->printAsOperand(nulls(), tracker);  // It is lazy.
  ModuleSlotTracker::MachineMDNodeListType nodes;
  tracker.collectMDNodes(nodes, 0, std::numeric_limits<unsigned>::max());
  for (const MDNode *node : make_second_range(nodes)) {
    for (const Metadata *operand : node->operands())
      add(mdconst::dyn_extract_or_null<Constant>(operand));
  }
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
        for_each(record.location_ops(), add);
        add(record.isDbgAssign() ? record.getAddress() : nullptr);
      }
    }
  }
  for (Constant *constant : constants) {
    Constant *result = foldedConstant(constant, module.getDataLayout());
    if (result != constant) ValueAsMetadata::handleRAUW(constant, result);
  }
}

void normalizeNamedMetadata(Module &module) {
  if (NamedMDNode *list = module.getModuleFlagsMetadata()) {
    SmallVector<MDNode *> flags(list->operands());
    auto keyOf = [](const MDNode *flag) {
      return cast<MDString>(flag->getOperand(1))->getString();
    };
    stable_sort(flags, [&](const MDNode *a, const MDNode *b) { return keyOf(a) < keyOf(b); });
    for (auto [index, flag] : enumerate(flags)) list->setOperand(index, flag);
  }
  for (NamedMDNode &named : make_early_inc_range(module.named_metadata())) {
    if (named.getNumOperands() == 0) named.eraseFromParent();
  }
}

// Attachments are printed in the order of their kinds' numbers.
void numberKindsByName(const Module &original, LLVMContext &context) {
  SmallVector<StringRef> names;
  original.getMDKindNames(names);
  sort(names);
  for (StringRef name : names) context.getMDKindID(name);
}

// The first name in `line` that starts with `sigil`.
std::string nameIn(StringRef line, char sigil) {
  line = line.drop_until([&](char letter) { return letter == sigil; });
  size_t end = line.substr(1).starts_with("\"") ? line.find('"', 2) + 1 : line.find_first_of(" (");
  return line.take_front(end).str();
}

void splitIntoEntries(StringRef text, NormalForm &form) {
  std::vector<std::string> *function = nullptr;
  StringRef note;
  for (StringRef line : split(text, '\n')) {
    if (line.starts_with("define ") || line.starts_with("declare ")) {
      std::vector<std::string> &lines = form.entries[nameIn(line, '@')];
      lines.push_back((line + std::exchange(note, "")).str());
      if (line.starts_with("define ")) function = &lines;
    } else if (line == "}") {
      function = nullptr;
    } else if (function) {
      // After a label comes a list of predecessors.
      if (!line.empty())
        function->emplace_back(line.starts_with("b") ? line.split(' ').first : line);
    } else if (line.starts_with(" ;")) {
      note = line;
    } else if (line.size() > 1 && line[0] == '!' && isDigit(line[1])) {
      form.nodes.emplace_back(line);
    } else if (line.find_first_of("@%!") == 0) {
      form.entries[nameIn(line, line[0])].emplace_back(line);
    } else if (!line.empty() && !line.starts_with(";") && !line.starts_with("$")) {
      form.entries["the module"].emplace_back(line);
    }
  }
}

}  // namespace

NormalForm normalFormOf(const Module &original) {
  // CloneModule crashes on some uses of `blockaddress`.
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(original, stream);
  LLVMContext context;
  numberKindsByName(original, context);
  Expected<std::unique_ptr<Module>> copy = readLlvm({bitcode, "module"}, context);
  if (!copy) report_fatal_error(copy.takeError(), /*gen_crash_diag=*/false);
  std::unique_ptr<Module> module = std::move(*copy);
  for (GlobalValue &global : module->global_values()) foldOperands(global, module->getDataLayout());
  for (Function &function : *module) {
    if (!function.isDeclaration()) normalizeBody(function);
  }
  NormalForm form;
  Notes notes;
  foldMetadata(*module);
  normalizeNamedMetadata(*module);
  for (GlobalVariable &variable : module->globals()) notes.take(variable);
  for (Function &function : make_early_inc_range(*module)) {
    if (function.getIntrinsicID() && function.use_empty() && !function.isUsedByMetadata()) {
      function.eraseFromParent();
      continue;
    }
    notes.take(function);
    for (Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<CallBase>(&instruction)) notes.take(*call);
    }
  }
  std::string text;
  raw_string_ostream out(text);
  printLlvm(*module, out, &notes);
  splitIntoEntries(text, form);
  return form;
}

}  // namespace tenure::comparing
