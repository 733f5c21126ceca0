#include "tools/driver/files.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/driver/errors.h"
#include "tools/input_text.h"

namespace tenure::driver {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

absl::StatusOr<InputKind> kindOf(const std::string &path) {
  StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".mlir" || extension == ".mlirbc") return InputKind::kMlir;
  if (extension == ".ll" || extension == ".bc") return InputKind::kLlvm;
  if (extension == ".o") return InputKind::kObject;
  if (extension == ".c") return InputKind::kC;
  if (extension == ".cc" || extension == ".cpp" || extension == ".cxx") return InputKind::kCxx;
  return failureIn(path,
                   "an input's name ends in .c, .cc, .cpp, .mlir, .mlirbc, .ll, .bc or .o; name a "
                   "library with -L and -l");
}

// Closing reports what a file system has put off, such as a full quota.
std::error_code writeAndClose(llvm::raw_fd_ostream &stream, std::string_view contents) {
  ScopedDisposition limit(SIGXFSZ, SIG_IGN);
  stream << contents;
  stream.close();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code writeCopyOf(int descriptor, std::string_view contents) {
  int copy = dup(descriptor);
  if (copy < 0) return llvm::errnoAsErrorCode();
  llvm::raw_fd_ostream stream(copy, true);
  return writeAndClose(stream, contents);
}

// Returns the mask as it was.
sigset_t holdSignals() {
  sigset_t held, before;
  sigfillset(&held);
  sigdelset(&held, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &held, &before);
  return before;
}

// Whether it is written to, rather than replaced.
bool isStream(const std::string &path) {
  return path == "-" || (fs::exists(path) && !fs::is_regular_file(path));
}

std::error_code writeStream(const Output &output) {
  if (output.path == "-") return writeCopyOf(STDOUT_FILENO, output.contents);
  std::error_code error;
  llvm::raw_fd_ostream stream(output.path, error);
  return error ? error : writeAndClose(stream, output.contents);
}

// Writes a new file beside the output, and sets `draft` to its path once it exists. LLVM's own
// functions for this would replace each '%' of the folder's name.
std::error_code writeDraft(const Output &output, std::string &draft) {
  std::string path = std::filesystem::path(output.path).replace_filename(".tenure-XXXXXX");
  Descriptor file(mkstemp(path.data()));
  if (file.get() < 0) return llvm::errnoAsErrorCode();
  draft = path;
  unsigned mode = fs::all_read | fs::all_write | (output.isExecutable ? fs::all_exe : fs::no_perms);
  fchmod(file.get(), mode & ~fs::getUmask());
  return writeCopyOf(file.get(), output.contents);
}

absl::Status statusOfWriting(const Output &output, std::error_code error) {
  return error ? failureIn(output.path, "cannot write: ", error.message()) : absl::OkStatus();
}

// Two outputs may not exist yet.
bool isSamePlace(const std::string &one, const std::string &other) {
  std::error_code error;
  auto resolve = [&](const std::string &path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  return resolve(one) == resolve(other) && !error;
}

}  // namespace

absl::StatusOr<Input> readInput(const capi::Source &source) {
  const std::string &path = source.name;
  if (std::error_code error = fs::access(path, fs::AccessMode::Exist); error && !source.contents) {
    bool looksLikeFile = llvm::sys::path::has_extension(path);
    return failureIn(path, error.message(),
                     looksLikeFile ? "" : "; a program's arguments go after --");
  }
  absl::StatusOr<InputKind> kind = kindOf(path);
  if (!kind.ok()) return kind.status();
  auto file = source.contents ? llvm::MemoryBuffer::getMemBuffer(*source.contents, path)
                              : llvm::MemoryBuffer::getFile(path);
  if (!file) return failureIn(path, file.getError().message());

  // clang's -flto writes bitcode under an object's name.
  if (*kind == InputKind::kObject &&
      llvm::identify_magic((*file)->getBuffer()) == llvm::file_magic::bitcode)
    kind = InputKind::kLlvm;
  if (*kind != InputKind::kLlvm && !source.marks.empty())
    return failureIn(path, "only LLVM IR takes marks; write the attributes in the source");
  if (*kind != InputKind::kLlvm && *kind != InputKind::kMlir)
    return Input{path, *kind, std::move(*file), !source.contents};
  llvm::Expected<StringRef> text =
      checkedInput(**file, *kind == InputKind::kMlir ? Language::kMlir : Language::kLlvm);
  if (!text) return failure(llvm::toString(text.takeError()));
  if (text->size() != (*file)->getBufferSize())
    *file = llvm::MemoryBuffer::getMemBufferCopy(*text, path);
  return Input{path, *kind, std::move(*file), !source.contents, source.marks};
}

absl::StatusOr<Descriptor> createTemporaryFile(std::string_view contents) {
  llvm::SmallString<128> folder;
  llvm::sys::path::system_temp_directory(true, folder);
  std::string path = (folder + "/tenure-XXXXXX").str();
  sigset_t before = holdSignals();
  Descriptor file(mkstemp(path.data()));
  std::error_code error = file.get() < 0 ? llvm::errnoAsErrorCode() : fs::remove(path);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!error) error = writeCopyOf(file.get(), contents);
  if (!error) return file;
  return failureIn(folder.str(), "cannot write a temporary file: ", error.message(),
                   "; set TMPDIR");
}

absl::Status checkOverwrites(const Words &outputs, const Words &inputs) {
  for (const std::string &output : outputs) {
    if (isStream(output)) continue;
    for (const std::string &input : inputs) {
      if (fs::equivalent(input, output)) {
        return failureIn(input, "the output would overwrite this input; give it another name");
      }
    }
    if (&output != &outputs.front() && isSamePlace(output, outputs.front())) {
      return failureIn(output, "two outputs would be this one file; give one another name");
    }
  }
  return absl::OkStatus();
}

absl::Status writeOutputs(const std::vector<Output> &outputs) {
  std::vector<std::pair<const Output *, std::string>> drafts;
  absl::Status status;
  for (const Output &output : outputs) {
    if (isStream(output.path)) {
      status.Update(statusOfWriting(output, writeStream(output)));
    } else {
      drafts.emplace_back(&output, "");
    }
  }
  if (drafts.empty() || !status.ok()) return status;
  holdSignals();
  for (auto &[output, draft] : drafts)
    status.Update(statusOfWriting(*output, writeDraft(*output, draft)));
  for (auto &[output, draft] : drafts) {
    if (status.ok()) status = statusOfWriting(*output, fs::rename(draft, output->path));
    if (!status.ok()) std::ignore = fs::remove(draft);
  }
  return status;
}

}  // namespace tenure::driver
