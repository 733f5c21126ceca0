#ifndef SPRIG_MIXING_LIST_H_
#define SPRIG_MIXING_LIST_H_

#ifdef __cplusplus
extern "C" {
#endif

// Of the numbers from 1 to COUNT, by way of a list.
long sum_of_squares(void);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPRIG_MIXING_LIST_H_
