// This build of the library, and what the GPUs of this machine will do with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/image.hpp"

namespace cli {

struct Gpu {
  std::string name;
  unsigned number;
  std::optional<audit::Image> image;
  std::string why_none;
};

struct Machine {
  std::string version;
  audit::ImageSet images;
  std::string driver_cuda;  // the newest CUDA that the driver supports; "" without a driver
  std::vector<Gpu> gpus;
  std::string why_no_gpu;
};

Machine ask_machine();

}  // namespace cli
