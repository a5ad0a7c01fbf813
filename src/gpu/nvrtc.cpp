// NVRTC, opened on first use.
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/machine.hpp"
#include "gpu/compiler.hpp"

namespace warpmatch::gpu {
namespace {

constexpr int kOldestMajor = 12;

using NvrtcProgram = struct ProgramTag*;

// clang-format off
#define WM_NVRTC_FUNCTIONS(X)                                                                                   \
  X(nvrtcVersion, (int*, int*))                                                                                 \
  X(nvrtcGetNumSupportedArchs, (int*))                                                                          \
  X(nvrtcGetSupportedArchs, (int*))                                                                             \
  X(nvrtcCreateProgram, (NvrtcProgram*, const char*, const char*, int, const char* const*, const char* const*)) \
  X(nvrtcDestroyProgram, (NvrtcProgram*))                                                                       \
  X(nvrtcCompileProgram, (NvrtcProgram, int, const char* const*))                                               \
  X(nvrtcGetProgramLogSize, (NvrtcProgram, std::size_t*))                                                       \
  X(nvrtcGetProgramLog, (NvrtcProgram, char*))                                                                  \
  X(nvrtcGetCUBINSize, (NvrtcProgram, std::size_t*))                                                            \
  X(nvrtcGetCUBIN, (NvrtcProgram, char*))
// clang-format on

// Its lines are kept, since they point at each other's columns.
std::string readable(std::string_view log) {
  constexpr std::size_t kShown = 16 << 10;
  std::string lines;
  for (std::string_view rest = log.substr(0, std::min(log.find('\0'), kShown)); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (!line.empty()) lines.append("\n").append(escape(line));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return log.size() > kShown ? lines + "..." : lines;
}

std::span<const EmbeddedSource> headers_for(const Source& source) {
  return source.is_builtin ? embedded_sources() : std::span<const EmbeddedSource>();
}

class Nvrtc final : public Compiler {
 public:
  Nvrtc(void* library, int driver_major) {
    const auto resolve = [&]<class Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(dlsym(library, name));
      if (function == nullptr) fail(ErrorKind::device, "CUDA's run-time compiler is unusable: it has no {}", name);
    };
#define WM_RESOLVE(name, parameters) resolve(name, #name);
    WM_NVRTC_FUNCTIONS(WM_RESOLVE)
#undef WM_RESOLVE
    check(nvrtcVersion(&major_, &minor_));
    if (major_ > driver_major) {
      fail(ErrorKind::device,
           "{} is too new for the GPU's driver, which supports CUDA {}; update the driver, or install CUDA {}'s "
           "toolkit or the Python extra warpmatch[cuda]",
           description(), driver_major, driver_major);
    }
    int count = 0;
    check(nvrtcGetNumSupportedArchs(&count));
    architectures_.resize(static_cast<std::size_t>(count));
    check(nvrtcGetSupportedArchs(architectures_.data()));
    preload_builtins();
  }

  [[nodiscard]] std::string description() const override { return formatted("NVRTC {}.{}", major_, minor_); }

  [[nodiscard]] bool supports(int architecture) const override {
    return std::ranges::find(architectures_, architecture) != architectures_.end();
  }

  [[nodiscard]] std::string cache_key(const Source& source, int architecture) const override {
    std::string key = formatted("{}\n{}\n{}", description(), fmt::join(flags_for(architecture), " "), source.text);
    for (const EmbeddedSource& header : headers_for(source)) key.append(header.path).append(header.text);
    return key;
  }

  [[nodiscard]] std::string compile(const Source& source, int architecture) const override {
    std::vector<const char*> paths;
    std::vector<const char*> texts;
    for (const EmbeddedSource& header : headers_for(source)) {
      paths.push_back(header.path);
      texts.push_back(header.text);
    }
    NvrtcProgram program = nullptr;
    check(nvrtcCreateProgram(&program, source.text.c_str(), "kernel.cu", static_cast<int>(paths.size()), texts.data(),
                             paths.data()));
    const std::unique_ptr<NvrtcProgram, int (*)(NvrtcProgram*)> owner(&program, nvrtcDestroyProgram);

    const std::vector<std::string> flags = flags_for(architecture);
    std::vector<const char*> arguments(flags.size());
    std::ranges::transform(flags, arguments.begin(), &std::string::c_str);
    if (nvrtcCompileProgram(program, static_cast<int>(arguments.size()), arguments.data()) != 0) {
      fail(source.is_builtin ? ErrorKind::device : ErrorKind::request, "CUDA's {} could not compile {}:{}",
           description(), source.name, readable(read(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
    }
    return read(program, nvrtcGetCUBINSize, nvrtcGetCUBIN);
  }

 private:
  [[nodiscard]] std::vector<std::string> flags_for(int architecture) const {
    // Without --no-source-include, NVRTC would read headers from the working directory.
    std::vector<std::string> flags{"--std=c++20", "--no-source-include",
                                   formatted("--gpu-architecture=sm_{}", architecture)};
    // From 12.9 it would also keep a cache of its own, in the home folder.
    if (std::pair(major_, minor_) >= std::pair(12, 9)) flags.emplace_back("--no-cache");
    return flags;
  }

  static void check(int status) {
    if (status != 0) fail(ErrorKind::device, "CUDA's run-time compiler failed with error {}", status);
  }

  static std::string read(NvrtcProgram program, int (*get_size)(NvrtcProgram, std::size_t*),
                          int (*get)(NvrtcProgram, char*)) {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  }

  // NVRTC opens its builtins by name, which fails where its folder is not on the loader's path, as with pip.
  void preload_builtins() const {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void*>(nvrtcVersion), &info) == 0) return;
    const std::string_view path = info.dli_fname;
    dlopen(formatted("{}libnvrtc-builtins.so.{}.{}", path.substr(0, path.rfind('/') + 1), major_, minor_).c_str(),
           RTLD_LAZY | RTLD_LOCAL);
  }

#define WM_DECLARE(name, parameters) int(*name) parameters = nullptr;  // NOLINT(bugprone-macro-parentheses)
  WM_NVRTC_FUNCTIONS(WM_DECLARE)
#undef WM_DECLARE
  int major_ = 0;
  int minor_ = 0;
  std::vector<int> architectures_;
};

// Where NVIDIA's wheels put it, seen from the Python module, or from the command that was installed with it.
std::vector<std::string> folders_of_wheels() {
  namespace fs = std::filesystem;
  Dl_info info{};
  link_map* map = nullptr;
  if (dladdr1(reinterpret_cast<void*>(&load_nvrtc), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) == 0)
    return {};
  std::error_code error;
  const fs::path above =
      fs::canonical(*map->l_name != 0 ? map->l_name : "/proc/self/exe", error).parent_path().parent_path();
  if (error) return {};
  std::vector<fs::path> sites{above};
  for (const fs::path& python : fs::directory_iterator(above / "lib", error)) {
    if (python.filename().string().starts_with("python3"))
      sites.insert(sites.end(), {python / "site-packages", python / "dist-packages"});
  }
  std::vector<std::string> folders;
  for (const fs::path& site : sites) {
    // A folder such as /tmp, which anyone may add to, must not supply code.
    if ((fs::status(site, error).permissions() & fs::perms::others_write) != fs::perms::none) continue;
    for (const fs::path& package : fs::directory_iterator(site / "nvidia", error)) {
      if (package.filename().string().starts_with("cu")) folders.push_back(package / "lib/");
    }
  }
  return folders;
}

// A driver loads the code of any NVRTC of its own major version or an older one. The next newer comes last, so that its
// refusal can say what is wrong.
std::vector<std::string> candidates(int driver_major) {
  std::vector<std::string> folders{""};
  for (const std::string_view root : {environment("CUDA_HOME"), environment("CUDA_PATH"), {"/usr/local/cuda"}}) {
    if (!root.empty()) folders.push_back(std::string(root) + "/lib64/");
  }
  std::ranges::move(folders_of_wheels(), std::back_inserter(folders));
  std::vector<std::string> paths;
  const auto add = [&](int major) {
    for (const std::string& folder : folders) paths.push_back(formatted("{}libnvrtc.so.{}", folder, major));
  };
  for (int major = driver_major; major >= kOldestMajor; --major) add(major);
  add(driver_major + 1);
  return paths;
}

}  // namespace

std::unique_ptr<Compiler> load_nvrtc(int driver_version) {
  const int driver_major = driver_version / 1000;
  if (driver_major < kOldestMajor) {
    fail(ErrorKind::device, "the GPU's driver supports CUDA {}, but {} or later is needed", driver_major, kOldestMajor);
  }
  if (const std::string path(environment("WARPMATCH_NVRTC")); !path.empty()) {
    if (void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL))
      return std::make_unique<Nvrtc>(library, driver_major);
    fail(ErrorKind::device, "WARPMATCH_NVRTC does not name CUDA's run-time compiler: {}", escape(dlerror()));
  }
  for (const std::string& path : candidates(driver_major)) {
    if (void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL))
      return std::make_unique<Nvrtc>(library, driver_major);
  }
  fail(ErrorKind::device,
       "CUDA's run-time compiler, libnvrtc.so.{}, was not found; install the CUDA toolkit or the Python extra "
       "warpmatch[cuda], or put its path in WARPMATCH_NVRTC",
       driver_major);
}

}  // namespace warpmatch::gpu
