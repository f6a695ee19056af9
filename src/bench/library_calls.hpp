// The library's side of the cases that several groups have.
#pragma once

#include "bench/elements.hpp"
#include "bench/rig.hpp"

namespace bench {

using LibraryCall = std::function<everyarch_status(everyarch_queue *, const Buffers &)>;

// Makes the call on a host queue, with copies of the case's buffers.
Contender host_back_end(const Rig &rig, const Case &work, const LibraryCall &call);

// Each with its name, buffers and our contender.
Case copy_case(const Rig &rig, const char *group, std::size_t bytes);
Case reduce_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element, everyarch_op op,
                 std::size_t n_srcs);
// To F32 for the small floats.
Case total_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element, everyarch_op op);

// These two are complete, with the rig's peers and a dense copy beside them.
Case case_of(const Rig &rig, const char *group, const std::string &name, const StridedCopy &copy);
Case case_of(const Rig &rig, const char *group, const std::string &name, const Sum &sum);

}  // namespace bench
