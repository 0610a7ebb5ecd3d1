#include "robot/packages.hpp"

#include <algorithm>
#include <cstdlib>
#include <pugixml.hpp>
#include <sstream>

#include "abut/error.hpp"

namespace abut::detail {
namespace {

namespace fs = std::filesystem;

// A checkout's folder often has another name than its package.
bool is_package(const fs::path& folder, const std::string& package) {
  pugi::xml_document manifest;
  manifest.load_file((folder / "package.xml").c_str(),
                     pugi::parse_default | pugi::parse_trim_pcdata);
  return (folder / "").parent_path().filename() == package ||
         manifest.child("package").child_value("name") == package;
}

void add_listed_folders(const char* variable, const char* below, std::vector<fs::path>& folders) {
  const char* value = std::getenv(variable);
  std::istringstream list(value ? value : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.push_back(fs::path(folder) / below);
  }
}

}  // namespace

fs::path resource_path(std::string name, const fs::path& folder,
                       std::vector<fs::path> package_dirs) {
  std::ranges::replace(name, '\\', '/');
  const std::size_t mark = name.find("://");
  if (mark == std::string::npos) return folder / name;
  const std::string rest = name.substr(mark + 3);
  if (name.starts_with("file:")) return folder / rest;
  if (!name.starts_with("package:") && !name.starts_with("model:"))
    throw InvalidInput("mesh", '"' + name + "\" is not a path, a file:// or a package:// name");

  const std::string package = rest.substr(0, rest.find('/'));
  const fs::path inner = fs::path(rest.substr(package.size())).relative_path();
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path())
    package_dirs.push_back(above);
  add_listed_folders("ROS_PACKAGE_PATH", "", package_dirs);
  add_listed_folders("AMENT_PREFIX_PATH", "share", package_dirs);
  std::error_code unreadable;
  for (const fs::path& place : package_dirs) {
    if (fs::exists(place / package / inner, unreadable)) return place / package / inner;
    if (fs::exists(place / inner, unreadable) && is_package(place, package)) return place / inner;
  }
  throw InvalidInput("mesh",
                     '"' + name + "\" was not found. If the package \"" + package +
                         "\" is not above the URDF, give its folder as a package directory");
}

}  // namespace abut::detail
