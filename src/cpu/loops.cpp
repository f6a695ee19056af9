#if defined(__GNUC__) && !defined(__clang__)
// At -O3, g++ 12 merges turns of the loop over sources and then fails to vectorise it; at -O2 it
// turns the first source's loads into a memcpy, whose narrow stores stall the wide loads after them.
#pragma GCC optimize("no-loop-unroll-and-jam", "no-tree-loop-distribute-patterns")
#endif

#include "cpu/loops.hpp"

#include "cpu/elementwise.hpp"
#include "cpu/scalar.hpp"

namespace everyarch::cpu {
namespace {

// An attribute cannot be a template argument.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EVERYARCH_INSTRUCTION_SET(Name, attributes)                                                            \
  struct Name {                                                                                                \
    template <class R>                                                                                         \
    attributes static void elementwise(const ReduceJob &job, const Method &method) {                           \
      reduce_elementwise<R>(job, method);                                                                      \
    }                                                                                                          \
    template <class R>                                                                                         \
    attributes static void rows(typename R::Wide *__restrict totals, const std::byte *elements, std::size_t n, \
                                std::uint64_t flip) {                                                          \
      add_rows<R>(totals, elements, n, flip);                                                                  \
    }                                                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

EVERYARCH_INSTRUCTION_SET(Portable, );
#ifdef __x86_64__
EVERYARCH_INSTRUCTION_SET(Avx2, [[gnu::target("avx2")]]);
EVERYARCH_INSTRUCTION_SET(Avx512, [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]]);
#endif

template <class Set, class R>
void scalar(const ScalarJob &job) {
  reduce_to_scalar<R>(job, &Set::template rows<R>);
}

template <class Set>
constexpr Loops kLoops{
    reduction_table<Shape::kElementwise>([](auto r) { return &Set::template elementwise<decltype(r)>; }),
    reduction_table<Shape::kScalar>([](auto r) { return &scalar<Set, decltype(r)>; })};

}  // namespace

std::array<const Loops *, 3> usable_loops() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return {&kLoops<Avx512>, &kLoops<Avx2>, &kLoops<Portable>};
  if (__builtin_cpu_supports("avx2")) return {&kLoops<Avx2>, &kLoops<Portable>};
#endif
  return {&kLoops<Portable>};
}

}  // namespace everyarch::cpu
