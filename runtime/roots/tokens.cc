// strtok for strings in the heap. The latest string stays pinned, since the next call goes on in
// it.

#include <cstring>
#include <utility>

#include "runtime/tenure.h"
#include "runtime/tenure_references.h"

namespace {

constinit void *pinned = nullptr;
constinit char *rest = nullptr;

}  // namespace

char *tenure_strtok(char *text, const char *separators) {
  if (text) tenure_unpin(std::exchange(pinned, tenure_pin(text)));
  return text || rest ? strtok_r(text, separators, &rest) : nullptr;
}
