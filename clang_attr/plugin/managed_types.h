// Where the references are in a C or C++ type.

#ifndef TENURE_CLANG_ATTR_PLUGIN_MANAGED_TYPES_H_
#define TENURE_CLANG_ATTR_PLUGIN_MANAGED_TYPES_H_

#include <string>

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "collector/slot_kind.h"

namespace tenure {

// Whether a value of this type lies in a managed object.
bool isInManagedMemory(clang::QualType type);

// A pointer or a C++ reference to such a value.
bool isManagedReference(clang::QualType type);

class ManagedTypes {
 public:
  explicit ManagedTypes(clang::ASTContext &context) : context_(context) {}

  // A field or a base class.
  struct Member {
    clang::QualType type;
    uint64_t offset;
    uint64_t size;
    const clang::NamedDecl *decl;
  };

  clang::ASTContext &context() const { return context_; }

  bool holdsReferences(clang::QualType type);
  bool holdsReferences(const clang::RecordDecl &record);

  // Whether some reference in it lies in a union, where clang's type for it may hide that.
  bool holdsUnionOfReferences(clang::QualType type);

  // Whether it is a union whose members disagree on where the references are.
  bool isAmbiguousUnion(const clang::RecordDecl &record);

  // Whether it has such a union, or a word type.
  bool holdsWords(clang::QualType type);

  // Whether `holdsWords` has been true of any type so far.
  bool hasMetWords() const { return hasMetWords_; }

  // By offset. `record` is complete.
  llvm::SmallVector<Member> membersOf(const clang::RecordDecl &record,
                                      bool withVirtualBases = true);

  // Calls `use` with the offset and the kind of each reference slot.
  void forEachSlot(clang::QualType type, uint64_t offset,
                   llvm::function_ref<void(uint64_t, SlotKind)> use);

  // The type's name, a line break, and an LLVM type of its size and alignment with references in
  // the same offsets. An incomplete array, or a flexible array member, gets `count` elements.
  std::string describe(clang::QualType type, uint64_t count = 0);

  // Whether it ends in a flexible array member.
  bool hasTail(clang::QualType type);

  uint64_t sizeOf(clang::QualType type) const;

 private:
  void spell(clang::QualType type, std::string &out);
  void spellAmbiguous(const clang::RecordDecl &record, std::string &out);
  void spellVariants(const clang::RecordDecl &record, std::string &out);
  llvm::SmallVector<Member> holdersBesideVariants(const clang::RecordDecl &record);
  void spellMembers(llvm::ArrayRef<Member> members, uint64_t size, bool hasWords, std::string &out);
  void collectHolders(const clang::RecordDecl &record, uint64_t offset, bool withVirtualBases,
                      llvm::SmallVectorImpl<Member> &holders);

  clang::ASTContext &context_;
  llvm::DenseMap<const clang::RecordDecl *, bool> records_;
  llvm::DenseMap<const clang::RecordDecl *, bool> ambiguousUnions_;
  llvm::DenseMap<const clang::RecordDecl *, bool> wordHolders_;
  bool hasMetWords_ = false;
};

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_MANAGED_TYPES_H_
