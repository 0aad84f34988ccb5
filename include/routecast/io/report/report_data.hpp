// All that a report shows, as plain data that no longer depends on the metric or the route type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "routecast/core/stopwatch.hpp"
#include "routecast/io/wall_clock.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/model/plan.hpp"
#include "routecast/model/request.hpp"
#include "routecast/search/search_state.hpp"

namespace routecast {

/// `earth` has the longitude in x and the latitude in y. A `sketch` is drawn from travel times alone.
enum class map_kind : std::uint8_t { earth, plane, sketch };

struct report_place {
  std::string name{};
  point at{};
  bool located = false;  ///< or else `at` is only where it is drawn
};

struct report_request {
  std::string name{};
  std::size_t from = 0, to = 0;  ///< places
  std::string load{};
  double ready = 0;    ///< the earliest that it could be picked up
  bool waits = false;  ///< from `ready`; one that is booked by its drop-off does not
  double direct = 0;
  std::string refusal{};  ///< why it was not served; empty if it was
};

struct report_stop {
  stop_kind kind = stop_kind::start;
  std::size_t request = none;  ///< of a pickup or drop-off
  std::size_t place = 0;
  double drive = 0;  ///< of the leg to it, which is shown as ending at `begin`
  double begin = 0;
  double end = 0;  ///< of service, charging or rest
  time_window window{};
  std::size_t aboard = 0;  ///< requests, on leaving
  double arrival_level = infinity, level = infinity;
  std::vector<std::size_t> path{};  ///< the road points from the last stop that is not a break
};

struct report_vehicle {
  std::string name{};
  double battery = infinity;  ///< its capacity
  std::vector<report_stop> stops{};
};

struct search_point {
  double elapsed = 0;  ///< seconds
  std::size_t iteration = 0;
  plan_score current{}, best{};
};

/// An observer that keeps evenly spaced points of a search, however long it runs, and always its last.
class search_trace {
 public:
  static constexpr std::size_t max_points = 1024;

  void operator()(const search_state& state) {
    last_ = {0, calls_ + 1, state.current, state.best};
    if ((calls_++ & (stride_ - 1)) != 0) return;
    if (points_.size() == max_points) {
      for (std::size_t k = 0; k < max_points / 2; ++k) points_[k] = points_[2 * k];
      points_.resize(max_points / 2);
      stride_ *= 2;
    }
    points_.emplace_back(last_).elapsed = clock_.elapsed().count();
  }

  /// To be called when the search ends.
  std::vector<search_point> points() const {
    std::vector<search_point> all = points_;
    if (!all.empty() && all.back().iteration != calls_)
      all.emplace_back(last_).elapsed = clock_.elapsed().count();
    return all;
  }

 private:
  stopwatch clock_;
  std::size_t calls_ = 0;
  std::size_t stride_ = 1;
  search_point last_;
  std::vector<search_point> points_;
};

/// Made by `report_of`, open to changes, and written by `report_to_html` and `schedules_to_csv`.
struct report_data {
  std::string title{};
  std::string subtitle{};
  std::vector<std::string> notes{};
  std::optional<wall_clock> clock{};  ///< without it, times are shown as plain numbers
  std::optional<double> objective{};

  map_kind map = map_kind::plane;
  std::vector<report_place> places{};
  std::vector<std::size_t> stations{}, depots{};  ///< places
  std::vector<point> road_points{};
  std::vector<std::vector<std::size_t>> streets{};  ///< each a line through road points
  std::vector<report_request> requests{};
  std::vector<report_vehicle> vehicles{};

  std::vector<search_point> search{};
  std::vector<seconds> latencies{};  ///< of a run's answers, by request
};

}  // namespace routecast
