// Finds the references on the stack, by the stack maps that LLVM writes for statepoints.

#ifndef TENURE_EXAMPLES_OWN_STRATEGY_STACK_MAPS_H_
#define TENURE_EXAMPLES_OWN_STRATEGY_STACK_MAPS_H_

// Replaces each object that a frame refers to by what `move` returns for it. `frame` is the frame
// address of the C function that compiled code called.
void updateStack(void *frame, void *(*move)(void *object));

#endif  // TENURE_EXAMPLES_OWN_STRATEGY_STACK_MAPS_H_
