// The tables of handles, weak objects, finalizers, trace functions and hashes, in a trace.

#ifndef TENURE_RUNTIME_REFERENCES_TABLES_H_
#define TENURE_RUNTIME_REFERENCES_TABLES_H_

#include "runtime/heap/tracer.h"
#include "runtime/tenure.h"

namespace tenure {

// Traces what the tables keep alive, and changes none of them.
void traceTables(Tracer &tracer);

// Does that, queues finalizers, and brings each table up to date. If the tracer stops short, this
// returns false, and can be called again once the roots have been traced anew.
bool finishTrace(Tracer &tracer);

// A marking in steps takes the handles in steps too. It starts with all that there are, and each
// `retrace` adds those that have been set since and have become old. The third needs `tableMutex`,
// and returns about how many it has taken.
void beginTracingHandles();
void retraceHandles();
size_t traceSomeHandles(Tracer &tracer);
bool hasHandlesToTrace();
void endTracingHandles();

// Whether a pause would be too long if it had to read all that those steps and a purge can spread.
bool areTablesLarge();

// The entries that a step takes.
enum class Reach {
  kYoung,
  kOldLater,  // The young ones. It leaves the others for a purge.
  kAll,
};
inline Reach reachOf(const Tracer &tracer) {
  return tracer.collectsOld() ? Reach::kAll : Reach::kYoung;
}

// Their steps, which tables.cc puts in order, and what else the runtime asks of each table.

// handles.cc
void traceHandles(Tracer &tracer);
void updateWeakHandles(Tracer &tracer, Reach reach);
size_t purgeWeakHandles();
size_t handleCapacity();

// finalizers.cc
void traceQueuedFinalizers(Tracer &tracer);
size_t queueFinalizers(Tracer &tracer);  // Returns how many are new.
void keepNewlyQueued(Tracer &tracer, size_t count);

// trace_functions.cc
bool hasTraceFunctions();
void addRootCallback(TenureTraceFunction *trace, void *holder);
void setHook(Word object, TenureTraceFunction *trace);
void traceRootCallbacks(Tracer &tracer);
void traceHookedObjects(Tracer &tracer);
void updateHookedObjects(Tracer &tracer);
void copyHook(Word from, Word to);

// weak_objects.cc
void traceEphemerons(Tracer &tracer);
void clearWeakReferences(Tracer &tracer, Reach reach);
void updateWeakObjects(Tracer &tracer, Reach reach);
size_t purgeWeakReferences();
size_t weakReferenceCount();
bool isWeakLayout(const TenureLayout &layout);

// hashes.cc
void updateHashes(Tracer &tracer, Reach reach);
size_t purgeHashes();
size_t hashCount();

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_TABLES_H_
