#include "fuzz/support/llvm_support.h"

#include "fuzz/support/harness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "translate/llvm_io.h"

// LLVM's headers poison memory that its prebuilt libraries then use without a word to ASan.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0";
}

// They also keep memory until the process ends. An option would yield to OSS-Fuzz's ASAN_OPTIONS.
extern "C" int __lsan_is_turned_off() { return 1; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tenure::fuzz {

LlvmContext::LlvmContext() {
  setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *info, void *errors) {
        if (info->getSeverity() != llvm::DS_Error) return;
        llvm::raw_string_ostream out(*static_cast<std::string *>(errors));
        llvm::DiagnosticPrinterRawOStream printer(out);
        info->print(printer);
        out << "\n";
      },
      &errors);
}

std::unique_ptr<llvm::Module> LlvmContext::read(const std::string &input) {
  auto module = readLlvm({input, "input"}, *this);
  if (!module) fail("this IR cannot be read: ", llvm::toString(module.takeError()));
  return std::move(*module);
}

std::string textOf(llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printLlvm(module, out);
  return text;
}

std::string bitcodeOf(const llvm::Module &module) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(module, out);
  return bytes;
}

void requireValid(llvm::Module &module) {
  llvm::Error error = verifyLlvm(module);
  if (!error) return;
  show("the invalid IR", textOf(module));
  fail("the result is invalid: ", llvm::toString(std::move(error)));
}

std::string quoted(llvm::StringRef bytes) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::printEscapedString(bytes, out);
  return '"' + text + '"';
}

const Platform &fuzzedPlatform() {
  const char *name = getenv("TENURE_FUZZ_TARGET");
  const Platform *found =
      name ? findPlatform(llvm::Triple(llvm::Triple::normalize(name))) : &hostPlatform();
  require(found != nullptr, "TENURE_FUZZ_TARGET names no platform");
  return *found;
}

}  // namespace tenure::fuzz
