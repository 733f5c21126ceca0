#include "tools/driver/make_rule.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/STLExtras.h"

namespace tenure::driver {

Words prerequisitesOf(llvm::StringRef rule) {
  Words files = {""};
  llvm::StringRef rest = rule.split(':').second;
  while (!rest.empty() && rest.front() != '\n') {
    if (rest.consume_front(" ") || rest.consume_front("\\\n")) {
      files.emplace_back();
      continue;
    }
    size_t size = llvm::is_contained({"\\ ", "\\#", "$$"}, rest.take_front(2)) ? 2 : 1;
    files.back() += rest[size - 1];
    rest = rest.drop_front(size);
  }
  std::erase(files, "");
  return files;
}

std::string withTarget(llvm::StringRef rule, llvm::StringRef target) {
  return absl::StrCat(
      absl::StrReplaceAll(target, {{" ", "\\ "}, {"\t", "\\\t"}, {"#", "\\#"}, {"$", "$$"}}), ":",
      rule.split(':').second.str());
}

}  // namespace tenure::driver
