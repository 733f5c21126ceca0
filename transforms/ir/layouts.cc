#include "transforms/ir/layouts.h"

#include "llvm/IR/IRBuilder.h"
#include "transforms/ir/managed_ir.h"

namespace tenure {
namespace {

using namespace llvm;

// For messages at run time.
std::string displayName(Type *type) {
  auto *record = dyn_cast<StructType>(type);
  if (record && record->hasName()) return record->getName().str();
  std::string name;
  raw_string_ostream(name) << *type;
  return name.size() > 80 ? name.substr(0, 77) + "..." : name;
}

}  // namespace

std::string findLayoutProblem(Type *type, const DataLayout &layout) {
  std::string problem = findSlotProblem(type, layout);
  if (!problem.empty()) return problem;
  if (layout.getABITypeAlign(type) > TENURE_MAX_OBJECT_ALIGNMENT) {
    return "is aligned to more than 4096 bytes";
  }
  ObjectShape shape = shapeOf(type, false, layout);
  if (!shape.element) return "";
  problem = findSlotProblem(shape.element, layout);
  uint64_t stride = layout.getTypeAllocSize(shape.element);
  if (problem.empty() && holdsReferences(shape.element) && (shape.fixedSize | stride) % kWordSize) {
    return "has a reference that is not aligned to 8 bytes; do not pack it";
  }
  return problem;
}

LayoutPlan planSizesOf(Type *type, const DataLayout &layout) {
  ObjectShape shape = shapeOf(type, false, layout);
  LayoutPlan plan = {.fixedSize = static_cast<uint32_t>(shape.fixedSize),
                     .hasTail = shape.element != nullptr,
                     .alignment = static_cast<uint32_t>(layout.getABITypeAlign(type).value())};
  if (shape.element) plan.elementSize = layout.getTypeAllocSize(shape.element);
  return plan;
}

GlobalVariable *createLayout(Module &module, Type *type, Constant *word) {
  const DataLayout &layout = module.getDataLayout();
  IRBuilder<> builder(module.getContext());
  ObjectShape shape = shapeOf(type, false, layout);

  SmallVector<TenureRun> runs;
  SmallVector<TenureGuard> guards;
  auto addRuns = [&](Type *part) {
    for (const Run &run : runsOf(part, layout)) {
      uint32_t kind = run.kind == SlotKind::kInterior;
      if (run.kind == SlotKind::kAmbiguous) kind = TENURE_RUN_AMBIGUOUS;
      if (run.kind == SlotKind::kGuarded) kind = TENURE_RUN_GUARDED + guards.size();
      append_range(guards, run.guards);
      runs.push_back({static_cast<uint32_t>(run.offset), static_cast<uint32_t>(run.stride),
                      static_cast<uint32_t>(run.count), kind});
    }
  };
  LayoutPlan plan = planSizesOf(type, layout);
  addRuns(type);
  plan.fixedRunCount = runs.size();
  if (shape.element) addRuns(shape.element);
  plan.runs = runs;
  TenureLayout encoded = encodeLayout(plan);
  SmallVector<uint32_t> runWords;
  for (const TenureRun &run : runs)
    runWords.append({run.offset, run.stride, run.count, run.interior});
  for (const TenureGuard &guard : guards) {
    runWords.append({Lo_32(guard.mask), Hi_32(guard.mask), Lo_32(guard.value), Hi_32(guard.value),
                     static_cast<uint32_t>(guard.distance), guard.flags});
  }

  Constant *null = ConstantPointerNull::get(builder.getPtrTy());
  Constant *contents = ConstantStruct::getAnon(
      {
          word ? word : null,
          builder.getInt64(encoded.fixed_mask),
          builder.getInt32(encoded.empty_size),
          builder.getInt32(encoded.flags),
          builder.getInt32(encoded.fixed_size),
          builder.getInt32(encoded.element_size),
          builder.getInt32(encoded.fixed_runs),
          builder.getInt32(encoded.tail_runs),
          builder.getInt32(encoded.alignment),
          builder.getInt32(encoded.reserved),
          builder.CreateGlobalString(displayName(type), "tenure.name", 0, &module),
          null,
          ConstantDataArray::get(module.getContext(), runWords),
          Constant::getNullValue(ArrayType::get(type, 0)),
      },
      /*Packed=*/true);
  static_assert(sizeof(TenureLayout) == 64, "the fields above are those of TenureLayout");
  auto *global = new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage,
                                    contents, "tenure.layout_of_type");
  global->setAlignment(Align(TENURE_LAYOUT_ALIGNMENT));
  global->setMetadata(kLoweredLayoutMetadata, MDNode::get(module.getContext(), {}));
  return global;
}

std::optional<StaticBinding> readStaticBinding(const GlobalVariable &binding) {
  if (!binding.hasInitializer()) return std::nullopt;
  const auto *pair = dyn_cast<ConstantStruct>(binding.getInitializer());
  if (!pair || pair->getNumOperands() != 2) return std::nullopt;
  auto *object = dyn_cast<GlobalVariable>(pair->getOperand(0));
  auto *layout = dyn_cast<GlobalVariable>(pair->getOperand(1));
  if (!object || !isReference(object->getType()) || object->isDeclaration() || !layout ||
      !declaredObjectType(*layout)) {
    return std::nullopt;
  }
  return StaticBinding{object, layout};
}

}  // namespace tenure
