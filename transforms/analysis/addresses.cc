#include "transforms/analysis/addresses.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "transforms/analysis/places.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/operations.h"

namespace tenure {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr StringLiteral kRawReferencesFlag = "tenure.raw_references";

// The bits that a move can change.
constexpr uint64_t kAddressBits = 0x0000'ffff'ffff'fff8;

// A number that has lost these bits is a hash, not an address.
constexpr uint64_t kHighAddressBits = 0x0000'ffff'0000'0000;

enum class Carry { kNo, kMixed, kVerbatim };

// What the user of `use`, an address, keeps of it.
Carry carryOf(const Use &use) {
  const auto *user = cast<Instruction>(use.getUser());
  if (ignoresAddress(use) || holdsReferences(user->getType())) return Carry::kNo;
  const APInt *mask;
  switch (user->getOpcode()) {
    case Instruction::And:
      return match(user, m_c_And(m_Value(), m_APInt(mask))) && mask->getActiveBits() <= 64 &&
                     !(mask->getZExtValue() & kHighAddressBits)
                 ? Carry::kNo
                 : Carry::kVerbatim;
    case Instruction::Trunc:
    case Instruction::PtrToInt:
      return user->getType()->getScalarSizeInBits() > 32 ? Carry::kVerbatim : Carry::kNo;
    case Instruction::GetElementPtr:
      return use.getOperandNo() == 0 || match(user->getOperand(0), m_Zero()) ? Carry::kVerbatim
                                                                             : Carry::kNo;
    case Instruction::ExtractElement:
      return use.getOperandNo() == 0 ? Carry::kVerbatim : Carry::kNo;
    case Instruction::Add:
    case Instruction::AddrSpaceCast:
    case Instruction::BitCast:
    case Instruction::ExtractValue:
    case Instruction::Freeze:
    case Instruction::InsertElement:
    case Instruction::InsertValue:
    case Instruction::IntToPtr:
    case Instruction::Or:
    case Instruction::PHI:
    case Instruction::SExt:
    case Instruction::Select:
    case Instruction::ShuffleVector:
    case Instruction::Sub:
    case Instruction::ZExt:
      return Carry::kVerbatim;
    case Instruction::AShr:
    case Instruction::LShr:
    case Instruction::Mul:
    case Instruction::SDiv:
    case Instruction::Shl:
    case Instruction::UDiv:
    case Instruction::Xor:
      return Carry::kMixed;
    case Instruction::Call: {
      // Intrinsics such as ptrmask compute, and functions such as strchr point into their argument.
      const auto &call = cast<CallBase>(*user);
      if (call.getIntrinsicID() == Intrinsic::gcread) return Carry::kNo;
      if (call.getType()->isPointerTy() && use->getType()->isPointerTy() && !isSafepoint(call)) {
        return Carry::kVerbatim;
      }
      bool computes = isa<IntrinsicInst>(call) && call.doesNotAccessMemory();
      return computes && call.getType() == use->getType() ? Carry::kMixed : Carry::kNo;
    }
    default:
      return Carry::kNo;
  }
}

}  // namespace

bool takesAddress(const Value &value) {
  if (operationOf(value) == Operation::kAddress) return true;
  const auto *conversion = dyn_cast<CastInst>(&value);
  return conversion && isReference(conversion->getSrcTy()) && !isReference(value.getType()) &&
         operationOf(*conversion->getOperand(0)) != Operation::kTag &&
         !isa<Constant>(baseOf(conversion->getOperand(0)));
}

bool makesReference(const Value &value) {
  if (operationOf(value) == Operation::kReference) return true;
  const auto *conversion = dyn_cast<CastInst>(&value);
  return conversion && isReference(value.getType()) && !isReference(conversion->getSrcTy());
}

bool ignoresAddress(const Use &use) {
  User *user = use.getUser();
  Value *address = use.get();
  const APInt *constant;
  if (match(user, m_c_And(m_Specific(address), m_APInt(constant)))) {
    return constant->getActiveBits() <= 64 && !(constant->getZExtValue() & kAddressBits);
  }
  // A shift by one untags an immediate.
  if (match(user, m_Shr(m_Specific(address), m_APInt(constant))))
    return constant->isOne() || constant->uge(48);
  if (isa<TruncInst>(user)) return user->getType()->getScalarSizeInBits() <= 3;
  const auto *comparison = dyn_cast<ICmpInst>(user);
  return comparison && isa<Constant>(comparison->getOperand(1 - use.getOperandNo()));
}

bool isKnownImmediate(const Value &value, const Description &collector, const DataLayout &layout) {
  if (value.getType()->getScalarSizeInBits() != 64 && !value.getType()->isPtrOrPtrVectorTy()) {
    return false;
  }
  const TenureTagging &tagging = collector.tagging;
  KnownBits known = computeKnownBits(&value, layout).anyextOrTrunc(64);
  uint64_t ones = known.One.getZExtValue() & tagging.immediate_mask;
  uint64_t zeros = known.Zero.getZExtValue() & tagging.immediate_mask;
  if (tagging.immediate_negated) {
    return (ones & ~tagging.immediate_value) || (zeros & tagging.immediate_value);
  }
  return ones == tagging.immediate_value && (ones | zeros) == tagging.immediate_mask;
}

// The difference of two addresses is none, which is known only once both operands are. So a first
// round finds all that may be addresses, and a second leaves out their differences.
AddressFlow::AddressFlow(Function &function, function_ref<bool(const Value &)> isSource) {
  SmallVector<Instruction *> sources = collect<Instruction>(function, isSource);
  spread(sources, {});
  spread(sources, std::exchange(addresses_, {}));
}

void AddressFlow::spread(ArrayRef<Instruction *> sources,
                         const MapVector<const Value *, Address> &possible) {
  carriers_.clear();
  SmallVector<const Value *> changed(sources.begin(), sources.end());
  for (const Instruction *source : sources) addresses_[source] = {source, true};
  while (!changed.empty()) {
    const Value *value = changed.pop_back_val();
    Address address = addresses_[value];
    for (const Use &use : value->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      Carry carry = carryOf(use);
      // What is subtracted is a distance from then on.
      bool isSubtraction = user->getOpcode() == Instruction::Sub;
      if (carry == Carry::kNo ||
          (isSubtraction && (use.getOperandNo() == 1 || possible.contains(user->getOperand(1))))) {
        continue;
      }
      carriers_.insert(&use);
      Address result = {address.source, address.isVerbatim && carry == Carry::kVerbatim};
      auto [entry, isNew] = addresses_.insert({user, result});
      if (!isNew && (entry->second.isVerbatim || !result.isVerbatim)) continue;
      entry->second = result;
      changed.push_back(user);
    }
  }
}

bool hidesReferences(const Module &module) {
  return any_of(std::array{"tenure_barrier", "tenure_hide", "tenure_reveal"},
                [&](StringRef name) { return module.getFunction(name); });
}

bool usesRawReferences(const Module &module) {
  return module.getModuleFlag(kRawReferencesFlag) ||
         any_of(std::array{Intrinsic::gcroot, Intrinsic::gcread, Intrinsic::gcwrite},
                [&](Intrinsic::ID id) {
                  const Function *declaration = module.getFunction(Intrinsic::getName(id));
                  return declaration && !declaration->use_empty();
                });
}

void recordRawReferences(Module &module) {
  module.setModuleFlag(Module::Max, kRawReferencesFlag, 1);
}

}  // namespace tenure
