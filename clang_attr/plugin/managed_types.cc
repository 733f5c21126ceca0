#include "clang_attr/plugin/managed_types.h"

#include <map>
#include <set>

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "clang_attr/plugin/word_types.h"
#include "collector/word_size.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace tenure {
namespace {

using namespace clang;

// That of TENURE_STATIC.
constexpr unsigned kReferenceAddressSpace = 1;

// The element of an array, however deep, without _Atomic.
QualType coreOf(QualType type, const ASTContext &context) {
  QualType element = context.getBaseElementType(type);
  const auto *atomic = element->getAs<AtomicType>();
  return atomic ? atomic->getValueType() : element;
}

const RecordDecl *definitionOf(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  return record && record->isCompleteDefinition() && !record->isInvalidDecl() &&
                 !record->isDependentType()
             ? record
             : nullptr;
}

// The T of libstdc++'s storage for one, which is declared as bytes. Null for any other record.
QualType bufferedType(const RecordDecl &record) {
  const auto *buffer = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!buffer ||
      (buffer->getName() != "__aligned_membuf" && buffer->getName() != "__aligned_buffer"))
    return {};
  return buffer->getTemplateArgs()[0].getAsType();
}

// TENURE_INTERIOR makes these.
bool isInteriorSlot(const RecordDecl &record) {
  return !record.field_empty() && record.field_begin()->getName() == "tenure_interior_";
}

// The member that a type ends in, if that is an array of no stated length.
const ArrayType *flexibleArrayOf(QualType type, const ASTContext &context) {
  const ArrayType *array = context.getAsArrayType(type);
  const auto *fixed = dyn_cast_or_null<ConstantArrayType>(array);
  return isa_and_present<IncompleteArrayType>(array) || (fixed && fixed->isZeroSize()) ? array
                                                                                       : nullptr;
}

// Whether clang's LLVM type for it may be a packed struct, however the C type is aligned.
bool mayBePacked(QualType type, ManagedTypes &types) {
  const RecordDecl *record = types.context().getBaseElementType(type)->getAsRecordDecl();
  if (record) record = record->getDefinition();
  if (!record) return false;
  const ASTRecordLayout &layout = types.context().getASTRecordLayout(record);
  return record->hasAttr<PackedAttr>() || record->hasAttr<MaxFieldAlignmentAttr>() ||
         layout.getDataSize() != layout.getSize() ||
         llvm::any_of(types.membersOf(*record), [&](const ManagedTypes::Member &member) {
           return member.decl->hasAttr<PackedAttr>() || mayBePacked(member.type, types);
         });
}

// clang's type for a union, which a stack slot has, is that of the member whose own is most
// aligned.
bool mayHide(const ManagedTypes::Member &shorter, const ManagedTypes::Member &holder,
             ManagedTypes &types) {
  llvm::Align alignment = types.context().getTypeAlignInChars(shorter.type).getAsAlign();
  return alignment > kWordSize || (alignment > 1 && mayBePacked(holder.type, types));
}

// Every marked type starts with this.
constexpr const char *kMark = "[0 x ptr addrspace(1)], ";

std::string spellNumber(uint64_t number) { return "[" + std::to_string(number) + " x {}]"; }

std::string spellWord(const WordType &word) {
  std::string guard =
      "[0 x [" + std::to_string(word.mask) + " x " + spellNumber(word.pattern) + "]], ";
  return "{" + (kMark + (word.isBoxed ? guard : "")) + "i64}";
}

// Plain data. Words can hold the addresses in a static object's initializer.
void spellFiller(uint64_t size, bool hasWords, std::string &out) {
  uint64_t words = hasWords ? size / kWordSize : 0;
  if (words != 0) out += "[" + std::to_string(words) + " x i64], ";
  if (uint64_t bytes = size - words * kWordSize) out += "[" + std::to_string(bytes) + " x i8], ";
}

void closeStruct(std::string &out) {
  if (StringRef(out).ends_with(", ")) out.resize(out.size() - 2);
  out += "}";
}

}  // namespace

bool isInManagedMemory(QualType type) {
  return !type.isNull() && type.getAddressSpace() == getLangASFromTargetAS(kReferenceAddressSpace);
}

bool isManagedReference(QualType type) {
  return (type->isPointerType() || type->isReferenceType()) &&
         isInManagedMemory(type->getPointeeType());
}

uint64_t ManagedTypes::sizeOf(QualType type) const {
  return type->isIncompleteType() ? 0 : context_.getTypeSizeInChars(type).getQuantity();
}

