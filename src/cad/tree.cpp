#include "cad/tree.hpp"

#include <BRepBuilderAPI_Sewing.hxx>
#include <BRep_Builder.hxx>
#include <BRep_Tool.hxx>
#include <Quantity_Color.hxx>
#include <TDF_LabelSequence.hxx>
#include <TDataStd_Name.hxx>
#include <TopExp_Explorer.hxx>
#include <TopTools_DataMapOfShapeInteger.hxx>
#include <TopoDS_Compound.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "cad/brep_part.hpp"

namespace abut::cad {

namespace {

// Empty for the names that Open CASCADE makes up.
std::string name_of(const TDF_Label& label) {
  Handle(TDataStd_Name) attribute;
  if (!label.FindAttribute(TDataStd_Name::GetID(), attribute)) return {};
  const std::string name = TCollection_AsciiString(attribute->Get()).ToCString();
  static const std::set<std::string> made_up = {"SOLID", "SHELL",    "FACE",
                                                "WIRE",  "COMPOUND", "ASSEMBLY"};
  return name.starts_with("=>") || made_up.contains(name) ? "" : name;
}

// Many exporters only number their instances, so the product's name leads.
std::string step_name(const std::string& instance, const std::string& product) {
  if (instance.find(product) != std::string::npos) return instance;
  const bool is_number = instance.find_first_not_of("NAUO0123456789 _") == std::string::npos;
  return is_number ? product : product + " (" + instance + ")";
}

std::string joined(const std::string& path, const std::string& name) {
  return path.empty() || name.empty() ? path + name : path + "/" + name;
}

// Sets apart equal names: "bolt:1", "bolt:2".
void number_repeats(std::vector<std::string>& names) {
  std::map<std::string, std::size_t> uses;
  std::map<std::string, std::size_t> last;
  for (const std::string& name : names) ++uses[name];
  for (std::string& name : names) {
    if (name.empty() || uses[name] == 1) continue;
    std::string numbered;
    do numbered = name + ":" + std::to_string(++last[name]);
    while (uses.contains(numbered));
    uses[numbered] = 1;
    name = numbered;
  }
}

std::vector<TopoDS_Shape> all_of(const TopoDS_Shape& shape, TopAbs_ShapeEnum kind,
                                 TopAbs_ShapeEnum outside = TopAbs_SHAPE) {
  std::vector<TopoDS_Shape> found;
  for (TopExp_Explorer each(shape, kind, outside); each.More(); each.Next())
    found.push_back(each.Current());
  return found;
}

// The bodies of one product.
struct Content {
  std::vector<TopoDS_Shape> bodies;
  // The open surfaces that come with solids. Most only draw a thread.
  std::vector<TopoDS_Shape> surfaces;
};

Content content_of(const TopoDS_Shape& shape, const Transferred& file) {
  Content content = {all_of(shape, TopAbs_SOLID)};
  const bool has_solid = !content.bodies.empty();
  std::vector<TopoDS_Shape> surfaces = all_of(shape, TopAbs_SHELL, TopAbs_SOLID);
  const std::vector<TopoDS_Shape> loose = all_of(shape, TopAbs_FACE, TopAbs_SHELL);
  surfaces.insert(surfaces.end(), loose.begin(), loose.end());
  if (surfaces.size() > 1 && (!has_solid || file.format == Format::iges)) {
    // In millimetres: the widest gap between faces that are meant to meet.
    constexpr double widest_seam = 0.01;
    BRepBuilderAPI_Sewing sewing(widest_seam);
    for (const TopoDS_Shape& surface : surfaces) sewing.Add(surface);
    sewing.Perform();
    surfaces = all_of(sewing.SewedShape(), TopAbs_SHELL);
    for (const TopoDS_Shape& face : all_of(sewing.SewedShape(), TopAbs_FACE, TopAbs_SHELL))
      surfaces.push_back(face);
  }
  for (const TopoDS_Shape& surface : surfaces) {
    const bool is_closed = surface.ShapeType() == TopAbs_SHELL && BRep_Tool::IsClosed(surface);
    if (has_solid && file.format == Format::step && !is_closed &&
        !file.broken_solids.contains(surface.TShape().get())) {
      content.surfaces.push_back(surface);
    } else {
      content.bodies.push_back(surface);
    }
  }
  return content;
}

Matrix4 matrix_of(const gp_Trsf& placement) {
  Matrix4 rows = {{{}, {}, {}, {0, 0, 0, 1}}};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column)
      rows.at(row).at(column) = placement.Value(row + 1, column + 1);
  }
  return rows;
}

