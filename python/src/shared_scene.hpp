#pragma once

#include <memory>

#include "abut/scene.hpp"

namespace abut::python {

/// A query runs without the interpreter's lock, on the scene as it was when the query began. A
/// change that another thread makes meanwhile goes to a copy.
class SharedScene {
 public:
  explicit SharedScene(const Scene& scene = {}) : scene_(std::make_shared<Scene>(scene)) {}

  [[nodiscard]] std::shared_ptr<const Scene> read() const { return scene_; }

  Scene& change() {
    if (scene_.use_count() > 1) scene_ = std::make_shared<Scene>(*scene_);
    return *scene_;
  }

 private:
  std::shared_ptr<Scene> scene_;
};

}  // namespace abut::python
