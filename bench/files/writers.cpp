#include "files/writers.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <boost/beast/core/detail/base64.hpp>
#include <cstdint>
#include <fstream>
#include <iterator>

namespace abut::bench {

namespace {

template <class Item>
std::string bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

void save(const std::string& path, const std::string& content) {
  std::ofstream(path, std::ios::binary) << content;
}

std::string gltf_json(const FloatMesh& mesh, const std::string& uri_field) {
  return fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],
"nodes":[{{"mesh":0}}],"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":{0},"type":"VEC3"}},
{{"bufferView":1,"componentType":5125,"count":{1},"type":"SCALAR"}}],
"bufferViews":[{{"buffer":0,"byteLength":{2}}},{{"buffer":0,"byteOffset":{2},"byteLength":{3}}}],
"buffers":[{{"byteLength":{4}{5}}}]}})",
                     mesh.vertices.size(), 3 * mesh.facets.size(), 12 * mesh.vertices.size(),
                     12 * mesh.facets.size(), 12 * (mesh.vertices.size() + mesh.facets.size()),
                     uri_field);
}

void save_glb(const std::string& path, std::string json, std::string data) {
  json.append(-json.size() % 4, ' ');
  data.append(-data.size() % 4, '\0');
  const auto word = [](std::size_t n) {
    return bytes_of(std::vector{static_cast<std::uint32_t>(n)});
  };
  save(path, "glTF" + word(2) + word(28 + json.size() + data.size()) + word(json.size()) + "JSON" +
                 json + word(data.size()) + std::string("BIN\0", 4) + data);
}

template <class Row>
std::string rows_as(fmt::string_view format, const std::vector<Row>& rows) {
  std::string text;
  for (const auto& [a, b, c] : rows)
    fmt::format_to(std::back_inserter(text), fmt::runtime(format), a, b, c);
  return text;
}

}  // namespace

void write_glb(const FloatMesh& mesh, const std::string& path) {
  const std::string data = bytes_of(mesh.vertices) + bytes_of(mesh.facets);
  save_glb(path, gltf_json(mesh, ""), data);
}

void write_gltf(const FloatMesh& mesh, const std::string& path) {
  namespace base64 = boost::beast::detail::base64;
  const std::string data = bytes_of(mesh.vertices) + bytes_of(mesh.facets);
  std::string text(base64::encoded_size(data.size()), ' ');
  base64::encode(text.data(), data.data(), data.size());
  save(path, gltf_json(mesh, R"(,"uri":"data:application/octet-stream;base64,)" + text + '"'));
}

void write_collada(const FloatMesh& mesh, const std::string& path) {
  save(path,
       fmt::format(R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="{}">{}</float_array>
<technique_common><accessor source="#f" count="{}" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="{}"><input semantic="VERTEX" source="#v" offset="0"/><p>{}</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                   3 * mesh.vertices.size(), rows_as("{} {} {} ", mesh.vertices),
                   mesh.vertices.size(), mesh.facets.size(), rows_as("{} {} {} ", mesh.facets)));
}

void write_three_mf(const FloatMesh& mesh, const std::string& path) {
  const std::string relations = R"(<?xml version="1.0"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="r"
 Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)";
  const std::string model =
      fmt::format(R"(<?xml version="1.0"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<resources><object id="1"><mesh><vertices>{}</vertices><triangles>{}</triangles></mesh></object>
</resources><build><item objectid="1"/></build></model>)",
                  rows_as("<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>\n", mesh.vertices),
                  rows_as("<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\"/>\n", mesh.facets));
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] :
       {std::pair("_rels/.rels", &relations), {"3D/3dmodel.model", &model}}) {
    const zip_int64_t index =
        zip_file_add(archive, name, zip_source_buffer(archive, text->data(), text->size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 6);
  }
  zip_close(archive);
}

}  // namespace abut::bench
