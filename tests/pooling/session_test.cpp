// The JSON protocol under a policy that answers later.
#include "routecast/io/dispatch_session.hpp"
#include "routecast/pooling.hpp"
#include "support/test.hpp"

namespace batch_session {

TEST_CASE("a session reports a batch policy's decisions, also after it is restored") {
  const auto make_policy = [](const auto&... /*state*/) {
    return rc::batch_policy<rc::matrix>({.interval = 4});
  };
  using session_type = rc::dispatch_session<decltype(make_policy())>;
  const rc::problem_file file = rc::problem_from_json(
      R"({"format": "routecast-problem", "version": 1, "places": [{"id": "a"}, {"id": "b"}],
          "matrix": [[0, 5], [5, 0]], "vehicles": [{"id": "van", "start": "a", "capacity": 1}]})",
      "problem");
  session_type session(file, {}, make_policy(), 1, {{"interval", 4}});
  const auto send = [&](const std::string& line) {
    return session.reply_to(line, 1, [](const auto& /*line*/) {});
  };
  const auto book = [&](const char* id, int load) {
    return send(fmt::format(R"({{"event": "book", "request": {{"id": "{}", "load": {}, )"
                            R"("pickup": {{"place": "a"}}, "dropoff": {{"place": "b"}}}}}})",
                            id, load));
  };
  CHECK(book("fits", 1)["answer"].dump() == R"({"request":"fits","waiting":true})");
  book("too large", 2);
  book("cancelled", 1);
  CHECK(send(R"({"event": "cancel", "request": "cancelled"})")["notices"][0].dump() ==
        R"({"kind":"cancelled","time":0,"request":"cancelled"})");

  const nlohmann::json state = session.save();
  session = session_type({state, "state"}, make_policy);
  CHECK(session.save()["interval"] == 4);
  const auto decisions = send(R"({"event": "tick", "time": 4})")["decisions"];
  REQUIRE(decisions.size() == 2);
  CHECK(decisions[0].dump() == R"({"request":"fits","accepted":true,"vehicle":"van"})");
  CHECK(decisions[1]["cause"] == "capacity");
  CHECK_FALSE(session.is_open("too large"));
  CHECK(send(R"({"event": "finish"})")["notices"][0]["kind"] == "delivered");
}

}  // namespace batch_session
