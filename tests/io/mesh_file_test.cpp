#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <cstring>

#include "io/files.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace abut::test {
namespace {

using namespace std::string_literals;

MeshFile read_arrays(const std::filesystem::path& path) { return read_mesh_file(path); }

MeshFile parse(const std::string& content) { return read_with(read_arrays, content); }

template <class... Numbers>
std::string bytes(Numbers... numbers) {
  std::string all;
  (all.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return all;
}

std::string binary_stl(std::uint32_t declared, int held, std::string header = "") {
  header.resize(80, ' ');
  std::string file = header + bytes(declared);
  for (int i = 0; i < held; ++i) {
    const auto z = static_cast<float>(i);
    file += bytes(0.F, 0.F, 1.F, 0.F, 0.F, z, 1.F, 0.F, z, 0.F, 1.F, z, std::uint16_t{0});
  }
  return file;
}

const std::string stl_facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
const std::string obj_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string corners = "0 0 0\n1 0 0\n0 1 0\n";
const std::string ply_elements =
    "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const std::string text_ply = "ply\nformat ascii 1.0\n" + ply_elements + corners;
const std::string binary_ply = "ply\nformat binary_little_endian 1.0\n" + ply_elements +
                               bytes(0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F);

const std::vector<std::pair<MeshFormat, std::string>> one_triangle = {
    {MeshFormat::stl, "solid\n" + stl_facet + "endsolid\n"},
    {MeshFormat::stl, "solid padded\n" + stl_facet + "endsolid\n\0\0\0\x1a"s},
    {MeshFormat::stl, binary_stl(1, 1)},
    {MeshFormat::obj, obj_vertices + "f 1 2 3\n\0\n"s},
    {MeshFormat::obj, obj_vertices + "f 1 2 3\x1a\r\n"s},
    {MeshFormat::off, "nOFF\n3\n3 1 0\n" + corners + "3 0 1 2\n"},
    {MeshFormat::off, "nOFF 2 3 1 0\n0 0\n1 0\n0 1\n3 0 1 2\n"},
    {MeshFormat::off, "4OFF\n3 1 0\n0 0 0 1\n2 0 0 2\n0 4 0 4\n3 0 1 2\n"},
    {MeshFormat::off, "OFF\n3 1 0\n0 0 0 1 0 0\n0 1 0\n3 0 1 2 255 0 0\n"},
    {MeshFormat::off, "NOFF 3 1 0 0 0 0 0 0 1 1 0 0 0 0 1 0 1\n0 0 0 1 3 0 1\n2"},
    {MeshFormat::ply, "ply\nformat ascii 1.0\n" + ply_elements + "0 0 0 1 0 0 0\n1 0 3\n0 1 2\n"},
    {MeshFormat::stl, binary_stl(1, 1, "solid a\nfacet normal")},
    {MeshFormat::stl, binary_stl(1, 1, "ply\nformat")},
    {MeshFormat::obj, obj_vertices + "f 1 2 3\n"},
    {MeshFormat::obj, "f 1 2 3\n" + obj_vertices},
    {MeshFormat::obj, obj_vertices + "f 1 2\nusemtl a\\\nf 1.0 +2 3/1"},
    {MeshFormat::ply, text_ply + "3 0 1 2\n"},
    {MeshFormat::ply, binary_ply + bytes('\3', 0, 1, 2)},
    {MeshFormat::off, "OFF 3 1\n" + corners + "3 0 1 2\n"},
};

TEST(MeshFile, ContentDecidesTheFormat) {
  for (const auto& [format, content] : one_triangle) {
    const MeshFile file = parse(content);
    EXPECT_EQ(file.format, format) << content;
    EXPECT_EQ(file.vertices, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})) << content;
    EXPECT_EQ(file.facets, (std::vector<Facet>{{0, 1, 2}})) << content;
    EXPECT_FALSE(file.metres_per_unit);
  }
}