// Walks down the assembly's tree, and adds an instance for each body that it finds.
class TreeWalk {
 public:
  TreeWalk(const Transferred& file, Model& model)
      : shapes_(XCAFDoc_DocumentTool::ShapeTool(file.document->Main())),
        colors_(XCAFDoc_DocumentTool::ColorTool(file.document->Main())),
        file_(file),
        model_(model) {}

  void run() {
    TDF_LabelSequence roots;
    shapes_->GetFreeShapes(roots);
    if (file_.format == Format::iges) {
      add_loose_surfaces(roots);
    } else {
      visit_all(roots, {});
    }
    std::vector<std::string> names;
    for (const Instance& instance : model_.instances) names.push_back(instance.name);
    number_repeats(names);
    for (std::size_t i = 0; i < names.size(); ++i) model_.instances[i].name = names[i];
    if (!file_.has_unknown_entities) return add_note("It has no solid or surface for", empty_);
    for (const std::string& product : empty_)
      model_.left_out.push_back(product + ": it has no shape that Open CASCADE can read");
  }

 private:
  struct Place {
    std::string path;
    // The nearest product that has a name.
    std::string product;
    gp_Trsf placement;
    std::optional<Color> color;
  };

  void add_note(std::string start, const std::set<std::string>& names) {
    if (names.empty()) return;
    for (const std::string& name : names) start += " " + name + ",";
    start.back() = '.';
    model_.notes.push_back(std::move(start));
  }

  [[nodiscard]] std::optional<Color> color_of(const auto& label_or_shape) const {
    Quantity_Color color;
    if (!colors_->GetColor(label_or_shape, XCAFDoc_ColorSurf, color) &&
        !colors_->GetColor(label_or_shape, XCAFDoc_ColorGen, color)) {
      return std::nullopt;
    }
    std::array<double, 3> shares{};
    color.Values(shares[0], shares[1], shares[2], Quantity_TOC_sRGB);
    const auto byte = [&](int i) {
      return static_cast<std::uint8_t>(std::lround(255 * shares[i]));
    };
    return Color{byte(0), byte(1), byte(2)};
  }

  static TDF_Label product_of(const TDF_Label& label) {
    TDF_Label product = label;
    XCAFDoc_ShapeTool::GetReferredShape(label, product);
    return product;
  }

  // Open CASCADE shows a product's own bodies as components without names, if it has several kinds.
  static bool is_product(const TDF_Label& label) { return !name_of(product_of(label)).empty(); }

  // IGES has each face as a root of its own, so they are sewn together first.
  void add_loose_surfaces(const TDF_LabelSequence& roots) {
    TDF_LabelSequence rest;
    std::vector<TopoDS_Shape> faces;
    for (const TDF_Label& root : roots) {
      const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(root);
      if (shape.ShapeType() == TopAbs_FACE) {
        faces.push_back(shape);
      } else {
        rest.Append(root);
      }
    }
    visit_all(rest, {});
    if (!faces.empty()) add_bodies(content_of(compound_of(faces), file_), {});
  }

