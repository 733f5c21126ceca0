// tenure_clone and its kin take all that a slot may hold: tagged references, immediates and null.

#include <stdio.h>
#include <tenure.h>

#define TAG (5L << 56)

TENURE_GC static void show(const char *name, TENURE_REF(char) tagged) {
  TENURE_REF(long) object = (TENURE_REF(long))(tagged - TAG);
  printf("%s: tag %d, length %ld, last %ld\n", name, (int)(tenure_hide(tagged) >> 56),
         TENURE_LENGTH(object), object[TENURE_LENGTH(object) - 1]);
}

TENURE_GC int main(void) {
  TENURE_REF(long) object = TENURE_NEW_ARRAY(long, 2);
  object[1] = 7;
  TenureRef tagged = (TENURE_REF(char))object + TAG;
  TenureRef copy = tenure_clone(tagged);
  object[1] = 8;
  show("clone", copy);
  show("like", tenure_new_like(tagged, 3));
  printf("same layout: %d\n", tenure_layout_of(tagged) == tenure_layout_of(object));

  TENURE_REF(char) fixed = tenure_new_fixed(tenure_layout_of(object), 1);
  printf("same address: %d\n", tenure_fixed_address(fixed + TAG) == tenure_fixed_address(fixed));

  TenureRef number = TENURE_TAG(void, 21);
  printf("immediate: %d %d\n", tenure_clone(number) == number, !tenure_layout_of(number));
  printf("null: %d %d %d\n", !tenure_clone(0), !tenure_layout_of(0), !tenure_fixed_address(0));
}
