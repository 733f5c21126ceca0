// Replaces the writes of a copying or filling loop by one intrinsic before it.
//
// That moves every write to before the first iteration, which is sound if the loop runs to its end,
// nothing else in it touches the target or changes the source, and it cannot collect: a collection
// reads all of memory. Where source and target overlap, the loop must read each element before it
// overwrites it, which is what memmove does.
//
// Unlike LLVM's own pass, this one takes references, also under `ni:1`, and says what it moved.

#include "transforms/loop_idiom.h"

#include "bazel/llvm/versions.h"
#include "collector/strategy.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemorySSAUpdater.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "transforms/analysis/copies.h"
#include "transforms/analysis/words.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/traits.h"
#include "transforms/optimize/moved_types.h"
#include "transforms/optimize/strided_writes.h"

namespace tenure {
namespace {

using namespace llvm;

constexpr const char *kRemarkName = "tenure-loop-idiom";

// Each group is checked against every access in its loop.
constexpr size_t kMaxGroups = 64;

class Recognizer {
 public:
  Recognizer(Loop &loop, LoopStandardAnalysisResults &results, LoopIdiomPass::Mode mode)
      : loop_(loop),
        results_(results),
        evolution_(results.SE),
        function_(*loop.getHeader()->getParent()),
        collector_(descriptionOf(function_)),
        // Protection has passed, so nothing would read a tag before the optimizer dropped it.
        isInPipeline_(mode == LoopIdiomPass::Mode::kInPipeline ||
                      barrierStageOf(function_) == BarrierStage::kProtected),
        remarks_(&function_, nullptr) {
    if (results.MSSA) memoryUpdater_.emplace(results.MSSA);
  }

  bool run() {
    if (!loop_.getLoopPreheader() || (isInPipeline_ && !isLoweredLater()) ||
        is_contained({"memcpy", "memmove", "memset"}, function_.getName())) {
      return false;
    }
    SmallVector<WriteGroup, 1> groups = findWriteGroups(loop_, results_);
    if (groups.empty()) return false;
    if (!isInPipeline_ && function_.hasGC()) types_.emplace(function_, evolution_);
    const char *obstacle =
        groups.size() > kMaxGroups ? "it has too many writes" : findLoopObstacle();
    bool changed = false;
    for (const WriteGroup &group : groups) {
      const char *reason = obstacle ? obstacle : findGroupObstacle(group);
      Type *type = reason || !types_ ? nullptr : types_->of(group);
      if (!reason) reason = findBarrierObstacle(group, type);
      if (!reason) reason = tryToReplace(group, type);
      changed |= !reason;
      if (!reason) continue;
      remarks_.emit([&] {
        return OptimizationRemarkMissed(kRemarkName, "Kept", group.first().writer)
               << "this loop stays a loop: " << reason;
      });
    }
    // Only now, since two groups may share a load.
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(maybeDead_, &results_.TLI, updater());
    return changed;
  }

 private:
  // Whether the pipeline will lower an abstract operation in this function.
  bool isLoweredLater() const {
    return collector_ &&
           (!collector_->isBarriersOnly() || barrierStageOf(function_) == BarrierStage::kProtected);
  }

  const char *findLoopObstacle() const {
    for (const BasicBlock *block : loop_.blocks()) {
      for (const Instruction &instruction : *block) {
        if (function_.hasGC() && isSafepoint(instruction)) return "it may collect";
        if (instruction.mayThrow() || (isa<CallBase>(instruction) && !instruction.willReturn() &&
                                       !isa<AnyMemIntrinsic>(instruction))) {
          return "it may throw or never return";
        }
      }
    }
    const SCEV *backEdges = evolution_.getBackedgeTakenCount(&loop_);
    if (isa<SCEVCouldNotCompute>(backEdges)) return "its trip count is unknown";
    return backEdges->isZero() ? "it runs once" : nullptr;
  }

  const char *findGroupObstacle(const WriteGroup &group) const {
    const StridedWrite &first = group.first();
    if (any_of(group.writes, [](const StridedWrite &write) { return write.isVolatile; })) {
      return "it is volatile";
    }
    // Protection forbids the library's calls only to keep LLVM's own pass out.
    if (!isLoweredLater() && !results_.TLI.has(first.from ? LibFunc_memcpy : LibFunc_memset)) {
      return "its function may not call the library";
    }
    if (isAtomic(group)) {
      uint64_t size = atomicSize(group);
      if (size > results_.TTI.getAtomicMemIntrinsicMaxElementSize() || !isPowerOf2_64(size) ||
          !all_of(group.writes, [&](const StridedWrite &write) {
            return write.size == first.size && write.toAlignment >= size &&
                   (!write.from || write.fromAlignment >= size);
          })) {
        return "its atomic accesses have no element-atomic form";
      }
    }
    return nullptr;
  }

