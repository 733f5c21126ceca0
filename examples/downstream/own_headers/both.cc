// This compiles only if each name finds the right header, here and inside Tenure's headers.

// Tenure's come first, so that they would be the first to include one of ours.
#include "tenure/collector/strategy.h"
#include "tenure/dialect/dialect.h"
#include "tenure/transforms/insert_polls.h"

#if defined(OWN_COLLECTOR_DESCRIPTION_H_) || defined(OWN_DIALECT_DIALECT_H_) || \
    defined(OWN_DIALECT_TYPES_H_) || defined(OWN_TRANSFORMS_PASSES_H_)
#error "a header of Tenure's has included one of ours"
#endif

#include "collector/description.h"
#include "dialect/dialect.h"
#include "dialect/types.h"
#include "transforms/passes.h"

// We have none of these names, so they are Tenure's.
#include "collector/strategy.h"
#include "dialect/lowering.h"

struct Ours : own::Description, own::Dialect, own::Passes, own::Types {};

struct Tenures {
  tenure::Description description;
  tenure::gc::CollectorResource *resource;
  tenure::InsertPollsPass pass;
};
