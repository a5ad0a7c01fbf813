// What `find` prints: rows, one count, or a table of counts.
#pragma once

#include "find_request.hpp"

namespace warpmatch::cli {

void print_results(const FindRequest& request, const Searcher& searcher, const Files& files, Observer observer);

}  // namespace warpmatch::cli
