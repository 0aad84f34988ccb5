// Fills a report's data stop by stop, for plans and runs alike.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "routecast/core/format.hpp"
#include "routecast/io/report/report_data.hpp"
#include "routecast/io/report/sketch.hpp"
#include "routecast/metric/great_circle.hpp"
#include "routecast/model/problem.hpp"

namespace routecast {

/// What things are called, by position. Those past the end of a list are numbered.
struct report_names {
  std::vector<std::string> requests{}, vehicles{}, stations{}, depots{}, load_kinds{};
  /// For a metric whose places are numbers: their names, and where they are.
  std::vector<std::string> places{};
  std::vector<std::optional<lat_lon>> positions{};
};

namespace detail {

inline std::string name_at(const std::vector<std::string>& names, std::size_t k, std::string_view kind = "") {
  return k < names.size() ? names[k] : fmt::format("{}{}", kind, k);
}

/// "2" or, with several kinds, "seats 2, wheelchairs 1".
inline std::string load_text(const load& amounts, const std::vector<std::string>& kinds) {
  if (kinds.size() < 2 && amounts == load(amounts[0])) return fmt::to_string(amounts[0]);
  std::string text;
  for (std::size_t d = 0; d < load::dimensions; ++d) {
    if (amounts[d] != 0)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name_at(kinds, d, "kind "), amounts[d]);
  }
  return text;
}

/// Cuts each leg to the time that there was for it. A break may fall in mid-leg, and then takes over the
/// driving that does not fit after it.
inline void fit_legs(report_vehicle& vehicle, double drain) {
  auto& stops = vehicle.stops;
  for (std::size_t k = stops.size(); k-- > 1;) {
    report_stop& before = stops[k - 1];
    const double excess = std::clamp(stops[k].drive - (stops[k].begin - before.end), 0.0, stops[k].drive);
    stops[k].drive -= excess;
    if (before.kind != stop_kind::rest) continue;
    before.drive = excess;
    before.level = before.arrival_level -= excess * drain;
  }
}

/// The part of reporting that needs the metric.
template <Metric M>
class report_builder {
 public:
  using place = typename M::place;

  report_builder(const problem<M>& setting, const report_names& names) : setting_(setting), names_(names) {
    for (std::size_t s = 0; s < setting.stations.size(); ++s)
      data.stations.push_back(add_place(setting.stations[s].place, name_at(names.stations, s, "station ")));
    for (std::size_t d = 0; d < setting.depots.size(); ++d)
      data.depots.push_back(add_place(setting.depots[d].place, name_at(names.depots, d, "depot ")));
    for (vehicle_id v = 0; v < setting.vehicles.size(); ++v) put_vehicle(v, setting.vehicles[v]);
  }

  report_data data;

  /// Adds the next vehicle, or gives a known one new terms. It must outlive the builder.
  void put_vehicle(vehicle_id v, const vehicle<place>& vehicle) {
    if (v == fleet_.size()) {
      fleet_.emplace_back();
      data.vehicles.push_back({name_at(names_.vehicles, v)});
    }
    fleet_.at(v) = &vehicle;
    data.vehicles[v].battery = vehicle.battery.capacity;
  }

  /// The request must outlive the builder.
  report_request& add_request(const request<place>& request) {
    requests_.push_back(&request);
    const auto &pickup = request.pickup, &dropoff = request.dropoff;
    const double direct = setting_.travel(pickup.place, dropoff.place);
    const double by_dropoff =
        dropoff.window.earliest - pickup.service - (request.max_ride < infinity ? request.max_ride : direct);
    const bool waits = pickup.window != time_window{} &&
                       (by_dropoff <= pickup.window.earliest || request.max_ride == infinity);
    return data.requests.emplace_back(
        report_request{.name = name_at(names_.requests, data.requests.size()),
                       .from = add_place(pickup.place),
                       .to = add_place(dropoff.place),
                       .load = load_text(request.load, names_.load_kinds),
                       .ready = waits ? pickup.window.earliest : std::max(pickup.window.earliest, by_dropoff),
                       .waits = waits,
                       .direct = direct});
  }

