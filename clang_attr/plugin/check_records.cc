// A layout is the same for all objects of a type, and has references only in whole, aligned words.

#include "clang/AST/RecordLayout.h"
#include "clang_attr/declarations.h"
#include "clang_attr/plugin/checks.h"
#include "clang_attr/plugin/word_types.h"
#include "collector/word_size.h"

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

// A layout has one tail, which cannot be a reference for one member and data for another.
void checkTails(const RecordDecl &record, ManagedTypes &types) {
  for (const Member &member : types.membersOf(record)) {
    if (!member.type->isIncompleteArrayType() && !types.hasTail(member.type)) continue;
    report(types.context(), member.decl->getLocation(),
           "%0 has no fixed size, in a union that overlays a reference with other data; make them "
           "fields of a struct")
        << member.decl;
    return;
  }
}

void checkVariant(const Variant &variant, ManagedTypes &types) {
  ASTContext &context = types.context();
  for (const FieldDecl *member : variant.payload->getType()->getAsRecordDecl()->fields()) {
    std::optional<Condition> condition = conditionOf(*member);
    if (!condition && types.holdsReferences(member->getType())) {
      report(
          context, member->getLocation(),
          "%0 holds references, and other members of its union have TENURE_WHEN; give it one too")
          << member;
    } else if (condition && (!variant.tag || variant.tag->getName() != condition->tag)) {
      report(context, condition->location,
             "'%0' is not the tag of this union; all its members must name one integer field, not "
             "a bit-field, of the struct around it; if there is none, remove TENURE_WHEN")
          << condition->tag;
    } else if (condition && condition->values.empty()) {
      report(context, condition->location, "TENURE_WHEN takes a tag and its integer values");
    }
  }
  if (!variant.tag) return;
  uint64_t bits = context.getFieldOffset(variant.tag);
  if (bits % 64 + context.getTypeSize(variant.tag->getType()) > 64) {
    report(context, variant.tag->getLocation(), "the tag %0 must lie within one aligned word")
        << variant.tag;
  }
}

}  // namespace

void checkRecord(const RecordDecl &record, ManagedTypes &types) {
  if (record.isInvalidDecl() || record.isDependentType() || !types.holdsReferences(record)) return;
  checkAlignment(record, types);
  if (types.isAmbiguousUnion(record)) checkTails(record, types);
  for (const Variant &variant : variantsOf(record)) checkVariant(variant, types);
}

void checkWordType(const EnumDecl &type) {
  std::optional<WordType> word =
      wordTypeOf(type.getASTContext().getTypeDeclType(static_cast<const TypeDecl *>(&type)));
  if (!word || !word->isBoxed) return;
  if ((word->mask & kWordAddressBits & ~(kWordSize - 1)) || (word->pattern & ~word->mask)) {
    report(
        type.getASTContext(), type.getLocation(),
        "a box's mask can have only the high 16 and the low 3 bits, and its pattern only bits of "
        "the mask; the others are the address");
  }
}

}  // namespace tenure
