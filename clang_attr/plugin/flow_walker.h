// Adds the edges of a file's code to its flow graph.

#ifndef TENURE_CLANG_ATTR_PLUGIN_FLOW_WALKER_H_
#define TENURE_CLANG_ATTR_PLUGIN_FLOW_WALKER_H_

#include "clang_attr/plugin/flow_graph.h"
#include "clang_attr/plugin/managed_types.h"

namespace tenure {

// It reads those of `symbols` that may run, and all that they use.
void addFlows(llvm::ArrayRef<const clang::ValueDecl *> symbols, ManagedTypes &types,
              FlowGraph &graph);

}  // namespace tenure

#endif  // TENURE_CLANG_ATTR_PLUGIN_FLOW_WALKER_H_
