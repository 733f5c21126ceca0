// Prepares instructions. One that has residue is given the number of that as metadata.

#include "collector/description.h"
#include "dialect/upstream/attribute_names.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "translate/debug_record.h"
#include "translate/import/attributes.h"
#include "translate/import/preparation.h"
#include "translate/residue.h"

namespace tenure::importing {
namespace {

using namespace llvm;

// Whether a collector may move what it addresses. For Tenure's that is one address space; for
// another's, any that is non-integral.
bool mayMove(const Type *type, const DataLayout &layout) {
  return type->isPtrOrPtrVectorTy() &&
         (type->getPointerAddressSpace() == kReferenceAddressSpace ||
          layout.isNonIntegralAddressSpace(type->getPointerAddressSpace()));
}

// Such a cast gives the address of the moment. To MLIR it is pure, and so could be merged or folded
// across a safepoint, if not in its own function then in one that it is inlined into.
bool dependsOnPosition(const Instruction &instruction) {
  if (!isa<AddrSpaceCastInst, IntToPtrInst, PtrToIntInst>(instruction) ||
      isa<Constant>(instruction.getOperand(0))) {
    return false;
  }
  const DataLayout &layout = instruction.getDataLayout();
  return mayMove(instruction.getType(), layout) !=
         mayMove(instruction.getOperand(0)->getType(), layout);
}

// Upstream would build it member by member, or refuse it.
bool isAwkwardZero(const Use &use) {
  Type *type = use->getType();
  bool isIndex = isa<GetElementPtrInst>(use.getUser()) && use.getOperandNo() != 0;
  return isa<ConstantAggregateZero>(use) && !isIndex &&
         (type->isAggregateType() || type->isScalableTy() || type->isPtrOrPtrVectorTy());
}

// MLIR's parser mixes the operands of an invoke's bundles with those for its successors.
bool needsBundlesApart(const CallBase &call) {
  const auto *invoke = dyn_cast<InvokeInst>(&call);
  return invoke && invoke->hasOperandBundles() &&
         (!invoke->getNormalDest()->phis().empty() || !invoke->getUnwindDest()->phis().empty());
}

class InstructionPreparer {
 public:
  explicit InstructionPreparer(Preparation &preparation)
      : shared_(preparation),
        builder_(preparation.builder),
        context_(preparation.module.getContext()),
        siteKind_(context_.getMDKindID(residue::kSite)),
        hasCollector_(
            any_of(preparation.module, [](const Function &each) { return each.hasGC(); })) {}

  void prepare(Instruction &original) {
    for (Use &operand : original.operands()) {
      if (isAwkwardZero(operand)) operand = zeroIn(*original.getFunction(), operand->getType());
      if (auto *constant = dyn_cast<ConstantAggregate>(operand)) {
        refuseLongZeros(*constant, "load the constant from a global", shared_.report);
      }
    }
    if (auto *phi = dyn_cast<PHINode>(&original)) return preparePhi(*phi);
    // MLIR prints this, but cannot read it again.
    if (isa<GetElementPtrInst>(original) && original.getNumOperands() == 1) {
      if (original.getOperand(0) != &original) original.replaceAllUsesWith(original.getOperand(0));
      if (original.use_empty()) original.eraseFromParent();
      return;
    }
    Instruction &instruction =
        hasCollector_ && dependsOnPosition(original) ? callInstead(original) : original;
    mlir::NamedAttrList residue;
    if (mlir::DictionaryAttr fields = shared_.records.lookup(&instruction)) {
      residue.set(record::kAttribute, fields);
    }
    for (const residue::Flag &flag : residue::flags()) {
      if (flag.get(instruction)) residue.set(flag.name, builder_.getUnitAttr());
    }
    // One of those flags holds the greatest alignment.
    if (isa<LoadInst, StoreInst>(instruction)) {
      setLoadStoreAlignment(&instruction, std::min(getLoadStoreAlignment(&instruction),
                                                   Align(Value::MaximumAlignment / 2)));
    }
    if (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any() &&
        !isa<BinaryOperator>(instruction)) {
      residue.set(residue::kFastMath,
                  builder_.getStrArrayAttr(residue::namesOf(instruction.getFastMathFlags())));
    }
    bool isAccess = isa<AtomicCmpXchgInst, AtomicRMWInst, LoadInst, StoreInst>(instruction);
    if (auto *call = dyn_cast<CallBase>(&instruction)) {
      Holder holder = prepareCall(*call, residue);
      isAccess = isa<CallInst>(call) && (holder == Holder::kCall || isa<MemIntrinsic>(call));
    }
    shared_.metadata.take(instruction, isAccess, residue);
    if (!residue.empty()) number(instruction, residue.getDictionary(builder_.getContext()));
  }

