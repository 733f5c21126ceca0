#pragma once
#pragma GCC system_header

// <tenure.h> for clangd and clang-tidy, which load no plugin. They see references as raw pointers.
// The pragmas come first, or strict C89 would refuse this comment.

#include_next <tenure.h>

#if defined(__clang__) && defined(TENURE_NEEDS_PLUGIN_)
#undef TENURE_GC
#undef TENURE_GC_BEGIN
#undef TENURE_GC_FILE
#undef TENURE_REF

#define address_space(number)
#include <tenure_managed.h>
#include <tenure_references.h>
#undef address_space

#undef TENURE_GC
#undef TENURE_GC_BEGIN
#undef TENURE_GC_END
#undef TENURE_LEAF
#undef TENURE_NATIVE
#undef TENURE_STATIC
#define TENURE_GC
#define TENURE_GC_BEGIN
#define TENURE_GC_END
#define TENURE_LEAF
#define TENURE_NATIVE
#define TENURE_STATIC
#endif
