#include <config.h>

#include <getopt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "bench/measure.hpp"

namespace bench {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;

constexpr const char *kUsage = R"(Usage: everyarch-bench [--quick] [--host]

Checks each copy and sum against a peer's result, then times the two in turns.
Runs on the first GPU, or on the CPU if there is none.

  --quick    one size and few samples: a check that all works, not a measurement
  --host     run on the CPU even if there is a GPU
  --version  print the library's version and device code

ratio is the peer's time over ours. ceiling is our bytes read and written a second,
as a share of the fastest plain copy in this run.
EVERYARCH_REQUIRE_GPU=1 makes a missing GPU an error.
Exit status: 0, 1 for a wrong result or another failure, 2 for bad usage.
)";

struct Options {
  bool quick = false;
  bool host = false;
};

void print_build() {
  const std::string images = everyarch_cuda_images();
  std::printf("everyarch %s\nDevice code: %s\n", everyarch_version(), images.empty() ? "none" : images.c_str());
}

Options read_options(int argc, char **argv) {
  static constexpr std::array<option, 5> known{{{"quick", no_argument, nullptr, 'q'},
                                                {"host", no_argument, nullptr, 'c'},
                                                {"version", no_argument, nullptr, 'v'},
                                                {"help", no_argument, nullptr, 'h'},
                                                {}}};
  Options options;
  int letter = 0;
  while ((letter = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1 && letter != '?') {
    options.quick |= letter == 'q';
    options.host |= letter == 'c';
    if (letter == 'v') print_build();
    if (letter == 'h') std::cout << kUsage;
    if (letter == 'v' || letter == 'h') std::exit(EXIT_SUCCESS);
  }
  if (letter == -1 && optind == argc) return options;
  std::cerr << kUsage;
  std::exit(2);
}

std::unique_ptr<support::Backend> choose_backend(const Options &options) {
  try {
    if (!options.host) return support::make_cuda_backend();
  } catch (const support::NoGpu &reason) {
    std::printf("No GPU: %s\n", reason.what());
  }
  return support::make_host_backend();
}

std::unique_ptr<Peers> peers_for([[maybe_unused]] const support::Backend &backend) {
#ifdef HAVE_NVCC
  if (backend.stream() != nullptr) return make_cuda_peers(backend.stream());
#endif
  return make_host_peers();
}

void run(const Options &options) {
  print_build();
  const auto backend = choose_backend(options);
  const auto peers = peers_for(*backend);
  std::vector<std::size_t> sizes{256 * kKiB, 64 * kMiB};
  Effort effort{256 * kMiB, 0.01, 5};
  if (backend->stream() != nullptr) {
    sizes = {64 * kKiB, kMiB, 16 * kMiB, 256 * kMiB};
    effort = {1024 * kMiB, 0.005, 9};
  }
  if (options.quick) {
    sizes = {4 * kMiB};
    effort = {64 * kMiB, 0.001, 3};
  }

  Measurer measurer(*backend, *peers, effort, sizes.back());
  const double ceiling = measurer.copy_ceiling();
  std::printf("Running on %s; copy ceiling %.1f GB/s\n\n", backend->name().c_str(), ceiling / 1e9);
  std::printf("%-7s %-24s %10s %8s %8s  %-21s %10s %6s\n", "group", "case", "ours us", "GB/s", "ceiling", "peer",
              "peer us", "ratio");
  const std::vector<Case> cases = list_cases(backend->queue(), *peers, sizes);
  for (const Case &work : cases) {
    measurer.verify(work);
    const Times times = measurer.time(work);
    const double rate = static_cast<double>(work.bytes * (work.n_srcs + 1)) / times.ours;
    std::printf("%-7s %-24s %10.2f %8.1f %7.1f%%  %-21s %10.2f %6.2f\n", work.group.c_str(), work.name.c_str(),
                times.ours * 1e6, rate / 1e9, 100 * rate / ceiling, work.peer_name.c_str(), times.peer * 1e6,
                times.peer / times.ours);
    static_cast<void>(std::fflush(stdout));
  }
  std::printf("\nAll %zu results verified.\n", cases.size());
}

}  // namespace
}  // namespace bench

int main(int argc, char **argv) {
  try {
    bench::run(bench::read_options(argc, argv));
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    std::cout.flush();
    std::cerr << "everyarch-bench: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
