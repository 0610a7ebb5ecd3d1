#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace abut::detail::io {

/// What a child process has of the outside: a pipe to its parent, and an allowance.
class ParentLink {
 public:
  /// Starts with the allowance for no input.
  explicit ParentLink(int pipe);

  /// Adds the processor time and the memory that are ample for so much input.
  void allow_for(std::uint64_t bytes);
  /// For work that keeps limits of its own.
  void end_allowance() const;

  /// Ends the process if the parent has gone.
  void send(std::span<const std::byte> bytes) const;

 private:
  int pipe_;
  std::uint64_t host_memory_limit_;
  std::uint64_t host_time_limit_;
  std::uint64_t memory_at_start_;
  std::uint64_t input_bytes_ = 0;
};

/// Runs code that may crash, or never end, in a forked copy of this process. None of the host's
/// signal handlers or exit functions run there, and it writes no core dump and no message.
class ChildProcess {
 public:
  /// Throws std::system_error if no process can be started.
  explicit ChildProcess(const std::function<void(ParentLink&)>& work);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// False if the child has ended without sending that much.
  [[nodiscard]] bool receive(std::span<std::byte> bytes);
  /// After `receive` has failed: whether that was for lack of time.
  [[nodiscard]] bool ran_out_of_time();

 private:
  void collect(int wait_options);

  pid_t id_ = 0;
  int pipe_ = -1;
  bool has_ended_ = false;
  int status_ = 0;
};

}  // namespace abut::detail::io
