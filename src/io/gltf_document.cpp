#include "io/gltf_document.hpp"

#include <meshoptimizer.h>
#include <utf8.h>

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <limits>
#include <type_traits>

#include "io/binary.hpp"
#include "io/shape_json.hpp"
#include "io/text.hpp"

namespace abut::detail::io {

namespace {

constexpr std::string_view base64_mark = ";base64,";

// Those that we read, and the families that bear only on looks, sound or animation.
bool is_known_extension(std::string_view name) {
  for (const std::string_view family :
       {"materials_", "texture", "lights_", "technique", "animation_", "audio", "xmp", "packing_",
        "mesh_quantization", "meshopt_compression", "draco_mesh_compression", "mesh_gpu_instancing",
        "binary_glTF", "node_visibility", "node_selectability", "node_hoverability"}) {
    const std::size_t vendor = name.find('_');
    if (is_among(name.substr(0, vendor), "khr ext msft adobe") &&
        name.substr(vendor + 1).starts_with(family)) {
      return !contains(name, "displacement");
    }
  }
  return false;
}

std::optional<std::string> path_to(const Json& value, const Json& from, int depth) {
  if (&from == &value) return "";
  if (depth == 0 || !from.is_structured()) return std::nullopt;
  for (const auto& item : from.items()) {
    if (const auto rest = path_to(value, item.value(), depth - 1)) {
      return (from.is_array() ? "[" + item.key() + "]" : "." + excerpt(item.key())) + *rest;
    }
  }
  return std::nullopt;
}

std::optional<std::string> data_of_uri(std::string_view uri,
                                       std::span<const std::string_view> set_aside) {
  namespace base64 = boost::beast::detail::base64;
  const std::string_view header = uri.substr(0, uri.find(',') + 1);
  std::string_view text = uri.substr(header.size());
  if (!header.ends_with(base64_mark)) return percent_decoded(text);
  if (text.starts_with('#')) {
    const std::size_t number = parse_integer(text.substr(1)).value_or(-1);
    if (number < set_aside.size()) text = set_aside[number];
  }
  std::string data(base64::decoded_size(text.size() + 3), '\0');
  const auto [written, used] = base64::decode(data.data(), text.data(), text.size());
  if (text.find_first_not_of('=', used) != std::string_view::npos) return std::nullopt;
  data.resize(written);
  return data;
}

// Calls `use` with a zero of the type that a componentType stands for. False if there is none.
template <class Use>
bool with_component(std::uint64_t type, const Use& use) {
  switch (type) {
    case 5120:
      return use(std::int8_t{}), true;
    case 5121:
      return use(std::uint8_t{}), true;
    case 5122:
      return use(std::int16_t{}), true;
    case 5123:
      return use(std::uint16_t{}), true;
    case 5125:
      return use(std::uint32_t{}), true;
    case 5126:
      return use(float{}), true;
    default:
      return false;
  }
}

}  // namespace

GltfDocument::GltfDocument(Sources& sources) : sources_(sources), file_(sources.take_input()) {
  const Input& input = sources.input();
  const bool is_binary = file_.starts_with("glTF");
  std::string_view json = without_padding(is_binary ? split_container() : file_);
  if (json.find('\0') != std::string_view::npos) input.fail("its JSON has a NUL byte");
  // Some exporters write names in the code page of their machine.
  const std::string light = utf8::replace_invalid(without_base64(json));
  json = light;
  try {
    root_ = Json::parse(json.data(), json.data() + json.size());
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    std::optional<std::size_t> line;
    if (syntax != nullptr && !is_binary)
      line = 1 + std::ranges::count(json.substr(0, syntax->byte - 1), '\n');
    input.fail_at(line, "it is truncated or is not JSON: " + syntax_fault(error));
  }
  refuse_extensions();
}

// Buffers and images in Base64 are most of a file, and the parser would copy them byte by byte. So
// it is given a number in place of each.
std::string GltfDocument::without_base64(std::string_view json) {
  std::string light;
  for (std::size_t at = 0; (at = json.find(base64_mark)) != std::string_view::npos;) {
    light += json.substr(0, at + base64_mark.size());
    json.remove_prefix(at + base64_mark.size());
    const std::string_view data = json.substr(0, json.find('"'));
    constexpr std::size_t worth_it = 1024;
    if (data.size() < worth_it || contains(data, "\\")) {
      light += data;
    } else {
      light += fmt::format("#{}", base64_.size());
      base64_.push_back(data);
    }
    json.remove_prefix(data.size());
  }
  return light.append(json);
}

std::string_view GltfDocument::split_container() {
  const Input& input = sources_.input();
  const auto word = [&](std::size_t at) -> std::size_t {
    if (at + 4 > file_.size()) input.fail("it is truncated: it ends inside a header");
    return load<std::uint32_t>(file_.data() + at);
  };
  const std::string_view file = std::string_view(file_).substr(0, word(8));
  if (file.size() < word(8)) {
    input.fail("it is truncated: it declares {} bytes and holds {}", word(8), file.size());
  }
  if (file_.find_first_not_of(padding_bytes, file.size()) != std::string::npos) {
    input.fail("it declares {} bytes, and more data follows them", file.size());
  }
  const auto chunk = [&](std::size_t at) {
    if (at + 8 + word(at) > file.size()) input.fail("it is damaged: a chunk runs past its end");
    return file.substr(at + 8, word(at));
  };
  const std::string_view json = chunk(12);
  const std::size_t next = 20 + json.size();
  if (word(4) == 1) {
    binary_chunk_ = file.substr(next);
  } else if (next + 8 <= file.size() && file.substr(next + 4).starts_with("BIN")) {
    binary_chunk_ = chunk(next);
  }
  return json;
}

void GltfDocument::refuse_extensions() const {
  const Json* asset = find(root_, "asset");
  const Json* version = asset != nullptr ? find(*asset, "version") : nullptr;
  if (version != nullptr && version->is_string() && text(*asset, "version") >= "3") {
    fail(*version, "is newer than glTF 2");
  }
  // Version 1 has entries by name, and does not say which extensions it can do without.
  const Json* meshes = find(root_, "meshes");
  const bool is_first = meshes != nullptr && meshes->is_object();
  for (const Json& name : list(root_, is_first ? "extensionsUsed" : "extensionsRequired")) {
    if (!name.is_string()) fail(name, "is not a text");
    const auto& written = name.get_ref<const std::string&>();
    if (is_known_extension(written)) continue;
    sources_.input().fail("it needs the extension {}, which is not read", shown(written));
  }
  if (const Json* centre = extension(root_, "CESIUM_RTC"))
    fail(*centre, "moves the model, and is not read");
}

void GltfDocument::fail(const Json& value, std::string_view cause) const {
  constexpr int deepest_field = 8;
  const std::string path = path_to(value, root_, deepest_field).value_or("");
  sources_.input().fail("{} {}", path.empty() ? "it" : path.substr(1), cause);
}

const Json* GltfDocument::find(const Json& object, const char* key) const {
  if (!object.is_object()) fail(object, "is not a JSON object");
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

const Json* GltfDocument::extension(const Json& object, const char* name) const {
  const Json* extensions = find(object, "extensions");
  return extensions != nullptr ? find(*extensions, name) : nullptr;
}

const Json& GltfDocument::get(const Json& object, const char* key) const {
  const Json* value = find(object, key);
  if (value == nullptr) fail(object, fmt::format("has no {}", key));
  return *value;
}

const Json& GltfDocument::list(const Json& object, const char* key) const {
  static const Json none = Json::array();
  const Json* value = find(object, key);
  if (value != nullptr && !value->is_structured()) fail(*value, "is not a list");
  return value != nullptr ? *value : none;
}

std::string_view GltfDocument::text(const Json& object, const char* key) const {
  const Json* value = find(object, key);
  if (value == nullptr) return "";
  if (!value->is_string()) fail(*value, "is not a text");
  return value->get_ref<const std::string&>();
}

std::uint64_t GltfDocument::whole(const Json& value) const {
  // No product of one of these and a stride can overflow.
  constexpr double largest = 0x1p40;
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > largest || number != std::floor(number)) {
    fail(value, "is not a whole number from 0 to 2^40");
  }
  return static_cast<std::uint64_t>(number);
}

std::uint64_t GltfDocument::whole(const Json& object, const char* key, std::uint64_t absent) const {
  const Json* value = find(object, key);
  return value != nullptr ? whole(*value) : absent;
}

std::vector<double> GltfDocument::numbers(const Json& object, const char* key,
                                          std::vector<double> absent) const {
  const Json* value = find(object, key);
  if (value == nullptr) return absent;
  if (!value->is_array() || (!absent.empty() && value->size() != absent.size()) ||
      !std::all_of(value->begin(), value->end(), [](const Json& n) { return n.is_number(); })) {
    fail(*value, absent.empty() ? "is not a list of numbers"
                                : fmt::format("is not a list of {} numbers", absent.size()));
  }
  return value->get<std::vector<double>>();
}

const Json& GltfDocument::entry(const char* kind, const Json& reference) const {
  const Json& entries = list(root_, kind);
  if (entries.is_object() && reference.is_string()) {
    const auto found = entries.find(reference.get_ref<const std::string&>());
    if (found != entries.end()) return *found;
  } else if (entries.is_array() && whole(reference) < entries.size()) {
    return entries[whole(reference)];
  }
  fail(reference, fmt::format("is none of the file's {} {}", entries.size(), kind));
}

std::string_view GltfDocument::buffer(const Json& reference) {
  const Json& buffer = entry("buffers", reference);
  if (const auto known = bytes_.find(&buffer); known != bytes_.end()) return known->second;
  const std::string_view uri = text(buffer, "uri");
  std::string_view bytes;
  if (uri.empty() || reference == "binary_glTF") {
    if (reference == 0 || reference.is_string()) bytes = binary_chunk_;
  } else if (uri.starts_with("data:")) {
    std::optional<std::string> data = data_of_uri(uri, base64_);

    if (!data) fail(get(buffer, "uri"), "is not valid Base64");
    sources_.spend(data->size(), 1);
    bytes = decoded_[&buffer] = std::move(*data);
  } else {
    const std::string name = sources_.resolve(uri, sources_.input().path());
    if (!files_.contains(name)) files_[name] = sources_.read(name);
    bytes = files_[name];
  }
  const std::uint64_t declared = whole(buffer, "byteLength", bytes.size());
  if (bytes.size() < declared) {
    fail(buffer,
         fmt::format("is truncated: it declares {} bytes and holds {}", declared, bytes.size()));
  }
  return bytes_[&buffer] = bytes;
}

std::string_view GltfDocument::slice(const Json& view) {
  const std::string_view bytes = buffer(get(view, "buffer"));
  const std::uint64_t offset = whole(view, "byteOffset", 0);
  const std::uint64_t length = whole(get(view, "byteLength"));
  if (offset + length > bytes.size()) fail(view, "runs past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string_view GltfDocument::view(const Json& reference) {
  const Json& view = entry("bufferViews", reference);
  const Json* meshopt = extension(view, "EXT_meshopt_compression");
  if (meshopt == nullptr) meshopt = extension(view, "KHR_meshopt_compression");
  if (meshopt == nullptr) return slice(view);
  if (!decoded_.contains(&view)) decoded_[&view] = decompress(*meshopt);
  return decoded_[&view];
}

// The library asserts what is checked here.
std::string GltfDocument::decompress(const Json& meshopt) {
  const std::uint64_t count = whole(get(meshopt, "count"));
  const std::uint64_t stride = whole(get(meshopt, "byteStride"));
  const std::string_view mode = text(meshopt, "mode");
  const std::string_view filter = text(meshopt, "filter");
  const bool has_index_stride = stride == 2 || stride == 4;
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
    decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && has_index_stride && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && has_index_stride) decode = meshopt_decodeIndexSequence;
  void (*unfilter)(void*, std::size_t, std::size_t) = nullptr;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) unfilter = meshopt_decodeFilterOct;
  if (filter == "QUATERNION" && stride == 8) unfilter = meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL" && stride % 4 == 0) unfilter = meshopt_decodeFilterExp;
  if (decode == nullptr || (unfilter == nullptr && !filter.empty() && filter != "NONE")) {
    fail(meshopt, "has a mode or filter that is unknown, or does not fit its stride and count");
  }

