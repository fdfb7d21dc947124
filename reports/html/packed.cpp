#include "reports/html/packed.h"

#include <openssl/evp.h>
#include <zlib.h>

#include <new>
#include <vector>

namespace gfsim {

std::string Packer::finish() const {
  uLongf size = compressBound(size_);
  std::vector<Bytef> deflated(size);
  if (compress2(deflated.data(), &size, reinterpret_cast<const Bytef*>(bytes_.data()), size_, Z_BEST_SPEED) !=
      Z_OK)
    throw std::bad_alloc();
  // The encoder ends its text with a null, for which a string has room.
  std::string encoded((size + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()), deflated.data(), static_cast<int>(size));
  return encoded;
}

}  // namespace gfsim
