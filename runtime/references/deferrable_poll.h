// A poll at a point that the optimizer has not seen.

#ifndef TENURE_RUNTIME_REFERENCES_DEFERRABLE_POLL_H_
#define TENURE_RUNTIME_REFERENCES_DEFERRABLE_POLL_H_

namespace tenure {

// tenure_deferrable_poll, for the runtime's own loops. `frame` is as for a WorldLock.
void pollDeferrably(const void *frame);

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_DEFERRABLE_POLL_H_
