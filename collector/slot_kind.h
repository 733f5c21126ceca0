// What a word of memory holds, for the compiler and the runtime alike.

#ifndef TENURE_COLLECTOR_SLOT_KIND_H_
#define TENURE_COLLECTOR_SLOT_KIND_H_

namespace tenure {

// A visitor of slots never gets kData.
enum class SlotKind {
  kReference,  // Null, an immediate, or the start of an object.
  kInterior,   // It may point into an object, or just past it.
  kData,
  kAmbiguous,  // Any bits. What they point into must stay in place.
  kGuarded,    // A NaN box or a variant's payload: it points into an object if its guard holds.
};

// Whether a slot of this kind may be read and written as an integer.
inline bool isWord(SlotKind kind) { return kind > SlotKind::kData; }

}  // namespace tenure

#endif  // TENURE_COLLECTOR_SLOT_KIND_H_
