// The GPUs that a searcher uses, and under `auto` the decision to start one.
//
// CPU workers begin at once and report what a GPU would have saved them. When the saving still to come outweighs
// CUDA's start, a thread starts it and compiles the engines while they go on. They then switch, chunk by chunk.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/tasks.hpp"
#include "gpu/choice.hpp"
#include "gpu/engines.hpp"

namespace warpmatch {

class Gpus {
 public:
  // GPUs that are asked for by name are started here.
  explicit Gpus(const Plan& plan);

  [[nodiscard]] const gpu::DeviceChoice& choice() const { return choice_; }
  [[nodiscard]] bool is_automatic() const { return choice_.is_automatic; }
  [[nodiscard]] bool is_starting() const { return is_starting_ && !user_.is_inherited(); }
  // The program for a worker's lane, or null for the CPU.
  [[nodiscard]] const gpu::Program* program_for(std::size_t lane) const;
  // The program on the GPU that holds these bytes.
  const gpu::Program& program_holding(const void* bytes, std::size_t size);

  // In seconds: what a GPU would have saved on the last chunk, and is expected to on the rest of its text.
  void consider_starting(double saved, double expected);
  // Under `auto`, sends all later work to the CPU.
  void give_up(std::string_view why);
  [[nodiscard]] std::string decision() const;

 private:
  const gpu::Program& program_on(int ordinal);
  void start_in_background(double saving);

  const Plan& plan_;
  const gpu::DeviceChoice choice_;

  ProcessMark user_;
  std::mutex programs_mutex_;
  std::map<int, gpu::Program> programs_;
  std::vector<const gpu::Program*> working_;  // Fixed once `is_working_` is set.
  std::atomic<bool> is_working_ = false;
  std::atomic<bool> is_starting_ = false;

  mutable std::mutex decision_mutex_;
  bool is_decided_ = false;
  double saved_ = 0;
  std::string decision_;
  TaskGroup starter_;  // Last, so that it ends first.
};

}  // namespace warpmatch
