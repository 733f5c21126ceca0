// A layout is the same for all objects of a type, and has references only in whole, aligned words.

#include <map>

#include "clang/AST/RecordLayout.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/checks.h"
#include "collector/word_size.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace tenure {
namespace {

using namespace clang;
using Member = ManagedTypes::Member;

void checkAlignment(const RecordDecl &record, ManagedTypes &types) {
  ASTContext &context = types.context();
  bool isAligned = context.getASTRecordLayout(&record).getAlignment().getAsAlign() >= kWordSize;
  for (const Member &member : types.membersOf(record)) {
    if (!types.holdsReferences(member.type) || (isAligned && member.offset % kWordSize == 0))
      continue;
    report(context, member.decl->getLocation(),
           "%0 holds a reference that may not be aligned to 8 bytes; do not pack it")
        << member.decl;
    return;
  }
}

// Whether clang's LLVM type for it may be a packed struct, however the C type is aligned.
bool mayBePacked(QualType type, ManagedTypes &types) {
  const RecordDecl *record = types.context().getBaseElementType(type)->getAsRecordDecl();
  if (record) record = record->getDefinition();
  if (!record) return false;
  const ASTRecordLayout &layout = types.context().getASTRecordLayout(record);
  return record->hasAttr<PackedAttr>() || record->hasAttr<MaxFieldAlignmentAttr>() ||
         layout.getDataSize() != layout.getSize() ||
         llvm::any_of(types.membersOf(*record), [&](const Member &member) {
           return member.decl->hasAttr<PackedAttr>() || mayBePacked(member.type, types);
         });
}

// clang's type for a union, which a stack slot has, is that of the member whose own is most
// aligned.
bool mayHide(const Member &shorter, const Member &holder, ManagedTypes &types) {
  llvm::Align alignment = types.context().getTypeAlignInChars(shorter.type).getAsAlign();
  return alignment > kWordSize || (alignment > 1 && mayBePacked(holder.type, types));
}

void checkUnion(const RecordDecl &record, ManagedTypes &types) {
  ASTContext &context = types.context();
  llvm::SmallVector<Member> members = types.membersOf(record);
  auto slots = llvm::map_to_vector(members, [&](const Member &member) {
    std::map<uint64_t, SlotKind> found;
    types.forEachSlot(member.type, 0,
                      [&](uint64_t offset, SlotKind kind) { found[offset] = kind; });
    return found;
  });
  for (auto [holder, held] : llvm::zip(members, slots)) {
    for (auto [other, others] : llvm::zip(members, slots)) {
      for (auto [offset, kind] : held) {
        auto there = others.find(offset);
        if (there != others.end() && there->second == kind) continue;
        bool isOverlaid = offset < other.size || other.type->isIncompleteArrayType();
        if (!isOverlaid && !mayHide(other, holder, types)) continue;
        if (isOverlaid) {
          report(
              context, holder.decl->getLocation(),
              "this union overlays a reference in %0 with %select{plain data|another kind of "
              "slot}1 in %2; "
              "make them fields of a struct, or keep an integer in the reference with TENURE_TAG")
              << holder.decl << (there != others.end()) << other.decl;
        } else {
          report(context, holder.decl->getLocation(),
                 "the alignment of %1 may hide the reference in %0 from the collector; make them "
                 "fields of a struct")
              << holder.decl << other.decl;
        }
        note(context, other.decl->getLocation(), "%0 is declared here") << other.decl;
        return;
      }
    }
  }
}

}  // namespace

void checkRecord(const RecordDecl &record, ManagedTypes &types) {
  if (record.isInvalidDecl() || record.isDependentType() || !types.holdsReferences(record)) return;
  checkAlignment(record, types);
  if (record.isUnion()) checkUnion(record, types);
}

}  // namespace tenure
