#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

#include "abut/world.hpp"

namespace abut::cli {

/// A CSV file with a row for each moving body at each step that is added. It grows beside its path
/// and takes that name when it is finished; a pipe is written directly. Throws abut::FileError.
class Trajectory {
 public:
  explicit Trajectory(const std::string& path);
  ~Trajectory();
  Trajectory(const Trajectory&) = delete;
  Trajectory& operator=(const Trajectory&) = delete;

  void add(const sim::World& world);
  void finish();

 private:
  void open_draft();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::FILE* file_ = nullptr;
  std::string unwritten_ = "step,time,body,name,x,y,z,vx,vy,vz\n";
};

}  // namespace abut::cli
