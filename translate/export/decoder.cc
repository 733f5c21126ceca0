#include "translate/export/decoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/SourceMgr.h"

namespace tenure::exporting {
namespace {

using namespace llvm;

std::optional<std::pair<StringRef, StringRef>> keyAndValue(mlir::Attribute entry) {
  auto pair = dyn_cast<mlir::ArrayAttr>(entry);
  if (!pair || pair.size() != 2 || !all_of(pair, IsaPred<mlir::StringAttr>)) return std::nullopt;
  return std::pair(cast<mlir::StringAttr>(pair[0]).getValue(),
                   cast<mlir::StringAttr>(pair[1]).getValue());
}

// Nothing that could end the attribute, name a type or start a comment.
bool isAttributeLetter(char letter) {
  return isAlnum(letter) || StringRef("_ (),:-\"").contains(letter);
}

}  // namespace

// LLVM has no parser for one attribute, so this reads it from a declaration.
AttributeSet Decoder::parse(mlir::StringAttr text, bool isOnValue) {
  auto [entry, isNew] = attributes_.try_emplace({text, isOnValue});
  if (!isNew || !all_of(text.getValue(), isAttributeLetter)) return entry->second;
  std::string declaration =
      isOnValue ? "declare void @f(ptr " + text.str() + ")" : "declare void @f() " + text.str();
  SMDiagnostic ignored;
  if (std::unique_ptr<Module> parsed =
          parseAssemblyString(declaration, ignored, module_.getContext())) {
    AttributeList list = parsed->begin()->getAttributes();
    entry->second = isOnValue ? list.getParamAttrs(0) : list.getFnAttrs();
  }
  return entry->second;
}

bool Decoder::addAttributes(mlir::Attribute list, bool isOnValue, AttrBuilder &attributes) {
  auto entries = dyn_cast<mlir::ArrayAttr>(list);
  return entries && all_of(entries, [&](mlir::Attribute entry) {
           if (auto pair = keyAndValue(entry)) {
             attributes.addAttribute(pair->first, pair->second);
             return true;
           }
           auto text = dyn_cast<mlir::StringAttr>(entry);
           AttributeSet parsed = text ? parse(text, isOnValue) : AttributeSet();
           for (Attribute attribute : parsed) attributes.addAttribute(attribute);
           return parsed.getNumAttributes() == 1;
         });
}

bool Decoder::addPassthrough(mlir::Attribute list, AttrBuilder &attributes) {
  auto entries = dyn_cast<mlir::ArrayAttr>(list);
  return entries && all_of(entries, [&](mlir::Attribute entry) {
           auto pair = keyAndValue(entry);
           if (auto text = dyn_cast<mlir::StringAttr>(entry)) pair.emplace(text.getValue(), "");
           if (!pair) return false;
           auto [key, value] = *pair;
           Attribute::AttrKind kind = Attribute::getAttrKindFromName(key);
           uint64_t number = 0;
           if (kind == Attribute::None) {
             attributes.addAttribute(key, value);
           } else if (Attribute::isEnumAttrKind(kind) && value.empty()) {
             attributes.addAttribute(kind);
           } else if (Attribute::isIntAttrKind(kind) && to_integer(value, number)) {
             attributes.addRawIntAttr(kind, number);
           } else {
             return false;
           }
           return true;
         });
}

MDTuple *Decoder::tuple(mlir::ArrayAttr operands, bool isDistinct) {
  auto isSelf = [&](mlir::Attribute operand) { return isDistinct && isa<mlir::TypeAttr>(operand); };
  SmallVector<Metadata *> decoded;
  for (mlir::Attribute operand : operands) {
    std::optional<Metadata *> part = isSelf(operand) ? nullptr : metadata(operand);
    if (!part) return nullptr;
    decoded.push_back(*part);
  }
  if (!isDistinct) return MDTuple::get(module_.getContext(), decoded);
  MDTuple *node = MDTuple::getDistinct(module_.getContext(), decoded);
  for (auto [index, operand] : enumerate(operands)) {
    if (isSelf(operand)) node->replaceOperandWith(index, node);
  }
  return node;
}

std::optional<Metadata *> Decoder::metadata(mlir::Attribute value) {
  LLVMContext &context = module_.getContext();
  if (isa<mlir::UnitAttr>(value)) return nullptr;
  if (auto text = dyn_cast<mlir::StringAttr>(value)) return MDString::get(context, text);
  if (table_.isIndex(value)) {
    MDNode *node = table_.at(value);
    return node ? std::optional(node) : std::nullopt;
  }
  if (auto integer = dyn_cast<mlir::IntegerAttr>(value);
      integer && !integer.getType().isInteger(0)) {
    return ConstantAsMetadata::get(ConstantInt::get(context, integer.getValue()));
  }
  if (auto number = dyn_cast<mlir::FloatAttr>(value);
      number && (number.getType().isF32() || number.getType().isF64())) {
    return ConstantAsMetadata::get(ConstantFP::get(context, number.getValue()));
  }
  if (auto symbol = dyn_cast<mlir::FlatSymbolRefAttr>(value)) {
    // As in LLVM, metadata does not keep a symbol from being deleted.
    GlobalValue *global = module_.getNamedValue(symbol.getValue());
    return global ? ConstantAsMetadata::get(global) : nullptr;
  }
  if (MDTuple *known = tuples_.lookup(value)) return known;
  auto distinct = dyn_cast<mlir::DistinctAttr>(value);
  auto operands =
      dyn_cast_if_present<mlir::ArrayAttr>(distinct ? distinct.getReferencedAttr() : value);
  MDTuple *node = operands ? tuple(operands, static_cast<bool>(distinct)) : nullptr;
  if (!node) return std::nullopt;
  return tuples_[value] = node;
}

bool Decoder::forEachNode(mlir::Attribute lists,
                          function_ref<bool(StringRef, ArrayRef<MDNode *>)> use) {
  auto entries = dyn_cast<mlir::ArrayAttr>(lists);
  return entries && all_of(entries, [&](mlir::Attribute entry) {
           auto list = dyn_cast<mlir::ArrayAttr>(entry);
           auto name = list && !list.empty() ? dyn_cast<mlir::StringAttr>(list[0]) : nullptr;
           if (!name || name.empty()) return false;
           SmallVector<MDNode *> nodes;
           for (mlir::Attribute value : list.getValue().drop_front()) {
             nodes.push_back(dyn_cast_if_present<MDNode>(metadata(value).value_or(nullptr)));
           }
           return !is_contained(nodes, nullptr) && use(name, nodes);
         });
}

}  // namespace tenure::exporting
