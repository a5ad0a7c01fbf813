// Hits as SAM alignments (version 1.6): the pattern, with any PAM, is the read.
#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "warpmatch/searcher.hpp"

namespace warpmatch::io {

void write_sam_row(const Match& match, const PatternList& patterns, std::string_view pam, Buffer& rows);

}  // namespace warpmatch::io
