// References that only the program's own functions can find: in roots, and in objects.
//
// The barrier is what puts an object in the table, so objects without a hook pay nothing. It also
// makes the entry young, and so has the next minor collection trace the object.

#include "runtime/references/trace_functions.h"

#include "runtime/platform/no_unwinding.h"
#include "runtime/references/aged.h"
#include "runtime/references/root_callbacks.h"
#include "runtime/references/tables.h"
#include "runtime/tenure_references.h"

struct TenureVisitor {
  tenure::Tracer &tracer;
  tenure::Tracer::Cause cause;
  bool sawYoung = false;
};

namespace tenure {
namespace {

constinit RootCallbacks rootCallbacks;
constinit AgedMap hooks;
constinit Vector<Word> holdersOfYoung;

}  // namespace

[[gnu::tls_model("initial-exec")]] constinit thread_local TenureVisitor *currentVisitor = nullptr;

TENURE_DEFINE_PERSONALITY(refuseExit,
                          fatal("a trace function has ended its thread; it must return"))

namespace {

[[gnu::noinline]] void call(TenureTraceFunction *trace, void *holder, TenureVisitor &visitor) {
  TENURE_USE_PERSONALITY(refuseExit);
  currentVisitor = &visitor;
  trace(holder, &visitor);
  currentVisitor = nullptr;
}

void traceHooked(Tracer &tracer, Word object) {
  if (tracer.defer(object, traceHooked, object)) return;
  Word now = tracer.follow(object);
  TenureVisitor visitor = {tracer, {.holder = object}};
  call(reinterpret_cast<TenureTraceFunction *>(*hooks.find(object)), wordsAt(now), visitor);
  if (visitor.sawYoung) holdersOfYoung.push(now);
}

}  // namespace

bool hasTraceFunctions() { return !rootCallbacks.empty() || hooks.size() != 0; }

void addRootCallback(TenureTraceFunction *trace, void *holder) {
  ApiLock lock;
  rootCallbacks.add({trace, holder});
}

void setHook(Word object, TenureTraceFunction *trace) {
  ApiLock lock;
  hooks.set(object, reinterpret_cast<Word>(trace));
}

void traceRootCallbacks(Tracer &tracer) {
  TenureVisitor visitor = {tracer, {"a root callback"}};
  rootCallbacks.forEach(
      [&](RootCallbacks::Callback each) { call(each.trace, each.holder, visitor); });
}

void traceHookedObjects(Tracer &tracer) {
  holdersOfYoung.clear();
  hooks.forEach(reachOf(tracer), [&](Word object, Word /*hook*/) { traceHooked(tracer, object); });
}

void updateHookedObjects(Tracer &tracer) {
  hooks.update(tracer, reachOf(tracer));
  for (Word object : holdersOfYoung) hooks.set(object, *hooks.find(object));
}

void copyHook(Word from, Word to) {
  ApiLock lock;
  if (const Word *hook = hooks.find(from)) hooks.set(to, *hook);
}

}  // namespace tenure

using namespace tenure;

void tenure_visit(TenureVisitor *visitor, void *slot) {
  if (!visitor || visitor != currentVisitor) {
    fatal("tenure_visit is called outside the trace function that was given its visitor");
  }
  Word value;
  memcpy(&value, slot, sizeof value);
  value = visitor->tracer.keep(value, visitor->cause);
  memcpy(slot, &value, sizeof value);
  visitor->sawYoung |= visitor->tracer.isYoung(value);
  if (visitor->cause.root) visitor->tracer.addWork(1);
}

void tenure_remove_roots(TenureTraceFunction *trace, void *holder) {
  ApiLock lock;
  if (rootCallbacks.remove({trace, holder})) return;
  fatal("tenure_remove_roots, for the holder %p, matches no tenure_add_roots", holder);
}

uintptr_t tenure_hide(TenureRef value) { return addressOf(value); }
TenureRef tenure_reveal(uintptr_t bits) { return wordsAt(bits); }