bool ManagedTypes::holdsReferences(QualType type) {
  if (type.isNull()) return false;
  type = coreOf(type, context_);
  const RecordDecl *record = definitionOf(type);
  return record ? holdsReferences(*record) : isManagedReference(type) || wordTypeOf(type);
}

bool ManagedTypes::holdsReferences(const RecordDecl &record) {
  if (auto known = records_.find(&record); known != records_.end()) return known->second;
  const auto *derived = dyn_cast<CXXRecordDecl>(&record);
  auto holds = [&](const auto &member) { return holdsReferences(member.getType()); };
  bool result = holdsReferences(bufferedType(record)) ||
                llvm::any_of(llvm::make_pointee_range(record.fields()), holds) ||
                (derived && llvm::any_of(derived->bases(), holds));
  return records_[&record] = result;
}

bool ManagedTypes::holdsUnionOfReferences(QualType type) {
  const RecordDecl *record = definitionOf(coreOf(type, context_));
  if (!record || !holdsReferences(*record)) return false;
  return record->isUnion() || !bufferedType(*record).isNull() ||
         llvm::any_of(membersOf(*record),
                      [&](const Member &member) { return holdsUnionOfReferences(member.type); });
}

bool ManagedTypes::isAmbiguousUnion(const RecordDecl &record) {
  if (!record.isUnion() || !holdsReferences(record)) return false;
  if (auto known = ambiguousUnions_.find(&record); known != ambiguousUnions_.end())
    return known->second;
  llvm::SmallVector<Member> members = membersOf(record);
  auto slots = llvm::map_to_vector(members, [&](const Member &member) {
    std::map<uint64_t, SlotKind> found;
    forEachSlot(member.type, 0, [&](uint64_t offset, SlotKind kind) { found[offset] = kind; });
    return found;
  });
  bool result =
      llvm::any_of(record.fields(), [](const FieldDecl *field) { return conditionOf(*field); });
  for (auto [holder, held] : llvm::zip(members, slots)) {
    for (auto [other, others] : llvm::zip(members, slots)) {
      for (auto [offset, kind] : held) {
        auto there = others.find(offset);
        if (there != others.end() && there->second == kind &&
            (kind != SlotKind::kGuarded || &holder == &other))
          continue;
        result |= offset < other.size || other.type->isIncompleteArrayType() ||
                  mayHide(other, holder, *this);
      }
    }
  }
  return ambiguousUnions_[&record] = result;
}

bool ManagedTypes::holdsWords(QualType type) {
  if (!holdsReferences(type)) return false;
  type = coreOf(type, context_);
  const RecordDecl *record = definitionOf(type);
  if (!record) {
    hasMetWords_ |= wordTypeOf(type).has_value();
    return wordTypeOf(type).has_value();
  }
  if (auto known = wordHolders_.find(record); known != wordHolders_.end()) return known->second;
  bool result = isAmbiguousUnion(*record) ||
                llvm::any_of(membersOf(*record),
                             [&](const Member &member) { return holdsWords(member.type); });
  hasMetWords_ |= result;
  return wordHolders_[record] = result;
}

llvm::SmallVector<ManagedTypes::Member> ManagedTypes::membersOf(const RecordDecl &record,
                                                                bool withVirtualBases) {
  const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
  llvm::SmallVector<Member> members;
  auto add = [&](QualType type, CharUnits offset, const NamedDecl *decl) {
    const CXXRecordDecl *object = type->getAsCXXRecordDecl();
    uint64_t size = object && object->isEmpty() ? 0 : sizeOf(type);
    members.push_back({type, static_cast<uint64_t>(offset.getQuantity()), size, decl});
  };
  if (QualType buffered = bufferedType(record); holdsReferences(buffered)) {
    add(buffered, CharUnits::Zero(), *record.field_begin());
    return members;
  }
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
    for (const CXXBaseSpecifier &base : derived->bases()) {
      const CXXRecordDecl *decl = base.getType()->getAsCXXRecordDecl();
      if (!base.isVirtual()) add(base.getType(), layout.getBaseClassOffset(decl), decl);
    }
    for (const CXXBaseSpecifier &base : derived->vbases()) {
      const CXXRecordDecl *decl = base.getType()->getAsCXXRecordDecl();
      if (withVirtualBases) add(base.getType(), layout.getVBaseClassOffset(decl), decl);
    }
  }
  for (const FieldDecl *field : record.fields()) {
    auto bits = static_cast<int64_t>(layout.getFieldOffset(field->getFieldIndex()));
    add(field->getType(), context_.toCharUnitsFromBits(bits), field);
  }
  llvm::stable_sort(members, [](const Member &a, const Member &b) { return a.offset < b.offset; });
  return members;
}

