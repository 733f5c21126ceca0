#include "capi/compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "collector/description_reader.h"
#include "collector/errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace tenure::capi {
namespace {

using namespace llvm;

// One of the driver's standard streams. It has no name, so nothing is left however the caller ends.
class Stream {
 public:
  Stream() {
    // A caller may have closed its own standard streams, whose numbers the child then takes.
    int first = memfd_create("tenure", MFD_CLOEXEC);
    descriptor_ = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
  }
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream() { close(descriptor_); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  std::error_code write(StringRef contents) const {
    std::error_code error;
    raw_fd_ostream stream(path(), error);
    if (error) return error;
    (stream << contents).flush();
    error = stream.error();
    stream.clear_error();
    return error;
  }

  std::string read() const {
    auto file = MemoryBuffer::getFile(path());
    return file ? (*file)->getBuffer().str() : "";
  }

 private:
  int descriptor_;
};

Expected<Source> copyOf(const TenureSource &given) {
  if (!given.name || !*given.name) return errorIn("tenure", "a source needs a name, such as a.ll");
  Source source = {given.name};
  if (given.contents)
    source.contents.emplace(static_cast<const char *>(given.contents), given.size);
  for (const TenureMark &mark : ArrayRef(given.marks, given.mark_count)) {
    if (mark.kind > TENURE_LEAF) return errorIn(given.name, "a mark's kind is no TenureMarkKind");
    source.marks.push_back({mark.kind, std::nullopt});
    if (mark.function) source.marks.back().function = mark.function;
  }
  return source;
}

// In an installation, this library is lib/libtenure-c.so.
std::string driverBesideLibrary() {
  Dl_info library = {};
  dladdr(reinterpret_cast<void *>(&driverBesideLibrary), &library);
  SmallString<128> path;
  std::ignore = sys::fs::real_path(library.dli_fname, path);
  return (sys::path::parent_path(sys::path::parent_path(path)) + "/bin/tenure").str();
}

// The loader's name for the library may be relative to the folder that is current now.
const std::string kOwnDriver = driverBesideLibrary();

TenureError *refuseFlag(StringRef flag, StringRef remedy) {
  return toResult(errorIn("tenure", "'" + flag + "' cannot be added as a flag; " + remedy));
}

}  // namespace

Expected<std::string> runDriver(const TenureCompiler &compiler, Request request,
                                ArrayRef<TenureSource> sources) {
  if (!compiler.collector.empty()) request.arguments.push_back("--collector=" + compiler.collector);
  append_range(request.arguments, compiler.flags);
  request.description = compiler.description;
  for (const TenureSource &given : sources) {
    Expected<Source> source = copyOf(given);
    if (!source) return source.takeError();
    request.sources.push_back(std::move(*source));
  }

  Stream input, output, messages;
  if (std::error_code error = input.write(encode(std::move(request))))
    return errorIn("tenure", "cannot write a request for the driver: " + error.message());
  std::string paths[] = {input.path(), output.path(), messages.path()}, problem;
  sys::ExecuteAndWait(compiler.driver, {compiler.driver, kServe}, std::nullopt,
                      {paths[0], paths[1], paths[2]}, 0, 0, &problem);
  std::string product = output.read(), printed = messages.read();
  if (StringRef(product).ends_with(kSuccess)) {
    Diagnostics(printed).sendTo(compiler.handler);
    product.resize(product.size() - kSuccess.size());
    return product;
  }
  if (StringRef(printed).contains("error: ")) return createStringError(Twine(printed));
  return errorIn(compiler.driver,
                 "Tenure's driver did not run to its end: " + problem + "\n" + printed);
}

}  // namespace tenure::capi

using namespace tenure;
using namespace tenure::capi;

TenureCompiler *tenure_create_compiler(const char *driver) {
  llvm::SmallString<128> path(driver ? driver : kOwnDriver);
  std::ignore = llvm::sys::fs::make_absolute(path);
  return new TenureCompiler{.driver = path.str().str()};
}

void tenure_destroy_compiler(TenureCompiler *compiler) { delete compiler; }

TenureError *tenure_add_flag(TenureCompiler *compiler, const char *flag) {
  llvm::StringRef word = flag;
  if (!word.starts_with("-") || llvm::is_contained({"-", "--", "-h", "--help"}, word))
    return refuseFlag(word, "it is not an option of a build");
  if (word.starts_with("--collector"))
    return refuseFlag(word, "choose or describe the collector instead");
  if (word.starts_with("-o") || word.starts_with("--emit"))
    return refuseFlag(word, "each build names its own output");
  if (llvm::is_contained({"-D", "-I", "-L", "-U", "-l", "-isystem", "--clang-flag", "--depfile",
                          "--inline-from", "--target", "-Rpass", "-Rpass-missed"},
                         word)) {
    return refuseFlag(word, "write its value in the same word, as in -Iinclude or --target=TRIPLE");
  }
  compiler->flags.emplace_back(flag);
  return nullptr;
}

TenureError *tenure_choose_collector(TenureCompiler *compiler, const char *name) {
  if (!llvm::is_contained(
          {generationalDescription().name, checkedDescription().name, boehmDescription().name},
          name)) {
    return toResult(errorIn("tenure", "no collector is named '" + llvm::Twine(name) +
                                          "'; use tenure, tenure-checked or tenure-boehm"));
  }
  compiler->collector = name;
  compiler->description.clear();
  return nullptr;
}

TenureError *tenure_describe_collector(TenureCompiler *compiler, const char *json) {
  llvm::Expected<Description> description = parseDescription(json, kDescriptionName);
  if (!description) return toResult(description.takeError());
  compiler->collector = description->name;
  compiler->description = json;
  return nullptr;
}

void tenure_set_diagnostic_handler(TenureCompiler *compiler, TenureDiagnosticHandler *handler,
                                   void *context) {
  compiler->handler = {handler, context};
}

TenureError *tenure_check(const TenureCompiler *compiler, const TenureSource *sources,
                          size_t count) {
  return toResult(runDriver(*compiler, {{"check"}}, {sources, count}).takeError(),
                  compiler->handler);
}

TenureError *tenure_build(const TenureCompiler *compiler, const TenureSource *sources, size_t count,
                          TenureEmit emit, const char *output) {
  constexpr const char *kFlags[] = {"--emit=exe", "-shared",     "--emit=obj",
                                    "--emit=asm", "--emit=llvm", "--emit=bc"};
  if (emit > TENURE_EMIT_BITCODE) return toResult(errorIn("tenure", "that is no TenureEmit"));
  if (!output || !*output) return toResult(errorIn("tenure", "a build needs an output file"));
  std::string path = llvm::sys::path::is_absolute(output) ? output : "./" + std::string(output);
  Request request = {{"build", kFlags[emit], "-o", path}};
  return toResult(runDriver(*compiler, std::move(request), {sources, count}).takeError(),
                  compiler->handler);
}