  const char *findBarrierObstacle(const WriteGroup &group, Type *type) const {
    if (isInPipeline_) {
      const Barriers &barriers = collector_->barriers;
      bool lacksFunction = (group.first().from ? barriers.copy : barriers.clear).empty();
      return lacksFunction && needsTag() && storesReferences(group)
                 ? "the collector has no function for it"
                 : nullptr;
    }
    if (!types_ || (collector_ && !needsTag())) return nullptr;
    if (!type) return "the type that it moves is unknown, or its accesses disagree on that";
    return !collector_ && types_->mayHoldReferences(type)
               ? "it moves references, and its strategy has not said whether they need barriers"
               : nullptr;
  }

  static bool isAtomic(const WriteGroup &group) {
    return any_of(group.writes, [](const StridedWrite &write) { return write.isAtomic; });
  }

  // In the pipeline, only plain data is still moved by an intrinsic.
  bool storesReferences(const WriteGroup &group) const {
    bool copiesWords = group.first().from && usesWords(*function_.getParent());
    return any_of(group.writes, [&](const StridedWrite &write) {
      return write.type &&
             (holdsReferences(write.type) || (copiesWords && hasRoomForWord(write.type)));
    });
  }

  static uint64_t atomicSize(const WriteGroup &group) {
    return cast<SCEVConstant>(group.first().size)->getAPInt().getZExtValue();
  }

  bool needsTag() const { return collector_ && collector_->requiresBarriers(); }

  // The lowest address that `recurrence` takes.
  const SCEV *lowest(const SCEVAddRecExpr *recurrence, const WriteGroup &group) const {
    if (!group.isBackwards) return recurrence->getStart();
    const SCEV *step = recurrence->getStepRecurrence(evolution_);
    const SCEV *backEdges = evolution_.getTruncateOrZeroExtend(
        evolution_.getBackedgeTakenCount(&loop_), step->getType());
    return evolution_.getAddExpr(recurrence->getStart(), evolution_.getMulExpr(backEdges, step));
  }

  // Whether an instruction of the loop that is not in `ignored` has one of `effects` on the range.
  bool isAccessed(const Value *start, LocationSize size, ModRefInfo effects,
                  const SmallPtrSetImpl<Instruction *> &ignored) const {
    MemoryLocation range(start, size);
    return any_of(loop_.blocks(), [&](BasicBlock *block) {
      return any_of(*block, [&](Instruction &instruction) {
        return !ignored.contains(&instruction) && !replacedReaders_.contains(&instruction) &&
               isModOrRefSet(results_.AA.getModRefInfo(&instruction, range) & effects);
      });
    });
  }

  // Whether each iteration reads only what later iterations write.
  bool readsAhead(const WriteGroup &group) const {
    const StridedWrite &first = group.first();
    const auto *size = dyn_cast<SCEVConstant>(group.size);
    if (!size || first.from->getType() != first.to->getType()) return false;
    std::optional<APInt> ahead =
        evolution_.computeConstantDifference(first.from->getStart(), first.to->getStart());
    if (!ahead || (group.isBackwards ? -*ahead : *ahead).slt(size->getAPInt())) return false;
    // A load that stayed in the loop would see the moved data.
    return all_of(group.writes, [](const StridedWrite &write) {
      return write.reader == write.writer || write.reader->hasOneUse();
    });
  }

  // Returns why it could not.
  const char *tryToReplace(const WriteGroup &group, Type *type) {
    const StridedWrite &first = group.first();
    Instruction *point = loop_.getLoopPreheader()->getTerminator();
    const SCEV *trips = evolution_.getTripCountFromExitCount(
        evolution_.getBackedgeTakenCount(&loop_), group.size->getType(), &loop_);
    const SCEV *total = evolution_.getMulExpr(trips, group.size, SCEV::FlagNUW);
    const auto *constant = dyn_cast<SCEVConstant>(total);
    LocationSize extent = constant && !constant->getAPInt().isNegative()
                              ? LocationSize::precise(constant->getAPInt().getZExtValue())
                              : LocationSize::afterPointer();

    SCEVExpander expander = makeExpander(evolution_, "idiom");
    SCEVExpanderCleaner cleaner(expander);
    const SCEV *toStart = lowest(first.to, group);
    const SCEV *fromStart = first.from ? lowest(first.from, group) : nullptr;
    for (const SCEV *expression : {total, toStart, fromStart}) {
      if (expression && !expander.isSafeToExpandAt(expression, point))
        return "its bounds cannot be computed before it";
    }
    Value *to = expander.expandCodeFor(toStart, nullptr, point);
    Value *from = fromStart ? expander.expandCodeFor(fromStart, nullptr, point) : nullptr;

    SmallPtrSet<Instruction *, 8> own;
    for (const StridedWrite &write : group.writes) {
      own.insert(write.writer);
      if (write.reader) own.insert(write.reader);
    }
    bool overlaps = from && !results_.AA.isNoAlias(to, extent, from, extent);
    if (isAccessed(to, extent, ModRefInfo::ModRef, own) ||
        (from && isAccessed(from, extent, ModRefInfo::Mod, own)) ||
        (overlaps && !readsAhead(group))) {
      return "its accesses may alias";
    }

    CallInst *call =
        createIntrinsic(group, to, from, expander.expandCodeFor(total, nullptr, point), overlaps);
    cleaner.markResultUsed();
    remarks_.emit([&]() -> OptimizationRemark {
      return OptimizationRemark(kRemarkName, "Formed", first.writer)
             << "this loop became " << call->getCalledFunction()->getName();
    });
    finish(group, call, type);
    return nullptr;
  }

