#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace gfsim {

class Sha256 {
 public:
  Sha256();
  Sha256& update(std::string_view bytes);
  std::string finish();  // lower-case hex

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

inline std::string sha256(std::string_view bytes) { return Sha256().update(bytes).finish(); }

}  // namespace gfsim
