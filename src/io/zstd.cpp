// zstd (RFC 8878), through libzstd.
#include <zstd.h>
#include <zstd_errors.h>

#include <new>

#include "io/decoder.hpp"

namespace warpmatch::io {
namespace {

class ZstdStream final : public Decoder {
 public:
  ZstdStream(std::shared_ptr<ByteStream> source, std::string name)
      : Decoder(std::move(source), std::move(name)), context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    constexpr int kLargestWindowBits = 31;  // Large corpora are packed with --long=31.
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kLargestWindowBits);
  }

  std::size_t read(std::span<char> out) override {
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    while (output.pos == 0 && (in_frame_ || fetch())) {
      ZSTD_inBuffer input{input_.data(), input_.size(), 0};
      const std::size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
      if (ZSTD_isError(result) != 0) fail_with(result);
      input_.remove_prefix(input.pos);
      in_frame_ = result != 0;
      if (in_frame_ && output.pos == 0 && !fetch()) refuse("the zstd stream is truncated");
    }
    return produce(output.pos, !input_.empty() || (in_frame_ && output.pos == out.size()));
  }

 private:
  [[noreturn]] void fail_with(std::size_t result) const {
    switch (ZSTD_getErrorCode(result)) {
      case ZSTD_error_memory_allocation: throw std::bad_alloc();
      case ZSTD_error_dictionary_wrong:
        refuse("this zstd stream needs a dictionary; pipe it through `zstd -dc -D FILE`");
      case ZSTD_error_prefix_unknown: refuse("the zstd stream is damaged: other bytes follow its end");
      default: refuse(formatted("the zstd stream is damaged: {}", ZSTD_getErrorName(result)));
    }
  }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
  bool in_frame_ = false;
};

}  // namespace

std::shared_ptr<ByteStream> decompress_zstd(std::shared_ptr<ByteStream> source, std::string name) {
  return std::make_shared<ZstdStream>(std::move(source), std::move(name));
}

}  // namespace warpmatch::io
