#include "cad/brep_part.hpp"

#include <BRepAdaptor_Surface.hxx>
#include <BRepBndLib.hxx>
#include <BRepBuilderAPI_Copy.hxx>
#include <BRepGProp.hxx>
#include <BRepMesh_Context.hxx>
#include <BRepMesh_Deflection.hxx>
#include <BRepMesh_EdgeDiscret.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRepMesh_ShapeTool.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <GProp_GProps.hxx>
#include <IMeshData_Edge.hxx>
#include <IMeshData_Face.hxx>
#include <IMeshData_Model.hxx>
#include <IMeshData_PCurve.hxx>
#include <IMeshTools_CurveTessellator.hxx>
#include <Poly_Triangulation.hxx>
#include <Precision.hxx>
#include <Standard_Failure.hxx>
#include <TopExp.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Face.hxx>
#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "abut/error.hpp"

namespace abut::cad {

namespace {

// The coarse tessellation: a share of the part's diagonal, and radians between facets.
constexpr double coarse_deflection = 1e-3;
constexpr double coarse_angle = 0.5;
// On a quadric, a facet's greatest gap is at most this times the greatest at its sides' middles.
constexpr double peak_over_middles = 4.0 / 3;

// Along the surface's normal, since the point need not lie straight over its parameters.
double height_over(const BRepAdaptor_Surface& surface, const gp_XY& at, const gp_XYZ& point) {
  gp_Pnt foot;
  gp_Vec along_u;
  gp_Vec along_v;
  surface.D1(at.X(), at.Y(), foot, along_u, along_v);
  const gp_Vec offset(point - foot.XYZ());
  const gp_Vec normal = along_u.Crossed(along_v);
  const double length = normal.Magnitude();
  return length > 1e-12 ? std::abs(offset.Dot(normal)) / length : offset.Magnitude();
}

double measure_deflection(const BRepAdaptor_Surface& surface, const Poly_Triangulation& mesh,
                          const gp_Trsf& placement) {
  const auto point = [&](int node) { return mesh.Node(node).Transformed(placement).XYZ(); };
  const auto at = [&](int node) { return mesh.UVNode(node).XY(); };
  double worst = 0;
  for (int node = 1; node <= mesh.NbNodes(); ++node)
    worst = std::max(worst, height_over(surface, at(node), point(node)));
  if (surface.GetType() == GeomAbs_Plane) return worst;
  for (int i = 1; i <= mesh.NbTriangles(); ++i) {
    const Poly_Triangle& facet = mesh.Triangle(i);
    const int a = facet(1);
    const int b = facet(2);
    const int c = facet(3);
    // A facet at a pole has no area, and its parameters span points that are far from it.
    if ((point(b) - point(a)).Crossed(point(c) - point(a)).SquareModulus() == 0) continue;
    worst = std::max(worst, height_over(surface, (at(a) + at(b) + at(c)) / 3,
                                        (point(a) + point(b) + point(c)) / 3));
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
      worst = std::max(worst, peak_over_middles * height_over(surface, (at(from) + at(to)) / 2,
                                                              (point(from) + point(to)) / 2));
    }
  }
  return worst;
}

// Exporters leave slivers that no facet fits into, and which leave no hole.
bool is_sliver(const TopoDS_Face& face) {
  GProp_GProps area;
  GProp_GProps border;
  BRepGProp::SurfaceProperties(face, area);
  BRepGProp::LinearProperties(face, border);
  return std::abs(area.Mass()) <= border.Mass() * BRep_Tool::MaxTolerance(face, TopAbs_VERTEX);
}

void append_face(const TopoDS_Face& face, Tessellation& out) {
  TopLoc_Location location;
  const Handle(Poly_Triangulation) mesh = BRep_Tool::Triangulation(face, location);
  Face& added = out.faces.emplace_back(Face{static_cast<std::uint32_t>(out.facets.size())});
  if (mesh.IsNull() || mesh->NbTriangles() == 0) {
    if (is_sliver(face)) return;
    throw Error("its face " + std::to_string(out.faces.size()) + " will not tessellate");
  }
  const gp_Trsf placement = location.Transformation();
  const std::size_t first = out.vertices.size();
  for (int node = 1; node <= mesh->NbNodes(); ++node) {
    const gp_Pnt point = mesh->Node(node).Transformed(placement);
    out.vertices.push_back({point.X(), point.Y(), point.Z()});
  }
  const bool is_reversed = (face.Orientation() == TopAbs_REVERSED) != placement.IsNegative();
  for (int i = 1; i <= mesh->NbTriangles(); ++i) {
    const auto corner = [&](int k) {
      return static_cast<std::uint32_t>(first + mesh->Triangle(i)(k) - 1);
    };
    out.facets.push_back({corner(1), corner(is_reversed ? 3 : 2), corner(is_reversed ? 2 : 3)});
  }
  added.facet_count = mesh->NbTriangles();
  const BRepAdaptor_Surface surface(face, false);
  added.deflection = measure_deflection(surface, *mesh, placement);
  added.is_curved = surface.GetType() != GeomAbs_Plane;
}

// What to aim for on each face.
struct Aims {
  TopTools_IndexedMapOfShape faces;
  std::vector<double> deflections;

