#pragma once

#include <TDocStd_Document.hxx>
#include <TopoDS_TShape.hxx>
#include <set>
#include <string>
#include <vector>

#include "abut/cad.hpp"

namespace abut::cad {

/// A file as Open CASCADE has read it.
struct Transferred {
  Format format = Format::step;
  Handle(TDocStd_Document) document;
  /// Shells that the file gives as solids, but which are not closed.
  std::set<const TopoDS_TShape*> broken_solids;
  /// Then a product without a shape may have one that Open CASCADE does not know.
  bool has_unknown_entities = false;
  std::vector<std::string> left_out;
};

/// Its parts, and an instance for each place that the assembly's tree gives them.
Model model_of(const Transferred& file);

}  // namespace abut::cad
