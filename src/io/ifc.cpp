// This side of python/_abut_command/ifc.py, which describes the exchange.

#include "io/ifc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <system_error>

#include "abut/bcf.hpp"
#include "abut/error.hpp"
#include "abut/whole_file.hpp"

namespace abut {

namespace {

using nlohmann::json;

struct CloseStream {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

[[noreturn]] void fail_to_start(const std::filesystem::path& python, int code) {
  throw Error(
      fmt::format("cannot run {}: {}", python.string(), std::generic_category().message(code)));
}

class IfcProcess {
 public:
  IfcProcess(std::filesystem::path python, std::vector<std::string> words,
             std::string_view input = {}) {
    // The Python package's command sets it.
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
    if (const char* named = std::getenv("ABUT_PYTHON"); named && python.empty()) python = named;
    if (python.empty()) {
      throw Error("IFC is read by the program of the Python package: pip install 'abut[ifc]'");
    }
    // In a file, since a second pipe could fill while we wait at the first.
    const Stream question(std::tmpfile());
    std::array<int, 2> ends{};
    if (!question || std::fwrite(input.data(), 1, input.size(), question.get()) != input.size() ||
        std::fseek(question.get(), 0, SEEK_SET) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0) {
      fail_to_start(python, errno);
    }
    answer_.reset(fdopen(ends[0], "rb"));
    // -P keeps the working folder, which may hold a stranger's files, out of Python's search.
    words.insert(words.begin(), {python.string(), "-P", "-m", "_abut_command.ifc"});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(question.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int code =
        posix_spawnp(&id_, python.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (code != 0) fail_to_start(python, code);
  }

  ~IfcProcess() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  IfcProcess(const IfcProcess&) = delete;
  IfcProcess& operator=(const IfcProcess&) = delete;

  // The next line, or nothing once the process has ended well.
  std::optional<json> next() {
    std::string line;
    for (int letter = 0; (letter = std::getc(answer_.get())) != '\n';) {
      if (letter == EOF) return finish();
      line += static_cast<char>(letter);
    }
    json fields = json::parse(line);
    if (fields.contains("error")) throw Error(fields["error"].get<std::string>());
    return fields;
  }

  template <class Item>
  std::vector<Item> items(std::size_t count) {
    std::vector<Item> all(count);
    if (std::fread(all.data(), sizeof(Item), count, answer_.get()) != count) throw Error(stopped);
    return all;
  }

 private:
  static constexpr const char* stopped = "IfcOpenShell stopped before it had finished";

  std::nullopt_t finish() {
    int status = -1;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (status != 0) throw Error(stopped);
    return std::nullopt;
  }

  Stream answer_;
  pid_t id_ = 0;
};

// IfcOpenShell gives no faces, so it is all one, and never finer.
class IfcPart final : public cad::Part {
 public:
  IfcPart(const json& fields, IfcProcess& process) {
    facets_.vertices = process.items<Vec3>(fields.at("vertices"));
    facets_.facets = process.items<Facet>(fields.at("facets"));
    facets_.faces = {{0, fields.at("facets"), fields.at("deflection"), false}};
  }

  [[nodiscard]] cad::Tessellation tessellate(
      std::span<const double> /*deflections*/) const override {
    return facets_;
  }

 private:
  cad::Tessellation facets_;
};

cad::Instance instance_of(const json& fields) {
  cad::Instance instance = {fields.at("name"), fields.at("part"), fields.at("placement")};
  if (!fields.at("color").empty()) instance.color = fields.at("color").get<cad::Color>();
  instance.element = {fields.at("guid"), fields.at("classes"), fields.at("storey")};
  return instance;
}

}  // namespace

cad::Model detail::read_ifc(const std::filesystem::path& path, const AssemblyOptions& options) {
  IfcProcess process(options.python, {"read", path, std::to_string(options.threads.count)});
  cad::Model model = {.metres_per_unit = 1};
  while (const std::optional<json> line = process.next()) {
    if (line->contains("vertices")) {
      model.parts.push_back(std::make_shared<IfcPart>(*line, process));
    } else if (line->contains("placement")) {
      model.instances.push_back(instance_of(*line));
    } else if (line->contains("left_out")) {
      model.left_out.push_back(line->at("left_out"));
    } else if (options.progress) {
      options.progress("elements", line->at("done"), line->at("total"));
    }
  }
  return model;
}

void write_bcf(const std::filesystem::path& path, std::span<const BcfTopic> topics,
               const std::filesystem::path& python) {
  json list = json::array();
  for (const BcfTopic& topic : topics) {
    list.push_back({{"title", topic.title},
                    {"description", topic.description},
                    {"at", {topic.at.x, topic.at.y, topic.at.z}},
                    {"guids", topic.guids},
                    {"picture", topic.picture}});
  }
  IfcProcess process(python, {"bcf"}, list.dump(-1, ' ', false, json::error_handler_t::replace));
  const std::vector<char> archive = process.items<char>(process.next().value().at("bytes"));
  write_whole_file(path, {{archive.data(), archive.size()}});
}

}  // namespace abut
