// The GPU's engines: for each group of a plan, its tables on the device, and how to launch its kernels.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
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

  // Made by the first launch that needs it.
  struct LazyLauncher {
    std::mutex mutex;
    Launcher launcher;
  };

  static unsigned blocks_for(u64 items, u64 items_per_block, u64 most) {
    return static_cast<unsigned>(std::clamp<u64>(divide_up(items, items_per_block), 1, std::max<u64>(most, 1)));
  }

  const void* upload_bytes(std::span<const std::byte> bytes, Stream& stream);
  template <class T>
  const T* upload(std::span<const T> values, Stream& stream) {
    return static_cast<const T*>(upload_bytes(std::as_bytes(values), stream));
  }
  MyersView upload(const MyersTable& table, Stream& stream);
  Launcher prepare(const LiteralTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const SetTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const AutomatonTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const TextbookTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const MyersTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const NfaTable& table, Kernels kernels, Stream& stream);
  Launcher prepare(const SeedTable& table, Kernels kernels, Stream& stream);
  Launcher prepare_automata(const Fallback& fallback, bool takes_over, Stream& stream);
  [[nodiscard]] GatedLauncher prepare_scan(const MyersTable& table, MyersView view, Kernel kernel) const;

  Device& device_;
  Workshop workshop_;
  std::optional<Packing> packing_;
  std::mutex tables_mutex_;
  std::deque<Memory> tables_;
  PatternView patterns_{};
  std::vector<Launcher> launchers_;
};

}  // namespace warpmatch::gpu
