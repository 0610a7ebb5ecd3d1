// A lockstep game's tick in C#: a character walks into a wall and slides along it, in Q32.32. A
// rollback replays the ticks from a snapshot, and comes to the same hash.
//
//   mcs Walk.cs PREFIX/include/abut/Abut.cs -out:walk.exe
//   LD_LIBRARY_PATH=PREFIX/lib mono walk.exe

using System;
using System.Globalization;
using Abut;
using static Abut.Native;

static class Walk {
  const long One = ABUT_FIXED_ONE;
  const uint Level = 0, Characters = 1;

  static abut_fixed_shape capsule;
  static long player;

  static abut_fixed_pose At(long x, long y, long z) =>
      new abut_fixed_pose { position = new Long3(x, y, z), quat_wxyz = new Long4(One, 0, 0, 0) };

  static long Add(abut_fixed_scene world, abut_fixed_shape shape, abut_fixed_pose at, uint group) {
    Check(abut_fixed_body_from_shape(shape, out var body));
    Check(abut_fixed_scene_add(world, body, at, group, out long id));
    abut_fixed_body_free(body);  // the scene keeps what it needs
    return id;
  }

  // A floor whose top is at y = 0, a wall whose face is at x = 5, and the player.
  static abut_fixed_scene MakeWorld() {
    Check(abut_fixed_scene_create(out var world));
    Check(abut_fixed_shape_box(new Long3(20 * One, 20 * One, 20 * One), out var block));
    Add(world, block, At(0, -20 * One, 0), Level);
    Add(world, block, At(25 * One, 0, 0), Level);
    abut_fixed_shape_free(block);
    player = Add(world, capsule, At(0, One, 0), Characters);
    return world;
  }

  static void Tick(abut_fixed_scene world) {
    long[] move = { One / 4, -One / 8, One / 8 };
    var others = new abut_fixed_filter { groups = ulong.MaxValue, skip = player, has_skip = 1 };
    var slid = new abut_fixed_slide[1];
    Check(abut_fixed_scene_pose(world, player, out var pose));
    Check(abut_fixed_scene_slide(world, new[] { others }, capsule, new[] { pose }, move,
                                 count: 1, options: null, threads: 1, results: slid));
    pose.position = slid[0].position;
    Check(abut_fixed_scene_move(world, player, pose));
  }

  static ulong Play(abut_fixed_scene world, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) Tick(world);
    Check(abut_fixed_scene_hash(world, out ulong hash));
    return hash;
  }

  static string Text(long value) =>
      abut_fixed_to_double(value).ToString("F3", CultureInfo.InvariantCulture);

  static void Main() {
    Check(abut_fixed_shape_capsule(One / 2, One, null, out capsule));
    abut_fixed_scene world = MakeWorld();
    Play(world, 10);
    Check(abut_fixed_scene_copy(world, out var snapshot));
    ulong hash = Play(world, 30);

    Check(abut_fixed_scene_pose(world, player, out var pose));
    Long3 end = pose.position;
    Console.WriteLine($"the player is at {Text(end[0])} {Text(end[1])} {Text(end[2])}");

    Check(abut_fixed_scene_ids(world, out IntPtr ids, out long count));
    Console.WriteLine($"the bodies are {string.Join(" ", Take<long>(ids, count))}");
    Console.WriteLine(Play(snapshot, 30) == hash ? "the replay agrees" : "the replay differs");

    abut_fixed_scene_free(snapshot);
    abut_fixed_scene_free(world);
    abut_fixed_shape_free(capsule);
  }
}
