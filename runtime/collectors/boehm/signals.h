// Keeping every thread within reach of the two signals with which Boehm's collector stops and
// restarts it.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_SIGNALS_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_SIGNALS_H_

namespace tenure::boehm {

// Call it once the library has installed its handlers.
void watchSuspensions();

// A thread may have inherited a mask that blocks them.
void unblockCollectorSignals();

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_SIGNALS_H_
