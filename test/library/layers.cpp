// What lies above and below the C interface: the C++ header, and the loops of each instruction set.
#include <cstdint>

#include "cpu/loops.hpp"
#include "everyarch.hpp"
#include "reducing.hpp"

namespace {

START_TEST(every_instruction_set_gives_the_reference) {
  using everyarch::Family;
  const reference::Type &type = reference::kTypes.at(static_cast<std::size_t>(_i));
  const Family family = std::array{Family::kSigned, Family::kUnsigned, Family::kFloat, Family::kComplex}.at(type.kind);
  const std::vector<Bytes> sources = random_sources(type, 3, 3001);
  const std::array<const void *, 3> srcs{sources[0].data(), sources[1].data(), sources[2].data()};
  const auto all_loops = everyarch::cpu::usable_loops();
  for (const everyarch_op op : reference::operators_of(type)) {
    const everyarch::Method method{everyarch::reduction_index(type.id, op),     type.bytes, 0, 0,
                                   everyarch::flip_for(family, type.bytes, op), 1};
    Bytes first_total;
    for (const everyarch::cpu::Loops *loops : all_loops) {
      if (loops == nullptr) continue;
      Bytes got(sources[0].size());
      void *const dst = got.data();
      loops->elementwise.at(method.reduction)({&dst, 1, {srcs.data(), nullptr, 0, 3}, got.size()}, method);
      const std::string found = reference::difference(got, reference::reduce(sources, type, op), type);
      ck_assert_msg(found.empty(), "operator %d: %s", op, found.c_str());

      Bytes total(type.bytes);
      loops->scalar.at(method.reduction)({total.data(), sources[0].data(), 3001, method, false, false});
      if (first_total.empty()) first_total = total;
      ck_assert(reference::difference(total, first_total, type).empty());
    }
  }
}
END_TEST

static_assert(everyarch::TypeOf<std::int8_t>::value == EVERYARCH_I8 &&
              everyarch::TypeOf<long long>::value == EVERYARCH_I64);
static_assert(everyarch::TypeOf<std::uint16_t>::value == EVERYARCH_U16 &&
              everyarch::TypeOf<unsigned>::value == EVERYARCH_U32);

START_TEST(the_cxx_header_forwards_each_call) {
  auto queue = everyarch::Queue::host();
  using Four = std::array<double, 4>;
  const Four a{1, 2, 3, 4};
  Four b{};
  Four c{};
  queue.set_max_blocks(1);
  queue.copy(b.data(), a.data(), 3);
  ck_assert((b == Four{1, 2, 3, 0}));
  queue.copy_strided<double, 2>(b.data(), {8, 16}, a.data(), {16, 8}, {2, 2});
  ck_assert((b == Four{1, 3, 2, 4}));
  queue.copy_batch({{c.data(), &a[3], 8}, {&c[1], a.data(), 16}});
  ck_assert((c == Four{4, 1, 2, 0}));
  queue.reduce(c.data(), std::vector<const double *>{a.data(), b.data()}, 4, EVERYARCH_PROD);
  ck_assert((c == Four{1, 6, 6, 16}));
  const std::array<const void *, 2> srcs{a.data(), c.data()};
  queue.reduce_batch<double>({{b.data(), srcs.data(), 2, 4}});
  ck_assert((b == Four{2, 8, 9, 20}));
  void *const dst = b.data();
  queue.reduce({0, &dst, 1, srcs.data(), nullptr, 0, 2, 4, EVERYARCH_F64, EVERYARCH_AVG, nullptr});
  ck_assert((b == Four{1, 4, 4.5, 10}) && queue.done());

  try {
    queue.reduce(c.data(), std::vector<const double *>(257, a.data()), 4);
    ck_abort_msg("257 sources were accepted");
  } catch (const everyarch::Error &error) {
    expect_failure(error.status(), EVERYARCH_ERROR_INVALID_ARGUMENT, error.what());
  }
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("layers", {{every_instruction_set_gives_the_reference, reference::kTypes.size()},
                             {the_cxx_header_forwards_each_call}});
}
