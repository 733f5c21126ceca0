#ifndef OWN_DIALECT_TYPES_H_
#define OWN_DIALECT_TYPES_H_

namespace own {
struct Types {};
}  // namespace own

#endif  // OWN_DIALECT_TYPES_H_
