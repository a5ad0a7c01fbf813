// Giving up the GIL, and taking it.
//
// While Python exits, it ends a daemon thread that asks for the GIL by unwinding it, which would abort the process in
// a destructor. Such a thread is parked instead, as Python does itself from 3.14 on.
#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

namespace warpmatch::python {

template <class Take>
auto take_gil_or_park(Take take) noexcept {
  try {
    return take();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    take_gil_or_park([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* const state_ = PyEval_SaveThread();
};

// On any thread.
class WithGil {
 public:
  WithGil()
      : state_(take_gil_or_park([] {
          while (Py_IsInitialized() == 0) pause();
          return PyGILState_Ensure();
        })) {}
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  const PyGILState_STATE state_;
};

}  // namespace warpmatch::python
