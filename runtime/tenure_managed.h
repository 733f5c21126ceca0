// The part of <tenure.h> that needs the clang plugin. Include that, and not this.
//
// Names that end in an underscore are private. The plugin knows some of them.

#ifndef TENURE_MANAGED_H_
#define TENURE_MANAGED_H_

// Functions --------------------------------------------------------------------------------------

// Every function that handles a reference has this.
#define TENURE_GC __attribute__((gc("tenure")))

// Or it is declared between these two, which go after any #include...
#define TENURE_GC_BEGIN \
  _Pragma("clang attribute tenure.push(__attribute__((gc(\"tenure\"))), apply_to = function)")
#define TENURE_GC_END _Pragma("clang attribute tenure.pop")

// ...or it is defined after `TENURE_GC_FILE;`, in the same file.
#define TENURE_GC_FILE extern char tenure_managed_file_

// The function never collects or blocks, so a call to it costs no more than in plain C.
#define TENURE_LEAF __attribute__((gc_leaf))

// The function is native code. It gets its reference arguments as addresses, pinned for the call.
#define TENURE_NATIVE __attribute__((gc_native))

// Types ------------------------------------------------------------------------------------------

// On a global, this makes a static object: one that has a reference, and never moves or dies.
#define TENURE_STATIC __attribute__((address_space(1)))

#define TENURE_REF(...) __typeof__(__typeof__(__VA_ARGS__) TENURE_STATIC *)

// A slot for the heap or a global whose member `at` may point into an object, or just past its end.
// Initialize it by that name: {.at = pointer}.
#define TENURE_INTERIOR(...)                                   \
  struct {                                                     \
    __extension__ TENURE_REF(__VA_ARGS__) tenure_interior_[0]; \
    TENURE_REF(__VA_ARGS__) at;                                \
  }

// After a member of a union: it is the one in use while the field `tag` of the struct around the
// union has one of these values. Give it to each member that holds references, or to none.
#define TENURE_WHEN(tag, ...) __attribute__((annotate("tenure.when:" #tag, __VA_ARGS__)))

// Unsigned 64-bit types, each for a typedef. A value of the first is a reference, in its low 48
// bits, if (value & mask) == pattern. A value of the second may be one, whatever its other bits.
#define TENURE_BOXED(mask, pattern) TENURE_WORD_TYPE_(__COUNTER__, "tenure.boxed", mask, pattern)
#define TENURE_AMBIGUOUS TENURE_WORD_TYPE_(__COUNTER__, "tenure.ambiguous")

// Objects. All are zeroed ------------------------------------------------------------------------

#define TENURE_NEW(...) ((TENURE_REF(__VA_ARGS__))tenure_alloc_(TENURE_LAYOUT_(__VA_ARGS__), 0))

// A reference to the first of `count` elements.
#define TENURE_NEW_ARRAY(T, count) \
  ((TENURE_REF(T))tenure_alloc_(TENURE_LAYOUT_(__typeof__(T)[]), (long)(count)))

// `T` ends in a flexible array member, which gets `count` elements.
#define TENURE_NEW_FLEXIBLE(T, count) \
  ((TENURE_REF(T))tenure_alloc_(TENURE_LAYOUT_NAMED_(tenure_flexible_layout_, 0, T), (long)(count)))

// An object whose layout has the language's `word`: a constant integer, or the address of a global
// or a function. `count` is that of an array type `E[]`, and otherwise 0.
#define TENURE_NEW_WITH_WORD(T, word, count) \
  tenure_alloc_(TENURE_LAYOUT_NAMED_(tenure_layout_, word, T), (long)(count))

// Memory of no known type, as from malloc: `size` bytes in which every word is ambiguous.
#define TENURE_NEW_WORDS(size) tenure_alloc_(TENURE_WORDS_LAYOUT, (long)TENURE_WORD_COUNT(size))
#define TENURE_WORDS_LAYOUT TENURE_LAYOUT(union tenure_any_word_[])
#define TENURE_WORD_COUNT(size) (((__SIZE_TYPE__)(size) + 7) / 8)

// As realloc does, this gives an array of `count` elements that starts with those of `array`, which
// may be null. The rest are zeroed, and the old array is unchanged.
#define TENURE_RESIZE(array, count)                                                 \
  __extension__({                                                                   \
    typedef __typeof_unqual__(*(array)) tenure_resized_;                            \
    (TENURE_REF(tenure_resized_))                                                   \
        tenure_resize((TenureRef)(array), TENURE_LAYOUT(tenure_resized_[]), count); \
  })

