#include "transforms/support/layouts.h"

#include "llvm/IR/IRBuilder.h"
#include "transforms/support/managed_ir.h"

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

GlobalVariable *createLayout(Module &module, Type *type, Constant *word) {
  const DataLayout &layout = module.getDataLayout();
  IRBuilder<> builder(module.getContext());
  ObjectShape shape = shapeOf(type, false, layout);

  SmallVector<Run> fixedRuns = runsOf(type, layout);
  SmallVector<Run> tailRuns = shape.element ? runsOf(shape.element, layout) : SmallVector<Run>();

  uint64_t alignment = std::max(layout.getABITypeAlign(type).value(), kWordSize);
  uint32_t flags = (shape.element ? TENURE_LAYOUT_TAIL : 0) |
                   (alignment > kWordSize ? TENURE_LAYOUT_OVERALIGNED : 0);
  uint64_t mask = 0;
  for (const Run &run : fixedRuns) {
    if (run.offset + (run.count - 1) * run.stride >= 64 * kWordSize) {
      flags |= TENURE_LAYOUT_WIDE;
      continue;
    }
    for (uint64_t i : seq(run.count))
      mask |= uint64_t{1} << (run.offset + i * run.stride) / kWordSize;
  }
  SmallVector<uint32_t> runs;
  for (const Run &run : concat<Run>(fixedRuns, tailRuns)) {
    if (run.interior) flags |= TENURE_LAYOUT_INTERIOR;
    runs.append({static_cast<uint32_t>(run.offset), static_cast<uint32_t>(run.stride),
                 static_cast<uint32_t>(run.count), run.interior});
  }

  Constant *null = ConstantPointerNull::get(builder.getPtrTy());
  uint64_t headerSize = shape.element ? 2 * kWordSize : kWordSize;
  Constant *contents = ConstantStruct::getAnon(
      {
          word ? word : null,
          builder.getInt64(mask),
          builder.getInt32(headerSize + shape.fixedSize),
          builder.getInt32(flags),
          builder.getInt32(shape.fixedSize),
          builder.getInt32(shape.element ? layout.getTypeAllocSize(shape.element).getFixedValue()
                                         : 0),
          builder.getInt32(fixedRuns.size()),
          builder.getInt32(tailRuns.size()),
          builder.getInt32(alignment),
          builder.getInt32(0),
          builder.CreateGlobalString(displayName(type), "tenure.name", 0, &module),
          null,
          ConstantDataArray::get(module.getContext(), runs),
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
