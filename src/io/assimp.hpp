#pragma once

#include <string>

#include "abut/io.hpp"
#include "io/child_process.hpp"
#include "io/three_mf.hpp"

namespace abut::detail::io {

struct AssimpJob {
  /// Only for its path and its refusals.
  const Input& input;
  MeshFormat format;
  std::string bytes;
  ThreeMfNotes notes;
};

/// Only for a child process: Assimp trusts the counts and references in a file.
MeshFile import_with_assimp(const AssimpJob& job, ParentLink& parent);

}  // namespace abut::detail::io
