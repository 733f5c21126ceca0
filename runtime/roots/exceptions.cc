// Exceptions that carry one reference, for front ends that have no C++ library.

#include <unwind.h>

#include <cstdlib>

#include "collector/abi.h"
#include "runtime/base/fatal.h"
#include "runtime/base/vector.h"
#include "runtime/platform/landing_pads.h"

namespace tenure {
namespace {

constexpr _Unwind_Exception_Class kClass = 0x5445'4e55'5245'4600;  // "TENUREF"

struct Exception {
  _Unwind_Exception header;
  void *reference;
};

void destroy(_Unwind_Reason_Code /*reason*/, _Unwind_Exception *header) {
  tenure_remove_root(static_cast<void *>(&reinterpret_cast<Exception *>(header)->reference));
  free(header);
}

}  // namespace
}  // namespace tenure

using namespace tenure;

void tenure_throw(void *reference) {
  auto *exception = allocateZeroed<Exception>();
  exception->header.exception_class = kClass;
  exception->header.exception_cleanup = destroy;
  exception->reference = reference;
  tenure_add_root(static_cast<void *>(&exception->reference), sizeof reference, nullptr);
  _Unwind_RaiseException(&exception->header);
  fatal("an exception is thrown, and nothing catches it");
}

void *tenure_catch(void *exception) {
  auto *header = static_cast<_Unwind_Exception *>(exception);
  if (header->exception_class != kClass) _Unwind_Resume(header);
  void *reference = static_cast<Exception *>(exception)->reference;
  _Unwind_DeleteException(header);
  return reference;
}

// Inlining merges cleanups with handlers, so another language's exception enters every landing pad.
int tenure_personality(int /*version*/, int actions, uint64_t kind, void *exception,
                       void *context) {
  auto *frame = static_cast<_Unwind_Context *>(context);
  LandingPad pad = findLandingPad(frame);
  if (pad.address == 0) return _URC_CONTINUE_UNWIND;
  if (actions & _UA_SEARCH_PHASE)
    return pad.selector != 0 && kind == kClass ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
  enterLandingPad(frame, pad, exception);
  return _URC_INSTALL_CONTEXT;
}