 private:
  void number(Instruction &instruction, mlir::DictionaryAttr residue) {
    MDNode *&node = numbers_[residue];
    if (!node) {
      std::vector<mlir::DictionaryAttr> &sites = shared_.removed.ofSites;
      node = MDNode::get(context_, ConstantAsMetadata::get(
                                       ConstantInt::get(Type::getInt32Ty(context_), sites.size())));
      sites.push_back(residue);
    }
    instruction.setMetadata(siteKind_, node);
  }

  Function *declare(FunctionType *type, const Twine &name) {
    return Function::Create(type, GlobalValue::ExternalLinkage, name, shared_.module);
  }

  // A call, which becomes an llvm.mlir.zero.
  Value *zeroIn(Function &function, Type *type) {
    Function *&maker = zeroFunctions_[type];
    if (!maker) {
      maker = declare(FunctionType::get(type, false), "hidden.zero");
      shared_.removed.zeroFunctions.insert(builder_.getStringAttr(maker->getName()));
    }
    Value *&zero = zeros_[{&function, type}];
    if (!zero) zero = CallInst::Create(maker, "", function.getEntryBlock().begin());
    return zero;
  }

  Function *standIn(FunctionType *type, StringRef opcode) {
    Function *&function = standIns_[type];
    if (!function) {
      function = declare(type, residue::kPrefix + opcode);
      shared_.removed.ofSymbols[builder_.getStringAttr(function->getName())] =
          builder_.getDictionaryAttr(
              builder_.getNamedAttr(residue::kStandsFor, builder_.getStringAttr(opcode)));
    }
    return function;
  }

  CallInst *callStandIn(Instruction &original, Value *argument, BasicBlock::iterator position) {
    auto *type = FunctionType::get(original.getType(), argument->getType(), false);
    CallInst *call =
        CallInst::Create(standIn(type, original.getOpcodeName()), argument, "", position);
    call->copyMetadata(original);
    call->copyIRFlags(&original);
    return call;
  }

  // No pass moves, merges or folds a call to an unknown function.
  Instruction &callInstead(Instruction &cast) {
    CallInst *call = callStandIn(cast, cast.getOperand(0), cast.getIterator());
    cast.replaceAllUsesWith(call);
    cast.eraseFromParent();
    return *call;
  }

  // A phi becomes a block's argument, which has no attributes.
  void preparePhi(PHINode &phi) {
    if (!phi.hasMetadataOtherThanDebugLoc() && !phi.getRawSubclassOptionalData()) return;
    BasicBlock *block = phi.getParent();
    // Only an unreachable block can have no such place.
    if (block->getFirstInsertionPt() == block->end()) return;
    prepare(*callStandIn(phi, &phi, block->getFirstInsertionPt()));
  }

  Holder prepareCall(CallBase &call, mlir::NamedAttrList &residue) {
    Holder holder = call.isInlineAsm() ? Holder::kAssembly : Holder::kCall;
    if (Function *callee = call.getCalledFunction(); callee && shared_.hasOwnOp(*callee)) {
      if (fitsOwnOp(call) &&
          (shared_.metadata.leavesScopes() || !isa<NoAliasScopeDeclInst>(call))) {
        holder = Holder::kIntrinsic;
      } else {
        call.setCalledFunction(hiddenTwin(*callee));
      }
    }
    if (!call.getAttributes().isEmpty()) {
      auto types = map_to_vector(call.args(), [](Value *argument) { return argument->getType(); });
      call.setAttributes(splitAttributes(call.getAttributes(),
                                         FunctionType::get(call.getType(), types, false), holder,
                                         builder_, residue));
    }
    shared_.takeCallingConvention(call, holder, residue);
    if (holder != Holder::kCall) return holder;
    residue.erase(gc::kTailAttribute);
    // Upstream drops the attributes of a call whose type is not its callee's, unless it is
    // indirect.
    if (Value *callee = call.getCalledOperand();
        isa<GlobalValue>(callee) && !call.getCalledFunction()) {
      call.setCalledOperand(new BitCastInst(callee, callee->getType(), "", call.getIterator()));
    }
    takeMetadataArguments(call, residue);
    if (needsBundlesApart(call)) {
      SmallVector<OperandBundleDef> bundles;
      call.getOperandBundlesAsDefs(bundles);
      Function *holding = standIn(FunctionType::get(Type::getVoidTy(context_), false), "invoke");
      prepare(*CallInst::Create(holding, {}, bundles, "", call.getIterator()));
    } else if (call.hasOperandBundles()) {
      markBundles(call, residue);
    }
    return holder;
  }