TEST(MeshFile, NumbersAreTheNearestDoublesInAnyRoundingMode) {
  const std::string content = "v 0.1 5e-324 1e100\nv 0.3 -1D-1 +.7\nv 1e-999 0 0\nf 1 2 3\n";
  std::fesetround(FE_UPWARD);
  const MeshFile file = parse(content);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(file.vertices, (std::vector<Vec3>{{0.1, 5e-324, 1e100}, {0.3, -0.1, 0.7}, {0, 0, 0}}));
}

TEST(MeshFile, StlSharesEqualCornersAndNamesItsSolids) {
  const MeshFile file = parse("solid inlet 1\n" + stl_facet + "endsolid\nsolid none\nendsolid\n" +
                              "solid\n" + stl_facet + "endsolid\nsolid w\xe4ll\n" + stl_facet);
  EXPECT_EQ(file.vertices.size(), 3);
  EXPECT_EQ(file.parts,
            (std::vector<MeshPart>{{"inlet 1", 0, 1}, {"", 1, 1}, {"w\ufffdll", 2, 1}}));
}

TEST(MeshFile, ObjNamesObjectsAndGroups) {
  const std::string face = "f 1 2 3\n";
  const MeshFile file = parse(obj_vertices + face + "g lid # top\n" + face + "o Body#1\n" + face +
                              face + "g pin\n" + face);
  EXPECT_EQ(file.parts,
            (std::vector<MeshPart>{{"lid", 1, 1}, {"Body#1", 2, 2}, {"Body#1/pin", 4, 1}}));
}

TEST(MeshFile, PlyStripsKeepOneWinding) {
  const MeshFile file = parse(
      "ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\n"
      "element vertex 4\nproperty short z\nproperty short y\nproperty short x\nend_header\n"
      "8 0 1 2 3 -1 3 1 0\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n");
  EXPECT_EQ(file.facets, (std::vector<Facet>{{0, 1, 2}, {2, 1, 3}, {3, 1, 0}}));
  EXPECT_EQ(file.vertices[1], (Vec3{1, 0, 0}));
}

TEST(MeshFile, AVertexThatNoFaceUsesMayBeNoPoint) {
  for (const std::string& content : {obj_vertices + "v nan inf -1.#IND\nf 1 2 3\n",
                                     "OFF 4 1\n" + corners + "nan 0 0\n3 0 1 2\n"}) {
    const MeshFile file = parse(content);
    EXPECT_EQ(file.facets, (std::vector<Facet>{{0, 1, 2}}));
    EXPECT_TRUE(std::isnan(file.vertices.at(3).x));
  }
}

TEST(MeshFile, TheByteAfterAHeaderInReturnsIsData) {
  std::string header = "ply\nformat binary_little_endian 1.0\n" + ply_elements;
  std::ranges::replace(header, '\n', '\r');
  const float first = 1 + 10 * 0x1p-23F;
  const MeshFile file =
      parse(header + bytes(first, 0.F, 0.F, 2.F, 0.F, 0.F, 0.F, 1.F, 0.F, '\3', 0, 1, 2));
  EXPECT_EQ(file.vertices[0].x, first);
}

TEST(MeshFile, BinaryStlWithLongerFacetsIsRefused) {
  for (const int held : {2, 3, 12, 100}) {
    for (const std::uint16_t counted : {std::uint16_t{0}, std::uint16_t{2}}) {
      const std::string plain = binary_stl(held, held);
      std::string longer = plain.substr(0, 84);
      for (int i = 0; i < held; ++i)
        longer += plain.substr(84 + 50 * i, 48) + bytes(counted, '\xff', '\x7f');
      EXPECT_NE(refusal(read_arrays, longer), "accepted") << held;
    }
  }
}

