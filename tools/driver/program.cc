// The managed inputs are optimized as one module. lld makes that module, in a trial of the real
// link, so C's rules for symbols hold as they would between objects: among the inputs, and with
// native code and libraries too.

#include "tools/driver/program.h"

#include "absl/strings/str_join.h"
#include "tools/driver/errors.h"
#include "tools/driver/installation.h"
#include "tools/driver/make_rule.h"
#include "tools/driver/threads.h"

namespace tenure::driver {

using llvm::any_of;

absl::Status Program::addInputs() {
  std::vector<absl::StatusOr<Piece>> made(options_.inputs.size());
  absl::Status status = runJobs(made.size(), [&](size_t index) {
    made[index] = options_.sources.empty() ? makePiece({options_.inputs[index]}, options_)
                                           : makePiece(options_.sources[index], options_);
    return made[index].status();
  });
  for (absl::StatusOr<Piece> &piece : made) {
    if (piece.ok()) pieces_.push_back(*std::move(piece));
  }
  Words errors;
  if (!status.ok()) errors.emplace_back(status.message());
  for (Piece &piece : pieces_) {
    llvm::append_range(otherInputs_, prerequisitesOf(piece.rule));
    absl::Status agreed = compare(piece);
    if (!agreed.ok()) errors.emplace_back(agreed.message());
    status.Update(agreed);
  }
  return status.ok() ? status : absl::Status(status.code(), absl::StrJoin(errors, "\n"));
}

absl::Status Program::compare(Piece &piece) {
  if (absl::Status status = noteCollector(piece); !status.ok()) return status;
  return piece.kind == InputKind::kObject ? agreement_.addObject({piece.contents, piece.path})
                                          : agreement_.add(piece.path, std::move(piece.claims));
}

absl::Status Program::noteCollector(const Piece &piece) {
  const std::string &name = piece.collector;
  // --collector leaves alone a collector of the user's own, which is not named as its runtime is.
  bool isBuiltIn = !name.empty() && name == piece.runtime;
  if (piece.wasCompiled && isBuiltIn && !options_.collector.empty() && options_.collector != name) {
    return failureIn(piece.path, "this is already compiled for the collector '", name,
                     "'; compile it from its source with --collector=", options_.collector);
  }
  if (!firstManaged_ && !name.empty()) firstManaged_ = &piece;
  if (name.empty() || name == firstManaged_->collector) return absl::OkStatus();
  return failureIn(piece.path, "this uses the collector '", name,
                   "', and a program has one collector\n", firstManaged_->path,
                   ": note: this uses '", firstManaged_->collector, "'");
}

std::string Program::nameOfJoined() const {
  constexpr size_t kMaxNames = 3;
  Words names;
  for (const Piece &piece : pieces_) {
    if (piece.isPacked) names.push_back(piece.path);
  }
  if (names.size() > kMaxNames) names = {names.front(), "others"};
  return absl::StrJoin(names, " and ");
}

absl::StatusOr<std::string> Program::onlyOutput() {
  if (pieces_.size() == 1) return pieces_.front().contents;
  std::vector<llvm::StringRef> modules;
  modules.reserve(pieces_.size());
  for (const Piece &piece : pieces_) modules.emplace_back(piece.contents);
  return compileTogether(nameOfJoined(), modules, options_);
}

Words Program::linkFlags() const {
  auto has = [&](InputKind kind) {
    return any_of(pieces_, [&](const Piece &piece) { return piece.kind == kind; });
  };
  Words flags = options_.linkFlags;
  // The host's shared one may be older than the headers.
  if (has(InputKind::kCxx)) flags.emplace_back("-lstdc++");
  std::ranges::replace(flags, "-lstdc++", "-l:libstdc++.a");
  // libgcc brings debug information of its own.
  if (!options_.debugInfo && !has(InputKind::kLlvm) && !has(InputKind::kObject))
    flags.emplace_back("-Wl,--strip-debug");
  if (any_of(pieces_, std::mem_fn(&Piece::callsMlirSupport)) &&
      !Installation(options_.target).isCross())
    llvm::append_range(flags, mlirSupportFlags());
  if (!options_.isShared) flags.emplace_back("-pie");
  bool knowsRuntime = firstManaged_ && !firstManaged_->runtime.empty();
  llvm::append_range(
      flags,
      runtimeFlags(knowsRuntime ? firstManaged_->runtime : defaultRuntime(options_), options_));
  return flags;
}

// LLVM cannot link modules whose flags disagree, as those of two front ends may.
absl::Status Program::compileStrays() {
  std::map<std::string, std::string> agreed;
  for (Piece &piece : pieces_) {
    auto stray = llvm::find_if(piece.flags, [&](const auto &flag) {
      return agreed.contains(flag.first) && agreed[flag.first] != flag.second;
    });
    if (stray == piece.flags.end()) {
      agreed.merge(piece.flags);
      continue;
    }
    remarkOnApart(piece.path, "its module flag '" + stray->first + "' differs", options_);
    absl::StatusOr<std::string> object = compileTogether(piece.path, {piece.contents}, options_);
    if (!object.ok()) return object.status();
    piece.contents = *std::move(object);
    piece.isPacked = false;
  }
  return absl::OkStatus();
}

// The joined module takes the place of the first input that is in it.
absl::StatusOr<std::vector<Object>> Program::objectsToLink() {
  if (absl::Status status = compileStrays(); !status.ok()) return status;
  std::vector<Object> all;
  all.reserve(pieces_.size());
  for (Piece &piece : pieces_) all.push_back({piece.path, std::move(piece.contents)});
  if (llvm::none_of(pieces_, std::mem_fn(&Piece::isPacked))) return all;

  std::string module = joinBitcode(all, linkFlags(), options_);
  if (module.empty()) return all;  // lld then optimizes them, or says what is wrong.
  absl::StatusOr<std::string> joined = compileTogether(nameOfJoined(), {module}, options_);
  if (!joined.ok()) return joined.status();
  std::vector<Object> objects;
  for (auto [piece, object] : llvm::zip(pieces_, all)) {
    if (!piece.isPacked) {
      objects.push_back(std::move(object));
    } else if (!joined->empty()) {
      objects.push_back({nameOfJoined(), std::exchange(*joined, "")});
    }
  }
  return objects;
}

absl::StatusOr<std::string> Program::linkAll() {
  if (llvm::none_of(pieces_, std::mem_fn(&Piece::definesMain)) && !options_.isShared &&
      options_.linkFlags.empty()) {
    return failureIn(options_.inputs.front(),
                     "no input defines a public function 'main'; add one, or "
                     "use `tenure build --emit=obj`");
  }
  Installation installation(options_.target);
  absl::Status linkable =
      installation.checkLinking(firstManaged_ ? firstManaged_->runtime : defaultRuntime(options_));
  if (!linkable.ok()) return linkable;
  if (installation.isCross()) {
    auto caller = llvm::find_if(pieces_, std::mem_fn(&Piece::callsMlirSupport));
    if (caller != pieces_.end() && options_.linkFlags.empty())
      return failureIn(caller->path, "this calls MLIR's support libraries, which are not here for ",
                       installation.platform().name.data(), "; link your own with -l");
  }
  absl::StatusOr<std::vector<Object>> objects = objectsToLink();
  if (!objects.ok()) return objects.status();
  if (options_.isShared)
    objects->push_back({"tenure", agreement_.recordForLibrary(options_.target)});
  absl::StatusOr<Linked> linked = link(*objects, linkFlags(), options_);
  if (!linked.ok()) return linked.status();
  absl::Status agreed = agreement_.checkLibraries(linked->contents, linked->inputs);
  if (!agreed.ok()) return agreed;
  llvm::append_range(otherInputs_, linked->inputs);
  return std::move(linked->contents);
}

}  // namespace tenure::driver
