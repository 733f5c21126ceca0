// An address is a number: (area << 40) + offset. Each object has an area, and a new one after each
// safepoint. Only values of a managed type follow, so a fold that reuses a raw address, or loses a
// reference, gives another number.

#include "fuzz/fold_idempotence/evaluator.h"

#include "dialect/dialect.h"
#include "dialect/op_support.h"
#include "fuzz/support/harness.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace tenure::fuzz {
namespace {

using namespace mlir;

using Word = std::optional<uint64_t>;

struct Lane {
  Word bits;
  // Of a managed value, the object that it follows. Of any other, the one that it came from.
  std::optional<size_t> object;
  uint64_t moves = 0;                    // How often objects had moved when `bits` was right.
  std::optional<uint64_t> movesWhenRaw;  // The same, for the raw address that this was cast from.
};
using Lanes = SmallVector<Lane, 2>;

constexpr uint64_t kMove = uint64_t{1} << 40;

struct Object {
  Type type;
  Word length;
  uint64_t start;
};

bool isManaged(Type type) { return gc::addressSpaceOf(getElementTypeOrSelf(type)) == 1U; }

size_t laneCount(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && !vector.getElementType().isInteger(32) ? 2 : 1;
}

Lane plus(Lane base, Word index, uint64_t scale) {
  if (base.bits && index) {
    *base.bits += *index * scale;
  } else {
    base.bits.reset();
  }
  return base;
}

class Evaluator {
 public:
  std::vector<Word> run(Block &body, uint64_t integer) {
    for (BlockArgument argument : body.getArguments()) {
      Type type = getElementTypeOrSelf(argument.getType());
      if (auto variant = dyn_cast<gc::VariantType>(type)) {
        variants_[argument] = variantArgument(body, variant, integer);
        continue;
      }
      Lanes &lanes = values_[argument];
      while (lanes.size() < laneCount(argument.getType())) {
        lanes.push_back(type.isInteger() ? Lane{integer * (lanes.size() + 1)}
                                         : create(type, {}, std::nullopt));
      }
    }
    execute(body);
    std::vector<Word> results;
    for (Value result : body.getTerminator()->getOperands()) append(results, result);
    return results;
  }

 private:
  // With no payload, it is all zeros.
  struct Variant {
    const gc::Case *chosen;
    SmallVector<Value> payload;
  };

  // Its payload is the first arguments of the right types.
  static Variant variantArgument(Block &body, gc::VariantType type, uint64_t integer) {
    Variant variant = {&type.getCases()[integer % type.getCases().size()], {}};
    for (Type each : variant.chosen->payload) {
      variant.payload.push_back(*llvm::find_if(
          body.getArguments(), [&](Value argument) { return argument.getType() == each; }));
    }
    return variant;
  }

  void execute(Block &block) {
    for (Operation &op : block.without_terminator()) {
      if (isa<gc::SafepointOp, gc::NewOp>(op)) ++moves_;
      if (op.getNumResults() == 0 || executeOnVariant(op)) continue;
      Lanes lanes;
      for (lane_ = 0; lane_ < laneCount(op.getResult(0).getType()); ++lane_)
        lanes.push_back(apply(op));
      values_[op.getResult(0)] = lanes;
    }
  }

