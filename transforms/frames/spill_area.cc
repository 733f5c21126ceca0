#include "transforms/frames/spill_area.h"

#include "collector/word_size.h"
#include "transforms/ir/runtime_calls.h"

namespace tenure {

using namespace llvm;

SpillArea::SpillArea(Function &function, const Numbering &references)
    : references_(references),
      area_(createSlot(function, Type::getInt64Ty(function.getContext()), "spills")),
      places_(references.size(), kNoPlace) {}

unsigned SpillArea::wordsOf(unsigned number) const {
  auto *vector = dyn_cast<FixedVectorType>(references_[number]->getType());
  return vector ? vector->getNumElements() : 1;
}

void SpillArea::enter(const NumberSet &live) {
  taken_.reset();
  bases_.reset();
  derived_.clear();
  SmallVector<unsigned> fresh;
  for (unsigned number : live)
    places_[number] == kNoPlace ? fresh.push_back(number) : occupy(number);
  for (unsigned number : fresh) define(number);
}

// A phi that shares its input's place needs no copy.
unsigned SpillArea::choosePlace(unsigned number) const {
  auto isFree = [&, words = wordsOf(number)](unsigned place) {
    unsigned end = std::min(place + words, taken_.size());
    return place >= end || taken_.find_first_in(place, end) < 0;
  };
  Value *value = references_[number];
  SmallVector<const Value *> relatives;
  copy_if(value->users(), std::back_inserter(relatives), IsaPred<PHINode>);
  if (auto *phi = dyn_cast<PHINode>(value)) append_range(relatives, phi->operand_values());
  for (const Value *relative : relatives) {
    std::optional<unsigned> other = references_.find(relative);
    if (other && places_[*other] != kNoPlace && isFree(places_[*other])) return places_[*other];
  }
  for (int place = taken_.find_first_unset(); place >= 0; place = taken_.find_next_unset(place)) {
    if (isFree(place)) return place;
  }
  return taken_.size();
}

void SpillArea::define(unsigned number) {
  places_[number] = choosePlace(number);
  if (unsigned end = places_[number] + wordsOf(number); end > taken_.size()) {
    taken_.resize(end);
    bases_.resize(end);
    area_->setAllocatedType(ArrayType::get(Type::getInt64Ty(area_->getContext()), end));
  }
  occupy(number);
}

void SpillArea::occupy(unsigned number) {
  unsigned start = places_[number], end = start + wordsOf(number);
  taken_.set(start, end);
  if (references_.baseOf(number)) {
    derived_.set(number);
  } else {
    bases_.set(start, end);
  }
}

void SpillArea::release(unsigned number) {
  unsigned start = places_[number], end = start + wordsOf(number);
  taken_.reset(start, end);
  bases_.reset(start, end);
  derived_.reset(number);
}

Value *SpillArea::addressOf(IRBuilderBase &builder, unsigned number) const {
  if (places_[number] == 0) return area_;
  return builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), area_, places_[number]);
}

Value *SpillArea::load(IRBuilderBase &builder, unsigned number) {
  Value *original = references_[number];
  return loads_.emplace_back(
      builder.CreateAlignedLoad(original->getType(), addressOf(builder, number), Align(kWordSize),
                                original->hasName() ? original->getName() + ".moved" : Twine()));
}

// LLVM takes a statepoint only to read its operands, so a later optimizer would forward the stores.
void SpillArea::finish() {
  for (Value *load : loads_) {
    if (load) cast<LoadInst>(load)->setVolatile(true);
  }
}

void SpillArea::store(IRBuilderBase &builder, unsigned number, Value *value) const {
  builder.CreateAlignedStore(value, addressOf(builder, number), Align(kWordSize));
}

// collector/stack_table_printer.h has their form.
SmallVector<Value *, 4> SpillArea::describe() const {
  if (bases_.none()) return {};
  SmallVector<unsigned> numbers = {0};
  for (int start = bases_.find_first(); start >= 0; ++numbers[0]) {
    int end = bases_.find_next_unset(start);
    if (end < 0) end = static_cast<int>(bases_.size());
    append_values(numbers, start, end - start);
    start = bases_.find_next(end - 1);
  }
  for (unsigned number : derived_) {
    unsigned base = references_.baseOf(number).value_or(number);
    for (unsigned lane : seq(wordsOf(number)))
      append_values(numbers, places_[number] + lane, places_[base] + lane);
  }
  SmallVector<Value *, 4> operands = {area_};
  for (unsigned number : numbers)
    operands.push_back(ConstantInt::get(Type::getInt32Ty(area_->getContext()), number));
  return operands;
}

}  // namespace tenure