// As strdup and strndup, but the copy is an array in the heap.
#define TENURE_STRDUP(text) TENURE_STRNDUP(text, __SIZE_MAX__)
#define TENURE_STRNDUP(text, limit)                                              \
  __extension__({                                                                \
    TENURE_REF(const char) tenure_text_ = (text);                                \
    __SIZE_TYPE__ tenure_letters_ = tenure_strnlen_(tenure_text_, limit);        \
    TENURE_REF(char) tenure_twin_ = TENURE_NEW_ARRAY(char, tenure_letters_ + 1); \
    __builtin_memcpy(tenure_twin_, tenure_text_, tenure_letters_);               \
    tenure_twin_;                                                                \
  })

// That count, as a long, from the start of an object. It is 0 for any other object.
#define TENURE_LENGTH(reference) tenure_length_(reference)

// The layout of the objects that TENURE_NEW(T) makes in this file. `T[]` gives that of
// TENURE_NEW_ARRAY.
#define TENURE_LAYOUT(...) ((const TenureLayout *)TENURE_LAYOUT_(__VA_ARGS__))

// The language's word of the object's layout.
#define TENURE_WORD(reference) tenure_word_(reference)

// A raw pointer to `count` elements outside the heap, which are roots until tenure_free_block.
#define TENURE_NEW_BLOCK(T, count) \
  ((__typeof__(T) *)tenure_alloc_block_(TENURE_LAYOUT_(__typeof__(T)[]), (long)(count)))

// Copies `count` elements. Each side is a reference or a raw pointer, and they may overlap.
#define TENURE_COPY(to, from, count)                                                         \
  __extension__({                                                                            \
    _Static_assert(TENURE_SAME_TYPE_(*(to), *(from)), "TENURE_COPY needs one element type"); \
    (void)__builtin_memmove(&*(to), &*(from), (__SIZE_TYPE__)(count) * sizeof *(to));        \
  })

// Stores `value` in `count` elements.
#define TENURE_FILL(to, value, count)                                     \
  __extension__({                                                         \
    __auto_type tenure_to_ = (to);                                        \
    typedef __typeof_unqual__(*tenure_to_) tenure_element_;               \
    tenure_element_ tenure_value_ = (value);                              \
    long tenure_count_ = (long)(count);                                   \
    for (long tenure_at_ = 0; tenure_at_ < tenure_count_; tenure_at_++) { \
      TENURE_ASSIGN_(tenure_to_[tenure_at_], tenure_value_);              \
    }                                                                     \
  })

// qsort, for an array in the heap whose elements hold references.
#define TENURE_SORT(array, count, compare)                                                   \
  __extension__({                                                                            \
    __auto_type tenure_array_ = (array);                                                     \
    __SIZE_TYPE__ tenure_size_ = (count);                                                    \
    typedef __typeof_unqual__(*tenure_array_) tenure_element_;                               \
    tenure_element_ *tenure_sorted_ = TENURE_NEW_BLOCK(tenure_element_, tenure_size_);       \
    __builtin_memmove(tenure_sorted_, tenure_array_, tenure_size_ * sizeof *tenure_sorted_); \
    tenure_sort_(tenure_sorted_, tenure_size_, sizeof *tenure_sorted_, compare);             \
    __builtin_memmove(tenure_array_, tenure_sorted_, tenure_size_ * sizeof *tenure_sorted_); \
    tenure_free_block(tenure_sorted_);                                                       \
  })

// Immediates: integers of 63 bits in the place of references -------------------------------------

#define TENURE_TAG(T, integer) ((TENURE_REF(T))tenure_tag_(integer))
#define TENURE_UNTAG(reference) tenure_untag_(reference)
#define TENURE_IS_IMMEDIATE(reference) tenure_is_immediate_(reference)

// The collector ----------------------------------------------------------------------------------

