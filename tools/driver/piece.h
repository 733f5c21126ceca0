// What the driver makes of one input, before it looks at the others.

#ifndef TENURE_TOOLS_DRIVER_PIECE_H_
#define TENURE_TOOLS_DRIVER_PIECE_H_

#include <map>

#include "collector/claims/claim.h"
#include "tools/driver/files.h"
#include "tools/driver/options.h"

namespace tenure::driver {

struct Piece {
  std::string path;
  InputKind kind = InputKind::kObject;

  // What --emit asks for, or an object. If it `isPacked`, bitcode that is to be joined with others.
  // For a JIT, it is the whole reply.
  std::string contents;
  bool isPacked = false;
  std::map<std::string, std::string> flags;  // As Unit::flags gives them.

  std::string collector;  // Empty if it has no managed code.
  std::string runtime;
  bool wasCompiled = false;  // The collector was chosen before this build.
  bool definesMain = false;
  bool callsMlirSupport = false;
  std::vector<Claim> claims;  // Those of a source.
  std::string rule;           // For make.
};

absl::StatusOr<Piece> makePiece(const capi::Source &source, const Options &options);

// Compiles packed modules as one, to what --emit asks for or to an object.
absl::StatusOr<std::string> compileTogether(const std::string &name,
                                            llvm::ArrayRef<llvm::StringRef> modules,
                                            const Options &options);

// The remark for a managed input that is not optimized with the others.
void remarkOnApart(const std::string &path, const std::string &reason, const Options &options);

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_PIECE_H_
