// Makes relative paths mean the same under `bazel run` as anywhere else.

#ifndef TENURE_TOOLS_WORKING_DIRECTORY_H_
#define TENURE_TOOLS_WORKING_DIRECTORY_H_

namespace tenure {

// If `bazel run` started this program among its runfiles, returns to the user's folder.
void enterUserWorkingDirectory();

}  // namespace tenure

#endif  // TENURE_TOOLS_WORKING_DIRECTORY_H_