  /// Each vehicle's stops come in order. `where` is given for a stop whose id names no place, or may name
  /// another. The battery is drained, and left for the caller to charge.
  report_stop& add_stop(vehicle_id v, const stop& stop, const place* where = nullptr) {
    const auto& vehicle = *fleet_.at(v);
    auto& stops = data.vehicles[v].stops;
    const bool first = stops.empty() || stop.kind == stop_kind::start;
    report_stop added{.kind = stop.kind,
                      .begin = stop.begin,
                      .end = stop.begin + stop.charge_time,
                      .aboard = first ? vehicle.aboard.size() : stops.back().aboard,
                      .level = first ? vehicle.battery.initial_level() : stops.back().level};
    const auto at = [&](std::size_t there, const time_window& window, double service) {
      added.place = there;
      added.window = window;
      added.end += service;
    };
    if (stop.kind == stop_kind::pickup || stop.kind == stop_kind::dropoff) {
      const bool boards = stop.kind == stop_kind::pickup;
      const auto& visit = boards ? requests_.at(stop.id)->pickup : requests_.at(stop.id)->dropoff;
      at(boards ? data.requests[stop.id].from : data.requests[stop.id].to, visit.window, visit.service);
      // A rider whose vehicle broke down is fetched from there.
      if (boards && where != nullptr && setting_.travel(visit.place, *where) > 0)
        at(add_place(*where), {}, 0);
      added.request = stop.id;
      added.aboard = boards ? added.aboard + 1 : std::max<std::size_t>(added.aboard, 1) - 1;
    } else if (stop.kind == stop_kind::charge) {
      const auto& station = setting_.stations.at(stop.id);
      at(data.stations[stop.id], station.window, station.service);
    } else if (stop.kind == stop_kind::end) {
      at(data.depots.at(stop.id), setting_.depots.at(stop.id).window, 0);
    } else if (stop.kind == stop_kind::rest && !first) {
      at(stops.back().place, vehicle.breaks.at(stop.id).window, vehicle.breaks.at(stop.id).duration);
    } else {
      added.place = add_place(where != nullptr ? *where : vehicle.start);
    }
    if (!first && stop.kind != stop_kind::rest) {
      added.drive = setting_.travel(places_[stops.back().place], places_[added.place]);
      if (added.drive == infinity)
        added.drive = std::max(0.0, added.begin - stops.back().end);  // as reported
      added.level -= added.drive * vehicle.battery.drain;
    }
    added.arrival_level = added.level;
    return stops.emplace_back(added);
  }

  report_data finish() && {
    for (vehicle_id v = 0; v < data.vehicles.size(); ++v)
      fit_legs(data.vehicles[v], fleet_[v]->battery.drain);
    for (std::size_t p = 0; p < places_.size(); ++p) locate(places_[p], data.places[p]);
    const auto lost =
        static_cast<std::size_t>(std::ranges::count(data.places, false, &report_place::located));
    if (2 * lost > places_.size()) {
      draw_sketch();
    } else if (lost > 0) {
      draw_at_nearest();
      data.notes.push_back(
          fmt::format("Places with no coordinates ({}) are drawn at the nearest that has them.", lost));
    }
    return std::move(data);
  }

 private:
  std::size_t add_place(const place& where, std::string name = {}) {
    if constexpr (std::integral<place>) {
      const auto number = static_cast<std::size_t>(where);
      const auto [known, added] = numbered_.emplace(number, places_.size());
      if (!added) return known->second;
      if (number < names_.places.size() || name.empty()) name = name_at(names_.places, number, "place ");
    }
    places_.push_back(where);
    data.places.push_back({std::move(name)});
    return places_.size() - 1;
  }

  void locate(const place& where, report_place& shown) {
    std::optional<lat_lon> position;
    if constexpr (std::same_as<place, point>) shown.at = where;
    if constexpr (requires { lat_lon(where.lat(), where.lon()); }) position.emplace(where.lat(), where.lon());
    if constexpr (std::integral<place>) {
      if (std::cmp_less(where, names_.positions.size()))
        position = names_.positions[static_cast<std::size_t>(where)];
    }
    shown.located = position || std::same_as<place, point>;
    if (!position) return;
    shown.at = {position->lon(), position->lat()};
    data.map = map_kind::earth;
  }

  double time_between(std::size_t a, std::size_t b) const {
    return std::min<double>(setting_.travel(places_[a], places_[b]), setting_.travel(places_[b], places_[a]));
  }

  void draw_at_nearest() {
    for (std::size_t p = 0; p < places_.size(); ++p) {
      double nearest = infinity;
      for (std::size_t other = 0; other < places_.size() && !data.places[p].located; ++other) {
        if (!data.places[other].located || time_between(p, other) > nearest) continue;
        nearest = time_between(p, other);
        data.places[p].at = data.places[other].at;
      }
    }
  }

  /// Each place is tied to a few others spread through the list, and to its neighbours on the routes.
  void draw_sketch() {
    std::vector<spring> springs;
    const auto tie = [&](std::size_t a, std::size_t b) { springs.push_back({a, b, time_between(a, b)}); };
    const std::size_t count = places_.size();
    const std::size_t landmarks = std::min<std::size_t>(count, count < 5000 ? 32 : 8);
    for (std::size_t k = 0; k < landmarks; ++k) {
      for (std::size_t p = 0; p < count; ++p) tie(p, k * count / landmarks);
    }
    for (const report_vehicle& vehicle : data.vehicles) {
      for (std::size_t k = 1; k < vehicle.stops.size(); ++k)
        tie(vehicle.stops[k - 1].place, vehicle.stops[k].place);
    }
    const std::vector<point> points = sketch(count, std::move(springs));
    for (std::size_t p = 0; p < count; ++p) data.places[p] = {data.places[p].name, points[p]};
    data.map = map_kind::sketch;
  }

  const problem<M>& setting_;
  const report_names& names_;
  std::vector<const request<place>*> requests_;
  std::vector<const vehicle<place>*> fleet_;
  std::vector<place> places_;
  std::unordered_map<std::size_t, std::size_t> numbered_;
};

}  // namespace detail

}  // namespace routecast
