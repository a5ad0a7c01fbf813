// Byte passes on every instruction set, escapes, and cgroup limits.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/isa.hpp"
#include "base/machine.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::test {
namespace {

void expect_plain_loops_agree(const std::string& text) {
  std::string letters;
  std::vector<std::uint32_t> spaces;
  for (std::uint32_t at = 0; at < text.size(); ++at)
    is_space(text[at]) ? spaces.push_back(at) : letters.push_back(text[at]);
  std::vector<std::uint32_t> found;
  find_white_space(text, found);
  EXPECT_EQ(found, spaces);
  EXPECT_EQ(count_newlines(text), std::ranges::count(text, '\n'));
  EXPECT_EQ(find_non_ascii(text), std::min(text.find('\x89'), text.size()));
  std::string in_place = std::string(kStripGap, '#') + text + std::string(kStripGap, '#');
  char* end = strip_white_space({&in_place[kStripGap], text.size()}, in_place.data());
  EXPECT_EQ(std::string(in_place.data(), end), letters);
}

TEST(Bytes, AgreeWithPlainLoops) {
  Random random(1);
  for (const Isa isa : supported_isas()) {
    set_active_isa(isa);
    for (std::size_t size = 0; size < 400; ++size) {
      expect_plain_loops_agree(
          random.text(size, size % 2 == 0 ? "a \t\n\r\v\f\b\x0E" : "abcdefghijklmnopqrstuvwxyz\n\x89"));
    }
  }
  set_active_isa(supported_isas().front());
}

TEST(Escape, LeavesOnlyPrintableText) {
  using namespace std::string_view_literals;
  EXPECT_EQ(escape("a\\\t\n\r\0\x1B\x7Fé\xC3\xED\xA0\x80"sv), R"(a\\\t\n\r\x00\x1b\x7fé\xc3\xed\xa0\x80)");
}

TEST(Machine, AnAncestorsCgroupLimitsApply) {
  const Folder folder;
  std::filesystem::create_directories(folder.path("outer/inner"));
  folder.write("outer/cpu.max", "50000 100000\n");
  folder.write("outer/memory.max", "1000000\n");
  folder.write("outer/inner/cpu.max", "max 100000\n");
  folder.write("outer/inner/memory.max", "max\n");
  const CgroupPaths paths{folder.write("membership", "0::/outer/inner\n"), folder.path()};
  EXPECT_EQ(usable_cores(paths), 1);
  EXPECT_EQ(usable_memory(paths), 1000000);
}

TEST(Machine, ReadsCgroupsOfVersionOne) {
  const Folder folder;
  std::filesystem::create_directories(folder.path("cpu,cpuacct"));
  std::filesystem::create_directories(folder.path("memory"));
  folder.write("cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  folder.write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  folder.write("memory/memory.limit_in_bytes", "2000000\n");
  const CgroupPaths paths{folder.write("membership", "4:memory:/job\n3:cpu,cpuacct:/job\n"), folder.path()};
  EXPECT_EQ(usable_cores(paths), 1);
  EXPECT_EQ(usable_memory(paths), 2000000);
}

}  // namespace
}  // namespace warpmatch::test