// The members that hold references and do not overlap, with those of base classes in their place.
// The longest member of a union has them all, unless it is an ambiguous one.
void ManagedTypes::collectHolders(const RecordDecl &record, uint64_t offset, bool withVirtualBases,
                                  llvm::SmallVectorImpl<Member> &holders) {
  llvm::SmallVector<Member> members = membersOf(record, withVirtualBases);
  llvm::erase_if(members, [&](const Member &member) {
    return member.size == 0 || !holdsReferences(member.type);
  });
  if (record.isUnion() && !members.empty() && !isAmbiguousUnion(record)) {
    members = {Member(*llvm::max_element(
        members, [](const Member &a, const Member &b) { return a.size < b.size; }))};
  }
  for (Member member : members) {
    member.offset += offset;
    if (const auto *base = dyn_cast<CXXRecordDecl>(member.decl)) {
      collectHolders(*base->getDefinition(), member.offset, false, holders);
    } else if (const RecordDecl *shared = definitionOf(member.type);
               shared && member.decl->hasAttr<NoUniqueAddressAttr>() && !isInteriorSlot(*shared) &&
               !isAmbiguousUnion(*shared)) {
      collectHolders(*shared, member.offset, true, holders);
    } else {
      holders.push_back(member);
    }
  }
}

void ManagedTypes::forEachSlot(QualType type, uint64_t offset,
                               llvm::function_ref<void(uint64_t, SlotKind)> use) {
  if (!holdsReferences(type)) return;
  QualType core = coreOf(type, context_);
  const RecordDecl *record = definitionOf(core);
  llvm::SmallVector<Member> holders;
  if (record) collectHolders(*record, 0, true, holders);
  uint64_t step = sizeOf(core);
  for (uint64_t at = offset; step != 0 && at < offset + sizeOf(type); at += step) {
    if (std::optional<WordType> word = wordTypeOf(core)) {
      use(at, word->isBoxed ? SlotKind::kGuarded : SlotKind::kAmbiguous);
    } else if (!record || isInteriorSlot(*record)) {
      use(at, record ? SlotKind::kInterior : SlotKind::kReference);
    } else {
      bool isAmbiguous = isAmbiguousUnion(*record);
      for (const Member &holder : holders) {
        forEachSlot(holder.type, at + holder.offset, [&](uint64_t slot, SlotKind kind) {
          use(slot, isAmbiguous ? SlotKind::kAmbiguous : kind);
        });
      }
    }
  }
}

void ManagedTypes::spellMembers(llvm::ArrayRef<Member> members, uint64_t size, bool hasWords,
                                std::string &out) {
  llvm::SmallVector<Member> sorted(members);
  llvm::stable_sort(sorted, [](const Member &a, const Member &b) { return a.offset < b.offset; });
  uint64_t end = 0;
  for (const Member &member : sorted) {
    spellFiller(member.offset - std::min(end, member.offset), true, out);
    spell(member.type, out);
    out += ", ";
    end = member.offset + member.size;
  }
  spellFiller(size - std::min(end, size), hasWords, out);
}

// Each word is ambiguous in which some member has a slot.
void ManagedTypes::spellAmbiguous(const RecordDecl &record, std::string &out) {
  std::set<uint64_t> slots;
  for (const Member &member : membersOf(record))
    forEachSlot(member.type, 0, [&](uint64_t offset, SlotKind) { slots.insert(offset); });
  uint64_t end = 0;
  for (auto next = slots.begin(); next != slots.end();) {
    uint64_t start = *next;
    spellFiller(start - end, true, out);
    for (end = start; next != slots.end() && *next == end; ++next) end += kWordSize;
    out += "{" + (kMark + ("[" + std::to_string((end - start) / kWordSize))) + " x i64]}, ";
  }
  spellFiller(context_.getASTRecordLayout(&record).getSize().getQuantity() - end, true, out);
}