  CallInst *createIntrinsic(const WriteGroup &group, Value *to, Value *from, Value *size,
                            bool overlaps) const {
    const StridedWrite &first = group.first();
    IRBuilder<> builder(loop_.getLoopPreheader()->getTerminator());
    builder.SetCurrentDebugLocation(first.writer->getDebugLoc());
    if (isAtomic(group)) {
      uint64_t unit = atomicSize(group);
      if (!from)
        return builder.CreateElementUnorderedAtomicMemSet(to, first.byte, size, first.toAlignment,
                                                          unit);
      return overlaps ? builder.CreateElementUnorderedAtomicMemMove(to, first.toAlignment, from,
                                                                    first.fromAlignment, size, unit)
                      : builder.CreateElementUnorderedAtomicMemCpy(to, first.toAlignment, from,
                                                                   first.fromAlignment, size, unit);
    }
    if (!from) return builder.CreateMemSet(to, first.byte, size, first.toAlignment);
    return builder.CreateMemTransferInst(overlaps ? Intrinsic::memmove : Intrinsic::memcpy, to,
                                         first.toAlignment, from, first.fromAlignment, size);
  }

  void finish(const WriteGroup &group, CallInst *call, Type *type) {
    std::optional<BulkOperation> bulk = BulkOperation::of(*call);
    bool isAbstract = isInPipeline_ && bulk && storesReferences(group);
    if (isInPipeline_ ? isAbstract && type : needsTag()) {
      Attribute tag = Attribute::get(call->getContext(), Attribute::ElementType, type);
      for (unsigned argument : seq(group.first().from ? 2U : 1U)) call->addParamAttr(argument, tag);
    }
    if (isAbstract) call = bulk->makeAbstract();
    if (memoryUpdater_) {
      MemoryAccess *access = memoryUpdater_->createMemoryAccessInBB(
          call, nullptr, call->getParent(), MemorySSA::BeforeTerminator);
      memoryUpdater_->insertDef(cast<MemoryDef>(access), true);
    }
    for (const StridedWrite &write : group.writes) {
      for (Value *operand : write.writer->operands()) {
        if (isa<Instruction>(operand)) maybeDead_.emplace_back(operand);
      }
      if (isa_and_present<LoadInst>(write.reader) && write.reader->hasOneUse()) {
        replacedReaders_.insert(write.reader);
      }
      if (memoryUpdater_) memoryUpdater_->removeMemoryAccess(write.writer, true);
      write.writer->eraseFromParent();
    }
  }

  MemorySSAUpdater *updater() { return memoryUpdater_ ? &*memoryUpdater_ : nullptr; }

  Loop &loop_;
  LoopStandardAnalysisResults &results_;
  ScalarEvolution &evolution_;
  Function &function_;
  const Description *collector_;
  bool isInPipeline_;
  std::optional<MovedTypes> types_;  // For a tag, or for a strategy that has said nothing.
  OptimizationRemarkEmitter remarks_;
  std::optional<MemorySSAUpdater> memoryUpdater_;
  SmallPtrSet<Instruction *, 8> replacedReaders_;
  SmallVector<WeakTrackingVH> maybeDead_;
};

}  // namespace

PreservedAnalyses LoopIdiomPass::run(Loop &loop, LoopAnalysisManager & /*analyses*/,
                                     LoopStandardAnalysisResults &results,
                                     LPMUpdater & /*updater*/) {
  Function &function = *loop.getHeader()->getParent();
  // Without the strategy there is no telling whether a tag is due.
  if (function.hasGC() && !collectorOf(function)) {
    if (auto strategy = getStrategy(function.getGC()); !strategy) {
      function.getContext().emitError("'" + function.getName() + "' names an " +
                                      toString(strategy.takeError()));
      return PreservedAnalyses::all();
    }
  }
  if (!Recognizer(loop, results, mode_).run()) return PreservedAnalyses::all();
  PreservedAnalyses preserved = getLoopPassPreservedAnalyses();
  if (results.MSSA) preserved.preserve<MemorySSAAnalysis>();
  return preserved;
}

}  // namespace tenure
