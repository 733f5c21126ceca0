#include "tools/driver/unit.h"

#include "collector/strategy.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/Regex.h"
#include "tools/backend.h"
#include "tools/crash_guard.h"
#include "tools/driver/assembly.h"
#include "tools/driver/backend_limits.h"
#include "tools/driver/errors.h"
#include "tools/driver/handler.h"
#include "tools/driver/llvm_input.h"
#include "tools/driver/marks.h"
#include "tools/driver/mlir_input.h"
#include "tools/driver/parts.h"
#include "transforms/analysis/addresses.h"
#include "transforms/compile.h"
#include "transforms/ir/diagnostics.h"
#include "transforms/ir/managed_ir.h"
#include "transforms/ir/packed.h"
#include "transforms/link/library.h"
#include "transforms/run_pipeline.h"
#include "transforms/verify/state_claims.h"
#include "translate/llvm_io.h"

namespace tenure::driver {
namespace {

using namespace llvm;

// A module flag. It is 0 if the driver added the line tables, for its own messages.
constexpr StringLiteral kKeepsDebugInfoFlag = "tenure.keeps_debug_info";

absl::Status statusOf(Error error) {
  return error ? failure(toString(std::move(error))) : absl::OkStatus();
}

std::string bitcodeOf(const Module &module) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

}  // namespace

Unit::Unit(const Input &input, const Options &options) : input_(input), options_(options) {
  context_.setDiagnosticHandler(createHandler(input.path, options, errors_));
}

Unit::~Unit() = default;

absl::Status Unit::load() {
  auto module = input_.kind == InputKind::kMlir ? translateMlir(input_, options_, context_)
                                                : parseLlvm(input_, options_, context_);
  if (!module.ok()) return module.status();
  module_ = *std::move(module);
  module_->setModuleIdentifier(input_.path);
  if (input_.kind == InputKind::kMlir || !input_.isFile) module_->setSourceFileName(input_.path);
  if (absl::Status status = applyMarks(input_.marks, *module_); !status.ok()) return status;
  auto target = chooseTarget(input_.path, module_->getTargetTriple().str(), options_);
  if (!target.ok()) return target.status();
  target_ = *std::move(target);
  absl::Status status = statusOf(prepareModule(*module_, *target_, options_.collector));
  return status.ok() ? prepareForLinking(*module_, options_.isShared) : status;
}

absl::Status Unit::add(MemoryBufferRef packed) {
  Linker::linkModules(*module_, cantFail(parseBitcodeFile(packed, context_)));
  return errors_.empty() ? absl::OkStatus() : failure(errors_);
}

void Unit::treatAsJoined() {
  module_->setSourceFileName(input_.path);
  if (options_.isShared && options_.emit != Emit::kBitcode) module_->setSemanticInterposition(true);
}

std::string Unit::collectorName() const {
  for (const Function &function : *module_) {
    if (function.hasGC()) return function.getGC();
  }
  const auto *name = dyn_cast_or_null<MDString>(module_->getModuleFlag(kCollectorFlag));
  if (name) return name->getString().str();
  const Description *collector = collectorOf(*module_);
  return collector ? collector->name : "";
}

bool Unit::isCompiled() const { return isLowered(*module_) || isPacked(*module_); }

bool Unit::isManaged() const { return collectorOf(*module_) || isPacked(*module_); }

std::string Unit::whyApart() const {
  if (!isManaged()) return isLowered(*module_) ? "it is lowered already" : "it has no managed code";
  if (usesRawReferences(*module_)) return "it uses llvm.gcroot";
  return namesSymbolsInAssembly(*module_) ? "its assembly may name a symbol" : "";
}

std::map<std::string, std::string> Unit::flags() const {
  SmallVector<Module::ModuleFlagEntry> entries;
  module_->getModuleFlagsMetadata(entries);
  std::map<std::string, std::string> flags;
  for (const Module::ModuleFlagEntry &entry : entries) {
    raw_string_ostream text(flags[entry.Key->getString().str()]);
    text << entry.Behavior;
    if (entry.Behavior <= Module::Override) entry.Val->print(text);
  }
  return flags;
}

bool Unit::definesMain() const {
  const GlobalValue *main = module_->getNamedValue("main");
  return main && !main->isDeclaration() && !main->hasLocalLinkage();
}

bool Unit::callsMlirSupport() const {
  static const Regex kNames(
      "^(_mlir_ciface_)?(mlirAsync|print[A-Z]|verifyMemref|memrefCopy$|nanoTime$|rtclock$|rt[sd]?"
      "rand$|"
      "shuffle$|stdSort[A-Z])");
  return any_of(*module_, [](const Function &function) {
    return function.isDeclaration() && kNames.match(function.getName());
  });
}

std::vector<Claim> Unit::stateClaims() {
  const Description *chosen = findCollector(options_.collector);
  bool isNative = !collectorOf(*module_) && !isCompiled();
  if (isNative && chosen && !chosen->hasStackTables()) return {};
  // The pipeline, too, finds the claims in the normal form.
  runPipeline(*module_, *target_, "tenure-normalize");
  return tenure::stateClaims(*module_);
}

absl::Status Unit::check() {
  runPipeline(*module_, *target_, "tenure-verify");
  return errors_.empty() ? absl::OkStatus() : failure(errors_);
}

bool Unit::keepsDebugInfo() const {
  auto *flag =
      mdconst::dyn_extract_or_null<ConstantInt>(module_->getModuleFlag(kKeepsDebugInfoFlag));
  if (options_.debugInfo) return true;
  return flag ? flag->isOne() : input_.kind == InputKind::kLlvm;
}

absl::Status Unit::runToPacked(bool optimizes) {
  bool keeps = keepsDebugInfo() && !module_->debug_compile_units().empty();
  module_->setModuleFlag(Module::Max, kKeepsDebugInfoFlag, keeps);
  if (!whyApart().empty() || (isPacked(*module_) && !optimizes)) return absl::OkStatus();
  std::string level = "<O" + std::to_string(options_.optimizationLevel) + ">";
  runPipeline(*module_, *target_, optimizes ? "thinlto-pre-link" + level : "tenure-prepare");
  return errors_.empty() ? absl::OkStatus() : failure(errors_);
}

// In a shared library, a file may inline its own functions, but not those of the others.
absl::StatusOr<std::string> Unit::pack() {
  absl::Status status = runToPacked(options_.isShared);
  if (!status.ok()) return status;
  return bitcodeOf(*module_);
}

absl::StatusOr<std::string> Unit::compileToLibrary() {
  absl::Status status = runToPacked(true);
  if (!status.ok()) return status;
  makeLibrary(*module_);
  return bitcodeOf(*module_);
}

absl::Status Unit::readLibraries() {
  std::vector<std::unique_ptr<MemoryBuffer>> files;
  std::vector<MemoryBufferRef> libraries;
  for (const std::string &path : options_.inlinedLibraries) {
    auto file = MemoryBuffer::getFile(path);
    if (!file) return failureIn(path, file.getError().message());
    libraries.push_back(*files.emplace_back(std::move(*file)));
  }
  if (libraries.empty() || options_.optimizationLevel == 0) return absl::OkStatus();
  if (absl::Status status = runToPacked(false); !status.ok()) return status;
  CrashGuard guard(libraries.size() == 1 ? options_.inlinedLibraries.front()
                                         : "one of the libraries to inline from");
  DecodingScope decoding(libraries.front());
  return statusOf(importLibraries(*module_, *target_, libraries));
}

absl::Status Unit::lower() {
  bool keeps = keepsDebugInfo();
  absl::Status status = readLibraries();
  if (status.ok()) status = statusOf(compilePreparedModule(*module_, *target_));
  if (!keeps) StripDebugInfo(*module_);
  return status;
}

absl::StatusOr<std::string> Unit::compile(Emit emit) {
  if (emit == Emit::kBitcode) return compileToLibrary();
  if (absl::Status status = lower(); !status.ok()) return status;

  SmallString<0> output;
  raw_svector_ostream stream(output);
  if (emit == Emit::kLlvm) {
    printLlvm(*module_, stream);
    return output.str().str();
  }
  checkBackendLimits(*module_);
  if (!errors_.empty()) return failure(errors_);
  if (size_t parts = emit == Emit::kObject ? countParts(*module_, options_) : 1; parts > 1)
    return emitInParts(*module_, parts, options_);
  emitCode(*module_, *target_,
           emit == Emit::kAssembly ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile,
           stream);
  if (!errors_.empty()) return failure(errors_);
  return output.str().str();
}

absl::StatusOr<std::string> Unit::tryForJit() {
  std::string bitcode = bitcodeOf(*module_), claims = writeClaims(stateClaims());
  absl::StatusOr<std::string> object = compile(Emit::kObject);
  return object.ok() ? claims + '\0' + bitcode : object;
}

}  // namespace tenure::driver
