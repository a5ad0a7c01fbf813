#include "run.hpp"

#include <nanobind/nanobind.h>

#include <future>
#include <thread>

#include "gil.hpp"
#include "warpmatch/stop.hpp"

namespace warpmatch::python {

namespace nb = nanobind;

void run_without_gil(bool is_brief, const std::function<void()>& job) {
  constexpr std::chrono::milliseconds kBetweenChecks{40};
  const WithoutGil released;
  if (is_brief) return job();

  std::packaged_task<void(std::stop_token)> task([&](std::stop_token token) {
    const StopScope scope(std::move(token));
    job();
  });
  std::future<void> result = task.get_future();
  // If a handler raises, this stops the job and waits for it, by then without the GIL.
  const std::jthread thread(std::move(task));
  while (result.wait_for(kBetweenChecks) != std::future_status::ready) {
    const WithGil acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  result.get();
}

}  // namespace warpmatch::python
