// A line such as TENURE_HEAP=128M gives the value that the manual says, or ends the program with a
// message that names the variable.

#include "fuzz/support/harness.h"

#include <cstdlib>
#include <map>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "fuzz/support/child.h"
#include "runtime/base/numbers.h"
#include "runtime/heap/settings.h"

namespace tenure::fuzz {
namespace {

using Number = std::optional<uint64_t>;

Number expectedNumber(std::string_view text, bool takesUnit) {
  size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  std::string unit = absl::AsciiStrToLower(text.substr(digits));
  absl::uint128 value = 0;
  for (char digit : text.substr(0, digits)) {
    value = value * 10 + (digit - '0');
    if (value > UINT64_MAX) return std::nullopt;
  }
  if (!unit.empty()) {
    size_t power = std::string_view("kmgt").find(unit[0]);
    unit.erase(0, 1);
    if (!takesUnit || power > 3 || !(unit.empty() || unit == "b" || unit == "ib"))
      return std::nullopt;
    value <<= 10 * static_cast<int>(power + 1);
  }
  return digits == 0 || value > UINT64_MAX ? Number() : static_cast<uint64_t>(value);
}

Number expectedCount(std::string_view text) { return expectedNumber(text, false); }
Number expectedSize(std::string_view text) { return expectedNumber(text, true); }

// In nanoseconds. It gives "off" as the longest goal plus one.
constexpr uint64_t kLongestPause = 10'000'000'000, kNoPause = kLongestPause + 1;
Number expectedPause(std::string_view text) {
  if (text == "off") return kNoPause;
  for (auto [unit, scale] : {std::pair{"us", 1'000}, {"ms", 1'000'000}, {"s", 1'000'000'000}}) {
    if (!absl::ConsumeSuffix(&text, unit)) continue;
    Number count = expectedCount(text);
    return count && *count <= kLongestPause / scale ? *count * scale : Number();
  }
  return std::nullopt;
}

struct Variable {
  const char *name;
  Number (*parse)(std::string_view);
  uint64_t lowest;
  uint64_t highest;
  uint64_t (*read)(const Settings &);
  uint64_t unset = 0;
};

constexpr Variable kVariables[] = {
    {"TENURE_HEAP", expectedSize, 256 * kKiB, 4096 * kGiB,
     [](const Settings &settings) { return settings.heapLimitIsDefault ? 0 : settings.heapLimit; }},
    {"TENURE_STRESS", expectedCount, 0, UINT64_MAX,
     [](const Settings &settings) { return settings.stressInterval; }},
    {"TENURE_PAUSE", expectedPause, 100'000, kNoPause,
     [](const Settings &settings) { return settings.pauseGoal ? settings.pauseGoal : kNoPause; },
     1'000'000},
    {"TENURE_WORKERS", expectedCount, 1, 256,
     [](const Settings &settings) { return settings.workers; }},
    {"TENURE_VERIFY", expectedCount, 0, 1,
     [](const Settings &settings) -> uint64_t { return settings.verifies; }},
    {"TENURE_STATS", expectedCount, 0, 1,
     [](const Settings &settings) -> uint64_t { return settings.printStatistics; }},
};

// An empty value is none.
Number expectedValue(const Variable &variable, const std::string &text) {
  if (text.empty()) return variable.unset;
  Number value = variable.parse(text);
  return value && *value >= variable.lowest && *value <= variable.highest ? value : std::nullopt;
}

void run(std::string_view input) {
  input = input.substr(0, input.find('\0'));
  show("the environment", input);
  std::map<std::string, std::string> values;
  for (std::string_view line : absl::StrSplit(input, '\n')) {
    std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits('=', 1));
    auto &[name, text] = parts;
    require(parseSize(text.c_str()) == expectedNumber(text, true), "wrong size from ", text);
    require(parseCount(text.c_str()) == expectedNumber(text, false), "wrong count from ", text);
    values[name] = text;
  }
  const Variable *bad = std::ranges::find_if(
      kVariables, [&](const Variable &each) { return !expectedValue(each, values[each.name]); });
  auto readAll = [&] {
    for (const Variable &each : kVariables) setenv(each.name, values[each.name].c_str(), 1);
    return Settings::fromEnvironment();
  };
  Ending ending = runInChild([&] {
    Settings settings = readAll();
    for (const Variable &each : kVariables) {
      require(each.read(settings) == expectedValue(each, values[each.name]), each.name,
              " is wrong");
    }
  });
  show("what it printed", ending.errors);
  bool isRight = bad == std::end(kVariables)
                     ? ending.status == 0
                     : ending.status == 1 &&
                           ending.errors.starts_with(absl::StrCat("tenure: ", bad->name, "="));
  require(isRight, "it ended with status ", ending.status);
}

}  // namespace

const Harness kHarness = {run, true};

}  // namespace tenure::fuzz
