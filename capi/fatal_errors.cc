// LLVM cannot unwind, and its IR has links to objects on the stack of a pass. So after a fatal
// error the thread sleeps for good, and that stack stays valid while the caller destroys the
// module.

#include "capi/fatal_errors.h"

#include <unistd.h>

#include <future>
#include <mutex>

#include "capi/memory_limit.h"
#include "collector/errors.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/thread.h"

namespace tenure::capi {
namespace {

using namespace llvm;

// The reason of a fatal error, or nothing once the work has returned.
using Outcome = std::promise<std::optional<std::string>>;

thread_local Outcome *outcome = nullptr;

void onFatalError(void * /*context*/, const char *reason, bool /*isCrash*/) {
  if (!outcome) {
    errs() << "LLVM ERROR: " << reason << "\n";
    return;
  }
  outcome->set_value(reason);
  for (;;) pause();
}

// The handler is the process's.
void countCatchers(int change) {
  static std::mutex mutex;
  static int count = 0;
  std::scoped_lock lock(mutex);
  if (count == 0) install_fatal_error_handler(onFatalError);
  count += change;
  if (count == 0) remove_fatal_error_handler();
}

}  // namespace

Error catchFatalErrors(const std::string &location, function_ref<Error()> work) {
  auto promised = std::make_shared<Outcome>();
  auto ended = promised->get_future();
  Error result = Error::success();
  countCatchers(1);
  llvm::thread worker(std::make_optional(deepStackSize()), [&result, work, promised] {
    outcome = promised.get();
    result = joinErrors(std::move(result), work());
    outcome->set_value(std::nullopt);
  });
  std::optional<std::string> reason = ended.get();
  countCatchers(-1);
  reason ? worker.detach() : worker.join();
  return reason ? joinErrors(std::move(result), errorIn(location, *reason)) : std::move(result);
}

}  // namespace tenure::capi
