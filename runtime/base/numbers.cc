#include "runtime/base/numbers.h"

#include <strings.h>
#include <charconv>
#include <cstring>
#include <initializer_list>

namespace tenure {
namespace {

// Reads digits, and advances `text` past them.
std::optional<uint64_t> parseDigits(const char *&text) {
  uint64_t value = 0;
  auto [end, error] = std::from_chars(text, text + strlen(text), value);
  if (error != std::errc()) return std::nullopt;
  text = end;
  return value;
}

}  // namespace

std::optional<uint64_t> parseCount(const char *text) {
  std::optional<uint64_t> value = parseDigits(text);
  return *text ? std::nullopt : value;
}

std::optional<uint64_t> parseSize(const char *text) {
  std::optional<uint64_t> value = parseDigits(text);
  if (!value || !*text) return value;
  uint64_t scale = 1;
  for (const char *unit = "KMGT"; *unit; ++unit) {
    scale *= 1024;
    if (strncasecmp(text, unit, 1) != 0) continue;
    const char *rest = text + 1;
    if (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0) return std::nullopt;
    if (*value > UINT64_MAX / scale) return std::nullopt;
    return *value * scale;
  }
  return std::nullopt;
}

std::optional<uint64_t> parseTime(const char *text) {
  std::optional<uint64_t> value = parseDigits(text);
  uint64_t scale = 1;
  for (const char *unit : {"us", "ms", "s"}) {
    scale *= 1000;
    if (value && strcmp(text, unit) == 0 && *value <= UINT64_MAX / scale) return *value * scale;
  }
  return std::nullopt;
}

}  // namespace tenure
