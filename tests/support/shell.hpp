// Running the command as a shell does, in a folder of the test's own.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace warpmatch::test {

class ShellTest : public testing::Test {
 protected:
  // Standard output with spaces for tabs, then standard error, then the status unless it is 0.
  [[nodiscard]] std::string run(const std::string& script) const;
  [[nodiscard]] testing::AssertionResult says(const std::string& script, std::string_view words) const;

  Folder folder_;
};

}  // namespace warpmatch::test
