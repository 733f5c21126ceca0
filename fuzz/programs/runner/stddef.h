// What <tenure.h> needs of this header. Generated C is compiled with no others.

typedef __SIZE_TYPE__ size_t;
