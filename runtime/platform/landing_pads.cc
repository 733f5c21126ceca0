#include "runtime/platform/landing_pads.h"

#include <cstring>

#include "runtime/base/fatal.h"

namespace tenure {
namespace {

// DWARF's encodings of numbers.
constexpr uint8_t kLeb128 = 1, kFourBytes = 3, kOmitted = 0xff;

struct Cursor {
  const uint8_t *at;

  Word leb128(bool isSigned = false) {
    Word value = 0;
    unsigned bits = 0;
    do {
      value |= Word{*at & 0x7fU} << bits;
      bits += 7;
    } while (*at++ & 0x80);
    return isSigned && (at[-1] & 0x40) ? value | ~Word{0} << bits : value;
  }

  Word number(uint8_t encoding) {
    if (encoding == kLeb128) return leb128();
    uint32_t value;
    memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }
};

// Each action is a selector, and then the distance to the next.
Word firstSelector(Cursor action) {
  for (;;) {
    if (auto selector = static_cast<intptr_t>(action.leb128(true)); selector > 0) return selector;
    auto distance = static_cast<intptr_t>(Cursor(action).leb128(true));
    if (distance == 0) return 0;
    action.at += distance;
  }
}

}  // namespace

LandingPad findLandingPad(_Unwind_Context *frame) {
  Cursor table = {static_cast<const uint8_t *>(_Unwind_GetLanguageSpecificData(frame))};
  if (!table.at) return {};
  bool hasOwnBase = *table.at++ != kOmitted;
  if (!hasOwnBase && *table.at++ != kOmitted) table.leb128();  // Where the types are.
  uint8_t encoding = *table.at++;
  if (hasOwnBase || (encoding != kLeb128 && encoding != kFourBytes))
    fatal("tenure_personality cannot read this exception table; do not split the function");
  Word size = table.leb128();
  const uint8_t *actions = table.at + size;
  Word function = _Unwind_GetRegionStart(frame), call = _Unwind_GetIP(frame) - 1 - function;
  while (table.at < actions) {
    Range calls = {table.number(encoding), table.number(encoding)};
    Word pad = table.number(encoding), action = table.leb128();
    if (calls.contains(call) && pad != 0)
      return {function + pad, action != 0 ? firstSelector({actions + action - 1}) : 0};
  }
  return {};
}

void enterLandingPad(_Unwind_Context *frame, LandingPad pad, void *exception) {
  _Unwind_SetGR(frame, __builtin_eh_return_data_regno(0), addressOf(exception));
  _Unwind_SetGR(frame, __builtin_eh_return_data_regno(1), pad.selector);
  _Unwind_SetIP(frame, pad.address);
}

}  // namespace tenure
