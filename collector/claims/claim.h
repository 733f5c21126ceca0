// What a file takes to be true of a symbol or a record that other files see too.
//
// A claim becomes a hidden, strong symbol whose name says what it is about, in a COMDAT group whose
// name is a hash of what it says. A linker keeps one group of each name. So equal claims merge, and
// unequal ones define the symbol twice, which every ELF linker refuses.
//
// Stored objects depend on these names and hashes. To change what one covers, add another topic.

#ifndef TENURE_COLLECTOR_CLAIMS_CLAIM_H_
#define TENURE_COLLECTOR_CLAIMS_CLAIM_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tenure {

// A front end gives the claims that LLVM's types cannot show as a string in this section.
inline constexpr llvm::StringLiteral kClaimsSection = "tenure.claims";

// The dialect's layouts need no claim: their names start with this, and end in a hash of the type.
inline constexpr llvm::StringLiteral kDialectLayoutPrefix = "gc.layout.";

enum class Topic {
  kResult,      // Which parts of a function's result are references.
  kParameters,  // Which of its parameters are.
  kSret,        // Where they lie in a result that is returned in memory.
  kByval,       // Where they lie in parameters that are passed in memory.
  kVariable,    // Whether a global is a raw pointer or a reference.
  kLayout,      // The type of a layout that several files may define.
  kRecord,      // The body of a record of the dialect.
  kStruct,      // The body of a C struct that lies in the heap.
  kSlots,       // Where the references lie in any other C struct.
};

struct Claim {
  // `content` is any text that files which agree spell alike.
  static Claim onSymbol(Topic topic, llvm::StringRef name, llvm::StringRef content,
                        std::string location);

  // A claim on a record holds only where `owner` leads to it, so unrelated records may share a
  // name. The owner is a symbol's name, or the result of `recordAsOwner`.
  static Claim onRecord(Topic topic, llvm::StringRef record, llvm::StringRef owner,
                        llvm::StringRef content, std::string location);
  static std::string recordAsOwner(llvm::StringRef record, llvm::StringRef body);

  // The claim that a symbol in that group makes, if it makes one.
  static std::optional<Claim> read(llvm::StringRef symbol, llvm::StringRef group,
                                   std::string location);

  // The symbol of the program that it is about, or that leads to its record. It is empty if another
  // record does.
  std::string subject() const;

  // The message for two files that disagree on it, with the remedy.
  std::string disagreement() const;

  std::string symbol;
  std::string group;
  std::string location;  // For messages.
};

// A line for each claim. Reading skips any other line.
std::string writeClaims(llvm::ArrayRef<Claim> claims);
std::vector<Claim> readClaims(llvm::StringRef text);

}  // namespace tenure

#endif  // TENURE_COLLECTOR_CLAIMS_CLAIM_H_
