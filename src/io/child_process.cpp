#include "io/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>

namespace abut::detail::io {

namespace {

constexpr std::uint64_t base_seconds = 10;
constexpr std::uint64_t seconds_per_mebibyte = 2;
constexpr std::uint64_t base_memory = std::uint64_t{1} << 30;
constexpr std::uint64_t memory_per_byte = 100;
// A child that waits, as for a lock that another thread held at the fork, uses no processor time.
constexpr std::uint64_t waiting_factor = 20;

std::uint64_t limit_of(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

void set_limit(int resource, std::uint64_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = value;
  setrlimit(resource, &limit);
}

// In bytes, or zero where the system does not tell.
std::uint64_t address_space_in_use() {
  std::array<char, 32> text{};
  std::uint64_t pages = 0;
  const int file = open("/proc/self/statm", O_RDONLY);
  if (file < 0) return 0;
  if (::read(file, text.data(), text.size()) > 0) std::from_chars(text.begin(), text.end(), pages);
  close(file);
  return pages * sysconf(_SC_PAGESIZE);
}

// Neither end may leak into a program that another thread starts.
std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
#ifdef __linux__
  if (pipe2(ends.data(), O_CLOEXEC) == 0) return ends;
#else
  if (pipe(ends.data()) == 0) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return ends;
  }
#endif
  throw std::system_error(errno, std::generic_category());
}

// An orphan would keep the host's files and sockets open.
void end_with(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent) _exit(1);
}

// All signals are blocked on entry. Those that mean a crash or the end of the allowance are let in.
[[noreturn]] void run_as_child(int pipe, const std::function<void(ParentLink&)>& work) {
  sigset_t fatal;
  sigemptyset(&fatal);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGALRM}) {
    std::signal(signal, SIG_DFL);
    sigaddset(&fatal, signal);
  }
  pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
  set_limit(RLIMIT_CORE, 0);
  if (pipe == STDERR_FILENO) pipe = dup(pipe);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  try {
    ParentLink parent(pipe);
    work(parent);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

ParentLink::ParentLink(int pipe)
    : pipe_(pipe),
      host_memory_limit_(limit_of(RLIMIT_AS)),
      host_time_limit_(limit_of(RLIMIT_CPU)),
      memory_at_start_(address_space_in_use()) {
  allow_for(0);
}

void ParentLink::allow_for(std::uint64_t bytes) {
  input_bytes_ += bytes;
  const std::uint64_t seconds = base_seconds + seconds_per_mebibyte * (input_bytes_ >> 20);
  set_limit(RLIMIT_CPU, std::min(host_time_limit_, seconds));
  alarm(static_cast<unsigned>(waiting_factor * seconds));
  if (memory_at_start_ == 0) return;
  set_limit(RLIMIT_AS, std::min(host_memory_limit_,
                                memory_at_start_ + base_memory + memory_per_byte * input_bytes_));
}

void ParentLink::end_allowance() const {
  set_limit(RLIMIT_CPU, host_time_limit_);
  set_limit(RLIMIT_AS, host_memory_limit_);
  alarm(0);
}

void ParentLink::send(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const auto sent = write(pipe_, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) _exit(1);
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

ChildProcess::ChildProcess(const std::function<void(ParentLink&)>& work) {
  const std::array<int, 2> ends = open_pipe();
  const pid_t parent = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  id_ = fork();
  const int cause = errno;
  if (id_ == 0) {
    end_with(parent);
    close(ends[0]);
    run_as_child(ends[1], work);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  pipe_ = ends[0];
  if (id_ > 0) return;
  close(pipe_);
  throw std::system_error(cause, std::generic_category());
}

ChildProcess::~ChildProcess() {
  close(pipe_);
  collect(WNOHANG);
  if (!has_ended_) kill(id_, SIGKILL);
  collect(0);
}

// The pipe does not close with the child if another thread has forked meanwhile, so look at both.
bool ChildProcess::receive(std::span<std::byte> bytes) {
  constexpr int patience_in_ms = 100;
  while (!bytes.empty()) {
    pollfd request = {.fd = pipe_, .events = POLLIN};
    if (poll(&request, 1, patience_in_ms) <= 0) {
      if (has_ended_) return false;
      collect(WNOHANG);
      continue;
    }
    const auto got = ::read(pipe_, bytes.data(), bytes.size());
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) bytes = bytes.subspan(got);
  }
  return true;
}

bool ChildProcess::ran_out_of_time() {
  collect(0);
  return WIFSIGNALED(status_) && (WTERMSIG(status_) == SIGXCPU || WTERMSIG(status_) == SIGALRM);
}

// A host may collect every child itself. Then the call fails, and that too means it has ended.
void ChildProcess::collect(int wait_options) {
  while (!has_ended_) {
    const pid_t found = waitpid(id_, &status_, wait_options);
    if (found == 0) return;
    has_ended_ = found > 0 || errno != EINTR;
  }
}

}  // namespace abut::detail::io
