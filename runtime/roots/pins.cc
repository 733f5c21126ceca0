#include "runtime/roots/pins.h"

#include <pthread.h>

#include "runtime/support/keep_errno.h"
#include "runtime/tenure.h"

namespace tenure {
namespace {

// Not the world's lock: waiting for that would let the object move before it is pinned. No thread
// stops for a collection while it holds this one.
pthread_mutex_t pinMutex = PTHREAD_MUTEX_INITIALIZER;
constinit Vector<Word> pins;

}  // namespace

void copyHeldPins(Vector<Word> &copy) {
  copy.clear();
  pthread_mutex_lock(&pinMutex);
  for (Word pin : pins) copy.push(pin);
  pthread_mutex_unlock(&pinMutex);
}

}  // namespace tenure

using namespace tenure;

void *tenure_pin(void *reference) {
  KeepErrno keepErrno;
  pthread_mutex_lock(&pinMutex);
  pins.push(addressOf(reference));
  pthread_mutex_unlock(&pinMutex);
  return reference;
}

void tenure_unpin(void *address) {
  pthread_mutex_lock(&pinMutex);
  // Pins mostly nest, so the newest is the likeliest.
  Word *pin = pins.end();
  do {
    if (pin == pins.begin()) fatal("tenure_unpin(%p) matches no tenure_pin", address);
  } while (*--pin != addressOf(address));
  pins.removeUnordered(pin);
  pthread_mutex_unlock(&pinMutex);
}
