#pragma once
#pragma GCC system_header

// The real header would find the real <tenure.h> beside it. compile.sh looks for the error's words.

#include <tenure.h>

#if __cplusplus > 202002L
#include_next <tenure_containers.h>
#else
#error "<tenure_containers.h> needs C++23; give OPTIONS -std=gnu++23 to tenure_target_sources"
#endif
