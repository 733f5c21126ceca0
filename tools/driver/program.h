// The inputs of one program, which must agree on a collector and on their references.

#ifndef TENURE_TOOLS_DRIVER_PROGRAM_H_
#define TENURE_TOOLS_DRIVER_PROGRAM_H_

#include "tools/driver/agreement.h"
#include "tools/driver/linker.h"
#include "tools/driver/piece.h"

namespace tenure::driver {

class Program {
 public:
  explicit Program(const Options &options) : options_(options) {}

  // Goes on after an input fails, to report the errors of all.
  absl::Status addInputs();

  // What --emit asks for, or else the program or the shared library.
  absl::StatusOr<std::string> onlyOutput();
  absl::StatusOr<std::string> linkAll();

  // For make, if the last input is C or C++.
  const std::string &lastRule() const { return pieces_.back().rule; }

  // The headers, libraries and scripts that were read so far.
  const Words &otherInputs() const { return otherInputs_; }

 private:
  absl::Status compare(Piece &piece);
  absl::Status noteCollector(const Piece &piece);
  Words linkFlags() const;
  absl::Status compileStrays();
  absl::StatusOr<std::vector<Object>> objectsToLink();
  std::string nameOfJoined() const;

  const Options &options_;
  std::vector<Piece> pieces_;
  Agreement agreement_;
  Words otherInputs_;
  const Piece *firstManaged_ = nullptr;
};

}  // namespace tenure::driver

#endif  // TENURE_TOOLS_DRIVER_PROGRAM_H_