  Function *hiddenTwin(Function &intrinsic) {
    Function *&twin = twins_[&intrinsic];
    if (!twin) {
      twin = declare(intrinsic.getFunctionType(), "");
      shared_.hide(*twin, intrinsic.getName());
    }
    return twin;
  }

  // Each becomes `undef`, with the metadata in the argument's dictionary.
  void takeMetadataArguments(CallBase &call, mlir::NamedAttrList &residue) {
    for (Use &argument : call.args()) {
      auto *wrapped = dyn_cast<MetadataAsValue>(argument);
      if (!wrapped) continue;
      mlir::Attribute value = shared_.metadata.encode(wrapped->getMetadata());
      if (!value) {
        return shared_.report.refuse("MLIR cannot hold the metadata that is passed to '" +
                                     call.getCalledOperand()->getName() + "'");
      }
      SmallVector<mlir::Attribute> dictionaries(call.arg_size(), builder_.getDictionaryAttr({}));
      if (auto present = cast_if_present<mlir::ArrayAttr>(residue.get(residue::kArguments))) {
        dictionaries.assign(present.begin(), present.end());
      }
      mlir::NamedAttrList own(cast<mlir::DictionaryAttr>(dictionaries[argument.getOperandNo()]));
      own.set(residue::kMetadata, value);
      dictionaries[argument.getOperandNo()] = own.getDictionary(builder_.getContext());
      residue.set(residue::kArguments, builder_.getArrayAttr(dictionaries));
      argument.set(UndefValue::get(wrapped->getType()));
    }
  }

  void markBundles(CallBase &call, mlir::NamedAttrList &residue) {
    if (!bundleFunction_) {
      bundleFunction_ =
          declare(FunctionType::get(Type::getVoidTy(context_), true), "hidden.bundle");
      shared_.removed.bundleFunction = builder_.getStringAttr(bundleFunction_->getName());
    }
    SmallVector<StringRef> tags;
    for (unsigned index : seq(call.getNumOperandBundles())) {
      OperandBundleUse bundle = call.getOperandBundleAt(index);
      tags.push_back(bundle.getTagName());
      SmallVector<Value *> operands(bundle.Inputs);
      if (any_of(operands, IsaPred<MetadataAsValue>)) {
        shared_.report.refuse("MLIR cannot hold metadata in the bundle '" + tags.back() + "'");
      }
      IRBuilder<>(&call).CreateCall(bundleFunction_, operands);
    }
    residue.set(kBundleTags, builder_.getStrArrayAttr(tags));
  }

  Preparation &shared_;
  mlir::Builder builder_;
  LLVMContext &context_;
  unsigned siteKind_;
  bool hasCollector_;
  DenseMap<std::pair<Function *, Type *>, Value *> zeros_;
  DenseMap<Type *, Function *> zeroFunctions_;
  DenseMap<mlir::DictionaryAttr, MDNode *> numbers_;
  DenseMap<FunctionType *, Function *> standIns_;
  DenseMap<Function *, Function *> twins_;
  Function *bundleFunction_ = nullptr;
};

}  // namespace

bool fitsOwnOp(const CallBase &call) {
  const auto *plain = dyn_cast<CallInst>(&call);
  // A coroutine may go on in another thread, and to MLIR this address is a constant.
  if (call.getIntrinsicID() == Intrinsic::threadlocal_address &&
      call.getFunction()->isPresplitCoroutine()) {
    return false;
  }
  return plain && !plain->isMustTailCall() && !plain->isNoTailCall() &&
         call.getCallingConv() == CallingConv::C &&
         (!call.hasOperandBundles() || isa<AssumeInst>(call)) &&
         !call.getAttributes().hasAttrSomewhere(Attribute::ElementType);
}

void prepareInstructions(Preparation &preparation) {
  InstructionPreparer preparer(preparation);
  for (Function &function : preparation.module) {
    if (function.isDeclaration()) continue;
    preparation.report.enter(function.getName(), true);
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
      preparer.prepare(*instruction);
    }
  }
}

}  // namespace tenure::importing
