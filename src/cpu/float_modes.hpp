// Shields a computation from the calling thread's rounding, flush and trap modes, and the thread
// from the computation's exception flags.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace everyarch::cpu {

class DefaultFloatModes {
 public:
  DefaultFloatModes(const DefaultFloatModes &) = delete;
  DefaultFloatModes &operator=(const DefaultFloatModes &) = delete;

#ifdef __x86_64__
  // fesetenv would also load the slow x87 state, which nothing here uses.
  DefaultFloatModes() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatModes() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#else
  DefaultFloatModes() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatModes() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace everyarch::cpu
