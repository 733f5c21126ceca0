// Collector descriptions as JSON. docs/own-collector.md has the format.

#ifndef TENURE_COLLECTOR_DESCRIPTION_READER_H_
#define TENURE_COLLECTOR_DESCRIPTION_READER_H_

#include <string>

#include "collector/description.h"
#include "llvm/Support/Error.h"

namespace tenure {

// An error starts with `fileName`, and names the line or the field.
llvm::Expected<Description> parseDescription(llvm::StringRef text, llvm::StringRef fileName);

// These two also register the collector.
llvm::Expected<const Description *> registerDescription(llvm::StringRef text,
                                                        llvm::StringRef fileName);
llvm::Error registerCollectorFile(const std::string &path);

}  // namespace tenure

#endif  // TENURE_COLLECTOR_DESCRIPTION_READER_H_
