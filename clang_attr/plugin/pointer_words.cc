#include "clang_attr/plugin/pointer_words.h"

#include <algorithm>

#include "clang/AST/DeclCXX.h"
#include "collector/word_size.h"

namespace tenure {
namespace {

using namespace clang;

constexpr uint64_t kLastWord = 63;

// An aggregate's pointers are the caller's arguments, unless code that has `this` sets them.
uint64_t pointerWordsOf(QualType type, uint64_t offset, bool isSetByCode, ManagedTypes &types) {
  if (type->isPointerType() || type->isReferenceType()) {
    bool counts = isSetByCode && !isManagedReference(type);
    return counts ? uint64_t{1} << std::min(offset / kWordSize, kLastWord) : 0;
  }
  uint64_t words = 0;
  if (const ConstantArrayType *array = types.context().getAsConstantArrayType(type)) {
    QualType element = array->getElementType();
    for (uint64_t index = 0; index < array->getZExtSize() && !(words >> kLastWord); ++index) {
      words |= pointerWordsOf(element, offset + index * types.sizeOf(element), isSetByCode, types);
      if (words == 0) break;
    }
    return words;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  if (!record || record->isInvalidDecl() || record->isDependentType()) return 0;
  isSetByCode |= record->hasUserDeclaredConstructor() || record->hasInClassInitializer();
  for (const ManagedTypes::Member &member : types.membersOf(*record)) {
    words |= pointerWordsOf(member.type, offset + member.offset, isSetByCode, types);
  }
  return words;
}

}  // namespace

void statePointerWords(CallExpr &call, ManagedTypes &types) {
  const auto *home = dyn_cast<NamespaceDecl>(call.getDirectCallee()->getDeclContext());
  if (!home || home->getName() != "tenure" || call.getNumArgs() != 2) return;
  ASTContext &context = types.context();
  uint64_t words = pointerWordsOf(call.getArg(0)->getType()->getPointeeType(), 0, false, types);
  call.setArg(1, IntegerLiteral::Create(context, llvm::APInt(64, words), context.UnsignedLongTy,
                                        call.getExprLoc()));
}

}  // namespace tenure
