// Trials on a height field.
#include "trials.hpp"

namespace bench {

trial trials::on_height_field(const scene_trial& work, sampling draw) {
  static indexed_scene field({"field", height_field_scene});
  trial made = work(field, draw).value();
  // Jolt keeps a height in 8 bits across its block, which here moves it up to ten times as far as
  // a mesh's point. The reference still checks our answers.
  made.allowed.difference *= 10;
  return made;
}

}  // namespace bench
