// Reading a text file or standard input ("-"), plain or compressed with gzip, xz or zstd.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace gfsim {

class InputFile {
 public:
  // A directory, UTF-16, an archive or other binary data is an Error. A byte-order mark is dropped.
  explicit InputFile(const std::string& path);
  // Reads `contents` as if it were a file called `name`.
  InputFile(std::string contents, std::string name);
  InputFile(InputFile&&) noexcept;
  ~InputFile();

  // Fills `buffer` unless the input ends first. A cut or damaged stream is an Error.
  std::size_t read(char* buffer, std::size_t capacity);
  // Damage shows in the text before the checksum that proves it. Before blaming the text, call this: it reads
  // on for a while in a compressed file, to throw that Error instead.
  void look_for_damage();
  // The last few thousand bytes, without disturbing `read`. Empty if the file is compressed or a pipe.
  std::string ending() const;
  // For messages: the path, or "<stdin>".
  const std::string& name() const;
  // How much of the stored file has been read, from 0 to 1; 0 if its size is unknown.
  double fraction_read() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A whole text file without its byte-order mark. More than `max_bytes`, or no UTF-8 text, is an Error.
std::string read_text(const std::string& path, std::size_t max_bytes);

}  // namespace gfsim
