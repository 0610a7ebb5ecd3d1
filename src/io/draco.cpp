#include "io/draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace abut::detail::io {

namespace {

// The decoder makes its tables for the counts in the header, before it has seen any data.
bool pay_for_counts(Sources& sources, draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
      header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH) {
    return false;
  }
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    return false;
  }
  std::uint8_t traversal = 0;
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) {
    return false;
  }
  // Of faces and of vertices, in an order that depends on the method.
  for (int i = 0; i < 2; ++i) {
    constexpr std::uint64_t table_bytes = 64;
    std::uint32_t count = 0;
    if (!draco::DecodeVarint(&count, &buffer)) return false;
    sources.spend(count, table_bytes);
  }
  return true;
}

}  // namespace

std::optional<DracoMesh> decode_draco(Sources& sources, std::string_view bytes,
                                      std::uint32_t attribute, bool normalized) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  sources.spend(bytes.size(), 1);
  draco::Mesh mesh;
  if (!pay_for_counts(sources, buffer) ||
      !draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok()) {
    return std::nullopt;
  }
  const int index = mesh.GetAttributeIdByUniqueId(attribute);
  draco::PointAttribute* positions = index < 0 ? nullptr : mesh.attribute(index);
  if (positions == nullptr || positions->num_components() != 3 ||
      (!positions->is_mapping_identity() && positions->indices_map_size() < mesh.num_points())) {
    return std::nullopt;
  }
  positions->set_normalized(normalized);
  DracoMesh decoded;
  decoded.coordinates.resize(std::size_t{3} * mesh.num_points());
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex value = positions->mapped_index(point);
    if (value.value() >= positions->size() ||
        !positions->ConvertValue(value, 3, &decoded.coordinates[std::size_t{3} * point.value()])) {
      return std::nullopt;
    }
  }
  decoded.indices.reserve(std::size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face))
      decoded.indices.push_back(corner.value());
  }
  return decoded;
}

}  // namespace abut::detail::io
