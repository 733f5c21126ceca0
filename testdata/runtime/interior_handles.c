// A handle, a weak reference and an ephemeron each hold a pointer to an odd byte of an object.

#include <stdio.h>
#include <string.h>
#include <tenure.h>

TENURE_GC_FILE;

typedef TENURE_REF(char) Text;

static Text text(const char *letters) {
  Text made = TENURE_NEW_ARRAY(char, 32);
  strcpy(made, letters);
  return made;
}

int main(void) {
  Text key = text("-k");
  TenureHandle *handle = tenure_new_handle(text("-h") + 1);
  TenureRef weak = tenure_new_weak(key + 1);
  TenureRef ephemeron = tenure_new_ephemeron(key, text("-e") + 1);
  for (int i = 0; i < 300; ++i) {
    if (i % 100 == 0) tenure_collect();
    TENURE_KEEP_ALIVE(text("XXXX"));
  }
  printf("%c %c %c\n", *(Text)tenure_get_handle(handle), *(Text)tenure_weak_target(weak),
         *(Text)tenure_ephemeron_value(ephemeron));
  TENURE_KEEP_ALIVE(key);
  tenure_free_handle(handle);
}
