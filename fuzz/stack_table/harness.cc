// The runtime finds each call site of a generated table, and reads back its roots. Given a damaged
// table, it says so or indexes it, and reads nothing outside it.

#include "fuzz/support/harness.h"

#include <cstring>
#include <map>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "fuzz/support/choices.h"
#include "runtime/roots/frame_table.h"

namespace tenure::fuzz {
namespace {

// Writes a table as collector/abi.h describes it, and what each site should read as.
class TableWriter {
 public:
  explicit TableWriter(Choices &choices) : choices_(choices) {
    while (!choices.empty()) function();
  }

  std::vector<uint8_t> bytes;
  std::map<int64_t, std::string> sites;  // By their distance from the table.

 private:
  uint64_t number(uint64_t value) {
    for (uint64_t left = value; bytes.push_back(left & 0x7f), left >>= 7;) bytes.back() |= 0x80;
    return value;
  }

  int64_t frameOffset() {
    auto value = static_cast<int64_t>(choices_.flip() ? choices_.number() : -choices_.number());
    for (int64_t left = value; bytes.push_back(left & 0x7f), left < -64 || left > 63; left >>= 7) {
      bytes.back() |= 0x80;
    }
    return value;
  }

  void function() {
    address_ += choices_.between(1, 5000);
    auto distance = static_cast<int32_t>(address_ - std::ssize(bytes));
    bytes.resize(bytes.size() + sizeof distance);
    memcpy(&bytes.back() + 1 - sizeof distance, &distance, sizeof distance);
    std::string areas;
    for (uint64_t left = number(choices_.below(4)); left != 0; --left) {
      absl::StrAppend(&areas, "area ", number(choices_.pick({0, 1, 2, 3, 4, 8, 9})), " ",
                      frameOffset(), " ", number(choices_.number()), " ", number(choices_.number()),
                      "; ");
    }
    for (uint64_t left = number(choices_.below(choices_.oneIn(8) ? 200 : 5)); left != 0; --left) {
      address_ += static_cast<int64_t>(number(choices_.between(1, 300)));
      sites[address_] = areas + roots();
    }
  }

  std::string roots() {
    uint64_t runs = choices_.below(choices_.oneIn(16) ? 100 : 4), derived = choices_.below(3);
    number(runs << 1 | (derived != 0));
    std::string text;
    for (; runs != 0; --runs)
      absl::StrAppend(&text, "run ", frameOffset(), " ", number(choices_.number()), "; ");
    if (derived != 0) number(derived);
    for (; derived != 0; --derived)
      absl::StrAppend(&text, "derived ", frameOffset(), " ", frameOffset(), "; ");
    return text;
  }

  Choices &choices_;
  int64_t address_ = -10000;
};

std::string describe(const CallSite *site) {
  if (!site) return "nothing";
  std::string text;
  TableReader(site->areas)
      .readAreas([&](uint64_t kind, int64_t offset, size_t stride, size_t count) {
        absl::StrAppend(&text, "area ", kind, " ", offset, " ", stride, " ", count, "; ");
      });
  TableReader(site->roots)
      .readRoots([&](int64_t offset,
                     size_t count) { absl::StrAppend(&text, "run ", offset, " ", count, "; "); },
                 [&](int64_t offset, int64_t base) {
                   absl::StrAppend(&text, "derived ", offset, " ", base, "; ");
                 });
  return text;
}

void run(std::string_view input) {
  Choices choices(input);
  size_t damageAt = choices.below(1 << 16), cut = choices.below(8);
  std::string damage = choices.bytes(12);
  TableWriter written(choices);
  std::vector<uint8_t> table = written.bytes;  // With no room to spare, so that ASan guards it.
  if (isVerbose()) show("the sites", absl::StrJoin(written.sites, "\n", absl::PairFormatter(": ")));
  FrameIndex index;
  require(index.add(table) == TableStatus::kSound, "a sound table was refused");
  for (const auto &[distance, expected] : written.sites) {
    std::string found = describe(index.find(addressOf(table.data()) + distance));
    require(found == expected, "site ", distance, " reads as ", found, ", and not as ", expected);
    require(
        written.sites.contains(distance + 1) || !index.find(addressOf(table.data()) + distance + 1),
        "there is a site after ", distance);
  }
  index.release();

  std::string spoilt(table.begin(), table.end());
  spoilt.resize(spoilt.size() - std::min(cut, spoilt.size()));
  spoilt.replace(damageAt % (spoilt.size() + 1), damage.size(), damage);
  if (isVerbose()) show("the damaged table", absl::BytesToHexString(spoilt));
  table = std::vector<uint8_t>(spoilt.begin(), spoilt.end());
  if (index.add(table) != TableStatus::kDamaged) {
    for (const auto &site : written.sites)
      describe(index.find(addressOf(table.data()) + site.first));
  }
  index.release();
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
