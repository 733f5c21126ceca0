#include "capi/jit_runtime.h"

#include <dlfcn.h>

#include <mutex>

#include "collector/description_reader.h"
#include "collector/strategy.h"
#include "jit/host.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "transforms/ir/diagnostics.h"

// With this reference, a program that has a runtime exports the function even without -rdynamic. So
// it is refused, and not given a second heap.
#pragma weak tenure_register_image

namespace tenure::capi {
namespace {

using namespace llvm;

bool processHasRuntime() {
  return &tenure_register_image != nullptr || dlsym(RTLD_DEFAULT, "tenure_register_image");
}

// Its thread-locals take some of the static room that the loader keeps for such libraries.
Error loadRuntime(const std::string &driver, const Description &collector) {
  SmallString<128> path;
  if (std::error_code error = sys::fs::real_path(driver, path))
    return errorIn(driver, "cannot find Tenure's driver: " + error.message());
  std::string library = (sys::path::parent_path(sys::path::parent_path(path)) +
                         "/lib/tenure/jit/lib" + collector.runtime + ".so")
                            .str();
  if (dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL)) return Error::success();
  return errorIn("tenure", Twine("cannot load the runtime: ") + dlerror());
}

bool isSameDescription(StringRef one, StringRef other) {
  return expectedToStdOptional(json::parse(one)) == expectedToStdOptional(json::parse(other));
}

Expected<const Description *> findOrRegister(const TenureCompiler &settings) {
  // The program may have registered it already.
  const Description *known = findCollector(settings.collector);
  if (settings.description.empty()) return known;
  Expected<Description> given = parseDescription(settings.description, kDescriptionName);
  if (!given) return given.takeError();
  if (known && known->runtime == given->runtime &&
      memcmp(&known->tagging, &given->tagging, sizeof known->tagging) == 0 &&
      known->interiorPointersInHeap == given->interiorPointersInHeap) {
    return known;
  }
  return registerDescription(settings.description, kDescriptionName);
}

}  // namespace

Error provideRuntime(TenureCompiler &settings) {
  static std::mutex mutex;
  static auto &first = *new TenureCompiler();
  std::scoped_lock lock(mutex);
  if (!first.collector.empty() && settings.collector.empty()) {
    settings.collector = first.collector;
    settings.description = first.description;
  }
  if (settings.collector.empty()) settings.collector = jit::hostCollector();
  if (!first.collector.empty() && (first.collector != settings.collector ||
                                   !isSameDescription(first.description, settings.description))) {
    return errorIn(
        "tenure",
        "a process has one collector, and an earlier JIT chose " + quote(first.collector) +
            (first.collector == settings.collector ? " with another description"
                                                   : ", not " + quote(settings.collector)));
  }
  Expected<const Description *> collector = findOrRegister(settings);
  if (!collector) return collector.takeError();
  if (!*collector) return errorIn(kDescriptionName, "a JIT needs an allocation function");
  if (!processHasRuntime()) {
    if (Error error = loadRuntime(settings.driver, **collector)) return error;
    first = settings;  // It cannot be unloaded.
  }
  if (std::string why = jit::whyHostRefuses(**collector); !why.empty())
    return errorIn("tenure", why);
  first = settings;
  return Error::success();
}

}  // namespace tenure::capi
