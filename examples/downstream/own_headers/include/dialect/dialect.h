#ifndef OWN_DIALECT_DIALECT_H_
#define OWN_DIALECT_DIALECT_H_

namespace own {
struct Dialect {};
}  // namespace own

#endif  // OWN_DIALECT_DIALECT_H_
