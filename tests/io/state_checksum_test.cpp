#include <cstddef>
#include <cstdint>
#include <set>
#include <string>

#include "routecast/dispatch.hpp"
#include "routecast/io/state_json.hpp"
#include "support/test.hpp"

namespace state_checksums {
namespace {

namespace rc = routecast;
using rc::detail::compute_json_checksum;

struct saved_dispatcher {
  rc::problem<rc::euclidean> setting{.vehicles = {{.start = {1.5, 2.5}}}};
  nlohmann::ordered_json state;

  saved_dispatcher() {
    rc::dispatcher live(setting, rc::greedy_policy{});
    live.book({{{10.25, 3}}, {{20, 4.75}}});
    live.book({{{12, 7.5}}, {{31.125, 9}}});
    state = rc::state_to_json(live);
  }

  /// Returns the state that the dispatcher restored from `text` saves.
  nlohmann::ordered_json restore(const std::string& text) const {
    return rc::state_to_json(rc::state_from_json(text, "state", setting, rc::greedy_policy{}));
  }
};

TEST_CASE("a bit flip in a saved dispatcher is refused or changes nothing") {
  const saved_dispatcher saved;
  const std::string text = saved.state.dump();
  REQUIRE(saved.restore(text) == saved.state);
  rc::random_engine random(1);
  std::size_t checksum_failure_count = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string damaged = text;
    char& byte = damaged[random.below(damaged.size())];
    byte = static_cast<char>(static_cast<unsigned char>(byte) ^ (1U << random.below(8)));
    try {
      const bool is_unchanged = saved.restore(damaged) == saved.state;
      CAPTURE(damaged);
      CHECK(is_unchanged);
    } catch (const rc::input_error& error) {
      if (std::string(error.what()).find("has been changed") != std::string::npos) ++checksum_failure_count;
    }
  }
  CHECK(checksum_failure_count > 0);
}

TEST_CASE("a moved place is refused, also with the version changed to 1") {
  const saved_dispatcher saved;
  auto state = saved.state;
  state.at("fleet").at("requests").at(0).at("promise").at("dropoff").at("place").at("x") = 21;
  state.at("version") = GENERATE(1, 2);
  CHECK_THROWS_WITH(saved.restore(state.dump()), test::contains_substring("has been changed"));
}

TEST_CASE("the JSON checksum depends on the values and not on their notation") {
  const auto document = nlohmann::ordered_json::parse(R"({"b": [2, 0.5, "x", null], "a": {"c": true}})");
  const auto reordered = nlohmann::json::parse(R"({"a":{"c":true},"checksum":"","b":[2.0,5e-1,"x",null]})");
  CHECK(compute_json_checksum(document) == compute_json_checksum(reordered));
  CHECK(compute_json_checksum(document) == "44396e9d3206855e");  // stored files depend on this value
  std::set<std::string> checksums;
  for (const char* text : {"[1,2]", "[2,1]", "[[1],2]", "[1,[2]]", R"(["1",2])", "[true,2]", "[null,2]", "{}",
                           "[]", R"({"a":1,"b":2})", R"({"a":2,"b":1})", R"({"a":{"checksum":1}})",
                           R"({"a":{"checksum":2}})", "9007199254740992", "9007199254740993"}) {
    CAPTURE(text);
    CHECK(checksums.insert(compute_json_checksum(nlohmann::json::parse(text))).second);
  }
}

}  // namespace
}  // namespace state_checksums
