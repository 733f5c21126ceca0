// tenure_add_finalizer, and the refusal to link a program that would never run its finalizers.
//
// The function has a companion section, which the linker keeps or drops with it and which is never
// loaded. It holds the end of TENURE_RUNNER_SECTION less one, as an unsigned 32-bit number. That
// section is one byte at address 0, and is likewise a companion of tenure_run_finalizers. Without
// it the weak symbol is 0, and the number overflows. Each linker's report of an overflow names the
// section that it is in, so the name is the message.
//
// A weak reference takes no member from an archive, and one to a section's end does not save that
// section from --gc-sections.

#include "runtime/references/finalizers.h"
#include "runtime/references/trace_functions.h"

using namespace tenure;

void tenure_add_finalizer(TenureRef object, TenureFinalizer *finalizer, void *context) {
  asm(".weak __stop_" TENURE_RUNNER_SECTION "\n.hidden __stop_" TENURE_RUNNER_SECTION
      "\n.pushsection \"this program adds finalizers and nothing runs them: call "
      "tenure_run_finalizers or tenure_start_finalizer_thread\", \"o\", %progbits, "
      "tenure_add_finalizer\n"
      ".long __stop_" TENURE_RUNNER_SECTION " - 1\n.popsection");
  if (!finalizer) fatal("tenure_add_finalizer is given no function");
  ServiceLock lock;
  addFinalizer({addressOf(object), finalizer, context});
}
