// The GPU's engines: for each group of a plan, the kernel that fits its shape, its tables, and how to launch it.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/kernels/jobs.hpp"
#include "gpu/packing.hpp"
#include "plan/plan.hpp"

namespace warpmatch::gpu {

KernelSpec kernel_for(const Group& group, const Properties& properties);
KernelSpec gather_kernel(const Properties& properties);
KernelSpec unpack_kernel(const Properties& properties);

// A plan, made ready on one device. Any number of threads may launch it at once, each on its own lane.
class Program {
 public:
  Program(const Plan& plan, Device& device);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const std::optional<Packing>& packing() const { return packing_; }
  // Queues a kernel for each group. `scan.patterns` is filled in here.
  void launch(Scan scan, Lane& lane) const;

 private:
  using Launcher = std::function<void(const Scan&, Lane&)>;

  template <class T>
  const T* upload(std::span<const T> values, Stream& stream);
  Launcher prepare(const LiteralTable& table, Kernel kernel, Stream& stream);
  Launcher prepare(const KeyTable& table, Kernel kernel, Stream& stream);
  Launcher prepare(const MyersTable& table, Kernel kernel, Stream& stream);

  Device& device_;
  std::optional<Packing> packing_;
  std::deque<Memory> tables_;
  PatternView patterns_{};
  std::vector<Launcher> launchers_;
};

}  // namespace warpmatch::gpu
