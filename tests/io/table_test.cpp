#include <gtest/gtest.h>

#include "io/files.hpp"

namespace abut::test {
namespace {

std::vector<Loop> loops_in(const std::string& content) {
  const auto read = [](const auto& path) { return read_mesh_or_curve(path); };
  const auto curve = std::get<Curve>(read_with(read, content));
  return {curve.loops().begin(), curve.loops().end()};
}

TEST(PoseFile, EveryWayOfSavingGivesTheSamePoses) {
  const std::vector<Pose> expected = {{{1.5, -2, 3}, {4, 5, 6, 7}}, {{0, 0.25, 0}, {}}};
  for (const std::string content : {
           "1.5,-2,3,4,5,6,7\n0,0.25,0",
           "1.5 -2 3 4 5 6 7\n\n0  .25  0 # lifted\n",
           "1,5 -2 3 4 5 6 7\n0 0,25 0\n",
           "1.5, -2, 3, 4, 5, 6, 7,\n,,,,,,\n0, 0.25, 0,,,,\n",
           "1,5\t\u22122\t3\t4\t5\t6\t7\r0\t0,25\t0\r",
           "\ufeffsep=;\r\nX;Y;Z;QW;QX;QY;QZ\r\n1,5;-2;3;4;5;6;7\r\n0;0,25;0;;;;\r\n",
           "\"1,5\",\"-2\",\"3\",\"4\",\"5\",\"6\",\"7\"\n0,\"0,25\",0\n",
           "Run,12\n\nx (mm),y (mm),z (mm),qw,qx,qy,qz\nmm,mm,mm\n1.5,-2,3,4,5,6,7\n0,0.25,0\n",
           "name,z,y,x,qx,qy,qz,qw,speed\n\"a, b\",3,-2,1.5,5,6,7,4,9\nc,0,0.25,0,0,0,0,1,9\n",
           "# timestamp tx ty tz qx qy qz qw\n9 1.5 -2 3 5 6 7 4\n10 0 0.25 0 0 0 0 1\n",
           "# columns: x [m] y [m] z [m] qx qy qz qw\n1.5 -2 3 5 6 7 4\n0 0.25 0 0 0 0 1\n",
           "pose.position.x,y_mm,z/m,q1,q2,q3,pose.orientation.w\n1.5,-2,3,5,6,7,4\n0,0.25,0\n",
           "# p_x,p_y,p_z,q_RS_x,q_RS_y,q_RS_z,q_RS_w\n1.5,-2,3,5,6,7,4\n0,0.25,0\n",
           "# poses of the gripper in the cell\n1.5 -2 3 4 5 6 7\n0 0.25 0\n",
           "# z y x are in mm\n1.5,-2,3,4,5,6,7\n0,0.25,0\n",
           ",x,y,z,qw,qx,qy,qz\n0,1.5,-2,3,4,5,6,7\n,x,y,z,qw,qx,qy,qz\n1,0,0.25,0,1,0,0,0\n",
       }) {
    EXPECT_EQ(read_with(read_poses, content), expected) << content;
  }
}

TEST(PoseFile, APositionMayHaveLabelsOrOtherNames) {
  for (const std::string content :
       {"time,x,y,z,Bemerkung\n9,1,2,3,gut\n", "Ost;Nord;Höhe\n1;2;3\n"}) {
    EXPECT_EQ(read_with(read_poses, content), (std::vector<Pose>{{{1, 2, 3}, {}}})) << content;
  }
}

TEST(PoseFile, WhatCouldBeMisreadIsRefused) {
  expect_refusals(read_poses,
                  {{"x,y,z\n", "it has no poses"},
                   {"1,2,3\n1,2,3,4\n", "line 2: it has 4 numbers, and a row is x,y,z or"},
                   {"1,,3\n", "line 1: column 2 is empty"},
                   {"x\ty\tz\tt\n1\t\t2\t3\n", "line 2: column 'y' is empty"},
                   {"O.5,2,3\n1,2,3\n", "line 1: 'O.5' is not a number"},
                   {"1,2,3\n#N/A,2,3\n", "line 2: '#N/A' is not a number"},
                   {"1,2,3\nTotal,2,3\n", "line 2: 'Total' is not a number"},
                   {"1,2,3,0,0,0,0\n", "line 1: quaternion: "},
                   {"1,2,inf\n", "line 1: 'inf' is not a finite number"},
                   {"t,x,y\n1,2,3\n", "line 1: the header has no column 'z'"},
                   {"x,y,z,qx,qy,qz\n1,2,3,4,5,6\n", "line 1: the header has no column 'qw'"},
                   {"a,b,c,i,j,k,s\n1,2,3,0,0,0,1\n", "line 1: the header has no column 'x'"},
                   {"a b c d e f g\n1 2 3 0 0 0 1\n", "line 1: the header has no column 'x'"},
                   {"# e n u i j k s\n1 2 3 0 0 0 1\n", "line 1: the header has no column 'x'"},
                   {"roll,pitch,yaw\n0,0,5\n", "line 1: the header has no column 'x'"},
                   {"# Roll Pitch Yaw\n0 0 5\n", "line 1: the header has no column 'x'"},
                   {"time;east;north\n0;0;5\n", "line 1: the header has no column 'x'"},
                   {"x,y,z,yaw\n1,2,3,4\n", "line 1: the header has the unknown column 'yaw'"},
                   {"x,y,z,x,y,z,w\n1,2,3,4,5,6,7\n", "line 1: the header names a column twice"},
                   {"x,y,z\n1,5,2,3\n", "line 2: it has 4 cells, and the header has 3"},
                   {"x,y,z,qw,qx,qy,qz\n1,2,3,1,0\n", "line 2: column 'qy' is empty"},
                   {"\"1,250\",2,3\n", "line 1: '1,250' may have a decimal comma or a separator"},
                   {"1.250;2,5;3\n", "line 1: '2,5' has ',', and line 1 has '.'"},
                   {"x,y\1\2\3\n", "it holds binary data"},
                   {"PK\3\4", "it is a ZIP archive or a workbook"}});
}

TEST(PoseFile, CurvePosesTurnInRadians) {
  EXPECT_EQ(read_with(read_curve_poses, "angle;u;v\n0,5;1;2\n;3;4\n"),
            (std::vector{Pose2({1, 2}, 0.5), Pose2({3, 4})}));
  expect_refusals(read_curve_poses,
                  {{"u,v,angle (deg)\n1,2,90\n", "line 1: the header has degrees"},
                   {"x,y,z\n1,2,3\n", "line 1: the header has the unknown column 'z'"}});
}

TEST(CurveFile, BlankLinesSeparateLoopsAndCommentsDoNot) {
  const std::vector<Loop> expected = {{{{0, 0}, {1.5, 0}, {0, 1}}, true},
                                      {{{2, 2}, {3, 3}}, false}};
  for (const std::string content : {
           "0 0\n1.5 0\n# opening\n0 1\n\n# open\n2 2\n3 3\n",
           "\n0 0\n1.5 0\n0 1\n \n\n#OPEN\n\n2 2\n3 3",
           "0 0\n1.5 0\n0 1\n\n2 2\n3 3\n# open\n",
           "NACA 2412\n0 0\n1.5 0\n0 1\n\n2 2 # open\n3 3\n",
           "u;v\r\n0;0\r\n1,5;0\r\n0;1\r\n;\r\n# open;\r\n2;2\r\n3;3\r\n",
           "y,x\n0,0\n0,1.5\n1,0\n,\n\"# open\",\n2,2\n3,3\n",
       }) {
    EXPECT_EQ(loops_in(content), expected) << content;
  }
}

TEST(CurveFile, AColumnMayNumberTheLoops) {
  const std::vector<Loop> two = {{{{0, 0}, {1, 0}}, true}, {{{5, 0}, {6, 0}}, true}};
  EXPECT_EQ(loops_in("x,y,loop\n0,0,1\n\n1,0,1\n5,0,2\n6,0,2\n"), two);
  EXPECT_EQ(loops_in("Contour ID;x;y\n7;0;0\n;1;0\n3;5;0\n;6;0\n"), two);
  EXPECT_EQ(loops_in("x,y,k\n0,0,1\n1,0,1\n\n5,0,2\n6,0,2\n"), two);
  EXPECT_EQ(loops_in("x,y,id,layer\n0,0,1,a\n1,0,2,a\n5,0,3,a\n6,0,4,a\n").size(), 1);
  expect_refusals(read_curve,
                  {{"x,y,k\n0,0,1\n1,0,1\n5,0,2\n6,0,2\n", "line 4: the column 'k' may"},
                   {"r,theta\n1,0\n1,2\n", "line 1: the header has no column 'u'"}});
}

TEST(CurveFile, RefusalsNameTheLineAndTheCause) {
  expect_refusals(read_curve, {{"# open\n", "it has no points"},
                               {"0 0\n1 2 3\n", "line 2: it has 3 numbers"},
                               {"0 0\n1 x\n", "line 2: 'x' is not a number"},
                               {"x y z\n1 2 3\n", "line 1: the header has the unknown column 'z'"},
                               {"0 0\n1 1\n\n# open\n", "the last '# open' belongs to no loop"}});
}

}  // namespace
}  // namespace abut::test
