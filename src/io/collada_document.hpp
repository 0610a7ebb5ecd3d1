#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "io/scene_graph.hpp"
#include "io/xml.hpp"

namespace abut::detail::io {

/// One file of COLLADA: its elements by their ids, and the numbers in them.
class ColladaDocument : public Xml {
 public:
  ColladaDocument(Sources& sources, std::string bytes, std::string name);

  /// The element of one of the space-separated `kinds` with this id. Null if there is none.
  [[nodiscard]] Element find(std::string_view kinds, std::string_view id) const;

  /// The words of an element's text. `Number` is double, or uint32_t for indices and counts.
  template <class Number>
  [[nodiscard]] std::vector<Number> list(Element element) const;
  /// Refuses any other count.
  [[nodiscard]] std::vector<double> numbers(Element element, std::size_t count) const;
  [[nodiscard]] std::uint32_t whole(Element element, const char* attribute,
                                    std::uint32_t absent) const;

  /// The `<source>` that the `<input>` of this meaning in `parent` names. Null without that input.
  [[nodiscard]] Element source(Element parent, const char* semantic) const;
  /// The array behind a source, and `width` numbers of each of its records. Those it lacks are 0.
  [[nodiscard]] std::vector<double> records(Element source, std::size_t width) const;

  /// The product of the transforms among a node's children.
  [[nodiscard]] Affine transform_of(Element node) const;
  [[nodiscard]] Affine matrix(Element element) const;

  /// What the nearest `<asset>` about an element says of its coordinates.
  struct Frame {
    double metres_per_unit = 1;
    /// The directions to the right, up, and toward the viewer.
    Matrix3 axes = Affine{}.linear;
  };
  [[nodiscard]] Frame frame_of(Element element) const;

 private:
  [[nodiscard]] Element target(Element reference, std::string_view kinds, Element near) const;
  [[nodiscard]] Frame with_asset(Frame frame, Element asset) const;

  Sources& sources_;
  /// By the element's name and its id. Exporters give one id to elements of different kinds.
  std::map<std::pair<std::string_view, std::string_view>, Element> by_id_;
  /// For each element that has an `<asset>`.
  std::map<Element, Frame> frames_;
};

}  // namespace abut::detail::io
