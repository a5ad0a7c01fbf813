#include "support/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/formatted.hpp"

namespace warpmatch::test {

std::string ShellTest::run(const std::string& script) const {
  const std::string programs = std::filesystem::absolute(program_invocation_name).parent_path();
  folder_.write("script",
                formatted("unset WARPMATCH_DEVICE NO_COLOR GREP_COLORS; PATH=\"{}:$PATH\"\n{}", programs, script));
  const int status = std::system(formatted("cd '{}' && sh script >out 2>err </dev/null", folder_.path()).c_str());
  std::string output = read_file(folder_.path("out")) + read_file(folder_.path("err"));
  std::ranges::replace(output, '\t', ' ');
  return status == 0 ? output : formatted("{}exit {}", output, WEXITSTATUS(status));
}

testing::AssertionResult ShellTest::says(const std::string& script, std::string_view words) const {
  const std::string output = run(script);
  return testing::AssertionResult(output.find(words) != std::string::npos) << script << " gave " << output;
}

}  // namespace warpmatch::test
