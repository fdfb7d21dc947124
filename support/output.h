// Writing results so that a failure, Ctrl-C or a kill leaves earlier files intact.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace gfsim {

// Where text goes. Writers take this, so that tests can give them a string.
class TextSink {
 public:
  virtual ~TextSink() = default;
  virtual void write(std::string_view text) = 0;
};

struct StringSink final : TextSink {
  void write(std::string_view more) override { text += more; }
  std::string text;
};

// Files are written in aligned pieces of this size; text that comes in whole pieces is not copied on the way.
// Larger ones need large blocks of free memory, which a virtual machine may have to fetch from its host.
inline constexpr std::size_t output_piece_bytes = std::size_t{1} << 16;

// A regular file appears under its name only at commit. Links are followed. "-", /dev/fd/N, devices
// and pipes are written directly.
class OutputFile final : public TextSink {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile() override;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view text) override;
  void flush();
  void commit();

 private:
  void write_through(std::string_view text);
  [[noreturn]] void fail() const;

  std::string name_, target_, temporary_, buffer_;
  int descriptor_ = -1;
};

// The outputs of one command. Open them before the work, so that a bad path fails early.
class Outputs {
 public:
  explicit Outputs(std::vector<std::string> inputs) : inputs_(std::move(inputs)) {}

  // Null for an empty path. Refuses a path that is an input or another output.
  OutputFile* open(const std::string& path);
  // Publishes the files only once all of them, and `report` on standard output, are written. If one of the
  // files is standard output, the report goes to standard error, so that the two do not mix.
  void commit(std::string_view report = {});

 private:
  std::vector<std::string> inputs_, paths_;
  std::deque<OutputFile> files_;
  bool uses_stdout_ = false;
};

// For the start of a program. If a standard stream is closed, the next file that is opened would take its
// number, and with it the terminal's text.
void reserve_standard_streams();

// Writes to standard output; a failure is an Error.
void print(std::string_view text);
// Tells the user something on standard error.
void note(std::string_view message);

}  // namespace gfsim