  bool executeOnVariant(Operation &op) {
    Value result = op.getResult(0);
    if (auto make = dyn_cast<gc::MakeOp>(op)) {
      variants_[result] = {make.getType().findCase(make.getCaseNameAttr()), make.getPayload()};
      return true;
    }
    if (isa<gc::ZeroOp>(op)) {
      assign(result, {});
      return true;
    }
    if (!isa<gc::CaseIndexOp, gc::IsCaseOp, gc::SwitchOp, gc::UnpackOp>(op)) return false;
    auto [chosen, payload] = variants_.at(op.getOperand(0));
    if (auto test = dyn_cast<gc::IsCaseOp>(op)) {
      values_[result] = {Lane{test.getCaseNameAttr() == chosen->name}};
    } else if (auto unpack = dyn_cast<gc::UnpackOp>(op)) {
      if (unpack.getCaseNameAttr() != chosen->name) payload.clear();
      assign(op.getResults(), payload);
    } else if (auto match = dyn_cast<gc::SwitchOp>(op)) {
      Region *taken = &match.getArms().back();
      for (Region &arm : match.getArms()) {
        if (match.getCaseOf(arm) == chosen->name) taken = &arm;
      }
      assign(taken->getArguments(), payload);
      execute(taken->front());
      assign(result, taken->front().getTerminator()->getOperands());
    } else {
      values_[result] = {Lane{chosen->index}};
    }
    return true;
  }

  // With no sources, the targets are zero.
  void assign(ValueRange targets, ValueRange sources) {
    for (auto [index, target] : llvm::enumerate(targets)) {
      if (auto type = dyn_cast<gc::VariantType>(target.getType())) {
        Variant variant =
            sources.empty() ? Variant{&type.getCases().front(), {}} : variants_.at(sources[index]);
        variants_[target] = variant;
      } else {
        Lanes lanes = sources.empty() ? Lanes{Lane{0}} : values_.at(sources[index]);
        values_[target] = lanes;
      }
    }
  }

  void append(std::vector<Word> &words, Value value) {
    if (!isa<gc::VariantType>(value.getType())) {
      for (lane_ = 0; lane_ < laneCount(value.getType()); ++lane_) words.push_back(get(value).bits);
      return;
    }
    const Variant &variant = variants_.at(value);
    words.emplace_back(variant.chosen->index);
    for (Value each : variant.payload) append(words, each);
    // The first case of each type holds at most one word.
    if (variant.payload.empty()) words.insert(words.end(), variant.chosen->payload.size(), 0);
  }

  Lane create(Type address, Type type, Word length) {
    uint64_t start = (objects_.size() + 1) << 52;
    objects_.push_back({type, length, start});
    if (!isManaged(address)) return {start};
    return {start + moves_ * kMove, objects_.size() - 1, moves_};
  }

  // A scalar stands for each lane.
  Lane get(Value value) const {
    const Lanes &lanes = values_.at(value);
    Lane lane = lanes[std::min(lane_, lanes.size() - 1)];
    if (!isManaged(value.getType()) || !lane.object) return lane;
    lane = plus(lane, moves_ - lane.moves, kMove);
    lane.moves = moves_;
    return lane;
  }

  // The object that `lane` is the start of, if the evaluator made it.
  const Object *objectAt(const Lane &lane) const {
    if (!lane.object) return nullptr;
    const Object &object = objects_[*lane.object];
    return object.type && lane.bits == object.start + moves_ * kMove ? &object : nullptr;
  }

  Lane constant(Attribute value) const {
    if (auto integer = dyn_cast<IntegerAttr>(value)) return {integer.getValue().getZExtValue()};
    if (auto lanes = dyn_cast<DenseIntElementsAttr>(value)) {
      return {lanes.getValues<APInt>()[lane_].getZExtValue()};
    }
    require(isa<LLVM::ZeroAttr>(value), "the evaluator does not know a constant");
    return {0};
  }

  Lane gep(LLVM::GEPOp op) const {
    Lane lane = get(op.getBase());
    uint64_t scale = DataLayout().getTypeSize(op.getElemType());
    for (auto index : op.getIndices()) {
      auto fixed = dyn_cast<IntegerAttr>(index);
      lane = plus(lane, fixed ? Word(fixed.getInt()) : get(cast<Value>(index)).bits, scale);
      scale = 8;
    }
    return lane;
  }

