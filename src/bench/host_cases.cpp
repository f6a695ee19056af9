// The group host.
#include <config.h>

#include <cstdlib>

#include "bench/groups.hpp"
#include "bench/library_calls.hpp"
#include "bench/plain_loops.hpp"

#ifdef HAVE_MPI
#include <mpi.h>
#endif

namespace bench {
namespace {

#ifdef HAVE_MPI
// Started at first use, and never by a quick run: on a login node or in a package build it may abort.
void start_mpi() {
  static const bool started = [] {
    // Open MPI would otherwise start a daemon and listen on the network, which a lone process does not need.
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    setenv("OMPI_MCA_btl", "self", 0);
    return MPI_Init(nullptr, nullptr) == MPI_SUCCESS && std::atexit([] { MPI_Finalize(); }) == 0;
  }();
  if (!started) throw std::runtime_error("MPI did not start. Configure with --without-mpi to run without it.");
}
#endif

// The destination is the first source, as in MPI_Reduce_local. The peers make a call for each other one.
Case in_place_case(const Rig &rig, std::size_t bytes, std::size_t n_srcs, [[maybe_unused]] bool quick) {
  const std::size_t count = bytes / sizeof(float);
  Case work = reduce_case(rig, "host", bytes, element_of(EVERYARCH_F32), EVERYARCH_SUM, n_srcs);
  work.name += " in place";
  work.text.clear();
  work.ours.prepare = [prepare = work.ours.prepare](Buffers at) {
    at.srcs[0] = at.dst;
    return prepare(at);
  };
  work.peers = {contender("plain loop", [=](const Buffers &at) {
    for (std::size_t i = 1; i < n_srcs; ++i) plain_sum(at.dst, at.dst, at.srcs.at(i), count, EVERYARCH_F32);
  })};
#ifdef HAVE_MPI
  if (quick) return work;
  work.peers.push_back(contender("MPI_Reduce_local", [=](const Buffers &at) {
    start_mpi();
    for (std::size_t i = 1; i < n_srcs; ++i)
      MPI_Reduce_local(at.srcs.at(i), at.dst, static_cast<int>(count), MPI_FLOAT, MPI_SUM);
  }));
#endif
  return work;
}

}  // namespace

void add_host_cases(Cases &cases, const Rig &rig, bool quick) {
  for (const std::size_t bytes : sizes_for(quick, 256 * kKiB, {256 * kKiB, 64 * kMiB})) {
    Case &copy = cases.emplace_back(copy_case(rig, "host", bytes));
    copy.name += " copy";
    copy.peers = {rig.dense_copy(bytes, 0)};
    for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_BF16, EVERYARCH_F16, EVERYARCH_I32, EVERYARCH_I8}) {
      const std::size_t count = bytes / element_of(type).bytes;
      cases.emplace_back(reduce_case(rig, "host", bytes, element_of(type), EVERYARCH_SUM, 2)).peers = {
          contender("plain loop", [=](const Buffers &at) { plain_sum(at.dst, at.srcs[0], at.srcs[1], count, type); })};
    }
    for (const std::size_t n_srcs : {2U, 8U}) cases.push_back(in_place_case(rig, bytes, n_srcs, quick));
  }
  for (Case &work : cases)
    if (work.group == "host") work.modes = {Mode::kEnqueue};
}

}  // namespace bench
