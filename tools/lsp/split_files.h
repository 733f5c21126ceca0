// Stands between an editor and MLIR's language server, so that each part of a file with `// -----`
// is parsed alone, as --split-input-file parses it.

#ifndef TENURE_TOOLS_LSP_SPLIT_FILES_H_
#define TENURE_TOOLS_LSP_SPLIT_FILES_H_

#include "tools/lsp/channel.h"

namespace tenure {

// Returns when either side ends.
void relayWithSplitFiles(Channel &editor, Channel &server);

}  // namespace tenure

#endif  // TENURE_TOOLS_LSP_SPLIT_FILES_H_
