// Random moves on a rough level of 20,000 facets, in doubles and in Q32.32.

#include <cstdio>
#include <string>

#include "slide/wander.hpp"

int main(int count, char** words) {
  using namespace abut::test;
  const int moves = count > 1 ? std::stoi(words[1]) : 1'000'000;
  const std::uint64_t seed = count > 2 ? std::stoull(words[2]) : 1;
  const Terrain terrain(100);
  const abut::Mesh level = fenced(terrain);
  int faults = 0;
  for (const Numbers numbers : {Numbers::doubles, Numbers::q32}) {
    const Wandering tally = wander(Course(numbers).add(level), terrain, moves, seed);
    std::printf(
        "%s, %zu facets: %d moves, %d met a surface, %d ended in overlap, %d passed through\n",
        numbers == Numbers::doubles ? "doubles" : "Q32.32", level.facets().size(), tally.moves,
        tally.hits, tally.overlaps, tally.passes);
    faults += tally.overlaps + tally.passes;
  }
  return faults == 0 ? 0 : 1;
}