TEST(MeshFile, MirroredInstancesKeepTheirOutside) {
  const MeshFile file = parse(R"(<COLLADA><library_geometries><geometry id="g"><mesh><source id="p">
    <float_array id="f">0 0 1 1 0 1 0 1 1</float_array><technique_common>
    <accessor source="#f" count="3" stride="3"/></technique_common></source>
    <vertices><input semantic="POSITION" source="#p"/></vertices>
    <triangles><input semantic="VERTEX"/><p>0 1 2</p></triangles></mesh></geometry>
    </library_geometries><library_visual_scenes><visual_scene>
    <node><scale>1 1 -1</scale><instance_geometry url="#g"/>
    <node><scale>1 1 -2</scale><instance_geometry url="#g"/></node></node>
    </visual_scene></library_visual_scenes></COLLADA>)");
  const Mesh mesh(file.vertices, file.facets);
  EXPECT_EQ(mesh.triangle(0), (Triangle{{{{0, 0, -1}, {0, 1, -1}, {1, 0, -1}}}}));
  EXPECT_EQ(mesh.triangle(1), (Triangle{{{{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}}}));
}

TEST(MeshFile, TextMayBeInUtf32) {
  const std::u32string text = U"\ufeffo \U0001f527\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  EXPECT_EQ(parse({reinterpret_cast<const char*>(text.data()), 4 * text.size()}).parts,
            (std::vector<MeshPart>{{"\U0001f527", 0, 1}}));
}

TEST(MeshFile, ScalesAndMirrors) {
  const TemporaryFile file(obj_vertices + "f 1 2 3\n");
  EXPECT_EQ(read_mesh(file.path(), {.scale = {-2, 3, 1}}).triangle(0),
            (Triangle{{{{0, 0, 0}, {0, 3, 0}, {-2, 0, 0}}}}));
}

// Lines of every length put line ends and surrogate pairs astride the reader's blocks.
TEST(MeshFile, LongFilesKeepTheirLinesInEveryEncoding) {
  constexpr int count = 30'000;
  for (const std::u16string end : {u"\n", u"\r\n", u"\r", u"\r\r\n"}) {
    std::u16string wide = u"\ufeff";
    std::string narrow;
    for (int i = 0; i < count; ++i) {
      const std::string line = "v 1 2 " + std::to_string(i % 1009) + " #";
      wide.append(line.begin(), line.end()).append(u"\U0001f527\U0001f527").append(end);
      narrow.append(line).append(end.begin(), end.end());
    }
    wide += u"v x";
    const std::string expected = "line 30001: 'x' is not a number";
    EXPECT_EQ(refusal(read_arrays, narrow + "v x"), expected);
    EXPECT_EQ(refusal(read_arrays, {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}),
              expected);
  }
}

TEST(MeshFile, ManySharedVerticesSurviveTheTableGrowing) {
  const MeshFile file = parse(binary_stl(0, 2000) + binary_stl(0, 2000).substr(84));
  ASSERT_EQ(file.facets.size(), 4000);
  EXPECT_EQ(file.vertices.size(), 6000);
  EXPECT_TRUE(std::equal(file.facets.begin() + 2000, file.facets.end(), file.facets.begin()));
  EXPECT_EQ(file.vertices[file.facets[3999][1]], (Vec3{1, 0, 1999}));
}

