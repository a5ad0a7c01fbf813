// Command lines: each is taken, or refused with a message that is fit for a terminal.
#include <algorithm>

#include "align_request.hpp"
#include "find_request.hpp"
#include "fuzz/target.hpp"
#include "gpu/choice.hpp"
#include "grep_request.hpp"

namespace warpmatch::test::fuzz {
namespace {

struct Requests {
  cli::Command command(std::size_t index) {
    if (index == 0) return cli::find_command(find);
    if (index == 1) return cli::grep_command(grep);
    if (index == 2) return cli::distance_command(compare);
    return index == 3 ? cli::join_command(compare) : cli::align_command(compare);
  }

  cli::FindRequest find;
  cli::GrepRequest grep;
  cli::AlignRequest compare;
};

constexpr std::size_t kCommands = 5;

void check_arguments(Bytes bytes) {
  Requests requests;
  cli::Command command = requests.command(bytes.below(kCommands));
  for (cli::OptionGroup& group : command.groups) {
    std::erase_if(group.options, [](const cli::Option& option) {  // These leave, or open a file.
      const std::string_view name = option.name != nullptr ? option.name : "";
      return name == "help" || name == "version" || name == "exclude-from";
    });
  }
  std::vector<std::string> words = bytes.split(' ');
  std::vector<char*> arguments(words.size());
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  try {
    require(cli::parse_options(arguments, command).size() < words.size(), "there are more operands than words");
  } catch (const cli::UsageError& error) {
    check_message(error.what());
  }
  error_of([&] { gpu::DeviceChoice(requests.find.search.resources); });
}

std::vector<std::string> argument_seeds() {
  std::vector<std::string> seeds{
      choosing("find --window=-5:9 --shard 2/3 --max-memory 2GiB --device cuda:0,1 --colour -- -x", {0}),
      choosing("grep -12 -m-1 -Fxvf list --context=99 --exclude-dir a/", {1})};
  for (std::size_t index = 0; index < kCommands; ++index) {
    Requests requests;
    for (const std::string_view example : requests.command(index).examples)
      seeds.push_back(choosing(example.substr(example.find(' ') + 1), {index}));
  }
  return seeds;
}

}  // namespace

const Target kArguments{"arguments", check_arguments, argument_seeds};

}  // namespace warpmatch::test::fuzz
