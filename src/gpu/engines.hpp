// The GPU's engines: for each group of a plan, its tables on the device, and how to launch its kernels.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/kernels/jobs.hpp"
#include "gpu/packing.hpp"
#include "gpu/shapes.hpp"
#include "plan/plan.hpp"

namespace warpmatch::gpu {

// A plan, made ready on one device. Any number of threads may launch it at once, each on its own lane.
class Program {
 public:
  Program(const Plan& plan, Device& device);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const std::optional<Packing>& packing() const { return packing_; }
  // Queues the kernels of each group. `scan.patterns` is filled in here.
  void launch(Scan scan, Lane& lane) const;

 private:
  using Launcher = std::function<void(const Scan&, Lane&)>;
  using GatedLauncher = std::function<void(const Scan&, Lane&, const u32* gate)>;
  using Kernels = std::span<const Kernel>;

  template <class T>
  const T* upload(std::span<const T> values, Stream& stream);
  MyersView upload(const MyersTable& table, Stream& stream);
  Launcher prepare(const LiteralTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const KeyTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const MyersTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const NfaTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const SeedTable& table, Kernels kernels, Stream& stream);
  [[nodiscard]] GatedLauncher prepare_scan(const MyersTable& table, MyersView view, Kernel kernel) const;

  Device& device_;
  std::optional<Packing> packing_;
  std::deque<Memory> tables_;
  PatternView patterns_{};
  std::vector<Launcher> launchers_;
};

}  // namespace warpmatch::gpu
