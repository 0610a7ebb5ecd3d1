#include "convex/cases.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace abut::bench {
namespace {

using Json = nlohmann::json;

Relation relation_of(const std::string& name) {
  if (name == "touching") return Relation::touching;
  return name == "separated" ? Relation::separated : Relation::overlapping;
}

}  // namespace

std::vector<ReferenceCase> read_cases(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<ReferenceCase> cases;
  for (std::string line; std::getline(file, line);) {
    const Json query = Json::parse(line);
    const Json& expect = query.at("expect");
    cases.push_back({query.at("id"), line, relation_of(expect.at("relation")),
                     expect.value("distance", 0.0), expect.at("scale")});
  }
  return cases;
}

}  // namespace abut::bench
