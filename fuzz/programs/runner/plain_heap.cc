// Managed IR's operations as plain functions, on a heap that never collects. No part of Tenure is
// involved, so what a program prints here is what it should print.

#include <cxxabi.h>
#include <unwind.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

// reference.cc replaces each layout with one of these.
struct Layout {
  void *word;
  uint64_t fixedSize;
  uint64_t elementSize;
};

// No generated type needs more alignment than calloc gives.
struct Header {
  const Layout *layout;
  int64_t length;
};

#define OPERATION(symbol, declaration) \
  declaration __asm__(symbol);         \
  declaration

OPERATION("tenure.alloc", void *allocate(const Layout *layout, int64_t count)) {
  if (layout->elementSize == 0) count = 0;
  auto *header = static_cast<Header *>(
      calloc(1, sizeof(Header) + layout->fixedSize + count * layout->elementSize));
  *header = {layout, count};
  return header + 1;
}
OPERATION("tenure.alloc_block", void *allocateBlock(const Layout *layout, int64_t count)) {
  return allocate(layout, count);
}
OPERATION("tenure.free_block", void freeBlock(void * /*block*/)) {}
OPERATION("tenure.length", int64_t lengthOf(Header *object)) { return object[-1].length; }
OPERATION("tenure.layout", const Layout *layoutOf(Header *object)) { return object[-1].layout; }
OPERATION("tenure.word", void *wordOf(Header *object)) { return object[-1].layout->word; }
OPERATION("tenure.tag", uint64_t tag(uint64_t value)) { return value << 1 | 1; }
OPERATION("tenure.untag", int64_t untag(int64_t value)) { return value >> 1; }
OPERATION("tenure.is_immediate", bool isImmediate(uint64_t value)) { return value & 1; }
OPERATION("tenure.keep_alive", void keepAlive(void * /*object*/)) {}
OPERATION("tenure.safepoint", void poll()) {}
OPERATION("tenure_collect", void collect()) {}
OPERATION("tenure_pin", void *pin(void *object)) { return object; }
OPERATION("tenure_unpin", void unpin(void * /*object*/)) {}
OPERATION("tenure.pin", void *pinInSlot(void * /*slot*/, void *object)) { return object; }
OPERATION("tenure.unpin", void unpinSlot(void * /*slot*/)) {}
OPERATION("__llvm_memmove_element_unordered_atomic_8",
          void moveWords(void *to, const void *from, size_t size)) {
  memmove(to, from, size);
}

// No generated coroutine has a larger frame.
OPERATION("tenure.alloc_frame", void *allocateFrame()) { return calloc(1, 1 << 16); }
OPERATION("tenure.frame_handle", void *handleOf(void *frame)) { return frame; }

// The C++ library throws a reference as a long.
extern const char kLongType[] __asm__("_ZTIl");
_Unwind_Reason_Code cxxPersonality(int, _Unwind_Action, _Unwind_Exception_Class,
                                   _Unwind_Exception *,
                                   _Unwind_Context *) __asm__("__gxx_personality_v0");

OPERATION("tenure_throw", void throwReference(void *reference)) {
  auto *thrown = static_cast<void **>(abi::__cxa_allocate_exception(sizeof reference));
  *thrown = reference;
  abi::__cxa_throw(static_cast<void *>(thrown),
                   reinterpret_cast<std::type_info *>(const_cast<char *>(kLongType)), nullptr);
}
OPERATION("tenure_catch", void *catchReference(void *exception)) {
  void *reference = *static_cast<void **>(abi::__cxa_begin_catch(exception));
  abi::__cxa_end_catch();
  return reference;
}
OPERATION("tenure_personality",
          int personality(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                          _Unwind_Exception *exception, _Unwind_Context *context)) {
  return cxxPersonality(version, actions, kind, exception, context);
}
