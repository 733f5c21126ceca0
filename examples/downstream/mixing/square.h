#ifndef SPRIG_MIXING_SQUARE_H_
#define SPRIG_MIXING_SQUARE_H_

long square(long number);

#endif  // SPRIG_MIXING_SQUARE_H_
