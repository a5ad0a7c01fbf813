// The whole public API.
#pragma once

#include "warpmatch/devices.hpp"
#include "warpmatch/error.hpp"
#include "warpmatch/grep.hpp"
#include "warpmatch/hits.hpp"
#include "warpmatch/options.hpp"
#include "warpmatch/patterns.hpp"
#include "warpmatch/searcher.hpp"
#include "warpmatch/text.hpp"
