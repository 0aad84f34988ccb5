// Every kind of model file, through the fuzz target that loads and uses whatever it can.
#include "fuzz/replay.hpp"

namespace model_readers {

std::string replace_first(std::string bytes, std::string_view from, std::string_view to) {
  return bytes.replace(bytes.find(from), from.size(), to);
}

TEST_CASE("the model and .npy readers accept their seeds, and handle corrupted copies") {
  fuzz::replay(fuzz::model_targets());
}

TEST_CASE("no kind of model or array loads from a truncated or extended file") {
  for (const fuzz::target& target : fuzz::model_targets()) {
    for (const std::string& seed : target.seeds()) {
      std::size_t loaded = 0;
      for (std::size_t size = 0; size < seed.size(); ++size)
        loaded += target.run(seed.substr(0, size)) ? 1U : 0U;
      CHECK(loaded == 0);
      CHECK(!target.run(seed + '\0'));
    }
  }
}

TEST_CASE("no kind of model loads with another version, features, types or shapes") {
  const fuzz::target models = fuzz::model_targets().front();
  for (const std::string& seed : models.seeds()) {
    INFO(seed.substr(0, seed.find('\n', 20)));
    CHECK(!models.run(replace_first(seed, seed.substr(0, seed.find('\n')), "routecast-model 3")));
    CHECK(!models.run(replace_first(seed, R"("features":[)", R"("features":["more",)")));
    CHECK(!models.run(
        replace_first(seed, R"("arrays":[)", R"("arrays":[{"bytes":-1,"name":"x","type":"f8"},)")));
    CHECK(!models.run(replace_first(seed, R"("arrays":[)", R"("arrays":)" + std::string(100'000, '['))));
  }
  const std::string network = models.seeds().at(0), forest = models.seeds().at(2);
  CHECK(!models.run(replace_first(network, R"("network")", R"("forest")")));
  CHECK(!models.run(replace_first(network, R"("f4")", R"("f8")")));
  CHECK(!models.run(
      replace_first(network, {"\3\0\0\0", 4}, {"\4\0\0\0", 4})));  // the units of its hidden layer
  CHECK(!models.run(replace_first(network, "scaling/center", "scaling/scale")));
  // The root's link: its child past the last node, its child itself, and a feature out of range
  for (const char* link : {"\x01\x0c", "\x01\x00", "\x02\x04"})
    CHECK(
        !models.run(replace_first(forest, {"\x01\x04\0\0", 4}, std::string(link, 2) + std::string(2, '\0'))));
}

}  // namespace model_readers
