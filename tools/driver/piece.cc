#include "tools/driver/piece.h"

#include "collector/strategy.h"
#include "llvm/Support/Regex.h"
#include "tools/crash_guard.h"
#include "tools/driver/c_input.h"
#include "tools/driver/errors.h"
#include "tools/driver/linker.h"
#include "tools/driver/mlir_input.h"
#include "tools/driver/threads.h"
#include "tools/driver/unit.h"

namespace tenure::driver {
namespace {

Emit productOf(const Options &options) {
  return options.emit == Emit::kExecutable ? Emit::kObject : options.emit;
}

// Several inputs for one object have to be joined at any level.
bool joinsInputs(const Options &options) {
  return options.inputs.size() > 1 &&
         (options.optimizationLevel > 0 || options.emit != Emit::kExecutable);
}

absl::Status setContents(Piece &piece, absl::StatusOr<std::string> contents) {
  if (!contents.ok()) return contents.status();
  piece.contents = *std::move(contents);
  return absl::OkStatus();
}

absl::Status readObject(Piece &piece, const Input &input, const Options &options) {
  if (options.emit != Emit::kExecutable)
    return failureIn(input.path, "an object can only be linked");
  absl::StatusOr<ObjectFacts> facts = inspectObject(input, options);
  if (!facts.ok()) return facts.status();
  piece.contents = input.contents->getBuffer().str();
  piece.collector = facts->collector;
  piece.runtime = facts->runtime;
  piece.wasCompiled = true;
  piece.definesMain = facts->definesMain;
  return absl::OkStatus();
}

absl::Status compileSource(Piece &piece, const Input &input, const Options &options) {
  Unit unit(input, options);
  if (absl::Status status = unit.load(); !status.ok()) return status;
  piece.collector = unit.collectorName();
  if (const Description *collector = findCollector(piece.collector))
    piece.runtime = collector->runtime;
  piece.wasCompiled = unit.isCompiled();
  piece.definesMain = unit.definesMain();
  piece.callsMlirSupport = input.kind == InputKind::kMlir && unit.callsMlirSupport();
  if (options.isForJit) return setContents(piece, unit.tryForJit());
  piece.claims = unit.stateClaims();
  if (options.command == Command::kCheck) return unit.check();
  if (!joinsInputs(options)) return setContents(piece, unit.compile(productOf(options)));

  std::string reason = unit.whyApart();
  if (reason.empty()) {
    piece.isPacked = true;
    piece.flags = unit.flags();
    return setContents(piece, unit.pack());
  }
  if (options.emit != Emit::kExecutable) {
    return failureIn(input.path, "this cannot be joined with the other inputs, since ", reason,
                     "; build it by itself");
  }
  if (unit.isManaged()) remarkOnApart(input.path, reason, options);
  return setContents(piece, unit.compile(Emit::kObject));
}

absl::Status fill(Piece &piece, const Input &input, const Options &options) {
  if (options.emit == Emit::kMlir) {
    if (input.kind != InputKind::kMlir)
      return failureIn(input.path, "--emit=mlir takes an MLIR input");
    return setContents(piece, printLoweredMlir(input, options));
  }
  if (input.kind == InputKind::kObject) return readObject(piece, input, options);
  if (input.kind != InputKind::kC && input.kind != InputKind::kCxx)
    return compileSource(piece, input, options);
  absl::StatusOr<CompiledSource> compiled = compileToIr(input, options);
  if (!compiled.ok()) return compiled.status();
  piece.rule = std::move(compiled->rule);
  return compileSource(piece, compiled->bitcode, options);
}

}  // namespace

absl::StatusOr<Piece> makePiece(const capi::Source &source, const Options &options) {
  CrashGuard guard(source.name);
  absl::StatusOr<Input> input = readInput(source);
  if (!input.ok()) return input.status();
  Piece piece;
  piece.path = source.name;
  piece.kind = input->kind;
  if (absl::Status status = fill(piece, *input, options); !status.ok()) return status;
  return piece;
}

absl::StatusOr<std::string> compileTogether(const std::string &name,
                                            llvm::ArrayRef<llvm::StringRef> modules,
                                            const Options &options) {
  absl::StatusOr<std::string> product;
  absl::Status status = runJobs(1, [&](size_t) {
    CrashGuard guard(name);
    Input input = {name, InputKind::kLlvm,
                   llvm::MemoryBuffer::getMemBufferCopy(modules.front(), name)};
    Unit unit(input, options);
    absl::Status loaded = unit.load();
    for (llvm::StringRef module : modules.drop_front()) {
      if (loaded.ok()) loaded = unit.add({module, name});
    }
    if (!loaded.ok()) return loaded;
    unit.treatAsJoined();
    product = unit.compile(productOf(options));
    return product.status();
  });
  return status.ok() ? product : status;
}

void remarkOnApart(const std::string &path, const std::string &reason, const Options &options) {
  constexpr llvm::StringLiteral kName = "tenure-join";
  if (!llvm::Regex(options.missedRemarks).match(kName)) return;
  warnings() << path << ": remark: this is not optimized with the other inputs, since " << reason
             << " [" << kName << "]\n";
}

}  // namespace tenure::driver
