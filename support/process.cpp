#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "support/io/descriptor.h"

namespace gfsim {
namespace {

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
  for (char** item = environ; *item != nullptr; ++item) {
    const std::string_view name(*item, std::strcspn(*item, "="));
    const auto overrides = [&](const std::string& setting) {
      return setting.substr(0, setting.find('=')) == name;
    };
    if (std::ranges::none_of(settings, overrides)) all.emplace_back(*item);
  }
  return all;
}

// Returns 0 or an errno.
int spawn_process(pid_t& child, const std::string& program, const std::vector<std::string>& command,
                  const ProcessOptions& options, int out, int err) {
  const std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> argv = c_strings(command), envp = c_strings(environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!options.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  const int failure = posix_spawn(&child, program.c_str(), &actions, nullptr, argv.data(), envp.data());
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

std::string captured_text(int file) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t got = 0; (got = ::pread(file, buffer.data(), buffer.size(), std::ssize(text))) > 0;) {
    text.append(buffer.data(), static_cast<std::size_t>(got));
  }
  return text;
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_program(name) ? std::optional(std::filesystem::absolute(name).string()) : std::nullopt;
  }
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (is_program(candidate)) return std::filesystem::absolute(candidate).string();
  }
  return std::nullopt;
}

ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::optional<std::string> program = find_program(command.at(0));
  if (!program) throw MissingProgram(command[0]);
  const auto failure = [&](int code) {
    return Error("cannot run " + command[0] + ": " + std::strerror(code));
  };

  // Unlike pipes, files in memory never fill up, and a daemon that inherits them keeps nobody waiting.
  const Descriptor out(::memfd_create("out", MFD_CLOEXEC)), err(::memfd_create("err", MFD_CLOEXEC));
  if (out < 0 || err < 0) throw failure(errno);
  pid_t child = 0;
  if (const int code = spawn_process(child, *program, command, options, out, err)) throw failure(code);
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw failure(errno);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), captured_text(out),
          captured_text(err)};
}

}  // namespace gfsim
