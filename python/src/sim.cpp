// The simulator.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "abut/scenarios.hpp"
#include "abut/world.hpp"
#include "abut/world_file.hpp"
#include "bindings.hpp"
#include "rows.hpp"

namespace abut::python {
namespace {

using sim::World;

/// A step runs without the interpreter's lock, so the world needs one of its own. No thread waits
/// for one of the two while it holds the other.
class GuardedWorld {
 public:
  explicit GuardedWorld(const World& world) : world_(world) {}

  template <class Work>
  auto use(const Work& work) {
    const Unlocked released;
    const std::lock_guard lock(mutex_);
    return work(world_);
  }

 private:
  std::mutex mutex_;
  World world_;
};

template <class Answer, class... Argument>
auto guarded(Answer (World::*method)(Argument...)) {
  return [=](GuardedWorld& self, Argument... arguments) {
    return self.use([&](World& world) { return (world.*method)(arguments...); });
  };
}

template <class Answer, class... Argument>
auto guarded(Answer (World::*method)(Argument...) const) {
  return [=](GuardedWorld& self, Argument... arguments) {
    return self.use([&](World& world) { return (world.*method)(arguments...); });
  };
}

/// The same for a method that takes a body's number and a value, which errors call `name`.
template <class Value>
auto guarded(void (World::*method)(BodyId, const Value&), const char* name) {
  return [=](GuardedWorld& self, BodyId id, nb::handle given) {
    const auto value = value_of<Value>(given, name);
    self.use([&](World& world) { (world.*method)(id, value); });
  };
}

template <class Make>
GuardedWorld* new_world(const Make& make) {
  return unlocked([&] { return new GuardedWorld(make()); });
}

struct BodyState {
  BodyId id;
  PoseRow pose;
  Vec3 velocity;
  bool asleep;
};

BodyState state_of(const World& world, BodyId id) {
  return {id, row_of(world.pose(id)), world.velocity(id), world.is_asleep(id)};
}

std::vector<BodyState> states_of(const World& world) {
  std::vector<BodyState> states;
  for (const BodyId id : world.ids()) states.push_back(state_of(world, id));
  return states;
}

void def_properties(nb::module_& module) {
  nb::class_<sim::Properties>(module, "Properties")
      .def("__init__",
           [](sim::Properties* self, std::uint8_t motion, double mass, nb::handle velocity,
              double drag, double restitution, double friction, bool sensor,
              const std::string& name, const std::string& group) {
             new (self) sim::Properties{.motion = sim::Motion{motion},
                                        .mass = mass,
                                        .velocity = value_of<Vec3>(velocity, "velocity"),
                                        .drag = drag,
                                        .material = {restitution, friction},
                                        .sensor = sensor,
                                        .name = name,
                                        .group = group};
           })
      .def("parts", [](const sim::Properties& p) -> Tuple {
        return nb::make_tuple(static_cast<int>(p.motion), p.mass, bytes_of(p.velocity), p.drag,
                              p.material.restitution, p.material.friction, p.sensor,
                              text_of(p.name), text_of(p.group));
      });
}

void def_world_changes(nb::class_<GuardedWorld>& worlds) {
  worlds
      .def("set_settings",
           [](GuardedWorld& self, nb::handle given) {
             const auto settings = value_of<sim::Settings>(given, "settings");
             self.use([&](World& world) { world.set_settings(settings); });
           })
      .def("add",
           [](GuardedWorld& self, const Body& body, nb::handle given,
              const sim::Properties& properties) {
             const auto pose = value_of<Pose>(given, "pose");
             return self.use([&](World& world) { return world.add(body, pose, properties); });
           })
      .def("remove", guarded(&World::remove))
      .def("move", guarded(&World::move, "pose"))
      .def("set_properties", guarded(&World::set_properties))
      .def("set_velocity", guarded(&World::set_velocity, "velocity"))
      .def("apply_impulse", guarded(&World::apply_impulse, "impulse"))
      .def("wake", guarded(&World::wake))
      .def("add_constraint",
           [](GuardedWorld& self, nb::handle given) {
             const auto distance = value_of<sim::Distance>(given, "constraint");
             return self.use([&](World& world) { return world.add_constraint(distance); });
           })
      .def("remove_constraint", guarded(&World::remove_constraint))
      .def("exclude", guarded(&World::exclude))
      .def("exclude_groups",
           [](GuardedWorld& self, const std::string& a, const std::string& b) {
             self.use([&](World& world) { world.exclude_groups(a, b); });
           })
      .def("step", [](GuardedWorld& self, unsigned threads) {
        // Under one lock, or another thread's step could replace the events first.
        return table_of(self.use([&](World& world) {
          world.step({threads});
          return world.events();
        }));
      });
}

void def_world_readings(nb::class_<GuardedWorld>& worlds) {
  worlds
      .def("settings", [](GuardedWorld& self) { return bytes_of(guarded(&World::settings)(self)); })
      .def("events", [](GuardedWorld& self) { return table_of(guarded(&World::events)(self)); })
      .def("contacts", [](GuardedWorld& self) { return table_of(guarded(&World::contacts)(self)); })
      .def("states", [](GuardedWorld& self) { return table_of(self.use(states_of)); })
      .def("state",
           [](GuardedWorld& self, BodyId id) {
             return bytes_of(self.use([&](World& world) { return state_of(world, id); }));
           })
      .def("constraint",
           [](GuardedWorld& self, sim::ConstraintId id) {
             return bytes_of(guarded(&World::constraint)(self, id));
           })
      .def("step_count", guarded(&World::step_count))
      .def("time", guarded(&World::time))
      .def("ids", guarded(&World::ids))
      .def("body", guarded(&World::body))
      .def("properties", guarded(&World::properties))
      .def("constraint_ids", guarded(&World::constraint_ids))
      .def("islands", guarded(&World::islands))
      .def("energy", guarded(&World::energy))
      .def("hash", guarded(&World::hash))
      .def("copy",
           [](GuardedWorld& self) {
             return self.use([](World& world) { return new GuardedWorld(world); });
           })
      .def("save",
           [](GuardedWorld& self) {
             const std::vector<std::byte> saved = guarded(&World::save)(self);
             return nb::bytes(saved.data(), saved.size());
           })
      .def("write", [](GuardedWorld& self, const nb::bytes& path) {
        const std::filesystem::path file = path_of(path);
        self.use([&](World& world) { sim::write_world(file, world); });
      });
}

}  // namespace

void bind_simulator(nb::module_& module) {
  def_properties(module);
  nb::class_<GuardedWorld> worlds(module, "World");
  def_world_changes(worlds);
  def_world_readings(worlds);
  module.def("empty_world", [] { return new GuardedWorld(World()); });
  module.def("load_world", [](const nb::bytes& saved) {
    const Bytes bytes(static_cast<const std::byte*>(saved.data()), saved.size());
    return new_world([&] { return World::load(bytes); });
  });
  module.def("read_world", [](const nb::bytes& path, unsigned threads) {
    const std::filesystem::path file = path_of(path);
    return new_world([&] { return sim::read_world(file, {threads}); });
  });
  module.def("make_scenario", [](const std::string& name, std::size_t bodies, std::uint64_t seed) {
    sim::ScenarioOptions options = {.seed = seed};
    if (bodies > 0) options.bodies = bodies;
    return new_world([&] { return sim::make_scenario(name, options); });
  });
  module.def("scenarios", [] {
    std::vector<Tuple> rows;
    for (const sim::Scenario& scenario : sim::scenarios()) {
      rows.emplace_back(nb::make_tuple(text_of(scenario.name),
                                       text_of(sim::group_name(scenario.group)),
                                       text_of(scenario.summary), scenario.bodies));
    }
    return rows;
  });
}

}  // namespace abut::python
