// A reference to a function object, which must outlive it.

#ifndef TENURE_RUNTIME_BASE_FUNCTION_REF_H_
#define TENURE_RUNTIME_BASE_FUNCTION_REF_H_

namespace tenure {

template <typename Signature>
class FunctionRef;

template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <typename Function>
  FunctionRef(const Function &function)  // NOLINT(google-explicit-constructor)
      : function_(&function), call_([](const void *target, Arguments... arguments) -> Result {
          return (*static_cast<const Function *>(target))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void *function_;
  Result (*call_)(const void *, Arguments...);
};

}  // namespace tenure

#endif  // TENURE_RUNTIME_BASE_FUNCTION_REF_H_
