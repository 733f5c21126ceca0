#include "fuzz/support/mutate.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tenure::fuzz {
namespace {

using Parts = std::vector<std::string_view>;

bool isInWord(char c) {
  return absl::ascii_isalnum(c) || std::string_view("_.%@!^#-").find(c) != std::string_view::npos;
}

Parts linesOf(std::string_view text) {
  return absl::StrSplit(text, '\n', [](std::string_view line) {
    return !line.empty() && !absl::StripLeadingAsciiWhitespace(line).starts_with("//");
  });
}

// A word takes in the angle brackets that follow it, so that a whole type is one too.
Parts wordsOf(std::string_view text) {
  Parts words;
  for (std::string_view line : linesOf(text)) {
    for (size_t start = 0, end = 0; start < line.size(); start = end + 1) {
      for (end = start; end < line.size() && isInWord(line[end]);) ++end;
      size_t closed = end;
      for (int depth = 0; closed < line.size() && (depth > 0 || line[closed] == '<'); ++closed) {
        depth += (line[closed] == '<') - (line[closed] == '>');
      }
      if (end > start) words.push_back(line.substr(start, closed - start));
    }
  }
  return words;
}

char kindOf(std::string_view word) { return absl::ascii_isdigit(word[0]) ? '0' : word[0]; }

}  // namespace

std::string mutateText(std::string_view text, std::string_view donor, std::mt19937_64 &random) {
  bool byLine = random() % 4 == 0;
  auto *split = byLine ? linesOf : wordsOf;
  Parts targets = split(text), parts = split(donor);
  if (targets.empty() || parts.empty()) return std::string(donor);
  std::string_view target = targets[random() % targets.size()];
  std::string part(parts[random() % parts.size()]);
  for (int tries = 0; tries < 8 && kindOf(part) != kindOf(target); ++tries) {
    part = parts[random() % parts.size()];
  }
  if (random() % 16 == 0) {
    part.clear();
  } else if (byLine) {
    absl::StrAppend(&part, "\n", target);
  } else if (kindOf(target) == '0' && random() % 2 == 0) {
    uint64_t power = uint64_t{1} << random() % 64;
    part = absl::StrCat(static_cast<int64_t>(power - random() % 3));
  }
  return std::string(text).replace(target.data() - text.data(), target.size(), part);
}

}  // namespace tenure::fuzz