  const std::string_view packed = slice(meshopt);
  sources_.spend(count, stride);
  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0) {
    fail(meshopt, "is damaged, or is of a version that this build's meshoptimizer lacks");
  }
  if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
  return bytes;
}

// `place` gives the view and the offset, and `format` the type of the components.
template <class Number>
std::vector<Number> GltfDocument::stored(const Json& place, const Json& format, std::uint64_t count,
                                         std::size_t width) {
  const Json& reference = get(place, "bufferView");
  const std::string_view bytes = view(reference);
  const std::uint64_t offset = whole(place, "byteOffset", 0);
  const Json* normalized = find(format, "normalized");
  std::vector<Number> values;
  const Json& type = get(format, "componentType");
  const bool is_type = with_component(whole(type), [&]<class Stored>(Stored /*zero*/) {
    const std::size_t size = width * sizeof(Stored);
    // Version 1 gives the stride in the accessor.
    std::uint64_t stride =
        whole(place, "byteStride", whole(entry("bufferViews", reference), "byteStride", 0));
    if (stride == 0) stride = size;
    if (stride < size || stride > 256)
      fail(place, fmt::format("has a stride of {} bytes for {}", stride, size));
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size()) {
      fail(place, "runs past the end of its buffer view");
    }
    if constexpr (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>) {
      fail(type, "is not a type for indices");
    } else {
      sources_.spend(count, width * sizeof(Number));
      values.resize(count * width);
      // Elements without gaps are one long row.
      const std::size_t row = stride == size ? values.size() : width;
      for (std::size_t i = 0; i * row < values.size(); ++i) {
        const char* start = bytes.data() + offset + i * stride;
        for (std::size_t k = 0; k < row; ++k)
          values[i * row + k] = load<Stored>(start + k * sizeof(Stored));
      }
    }
    if constexpr (std::is_integral_v<Stored> && !std::is_integral_v<Number>) {
      if (normalized == nullptr || *normalized != true) return;
      for (auto& value : values)
        value = std::max<Number>(value / std::numeric_limits<Stored>::max(), -1);
    }
  });
  if (!is_type) fail(type, "is no type of component");
  return values;
}

