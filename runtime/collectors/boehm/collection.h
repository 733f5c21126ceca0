// Tenure's part in a collection of Boehm's: more roots, and then the tables of weak references,
// handles and the like.

#ifndef TENURE_RUNTIME_COLLECTORS_BOEHM_COLLECTION_H_
#define TENURE_RUNTIME_COLLECTORS_BOEHM_COLLECTION_H_

namespace tenure::boehm {

void watchCollections();

// The locks of all that a collection reads. Boehm's own lock comes before these.
void lockTables();
void unlockTables();

}  // namespace tenure::boehm

#endif  // TENURE_RUNTIME_COLLECTORS_BOEHM_COLLECTION_H_
