#include "clang_attr/plugin/managed_types.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "collector/word_size.h"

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
  return record ? holdsReferences(*record) : isManagedReference(type);
}

bool ManagedTypes::holdsReferences(const RecordDecl &record) {
  if (auto known = records_.find(&record); known != records_.end()) return known->second;
  const auto *derived = dyn_cast<CXXRecordDecl>(&record);
  auto holds = [&](const auto &member) { return holdsReferences(member.getType()); };
  bool result = llvm::any_of(llvm::make_pointee_range(record.fields()), holds) ||
                (derived && llvm::any_of(derived->bases(), holds));
  return records_[&record] = result;
}

bool ManagedTypes::holdsUnionOfReferences(QualType type) {
  const RecordDecl *record = definitionOf(coreOf(type, context_));
  if (!record || !holdsReferences(*record)) return false;
  return record->isUnion() || llvm::any_of(membersOf(*record), [&](const Member &member) {
           return holdsUnionOfReferences(member.type);
         });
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
// The members of a union agree on their references, so the longest has them all.
void ManagedTypes::collectHolders(const RecordDecl &record, uint64_t offset, bool withVirtualBases,
                                  llvm::SmallVectorImpl<Member> &holders) {
  llvm::SmallVector<Member> members = membersOf(record, withVirtualBases);
  llvm::erase_if(members, [&](const Member &member) {
    return member.size == 0 || !holdsReferences(member.type);
  });
  if (record.isUnion() && !members.empty()) {
    members = {Member(*llvm::max_element(
        members, [](const Member &a, const Member &b) { return a.size < b.size; }))};
  }
  for (Member member : members) {
    member.offset += offset;
    if (const auto *base = dyn_cast<CXXRecordDecl>(member.decl)) {
      collectHolders(*base->getDefinition(), member.offset, false, holders);
    } else if (const RecordDecl *shared = definitionOf(member.type);
               shared && member.decl->hasAttr<NoUniqueAddressAttr>() && !isInteriorSlot(*shared)) {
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
    if (!record || isInteriorSlot(*record)) {
      use(at, record ? SlotKind::kInterior : SlotKind::kReference);
      continue;
    }
    for (const Member &holder : holders) forEachSlot(holder.type, at + holder.offset, use);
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

void ManagedTypes::spell(QualType type, std::string &out) {
  QualType core = coreOf(type, context_);
  const RecordDecl *record = definitionOf(core);
  bool holds = holdsReferences(type);
  if (holds && type->isArrayType()) {
    out += "[" + std::to_string(sizeOf(type) / std::max<uint64_t>(sizeOf(core), 1)) + " x ";
    spell(core, out);
    out += "]";
  } else if (holds && !record) {
    out += "ptr addrspace(1)";
  } else if (holds && isInteriorSlot(*record)) {
    out += "{ [0 x ptr addrspace(1)], ptr addrspace(1) }";
  } else if (!holds && type->isScalarType() && sizeOf(type) <= kWordSize &&
             context_.getTypeAlign(type) == context_.getTypeSize(type)) {
    out += "i" + std::to_string(context_.getTypeSize(type));
  } else {
    llvm::SmallVector<Member> holders;
    if (holds) collectHolders(*record, 0, true, holders);
    out += "{";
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
  // A vector is aligned to its size.
  if (alignment > kWordSize && (tail || fixedSize != 0))
    out += "[0 x <" + std::to_string(alignment) + " x i8>], ";

  llvm::SmallVector<Member> holders;
  if (record && !isInteriorSlot(*record)) {
    collectHolders(*record, 0, true, holders);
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
