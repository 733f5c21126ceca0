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

// Their steps, which tables.cc puts in order, and what else the runtime asks of each table.

// handles.cc
void traceHandles(Tracer &tracer);
void updateWeakHandles(Tracer &tracer);

// finalizers.cc
void traceQueuedFinalizers(Tracer &tracer);
void queueFinalizers(Tracer &tracer);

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
void clearWeakReferences(Tracer &tracer);
void updateWeakObjects(Tracer &tracer);
bool isWeakLayout(const TenureLayout &layout);

// hashes.cc
void updateHashes(Tracer &tracer);

}  // namespace tenure

#endif  // TENURE_RUNTIME_REFERENCES_TABLES_H_