  [[nodiscard]] double of(const IMeshData_Face& face) const {
    return deflections.at(faces.FindIndex(face.GetFace()) - 1);
  }
};

// Open CASCADE's mesher has one deflection for a whole shape. This step and the next replace two of
// its own. An edge is divided as the finest of its faces needs, so that they join without a crack.
class DivideEdges : public IMeshTools_ModelAlgo {
 public:
  explicit DivideEdges(const Aims& aims) : aims_(aims) {}

 private:
  bool performInternal(const Handle(IMeshData_Model) & model, const IMeshTools_Parameters& common,
                       const Message_ProgressRange& /*progress*/) override {
    for (int i = 0; i < model->EdgesNb(); ++i) {
      const IMeshData::IEdgeHandle& edge = model->GetEdge(i);
      if (edge->IsFree()) continue;
      IMeshTools_Parameters own = common;
      own.Deflection = std::numeric_limits<double>::infinity();
      for (int k = 0; k < edge->PCurvesNb(); ++k) {
        own.Deflection = std::min(own.Deflection, aims_.of(*edge->GetPCurve(k)->GetFace()));
        BRepMesh_ShapeTool::CheckAndUpdateFlags(edge, edge->GetPCurve(k));
      }
      BRepMesh_Deflection::ComputeDeflection(edge, model->GetMaxSize(), own);
      const IMeshData::IPCurveHandle& side = edge->GetPCurve(0);
      const Handle(IMeshTools_CurveTessellator) points =
          BRepMesh_EdgeDiscret::CreateEdgeTessellator(edge, side->GetOrientation(), side->GetFace(),
                                                      own);
      BRepMesh_EdgeDiscret::Tessellate3d(edge, points, true);
      BRepMesh_EdgeDiscret::Tessellate2d(edge, true);
    }
    return true;
  }

  const Aims& aims_;
};

// The step that this replaces also adds points to the seams of cones. Version 7.6 puts some on the
// wrong side, and then gives no facets or wild ones.
class AimFaces : public IMeshTools_ModelAlgo {
 public:
  explicit AimFaces(const Aims& aims) : aims_(aims) {}

 private:
  bool performInternal(const Handle(IMeshData_Model) & model,
                       const IMeshTools_Parameters& /*common*/,
                       const Message_ProgressRange& /*progress*/) override {
    for (int i = 0; i < model->FacesNb(); ++i) {
      IMeshData_Face& face = *model->GetFace(i);
      // Its edges may lie off the surface by their tolerance, and no inner point mends that.
      face.SetDeflection(
          std::max(aims_.of(face), BRepMesh_ShapeTool::MaxFaceTolerance(face.GetFace())));
    }
    return true;
  }

  const Aims& aims_;
};

Aims aims_for(const TopoDS_Shape& shape, std::span<const double> deflections) {
  Bnd_Box box;
  BRepBndLib::Add(shape, box, false);
  if (box.IsVoid() || box.IsOpen()) throw Error("it has no bounds");
  Aims aims;
  TopExp::MapShapes(shape, TopAbs_FACE, aims.faces);
  aims.deflections.assign(aims.faces.Extent(), coarse_deflection * std::sqrt(box.SquareExtent()));
  for (std::size_t i = 0; i < std::min(deflections.size(), aims.deflections.size()); ++i) {
    aims.deflections[i] =
        std::max(std::min(aims.deflections[i], deflections[i]), 10 * Precision::Confusion());
  }
  if (aims.deflections.empty()) throw Error("it has no face");
  return aims;
}

class BrepPart final : public Part {
 public:
  explicit BrepPart(TopoDS_Shape shape) : shape_(std::move(shape)) {}

  [[nodiscard]] Tessellation tessellate(std::span<const double> deflections) const override {
    try {
      // The mesher stores its facets in the faces, so it gets faces of its own.
      const TopoDS_Shape shape = BRepBuilderAPI_Copy(shape_, false).Shape();
      const Aims aims = aims_for(shape, deflections);
      const Handle(BRepMesh_Context) steps = new BRepMesh_Context;
      steps->SetEdgeDiscret(new DivideEdges(aims));
      steps->SetPreProcessor(new AimFaces(aims));
      // The last step only measures and stores what we do not use.
      steps->SetPostProcessor({});
      BRepMesh_IncrementalMesh mesher;
      mesher.SetShape(shape);
      mesher.ChangeParameters().Deflection = std::ranges::min(aims.deflections);
      mesher.ChangeParameters().Angle = coarse_angle;
      mesher.Perform(steps);
      Tessellation out;
      for (int i = 1; i <= aims.faces.Extent(); ++i) append_face(TopoDS::Face(aims.faces(i)), out);
      if (out.facets.empty()) throw Error("its faces have no area");
      return out;
    } catch (const Standard_Failure& failure) {
      throw Error(std::string("it will not tessellate: ") + failure.GetMessageString());
    }
  }

 private:
  TopoDS_Shape shape_;
};

}  // namespace

std::shared_ptr<const Part> make_part(const TopoDS_Shape& shape) {
  return std::make_shared<BrepPart>(shape);
}

}  // namespace abut::cad
