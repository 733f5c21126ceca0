// A collector's barriers, and the line by which a compiler's own llvm::GCStrategy asks for them.
//
// This header needs only LLVM. Its user links nothing of Tenure.

#ifndef TENURE_COLLECTOR_BARRIERS_H_
#define TENURE_COLLECTOR_BARRIERS_H_

#include <memory>
#include <string>
#include <utility>

#include "llvm/IR/GCStrategy.h"

namespace tenure {

// The names of the functions that compiled code calls. An empty name means that the collector needs
// no such call. docs/own-collector.md says what each function must do.
struct Barriers {
  std::string load = {};         // ref (slot, ref stored), for what the program sees
  std::string encode = {};       // ref (slot, ref value), for what the slot holds
  std::string beforeStore = {};  // void (slot, ref value)
  std::string afterStore = {};   // void (slot, ref value)
  // A TenureRange. If it is named, `afterStore` is called only for a value inside the range and a
  // slot outside it.
  std::string youngRange = {};
  std::string copy = {};   // void (to, from, uint64_t size), in place of the barriers on each slot
  std::string clear = {};  // void (to, uint64_t size), likewise
  // These accesses need barriers, which a pass of the compiler's own inserts.
  bool onLoads = false;
  bool onStores = false;
};

namespace detail {

// It is an entry of LLVM's registry of strategies, which every plugin of a process shares whatever
// the order in which they load. The entry's description is the strategy's name.
struct BarriersEntry : llvm::GCRegistry::entry {
  // The number changes whenever the layout of this struct does.
  static constexpr llvm::StringLiteral kName = "tenure barriers 1";

  Barriers barriers;
};

}  // namespace detail

// Says which barriers the strategy of that name needs:
//
//   static tenure::RequireBarriers needs("mine", {.afterStore = "my_remember"});
//
// As with llvm::GCRegistry::Add, the object must last as long as the process.
class RequireBarriers {
 public:
  RequireBarriers(std::string strategy, Barriers barriers)
      : strategy_(std::move(strategy)),
        entry_{{detail::BarriersEntry::kName, strategy_,
                [] { return std::make_unique<llvm::GCStrategy>(); }},
               std::move(barriers)},
        node_(entry_) {
    llvm::GCRegistry::add_node(&node_);
  }
  RequireBarriers(const RequireBarriers &) = delete;
  RequireBarriers &operator=(const RequireBarriers &) = delete;

 private:
  std::string strategy_;
  detail::BarriersEntry entry_;
  llvm::GCRegistry::node node_;
};

}  // namespace tenure

#endif  // TENURE_COLLECTOR_BARRIERS_H_
