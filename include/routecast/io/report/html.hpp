#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "routecast/core/error.hpp"
#include "routecast/core/format.hpp"
#include "routecast/io/report/page_charts.hpp"
#include "routecast/io/report/page_frame.hpp"
#include "routecast/io/report/page_map.hpp"
#include "routecast/io/report/page_model.hpp"
#include "routecast/io/report/page_plot.hpp"
#include "routecast/io/report/page_tables.hpp"
#include "routecast/io/report/page_timeline.hpp"
#include "routecast/io/report/report_data.hpp"

namespace routecast {

inline constexpr std::size_t max_report_requests = 200'000;

/// Throws if a page would be too large for a browser.
inline void require_reportable(std::size_t requests) {
  if (requests > max_report_requests)
    throw limit_error("{} requests are past a report's limit of {}", requests, max_report_requests);
}

namespace detail {

/// Writes the page's data: JSON of nested lists, with no "<" in it, so that no text can end its element.
class page_data {
 public:
  std::string text;

  void add(double number) { text += std::isfinite(number) ? fmt::to_string(number) + ',' : "null,"; }
  void add(bool truth) { text += truth ? "1," : "0,"; }
  void add(std::size_t index) { text += index == none ? "null," : fmt::to_string(index) + ','; }
  void add(std::string_view words) {
    using nlohmann::json;
    for (const char letter : json(words).dump(-1, ' ', false, json::error_handler_t::replace))
      letter == '<' ? text.append("\\u003c") : text.append(1, letter);
    text += ',';
  }
  void add(std::invocable auto write) { write(); }

  void row(const auto&... values) {
    text += '[';
    (add(values), ...);
    close();
  }

  /// A value for `row`, which calls `write` for each item.
  auto list(const auto& items, auto write) {
    return [this, &items, write] {
      text += '[';
      for (const auto& item : items) write(item);
      close();
    };
  }
  auto list(const auto& items) {
    return list(items, [this](const auto& item) { this->add(item); });
  }

 private:
  void close() {
    if (text.back() == ',') text.pop_back();
    text += "],";
  }
};

/// Rounds to a millionth or so of the span of the values, which halves the page.
class rounding {
 public:
  explicit rounding(double least_scale) : least_scale_(least_scale) {}

  void cover(double value) {
    if (!std::isfinite(value)) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    scale_ = 0;
  }

  double operator()(double value) {
    if (!(high_ > low_)) return value;
    if (scale_ == 0) scale_ = std::max(least_scale_, std::pow(10, 6 - std::floor(std::log10(high_ - low_))));
    return std::isfinite(value * scale_) ? std::round(value * scale_) / scale_ : value;
  }

 private:
  double least_scale_;
  double low_ = infinity, high_ = -infinity, scale_ = 0;
};

/// In the order that page_model.hpp unpacks.
inline std::string report_json(const report_data& report) {
  rounding time(1e3);
  rounding space(report.map == map_kind::earth ? 1e5 : 1);
  for (const report_place& place : report.places) space.cover(place.at.x);
  for (const report_vehicle& vehicle : report.vehicles) {
    for (const report_stop& stop : vehicle.stops) time.cover(stop.end);
  }
  page_data out;
  const auto clock = [&] {
    if (!report.clock) return out.add(none);
    out.row(report.clock->seconds_per_unit, report.clock->start, report.clock->dated, report.clock->zone,
            out.list(report.clock->transitions,
                     [&](const clock_transition& t) { out.row(t.time, t.shift, t.zone); }));
  };
  const auto place = [&](const report_place& p) { out.row(space(p.at.x), space(p.at.y), p.name); };
  const auto request = [&](const report_request& r) {
    out.row(r.name, r.from, r.to, r.load, time(r.ready), r.waits, time(r.direct), r.refusal);
  };
  const auto vehicle = [&](const report_vehicle& v) {
    const auto percent = [&](double level) { return std::round(1e4 * level / v.battery) / 100; };
    out.row(v.name, out.list(v.stops, [&](const report_stop& s) {
      out.row(name_of(s.kind), s.request, s.place, time(s.drive), time(s.begin), time(s.end), s.aboard,
              percent(s.arrival_level), percent(s.level), out.list(s.path));
    }));
  };
  const auto step = [&](const search_point& p) {
    out.row(p.elapsed, p.iteration, p.current.cost, p.best.cost, p.best.missing);
  };
  const auto latency = [&](seconds taken) { out.add(std::round(1e7 * taken.count()) / 1e4); };
  constexpr std::array<std::string_view, 3> maps{"earth", "plane", "sketch"};
  out.row(report.title, report.subtitle, out.list(report.notes), clock, report.objective.value_or(infinity),
          maps[static_cast<std::size_t>(report.map)], out.list(report.places, place),
          out.list(report.stations), out.list(report.depots), out.list(report.requests, request),
          out.list(report.vehicles, vehicle), out.list(report.search, step),
          out.list(report.latencies, latency),
          out.list(report.road_points, [&](const point& p) { out.row(space(p.x), space(p.y)); }),
          out.list(report.streets, [&](const auto& street) { out.add(out.list(street)); }));
  out.text.pop_back();
  return std::move(out.text);
}

}  // namespace detail

/// One page that loads nothing else. Every name reaches it as data, and is shown only as text.
inline std::string report_to_html(const report_data& report) {
  require_reportable(report.requests.size());
  namespace page = detail::page;
  std::string html = page::frame;
  html.append(R"(<script type="application/json" id="data">)").append(detail::report_json(report));
  html += "</script>\n<script>\n'use strict';";
  for (const char* script : {page::model, page::plot, page::map, page::timeline, page::charts, page::tables})
    html += script;
  return html + "</script>\n</html>\n";
}

}  // namespace routecast
