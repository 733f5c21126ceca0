#ifndef TENURE_TOOLS_MIGRATE_UNIT_H_
#define TENURE_TOOLS_MIGRATE_UNIT_H_

#include "clang/Frontend/FrontendAction.h"
#include "tools/migrate/program.h"

namespace tenure::migrate {

// Adds the translation unit that it is run on to `program`.
std::unique_ptr<clang::FrontendAction> createReader(Program &program);

}  // namespace tenure::migrate

#endif  // TENURE_TOOLS_MIGRATE_UNIT_H_