// Declares `name`, a raw pointer to what `reference` points to. It is good until its scope ends,
// in whatever way.
#define TENURE_PIN(name, reference)                                         \
  typedef __typeof_unqual__(*(reference)) tenure_pinned_##name;             \
  void *tenure_pin_##name __attribute__((cleanup(tenure_unpin_), nodebug)); \
  tenure_pinned_##name *const name =                                        \
      (tenure_pinned_##name *)tenure_scoped_pin_(&tenure_pin_##name, reference)

// The same raw pointer, but good until it is given to tenure_unpin. It keeps its object alive.
#define TENURE_COUNTED_PIN(reference) ((__typeof_unqual__(*(reference)) *)tenure_pin_(reference))

// The raw pointer in a reference that leads outside the heap. Any other ends the program.
#define TENURE_RAW(reference) tenure_raw_((TenureRef)(reference))

// free, for a reference that may lead to memory from malloc. It leaves an object to the collector.
#define TENURE_FREE(reference) tenure_free_((TenureRef)(reference))

// The object stays alive up to here, even if it is not used again.
#define TENURE_KEEP_ALIVE(reference) tenure_keep_alive_(reference)

#ifdef __cplusplus
extern "C" {
#endif

#define TENURE_OPERATION_(name) __asm__(name) __attribute__((nothrow))
#define TENURE_ANY_ const volatile void TENURE_STATIC *

// Lets another thread's collection go ahead. The compiler adds these to loops and recursion.
void tenure_safepoint(void) TENURE_OPERATION_("tenure.safepoint");

// tenure_pin takes a reference too. A null constant still goes to the one for raw pointers.
#ifdef __cplusplus
extern "C++"
#endif
    void *tenure_pin(TENURE_ANY_ reference) TENURE_OPERATION_("tenure_pin")
        __attribute__((overloadable, enable_if(!__builtin_constant_p(reference), "")));

// Private from here on ---------------------------------------------------------------------------

void TENURE_STATIC *tenure_alloc_(const void *, long) TENURE_OPERATION_("tenure.alloc");
void *tenure_alloc_block_(const void *, long) TENURE_OPERATION_("tenure.alloc_block");
long tenure_length_(TENURE_ANY_) TENURE_OPERATION_("tenure.length");
const void *tenure_word_(TENURE_ANY_) TENURE_OPERATION_("tenure.word");
void TENURE_STATIC *tenure_tag_(long) TENURE_OPERATION_("tenure.tag");
long tenure_untag_(TENURE_ANY_) TENURE_OPERATION_("tenure.untag");
__SIZE_TYPE__ tenure_strnlen_(const char *, __SIZE_TYPE__) TENURE_OPERATION_("strnlen");
void tenure_keep_alive_(TENURE_ANY_) TENURE_OPERATION_("tenure.keep_alive");
void *tenure_pin_(TENURE_ANY_) TENURE_OPERATION_("tenure_pin");
void *tenure_scoped_pin_(void **, TENURE_ANY_) TENURE_OPERATION_("tenure.pin");
void tenure_unpin_(void **) TENURE_OPERATION_("tenure.unpin");

union tenure_any_word_ {
  void TENURE_STATIC *reference;
  __UINT64_TYPE__ number;
};

void tenure_sort_(void *, __SIZE_TYPE__, __SIZE_TYPE__, int (*)(const void *, const void *));

// An enumeration stays a type of its own in templates and under typeof.
#define TENURE_WORD_TYPE_(number, ...) TENURE_NUMBERED_WORD_TYPE_(number, __VA_ARGS__)
#define TENURE_NUMBERED_WORD_TYPE_(number, ...) \
  enum __attribute__((annotate(__VA_ARGS__))) : __UINT64_TYPE__ { tenure_no_word_##number##_ }

// The plugin replaces a variable of either name by the layout of what it points to. Its value is
// the layout's word.
#define TENURE_LAYOUT_(...) TENURE_LAYOUT_NAMED_(tenure_layout_, 0, __VA_ARGS__)
#define TENURE_LAYOUT_NAMED_(name, word, ...)                             \
  __extension__({                                                         \
    static __typeof__(__VA_ARGS__) *const name __attribute__((nodebug)) = \
        (__typeof__(__VA_ARGS__) *)(word);                                \
    (const void *)&name;                                                  \
  })

#ifndef __cplusplus

_Bool tenure_is_immediate_(TENURE_ANY_) TENURE_OPERATION_("tenure.is_immediate");

#define TENURE_SAME_TYPE_(a, b) \
  __builtin_types_compatible_p(__typeof_unqual__(a), __typeof_unqual__(b))
#define TENURE_ASSIGN_(place, value) (place) = (value)

#else

bool tenure_is_immediate_(TENURE_ANY_) TENURE_OPERATION_("tenure.is_immediate");

TENURE_LEAF void tenure_refuse_this_(const char *) __attribute__((noreturn, nothrow, cold));

}  // extern "C"

#define TENURE_SAME_TYPE_(a, b) __is_same(__typeof_unqual__(a), __typeof_unqual__(b))
#define TENURE_ASSIGN_(place, value) ::tenure::store(&(place), value)

extern "C++" {
namespace tenure {

template <typename T>
using Ref = T TENURE_STATIC *;

// A class has no copy operations for the heap's address space. These two stand in for them.
template <typename T>
__typeof_unqual__(T) load(T *from) {
  using Value = __typeof_unqual__(T);
  static_assert(__is_trivially_copyable(Value), "the collector moves objects as bytes");
  union Storage {
    Storage() {}
    Value value;
  } storage;
  __builtin_memcpy(&storage.value, from, sizeof(Value));
  return storage.value;
}

template <typename T, typename Value>
void store(T *to, const Value &value) {
  using Plain = __typeof_unqual__(T);
  static_assert(__is_trivially_copyable(Plain), "the collector moves objects as bytes");
  const Plain &converted = value;
  __builtin_memcpy(to, &converted, sizeof converted);
}

// The plugin replaces `words` by a mask of the words in which a constructor of T may leave a raw
// pointer. The last bit stands for all the rest too.
template <typename T>
constexpr unsigned long pointerWords_(T *, unsigned long words) {
  return words;
}

// The zeros keep a pointer that is never set from being judged by old contents. The extra byte
// keeps the address after the value from being another variable's.
template <typename T>
struct Constructed_ {
  template <typename... Arguments>
  explicit Constructed_(Arguments &...arguments)
      : value((__builtin_memset((void *)this, 0, sizeof *this), T(arguments...))) {
    unsigned long words = pointerWords_((T *)0, 0);
    for (unsigned long index = 0; index < sizeof(T) / sizeof(void *); index++) {
      if (!(words >> (index < 63 ? index : 63) & 1)) continue;
      const char *pointer;
      __builtin_memcpy(&pointer, (const char *)this + index * sizeof pointer, sizeof pointer);
      if ((__UINTPTR_TYPE__)pointer - (__UINTPTR_TYPE__)this <= sizeof(T))
        tenure_refuse_this_(name());
    }
  }
  static const char *name() { return __PRETTY_FUNCTION__; }

  T value;
  char after;
};

// The object is constructed on the stack, and then copied. With no arguments an aggregate is
// zeroed.
template <typename T, typename... Arguments>
Ref<T> make(Arguments... arguments) {
  static_assert(__is_trivially_copyable(T),
                "the collector moves objects as bytes, and destroys none");
  Ref<T> object = TENURE_NEW(T);
  if constexpr (sizeof...(Arguments) == 0 && __is_trivially_constructible(T)) {
    return object;
  } else if constexpr (__is_constructible(T, Arguments...)) {
    if (pointerWords_((T *)0, 0)) {
      store(object, Constructed_<T>(arguments...).value);
    } else {
      store(object, T(arguments...));
    }
  } else {
    store(object, T{arguments...});
  }
  return object;
}

// Its elements are zeroed, and no constructor runs.
template <typename T>
Ref<T> makeArray(long count) {
  static_assert(__is_trivially_copyable(T),
                "the collector moves objects as bytes, and destroys none");
  return TENURE_NEW_ARRAY(T, count);
}

// For the standard containers. Their memory is then blocks, so their elements are roots.
template <typename T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <typename Other>
  Allocator(const Allocator<Other> &) noexcept {}

  T *allocate(__SIZE_TYPE__ count) { return TENURE_NEW_BLOCK(T, count); }
  void deallocate(T *block, __SIZE_TYPE__) noexcept { tenure_free_block(block); }

  // What an erased element referred to may die.
  template <typename Element>
  void destroy(Element *element) {
    element->~Element();
    __builtin_memset((void *)element, 0, sizeof(Element));
  }

  friend bool operator==(Allocator, Allocator) { return true; }
  friend bool operator!=(Allocator, Allocator) { return false; }
};

}  // namespace tenure
}  // extern "C++"

#endif  // __cplusplus

#endif  // TENURE_MANAGED_H_
