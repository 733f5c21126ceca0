#include "tools/driver/threads.h"

#include <atomic>

#include "absl/strings/str_join.h"
#include "capi/memory_limit.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"
#include "tools/driver/system.h"

namespace tenure::driver {
namespace {

thread_local llvm::raw_ostream *warningsOfJob = nullptr;

}  // namespace

llvm::raw_ostream &warnings() { return warningsOfJob ? *warningsOfJob : llvm::errs(); }

absl::Status runJobs(size_t count, llvm::function_ref<absl::Status(size_t)> job) {
  size_t cores =
      memoryLimit() == RLIM_INFINITY ? llvm::hardware_concurrency().compute_thread_count() : 1;
  // The jobs' own changes of it would overlap.
  ScopedDisposition waitable(SIGCHLD, SIG_DFL);
  std::vector<absl::Status> statuses(count);
  std::vector<std::string> printed(count);
  std::atomic<size_t> next = 0;
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min(count, cores)) {
    threads.emplace_back(std::make_optional(deepStackSize()), [&] {
      for (size_t index = next++; index < count; index = next++) {
        llvm::raw_string_ostream stream(printed[index]);
        warningsOfJob = &stream;
        statuses[index] = job(index);
        warningsOfJob = nullptr;
      }
    });
  }
  for (llvm::thread &thread : threads) thread.join();

  for (const std::string &text : printed) warnings() << text;
  std::erase_if(statuses, [](const absl::Status &status) { return status.ok(); });
  if (statuses.empty()) return absl::OkStatus();
  bool hasCrashed = std::ranges::any_of(statuses, absl::IsInternal);
  return {hasCrashed ? absl::StatusCode::kInternal : absl::StatusCode::kInvalidArgument,
          absl::StrJoin(statuses, "\n", [](std::string *text, const absl::Status &status) {
            text->append(status.message());
          })};
}

}  // namespace tenure::driver
