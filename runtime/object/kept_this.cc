// The report of tenure::make, when a constructor has left a pointer into its own object.

#include <cstring>

#include "runtime/base/fatal.h"

// `function` is the name of a function of a template, which ends in "[T = CLASS]".
extern "C" [[noreturn]] void tenure_refuse_this_(const char *function) {
  const char *name = strstr(function, "= ");
  name = name ? name + 2 : function;
  tenure::fatal(
      "the constructor of '%.*s' keeps a pointer into its own object, which tenure::make copies "
      "and "
      "the collector moves; keep an offset instead",
      static_cast<int>(strlen(name)) - (name != function), name);
}
