#include <abut/abut.hpp>
#include <abut/io.hpp>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string folder = argv[1];
  const abut::Mesh bracket = abut::read_mesh(folder + "/bracket.stl");
  const abut::Mesh gear = abut::read_mesh(folder + "/gear.stl");
  std::cout << abut::distance(bracket, gear).distance << ' ';

  const abut::Shape ball = abut::Sphere{.radius = 1};
  std::cout << abut::proximity(ball, {}, ball, {.position = {1.5, 0, 0}}).distance << ' ';
  std::cout << abut::orient3d({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 5e-324}) << ' ';
  try {
    static_cast<void>(abut::Rotation(0, 0, 0, 0));
  } catch (const abut::InvalidInput& error) {
    std::cout << error.field() << '\n';
  }
}
