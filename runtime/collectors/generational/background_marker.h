// A thread that marks beside the program, on a processor that the program leaves free.
//
// It only saves the program the slices: a marking still begins and ends in pauses, and the pacer
// has the program mark too if this thread falls behind. The thread ends when it runs out of work,
// and a later pause may start another.
//
// It reads objects while the program writes them. write_barrier.h says why nothing is lost. All
// else that it reads is either fixed while the object lives, or changes only under a Hold.

#ifndef TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_
#define TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_

#include <pthread.h>

#include <atomic>

#include "runtime/collectors/generational/marker.h"

namespace tenure {

// All its functions need the world's lock.
class BackgroundMarker {
 public:
  constexpr explicit BackgroundMarker(Marker &marker) : marker_(marker) {}

  // Keeps the thread between two batches for its lifetime. The marker is then the holder's.
  class Hold {
   public:
    explicit Hold(BackgroundMarker &owner);
    Hold(const Hold &) = delete;
    ~Hold();

   private:
    BackgroundMarker &owner_;
  };

  // Says whether the thread goes on after the Hold, or is started.
  void setWanted(const Hold &hold, bool isWanted);

  // Ends the thread, and waits for that.
  void stop();

  // If not, the marker is the caller's with no Hold.
  bool isRunning() const { return isRunning_.load(std::memory_order_acquire); }

  // What it has marked since the last call.
  size_t takeMarkedBytes() { return markedBytes_.exchange(0, std::memory_order_relaxed); }

 private:
  void start();
  void run();
  bool markBatch();

  Marker &marker_;
  pthread_mutex_t batch_ = PTHREAD_MUTEX_INITIALIZER;
  // A Hold takes this first, so that the thread cannot start one batch after another meanwhile.
  pthread_mutex_t turnstile_ = PTHREAD_MUTEX_INITIALIZER;
  bool isWanted_ = false;
  pthread_t thread_ = {};  // Good only in a Hold, while it is running.
  int avoidedProcessor_ = -1;
  std::atomic<bool> isRunning_ = false;
  std::atomic<size_t> markedBytes_ = 0;
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_COLLECTORS_GENERATIONAL_BACKGROUND_MARKER_H_
