// How the C API asks the driver for work. LLVM ends the process on some bad input and crashes on
// other, so the work is done in a process that is not the caller's.
//
// `tenure --serve` reads one request from its standard input. It prints its diagnostics to standard
// error, and if it succeeds, ends its standard output with kSuccess: the caller's process may
// ignore SIGCHLD, and then sees no exit status.

#ifndef TENURE_CAPI_REQUEST_H_
#define TENURE_CAPI_REQUEST_H_

#include <optional>
#include <string>
#include <vector>

#include "capi/tenure_compiler.h"
#include "llvm/ADT/StringRef.h"

namespace tenure::capi {

inline constexpr llvm::StringLiteral kServe = "--serve";
inline constexpr llvm::StringLiteral kSuccess = "\ntenure: done\n";

// In errors, this stands for the file of a description that is given as text.
inline constexpr llvm::StringLiteral kDescriptionName = "<collector description>";

struct Mark {
  TenureMarkKind kind = TENURE_MANAGED;
  std::optional<std::string> function;
};

struct Source {
  std::string name;
  std::optional<std::string> contents = {};  // Without them, it is a file.
  std::vector<Mark> marks = {};
};

struct Request {
  std::vector<std::string> arguments;  // The command line, without the inputs.
  std::vector<Source> sources;
  std::string description;  // Of a collector to register, or empty.
  // The output is then the one source's claims, a null character, and its module as bitcode.
  bool isForJit = false;
};

std::string encode(Request request);

// Nothing if another release encoded it.
std::optional<Request> decode(llvm::StringRef bytes);

}  // namespace tenure::capi

#endif  // TENURE_CAPI_REQUEST_H_
