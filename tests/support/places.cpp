#include "support/places.hpp"

#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"

namespace warpmatch::test {

Strings places_in(const std::string& path, InputFormat format, std::size_t chunk_size) {
  Strings places;
  const Searcher searcher({"ACGT"},
                          {.resources = {.device = "cpu", .threads = 3}, .overrides = {.chunk_size = chunk_size}});
  searcher.find(File(path, format), [&](std::span<const Match> matches) {
    for (const Match& match : matches) places.push_back(formatted("{}:{}", match.record_name, match.hit.start));
    return true;
  });
  return places;
}

void expect_places(const std::string& content, const Strings& expected, InputFormat format) {
  const Folder folder;
  const std::size_t half = content.size() / 2;
  for (const std::string& bytes :
       {content, gzip(content.substr(0, half)) + gzip("") + gzip(content.substr(half)),
        zstd(content.substr(0, half)) + zstd("") + zstd(content.substr(half)), bgzip(content, 5)}) {
    const std::string path = folder.write("text", bytes);
    for (std::size_t chunk_size = 0; chunk_size <= content.size(); ++chunk_size) {
      ASSERT_EQ(places_in(path, format, chunk_size), expected) << escape(content) << " in chunks of " << chunk_size;
    }
  }
}

void expect_refusal(const std::string& content, std::string_view words, InputFormat format) {
  const Folder folder;
  const std::string path = folder.write("text", content);
  for (const std::size_t chunk_size : {0U, 1U, 7U}) {
    EXPECT_TRUE(is_refused(ErrorKind::input, words, [&] { places_in(path, format, chunk_size); })) << escape(content);
  }
}

}  // namespace warpmatch::test