template <class Number>
std::vector<Number> GltfDocument::values(const Json& accessor, std::size_t width) {
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : fmt::format("VEC{}", width);
  if (text(accessor, "type") != type) fail(accessor, "is not of the type " + type);
  const std::uint64_t count = whole(get(accessor, "count"));
  const Json* sparse = find(accessor, "sparse");
  std::vector<Number> values;
  if (find(accessor, "bufferView") != nullptr) {
    values = stored<Number>(accessor, accessor, count, width);
  } else {
    sources_.spend(count, width * sizeof(Number));
    values.resize(count * width);
  }
  if (sparse == nullptr) return values;

  const std::uint64_t changes = whole(get(*sparse, "count"));
  const Json& places = get(*sparse, "indices");
  const std::vector<std::uint32_t> indices = stored<std::uint32_t>(places, places, changes, 1);
  const std::vector<Number> changed =
      stored<Number>(get(*sparse, "values"), accessor, changes, width);
  for (std::size_t i = 0; i < changes; ++i) {
    if (indices[i] >= count)
      fail(places, fmt::format("has {}, and there are {} elements", indices[i], count));
    std::copy_n(&changed[i * width], width, &values[indices[i] * width]);
  }
  return values;
}

template std::vector<double> GltfDocument::values(const Json&, std::size_t);
template std::vector<std::uint32_t> GltfDocument::values(const Json&, std::size_t);

}  // namespace abut::detail::io