// The members that a struct with variants starts with.
void ManagedTypes::spellVariants(const RecordDecl &record, std::string &out) {
  llvm::SmallVector<Variant, 1> variants = variantsOf(record);
  if (!variants.empty()) out += kMark;
  for (const Variant &variant : variants) {
    if (!variant.tag) continue;
    auto skipTo = [&](const FieldDecl *field) {
      return "[" + std::to_string(context_.getFieldOffset(field) / 8) + " x i8], ";
    };
    uint64_t width = context_.getTypeSize(variant.tag->getType());
    out += "[0 x {<{" + skipTo(variant.tag) + "i" + std::to_string(width) + "}>";
    for (const FieldDecl *member : variant.payload->getType()->getAsRecordDecl()->fields()) {
      for (uint64_t value : conditionOf(*member).value_or(Condition()).values) {
        out += ", {" + spellNumber(value & llvm::maskTrailingOnes<uint64_t>(width)) + ", {" +
               skipTo(variant.payload);
        spell(member->getType(), out);
        out += "}}";
      }
    }
    out += "}], ";
  }
}

llvm::SmallVector<ManagedTypes::Member> ManagedTypes::holdersBesideVariants(
    const RecordDecl &record) {
  llvm::SmallVector<Member> holders;
  collectHolders(record, 0, true, holders);
  for (const Variant &variant : variantsOf(record))
    llvm::erase_if(holders, [&](const Member &holder) { return holder.decl == variant.payload; });
  return holders;
}

void ManagedTypes::spell(QualType type, std::string &out) {
  QualType core = coreOf(type, context_);
  const RecordDecl *record = definitionOf(core);
  bool holds = holdsReferences(type);
  if (holds && type->isArrayType()) {
    out += "[" + std::to_string(sizeOf(type) / std::max<uint64_t>(sizeOf(core), 1)) + " x ";
    spell(core, out);
    out += "]";
  } else if (holds && !record) {
    std::optional<WordType> word = wordTypeOf(core);
    out += word ? spellWord(*word) : "ptr addrspace(1)";
  } else if (holds && isAmbiguousUnion(*record)) {
    out += "{";
    spellAmbiguous(*record, out);
    closeStruct(out);
  } else if (holds && isInteriorSlot(*record)) {
    out += "{ [0 x ptr addrspace(1)], ptr addrspace(1) }";
  } else if (!holds && type->isScalarType() && sizeOf(type) <= kWordSize &&
             context_.getTypeAlign(type) == context_.getTypeSize(type)) {
    out += "i" + std::to_string(context_.getTypeSize(type));
  } else {
    llvm::SmallVector<Member> holders;
    out += "{";
    if (holds) {
      holders = holdersBesideVariants(*record);
      spellVariants(*record, out);
    }
    spellMembers(holders, sizeOf(type),
                 context_.getTypeAlignInChars(type).getAsAlign() >= kWordSize, out);
    closeStruct(out);
  }
}

bool ManagedTypes::hasTail(QualType type) {
  const RecordDecl *record = definitionOf(type);
  if (!record || record->isUnion() || record->field_empty()) return false;
  return flexibleArrayOf(membersOf(*record).back().type, context_) != nullptr;
}

std::string ManagedTypes::describe(QualType type, uint64_t count) {
  Qualifiers qualifiers;
  PrintingPolicy policy = context_.getPrintingPolicy();
  policy.SuppressTagKeyword = true;
  std::string out =
      context_.getUnqualifiedArrayType(type.getCanonicalType(), qualifiers).getAsString(policy) +
      "\n{";
  uint64_t alignment = context_.getTypeAlignInChars(type).getQuantity();
  const ArrayType *tail = flexibleArrayOf(type, context_);
  const RecordDecl *record = definitionOf(type);
  uint64_t fixedSize = tail ? 0 : sizeOf(type);
  if (hasTail(type)) {
    Member last = membersOf(*record).back();
    tail = flexibleArrayOf(last.type, context_);
    fixedSize = last.offset;
  }
  if (record && holdsReferences(*record)) spellVariants(*record, out);
  // A vector is aligned to its size.
  if (alignment > kWordSize && (tail || fixedSize != 0))
    out += "[0 x <" + std::to_string(alignment) + " x i8>], ";

  llvm::SmallVector<Member> holders;
  if (record && !isInteriorSlot(*record) && !isAmbiguousUnion(*record)) {
    holders = holdersBesideVariants(*record);
  } else if (fixedSize != 0 && holdsReferences(type)) {
    holders.push_back({type, 0, fixedSize, nullptr});
  }
  spellMembers(holders, fixedSize, alignment >= kWordSize, out);
  if (tail) {
    out += "[" + std::to_string(count) + " x ";
    spell(tail->getElementType(), out);
    out += "]";
  }
  closeStruct(out);
  return out;
}

}  // namespace tenure
