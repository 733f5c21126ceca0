// Links objects and runs them. The tools are in the folder `tools` beside this program.

#ifndef TENURE_FUZZ_PROGRAMS_EXECUTION_H_
#define TENURE_FUZZ_PROGRAMS_EXECUTION_H_

#include <filesystem>
#include <string>
#include <vector>

namespace tenure::fuzz {

// <tenure.h> is there too.
std::filesystem::path toolFolder();

// `heap` is "plain", or a collector. Gives what the program printed, once it has ended well.
std::string execute(const std::vector<std::string> &objects, const std::string &heap,
                    const std::vector<std::string> &settings);

}  // namespace tenure::fuzz

#endif  // TENURE_FUZZ_PROGRAMS_EXECUTION_H_
