// A generated program gets the same verdict, and prints the same under stress, however its managed
// IR is spelled. The generators write only what their authors thought of, and this varies the rest.

#include "fuzz/support/harness.h"

#include <algorithm>
#include <random>

#include "fuzz/programs/trial.h"
#include "fuzz/respelling/respellings.h"

namespace tenure::fuzz {
namespace {

struct Respelling {
  std::string_view name;
  void (*apply)(llvm::Module &, Choices &, int rarity);
  // The verifier follows values only within a function, so only these keep a refusal.
  bool staysInFunction;
  int leastRarity;
};

// Those that ask contract.h where a value comes from go before those that obscure it.
constexpr Respelling kRespellings[] = {
    {"variables in registers", promoteVariables, true, 1},
    {"calls inlined", inlineCalls, false, 2},
    {"statements outlined", outlineStatements, false, 2},
    {"calls through pointers", callThroughPointers, false, 1},
    {"values through results", throughResults, false, 6},
    {"values through locals", throughLocals, true, 3},
    {"zero offsets", throughZeroOffsets, true, 1},
    {"bitcasts", throughBitcasts, true, 1},
    {"aggregates", throughAggregates, true, 3},
    {"freezes", throughFreezes, true, 3},
    {"selects", throughSelects, true, 3},
    {"phis", throughPhis, true, 3},
};

// A case uses a few respellings, so that each is often dense and none hides another's effect.
class Plan {
 public:
  explicit Plan(Choices &choices) : random_(choices.below(1 << 16)) {
    for (const Respelling &each : kRespellings) {
      rarities_.push_back(each.leastRarity * choices.pick({0, 0, 0, 0, 0, 1, 1, 4}));
    }
    moveRarity_ = choices.pick({0, 0, 0, 2});
    typesPointers_ = choices.oneIn(6);
  }

  void operator()(Modules &modules, const Program &program, LlvmContext &context) {
    // The input's own bytes go to the program, and there are far more sites than bytes.
    std::string bytes(1 << 16, 0);
    std::ranges::generate(bytes, [&] { return static_cast<char>(random_()); });
    Choices sites(bytes);

    bool isValid = program.fault.empty();
    for (auto [each, rarity] : llvm::zip(kRespellings, rarities_)) {
      if (rarity == 0 || !(isValid || each.staysInFunction)) continue;
      show(absl::StrCat(each.name, ", at one site in ", rarity), "");
      each.apply(*modules.front(), sites, rarity);
    }
    if (moveRarity_ != 0 && isValid) {
      modules.push_back(moveFunctions(*modules.front(), sites, moveRarity_));
    }
    for (std::unique_ptr<llvm::Module> &module : modules) {
      requireValid(*module);
      if (!typesPointers_ && !isVerbose()) continue;
      std::string text = textOf(*module);
      if (typesPointers_) text = withTypedPointers(text, sites);
      if (isVerbose()) show("a file of the respelled program", text);
      if (typesPointers_) module = context.read(text);
    }
  }

 private:
  std::mt19937_64 random_;
  std::vector<int> rarities_;  // For each of kRespellings, or 0 to leave it out.
  int moveRarity_;
  bool typesPointers_;
};

void run(std::string_view input) {
  Choices choices(input);
  Plan plan(choices);
  tryProgram(choices, plan);
}

}  // namespace

const Harness kHarness = {run};

}  // namespace tenure::fuzz
