#include "transforms/c/annotations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"

namespace tenure {
namespace {

using namespace llvm;

// Then come '+' or '-' for inheritance, the key's length or "gc", ':', the key and the value.
constexpr StringLiteral kAttributePrefix = "tenure.attribute";

void replaceList(GlobalVariable &list, ArrayRef<Constant *> entries) {
  if (!entries.empty()) {
    Constant *contents =
        ConstantArray::get(ArrayType::get(entries.front()->getType(), entries.size()), entries);
    auto *shorter = new GlobalVariable(*list.getParent(), contents->getType(), list.isConstant(),
                                       list.getLinkage(), contents, "", &list);
    shorter->copyAttributesFrom(&list);
    shorter->takeName(&list);
  }
  list.eraseFromParent();
}

}  // namespace

std::string IrAttribute::encode(bool isInherited) const {
  return kAttributePrefix.str() + (isInherited ? "+" : "-") +
         (isCollector ? "gc" : std::to_string(key.size())) + ":" + key + value;
}

std::optional<IrAttribute> IrAttribute::decode(StringRef annotation, bool *isInherited) {
  if (!annotation.consume_front(kAttributePrefix) || annotation.empty()) return std::nullopt;
  if (isInherited) *isInherited = annotation.front() == '+';
  auto [length, text] = annotation.drop_front().split(':');
  if (length == "gc") return collector(text);
  size_t keySize = 0;
  if (length.getAsInteger(10, keySize)) return std::nullopt;
  return string(text.take_front(keySize), text.substr(keySize));
}

bool takeAnnotations(Module &module, function_ref<bool(GlobalValue &, StringRef)> take) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global.annotations");
  auto *entries =
      list && list->hasInitializer() ? dyn_cast<ConstantArray>(list->getInitializer()) : nullptr;
  if (!entries) return false;
  SmallVector<Constant *> kept;
  SetVector<GlobalValue *> released;
  for (Value *operand : entries->operand_values()) {
    // An entry has the subject, the text, the file's name, a line and arguments.
    auto *entry = dyn_cast<ConstantStruct>(operand);
    auto *subject = entry && entry->getNumOperands() > 2
                        ? dyn_cast<GlobalValue>(entry->getOperand(0)->stripPointerCasts())
                        : nullptr;
    StringRef text;
    if (!subject || !getConstantStringInfo(entry->getOperand(1), text) || !take(*subject, text)) {
      kept.push_back(cast<Constant>(operand));
      continue;
    }
    for (Value *part : entry->operand_values()) {
      if (auto *global = dyn_cast<GlobalValue>(part->stripPointerCasts())) released.insert(global);
    }
  }
  if (kept.size() == entries->getNumOperands()) return false;
  replaceList(*list, kept);
  for (GlobalValue *global : released) {
    global->removeDeadConstantUsers();
    if (global->getSection() == "llvm.metadata" && global->use_empty()) global->eraseFromParent();
  }
  return true;
}

bool lowerAttributeAnnotations(Module &module) {
  return takeAnnotations(module, [](GlobalValue &subject, StringRef text) {
    std::optional<IrAttribute> attribute = IrAttribute::decode(text);
    auto *function = dyn_cast<Function>(&subject);
    if (!attribute || !function) return attribute.has_value();
    if (attribute->isCollector) {
      function->setGC(attribute->value);
    } else {
      function->addFnAttr(attribute->key, attribute->value);
    }
    return true;
  });
}

}  // namespace tenure
