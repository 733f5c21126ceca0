#include "runtime/threads/world.h"

[[gnu::tls_model("initial-exec")]] __thread TenureThread tenure_thread = {
    .exit_frame = TENURE_NO_MANAGED_FRAMES};

namespace tenure {

[[gnu::tls_model("initial-exec")]] constinit thread_local Mutator currentMutator;

constinit Mutex tableMutex;
constinit Mutex pinMutex;
constinit Mutex blockMutex;

}  // namespace tenure