  static TopoDS_Shape compound_of(const std::vector<TopoDS_Shape>& shapes) {
    const BRep_Builder builder;
    TopoDS_Compound compound;
    builder.MakeCompound(compound);
    for (const TopoDS_Shape& shape : shapes) builder.Add(compound, shape);
    return compound;
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the assembly
  void visit_all(const TDF_LabelSequence& labels, const Place& outer) {
    std::vector<std::string> names;
    for (const TDF_Label& label : labels)
      names.push_back(step_name(name_of(label), name_of(product_of(label))));
    number_repeats(names);
    std::size_t index = 0;
    for (const TDF_Label& label : labels) {
      const TDF_Label product = product_of(label);
      const std::string& name = names[index++];
      Place place = outer;
      if (is_product(label)) place.product = name_of(product);
      // The name of the one root is in every path, and often changes with the revision.
      if (label != product || labels.Length() > 1) place.path = joined(outer.path, name);
      if (label != product) place.placement *= XCAFDoc_ShapeTool::GetLocation(label);
      if (!place.color) place.color = color_of(label);
      if (!place.color) place.color = color_of(product);
      visit(product, place);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void visit(const TDF_Label& product, const Place& place) {
    TDF_LabelSequence components;
    TDF_LabelSequence products;
    std::vector<TopoDS_Shape> own;
    XCAFDoc_ShapeTool::GetComponents(product, components);
    for (const TDF_Label& component : components) {
      if (has_products(component)) {
        products.Append(component);
      } else {
        own.push_back(XCAFDoc_ShapeTool::GetShape(component));
      }
    }
    if (components.IsEmpty()) own.push_back(XCAFDoc_ShapeTool::GetShape(product));
    const auto [entry, is_new] = contents_.try_emplace(product.Tag());
    if (is_new && !own.empty()) entry->second = content_of(compound_of(own), file_);
    add_bodies(entry->second, place);
    // A sketch has points or curves, and is no loss.
    const bool is_empty =
        products.IsEmpty() && !TopExp_Explorer(compound_of(own), TopAbs_VERTEX).More();
    if (is_empty && entry->second.bodies.empty()) empty_.insert(place.product);
    visit_all(products, place);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  static bool has_products(const TDF_Label& label) {
    TDF_LabelSequence components;
    XCAFDoc_ShapeTool::GetComponents(product_of(label), components);
    return is_product(label) || std::any_of(components.begin(), components.end(), has_products);
  }

  void add_bodies(const Content& content, const Place& place) {
    const std::string name = place.path.empty() ? place.product : place.path;
    const bool is_numbered = content.bodies.size() > 1 || name.empty();
    std::vector<std::size_t> solids;
    for (const TopoDS_Shape& body : content.bodies) {
      solids.push_back(model_.instances.size());
      add_body(body, is_numbered ? joined(name, "body " + std::to_string(solids.size())) : name,
               place);
    }
    for (std::size_t i = 0; i < content.surfaces.size(); ++i) {
      add_body(content.surfaces[i], joined(name, "surface " + std::to_string(i + 1)), place);
      model_.instances.back().beside = solids;
    }
  }

  void add_body(const TopoDS_Shape& body, std::string name, const Place& place) {
    const TopoDS_Shape bare = body.Located({});
    if (!parts_.IsBound(bare)) {
      parts_.Bind(bare, static_cast<int>(model_.parts.size()));
      model_.parts.push_back(make_part(bare));
      part_colors_.push_back(color_of(body));
    }
    const std::size_t part = parts_(bare);
    model_.instances.push_back({std::move(name), part,
                                matrix_of(place.placement * body.Location().Transformation()),
                                part_colors_[part] ? part_colors_[part] : place.color});
  }

  Handle(XCAFDoc_ShapeTool) shapes_;
  Handle(XCAFDoc_ColorTool) colors_;
  const Transferred& file_;
  Model& model_;
  // By the tag of the product's label.
  std::map<int, Content> contents_;
  TopTools_DataMapOfShapeInteger parts_;
  std::vector<std::optional<Color>> part_colors_;
  std::set<std::string> empty_;
};

}  // namespace

Model model_of(const Transferred& file) {
  Model model = {.left_out = file.left_out};
  TreeWalk(file, model).run();
  return model;
}

}  // namespace abut::cad
