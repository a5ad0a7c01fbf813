// Running the library's calls without the GIL, so that Ctrl-C can end them.
#pragma once

#include <functional>
#include <optional>

namespace warpmatch::python {

// Python hears of signals only on its main thread, so a long job gets another while this one listens. That costs
// more than a brief job takes.
void run_without_gil(bool is_brief, const std::function<void()>& job);

template <class Job>
auto run(bool is_brief, Job job) {
  std::optional<decltype(job())> result;
  run_without_gil(is_brief, [&] { result.emplace(job()); });
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): else it has thrown.
}

}  // namespace warpmatch::python
