// The searches of textbook/searches.hpp, with a stretch of starts for each thread.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

template <u32 kMethod>
WM_INLINE void textbook(const TextbookJob& job) {
  const Scan& scan = job.scan;
  Reporter reporter(scan);
  if (const u32 first = job.first_start + (thread_index() * job.stretch); first < scan.range.to) {
    search_by<static_cast<Textbook>(kMethod)>({job.table, scan.patterns, scan.text, scan.range}, first,
                                              first + job.stretch, reporter);
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