  // MLIR folds a cast from raw to managed and back, even across a safepoint. Tenure then refuses
  // any use of the result as an address, so it has no value here.
  Lane addressSpaceCast(LLVM::AddrSpaceCastOp op, Lane lane) const {
    if (!lane.object) return lane;
    bool leavesHeap = !isManaged(op.getType());
    if (lane.moves != moves_ || (leavesHeap && lane.movesWhenRaw.value_or(moves_) != moves_))
      return {};
    if (!isManaged(op.getArg().getType())) lane.movesWhenRaw = moves_;
    return lane;
  }

  Lane isInstance(gc::IsInstanceOp op) const {
    Lane lane = get(op.getReference());
    if (const Object *object = objectAt(lane)) return {object->type == op.getObjectType()};
    return lane.bits && (*lane.bits == 0 || *lane.bits & 1) ? Lane{0} : Lane{};
  }

  Lane length(gc::LengthOp op) const {
    auto array = cast<gc::ArrayType>(gc::referentOf(op.getBase().getType()));
    if (!array.isDynamic()) return {array.getLength()};
    const Object *object = objectAt(get(op.getBase()));
    return object ? Lane{object->length} : Lane{};
  }

  Lane apply(Operation &op) {
    Type type = op.getResult(0).getType();
    if (isa<gc::NullOp>(op)) return {0};
    if (Attribute value; matchPattern(&op, m_Constant(&value))) return constant(value);
    Lane first = op.getNumOperands() == 0 ? Lane() : get(op.getOperand(0));
    Word last = op.getNumOperands() == 0 ? Word() : get(op.getOperands().back()).bits;
    auto map = [&](auto function) { return first.bits ? Lane{function(*first.bits)} : Lane{}; };
    return TypeSwitch<Operation *, Lane>(&op)
        .Case<gc::CastOp, LLVM::BitcastOp, LLVM::PtrToIntOp>([&](auto) { return first; })
        // Folds may pass an integer on in ways that this does not follow, as through a length.
        .Case([&](LLVM::IntToPtrOp) { return Lane{first.bits}; })
        .Case([&](LLVM::AddrSpaceCastOp each) { return addressSpaceCast(each, first); })
        .Case([&](LLVM::GEPOp each) { return gep(each); })
        .Case<gc::NewOp, gc::AllocaOp>(
            [&](auto) { return create(type, gc::referentOf(type), last); })
        .Case([&](gc::FieldOp each) { return plus(first, each.getField() == "y", 8); })
        .Case([&](gc::ElementOp) { return plus(first, last, 8); })
        .Case([&](gc::OffsetOp) {
          return plus(first, last, gc::referentOf(type).isInteger() ? 8 : 16);
        })
        .Case([&](gc::TagOp) { return map([](uint64_t bits) { return bits << 1 | 1; }); })
        .Case([&](gc::UntagOp) {
          if (!first.bits || !(*first.bits & 1)) return Lane{};
          return Lane{static_cast<int64_t>(*first.bits) >> 1};
        })
        .Case([&](gc::IsNullOp) { return map([](uint64_t bits) { return bits == 0; }); })
        .Case([&](gc::IsImmediateOp) { return map([](uint64_t bits) { return bits & 1; }); })
        .Case([&](gc::EqualOp) {
          return last ? map([&](uint64_t bits) { return bits == last; }) : Lane{};
        })
        .Case([&](gc::IsInstanceOp each) { return isInstance(each); })
        .Case([&](gc::LengthOp each) { return length(each); })
        .Default([](Operation *other) -> Lane {
          fail("the evaluator does not know ", other->getName().getStringRef().str());
        });
  }

  DenseMap<Value, Lanes> values_;
  DenseMap<Value, Variant> variants_;
  std::vector<Object> objects_;
  uint64_t moves_ = 0;
  size_t lane_ = 0;
};

}  // namespace

std::vector<Word> evaluate(ModuleOp module, uint64_t integerArgument) {
  return Evaluator().run(module.getBody()->front().getRegion(0).front(), integerArgument);
}

}  // namespace tenure::fuzz
