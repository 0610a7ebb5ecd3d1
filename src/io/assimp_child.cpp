// Runs Assimp in a child process, and brings back its mesh or its refusal.

#include <algorithm>
#include <new>
#include <system_error>

#include "io/assimp.hpp"
#include "io/readers.hpp"
#include "math/checks.hpp"

namespace abut::detail::io {

namespace {

enum class Outcome : std::uint8_t { mesh, refusal, out_of_memory };

// The two ends of the pipe. Each moves plain `values`, and the `size` of a list.
struct Sender {
  const ParentLink& parent;

  template <class Plain>
  void values(const Plain* first, std::size_t count) const {
    parent.send(std::as_bytes(std::span(first, count)));
  }
  template <class List>
  void size(const List& list) const {
    const std::size_t count = list.size();
    values(&count, 1);
  }
};

struct Receiver {
  ChildProcess& child;
  const Input& input;
  MeshFormat format;

  template <class Plain>
  void values(Plain* first, std::size_t count) const {
    if (!child.receive(std::as_writable_bytes(std::span(first, count)))) {
      fail(child.ran_out_of_time() ? "takes its reader far too long" : "crashes its reader");
    }
  }
  template <class List>
  void size(List& list) const {
    std::size_t count = 0;
    values(&count, 1);
    if (count > 3 * max_facets) fail("crashes its reader");
    list.resize(count);
  }
  [[noreturn]] void fail(std::string_view effect) const {
    input.fail("it cannot be read as {}: it is damaged in a way that {}", format_name(format),
               effect);
  }
};

template <class End, class List>
void transfer_list(const End& end, List& list) {
  end.size(list);
  end.values(list.data(), list.size());
}

template <class End>
void transfer_mesh(const End& end, MeshFile& file) {
  end.values(&file.metres_per_unit, 1);
  transfer_list(end, file.vertices);
  transfer_list(end, file.facets);
  end.size(file.parts);
  for (MeshPart& part : file.parts) {
    transfer_list(end, part.name);
    end.values(&part.first_facet, 1);
    end.values(&part.facet_count, 1);
  }
}

template <class Read>
void send_outcome(const Sender& sender, const Read& read) {
  const auto announce = [&](Outcome outcome) { sender.values(&outcome, 1); };
  try {
    MeshFile file = read();
    announce(Outcome::mesh);
    transfer_mesh(sender, file);
  } catch (const FileError& error) {
    announce(Outcome::refusal);
    transfer_list(sender, error.cause());
  } catch (const std::bad_alloc&) {
    announce(Outcome::out_of_memory);
  }
}

// The child's memory may have been overwritten without a crash.
bool is_valid(const MeshFile& file) {
  const auto is_vertex = [&](std::uint32_t index) { return index < file.vertices.size(); };
  return std::ranges::all_of(file.vertices, [](const Vec3& v) { return is_coordinate(v); }) &&
         std::ranges::all_of(file.facets,
                             [&](const Facet& f) { return std::ranges::all_of(f, is_vertex); });
}

MeshFile receive_outcome(const Receiver& receiver) {
  Outcome outcome{};
  receiver.values(&outcome, 1);
  if (outcome == Outcome::out_of_memory) throw std::bad_alloc();
  if (outcome == Outcome::refusal) {
    std::string cause;
    transfer_list(receiver, cause);
    receiver.input.fail("{}", cause);
  }
  MeshFile file = {.format = receiver.format};
  transfer_mesh(receiver, file);
  if (!is_valid(file)) receiver.fail("crashes its reader");
  return file;
}

std::string take_all(Input& input, MeshFormat format) {
  std::string bytes;
  for (std::string_view ahead; !(ahead = input.peek(1)).empty(); input.skip(ahead.size())) {
    bytes += ahead;
    if (input.size().value_or(bytes.size()) > max_assimp_bytes) {
      input.fail("it is larger than the limit of {} GiB for {}", max_assimp_bytes >> 30,
                 format_name(format));
    }
  }
  return bytes;
}

}  // namespace

MeshFile read_with_assimp(Input& input, MeshFormat format) {
  AssimpJob job = {input, format};
  if (format == MeshFormat::three_mf) job.notes = read_three_mf_notes(input);
  job.bytes = take_all(input, format);
  try {
    ChildProcess child([&](ParentLink& parent) {
      send_outcome({parent}, [&] { return import_with_assimp(job, parent); });
    });
    return receive_outcome({child, input, format});
  } catch (const std::system_error& error) {
    input.fail("cannot start the process that reads {}: {}", format_name(format), error.what());
  }
}

}  // namespace abut::detail::io
