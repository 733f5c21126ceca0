// What <tenure.h> needs of this header. Generated C is compiled with no others.

typedef __UINT64_TYPE__ uint64_t;
typedef __UINTPTR_TYPE__ uintptr_t;
