// A clang plugin that adds a function attribute:
//
//   __attribute__((newattribute("label", 2, "eager"))) static void f(void) {}
//   [[example::newattribute("label")]] void g(void);
//
// In IR these have "newattribute"="label,2,eager" and "newattribute"="label,0,lazy".
//
//   tenure plugin new_attribute.cc -o new_attribute.so
//   $(tenure config --llvm-bindir)/clang -fplugin=./new_attribute.so -c file.c

#include "clang_attr/attribute.h"

TENURE_FUNCTION_ATTRIBUTE(newattribute, .scope = "example",
                          .arguments = {Argument::string("label").orElse(""),
                                        Argument::integer("level", 0, 3).orElse("0"),
                                        Argument::oneOf("mode", {"lazy", "eager"}).orElse("lazy")},
                          .isAlwaysEmitted = true);
