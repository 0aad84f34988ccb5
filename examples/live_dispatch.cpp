// Answers bookings as they come in, and prints each stop as its van sets off for it.
#include <routecast/dispatch.hpp>

namespace rc = routecast;

namespace {

void tell_drivers(const std::vector<rc::driven_stop<rc::point>>& stops) {
  for (const auto& [van, stop, place, battery] : stops) {
    fmt::print("  van {}: {} at ({}, {}), time {:.1f}\n", van, name_of(stop.kind), place.x, place.y,
               stop.begin);
  }
}

}  // namespace

int main() try {
  rc::problem<rc::euclidean> setting;
  setting.vehicles.assign(2, {.start = {0, 0}, .capacity = 4, .battery = {.capacity = 60, .drain = 1}});
  setting.stations = {{.place = {5, 5}, .rate = 3, .plugs = 1}};
  rc::dispatcher dispatcher(setting, rc::lookahead_policy<rc::euclidean>{});

  int accepted = 0;
  for (const double now : {0, 4, 30, 90}) {
    tell_drivers(dispatcher.advance_to(now));
    const rc::answer answer =
        dispatcher.book({.pickup = {{now / 10, 2}, {now, now + 15}}, .dropoff = {{12, 9}}, .max_ride = 25});
    fmt::print("time {}: booking {} is {}\n", now, answer.request, answer.accepted ? "accepted" : "refused");
    accepted += answer.accepted ? 1 : 0;
    dispatcher.improve();
  }
  tell_drivers(dispatcher.finish());
  return accepted == 4 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
