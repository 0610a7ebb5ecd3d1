#pragma once

#include <memory>

#include "abut/scene.hpp"

namespace abut::python {

/// A query runs without the interpreter's lock, on the scene as it was when the query began. A
/// change that another thread makes meanwhile goes to a copy.
template <class AnyScene>
class Shared {
 public:
  explicit Shared(const AnyScene& scene = {}) : scene_(std::make_shared<AnyScene>(scene)) {}

  [[nodiscard]] std::shared_ptr<const AnyScene> read() const { return scene_; }

  AnyScene& change() {
    if (scene_.use_count() > 1) scene_ = std::make_shared<AnyScene>(*scene_);
    return *scene_;
  }

 private:
  std::shared_ptr<AnyScene> scene_;
};

using SharedScene = Shared<Scene>;

}  // namespace abut::python
