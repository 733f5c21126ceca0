#ifndef OWN_COLLECTOR_DESCRIPTION_H_
#define OWN_COLLECTOR_DESCRIPTION_H_

namespace own {
struct Description {};
}  // namespace own

#endif  // OWN_COLLECTOR_DESCRIPTION_H_