TEST(MeshFile, RefusalsNameTheLineAndTheCause) {
  const std::string off = "OFF\n3 1 0\n" + corners;
  expect_refusals(
      read_arrays,
      {{"\n# nothing\n", "it has only blank lines and comments"},
       {std::string(500, '\0'), "it holds only zeros"},
       {"Dear reader,\n", "it is neither a mesh"},
       {"ISO-10303-21;\n", "it is cut short"},
       {"0 0\n1 1\n", "it is a table or a curve, not a mesh"},
       {"solid\nendsolid\n", "it has no facets"},
       {"solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nendfacet\n", "line 5: the facet has only 2"},
       {"solid\nfacet\nvertex 0 0 0 0\n", "line 3: '0' stands where 'vertex'"},
       {binary_stl(1, 2), "it declares 1 facets, and more data follows"},
       {binary_stl(3, 2), "it is truncated: it declares 3 facets and holds 2"},
       {binary_stl(0, 2).substr(0, 170), "it is truncated: it ends inside facet 1"},
       {"v 0 0\n", "line 1: a vertex needs 3 coordinates, and this one has 2"},
       {"v 0 nan 0\nf 1 1 1\n", "line 1: a face uses the vertex (0, nan, 0), which is not finite"},
       {"f 1 1 1\nv 0 2e100 0\n", "line 2: a face uses the vertex (0, 2e+100, 0)"},
       {"solid\nfacet\nvertex 0 nan 0\n", "line 3: 'nan' is not a finite number"},
       {obj_vertices + "call other.obj\n", "line 4: it calls another file"},
       {obj_vertices + "bzp 1 2 3\n", "line 4: it has a free-form surface"},
       {obj_vertices + "\0\nf 1 2 3\n"s, "it holds binary data"},
       {"ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));\n", "it is cut short"},
       {"v 0.5 0 0\nv 1,250 0 0\n", "line 2: '1,250' has ',', and line 1 has '.'"},
       {obj_vertices + "f 1 2 -4\n", "line 4: vertex -4 is used, and there are 3 so far"},
       {obj_vertices + "f 1 2 4294967299\n", "line 4: vertex 4294967299 is used, and there are 3"},
       {obj_vertices + "f 1 2 2.5\n", "line 4: '2.5' is not a whole number"},
       {obj_vertices + "f 1 2 3\nf 1 2", "line 5: it is truncated"},
       {obj_vertices + "f1 2 3\n", "line 4: 'f1' is no OBJ statement"},
       {obj_vertices + "surf 0 1 0 1 1 2 3\n", "line 4: it has a free-form surface"},
       {"v 0 0 0\n" + std::string(17 << 20, ' '), "line 2: it is longer than the limit"},
       {off, "it is truncated: it declares 1 faces and holds 0"},
       {off + "3 0 1 2\n3 0 1 2\n", "line 7: it declares 1 faces, and more data follows"},
       {off + "4000000000 0 1 2\n", "line 6: the line ends too soon"},
       {"OFF\n4000000000 1 0\n", "it declares 4000000000 vertices, more than the file can hold"},
       {"nOFF\n4\n3 1 0\n", "line 2: its vertices have 4 dimensions"},
       {text_ply + "3 0 1 3\n", "line 13: vertex 3 is used, and they are counted from 0 to 2"},
       {text_ply + "3 0 1 2\n3 0 1 2\n", "line 14: more data follows"},
       {binary_ply + bytes('\3', 0, -1, 2), "at number 0 of its faces: vertex -1 is used"},
       {"ply\nformat ascii 1.0\nelement vertex 1\nend_header\n", "its vertices need the"}});
}

TEST(MeshFile, TheErrorCarriesThePath) {
  try {
    static_cast<void>(read_mesh("no such file.stl"));
    FAIL();
  } catch (const FileError& error) {
    EXPECT_EQ(error.path(), "no such file.stl");
    EXPECT_EQ(error.what(), "no such file.stl: " + error.cause());
  }
}

TEST(MeshFile, DamagedFilesAreRefusedOrMakeValidMeshes) {
  Random random(1);
  int refused = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string content = one_triangle[trial % one_triangle.size()].second;
    const std::size_t at = random.bits() % content.size();
    const std::string_view likely = "0123456789-.e \n";
    if (trial % 4 == 0) content.resize(at);
    if (trial % 4 == 1) content.erase(at, random.bits() % 8);
    if (trial % 4 == 2) content[at] = static_cast<char>(random.bits());
    if (trial % 4 == 3)
      content.insert(at, random.bits() % 12, likely[random.bits() % likely.size()]);
    try {
      MeshFile file = parse(content);
      EXPECT_NO_THROW(Mesh(std::move(file.vertices), std::move(file.facets))) << content;
    } catch (const FileError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials);
}

}  // namespace
}  // namespace abut::test
