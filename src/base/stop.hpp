// The inside of a StopScope.
#pragma once

#include "warpmatch/stop.hpp"

namespace warpmatch {

// For the scope of each thread that helps this one.
std::stop_token current_stop_token();
// Long loops call this. It may throw Stopped.
void stop_if_asked();

}  // namespace warpmatch
