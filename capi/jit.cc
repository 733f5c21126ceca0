#include "capi/jit_session.h"

using tenure::capi::toResult;

struct TenureJit : tenure::capi::Session {
  using Session::Session;
};

TenureError *tenure_create_jit(const TenureCompiler *compiler, TenureJit **jit) {
  auto made = std::make_unique<TenureJit>(*compiler);
  TenureError *error = toResult(made->start());
  *jit = error ? nullptr : made.release();
  return error;
}

void tenure_destroy_jit(TenureJit *jit) { delete jit; }

TenureError *tenure_jit_add(TenureJit *jit, const TenureSource *source, TenureModule *module) {
  TenureModule number = 0;
  TenureError *error = toResult(jit->add(*source).moveInto(number), jit->handler());
  if (module) *module = number;
  return error;
}

TenureError *tenure_jit_remove(TenureJit *jit, const TenureModule *modules, size_t count) {
  return toResult(jit->remove({modules, count}));
}

TenureError *tenure_jit_define(TenureJit *jit, const char *name, void *address, const char *type) {
  return toResult(jit->define(name, address, type ? type : ""));
}

TenureError *tenure_jit_load_library(TenureJit *jit, const char *path) {
  return toResult(jit->loadLibrary(path));
}

TenureError *tenure_jit_lookup(TenureJit *jit, const char *name, TenureSymbol *symbol) {
  *symbol = {};
  return toResult(jit->lookUp(name).moveInto(*symbol), jit->handler());
}
