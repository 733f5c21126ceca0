#ifndef OWN_TRANSFORMS_PASSES_H_
#define OWN_TRANSFORMS_PASSES_H_

namespace own {
struct Passes {};
}  // namespace own

#endif  // OWN_TRANSFORMS_PASSES_H_
