// Generated sets of requests: the unit square of the thesis, and a mix that stands in for real cities.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/cost/labelled_sets.hpp"
#include "routecast/metric/planar.hpp"

namespace routecast {

inline point uniform_point(random_engine& random) { return {random.uniform(), random.uniform()}; }

/// Pickups and drop-offs uniform in the unit square.
inline std::vector<ride<point>> uniform_set(std::size_t requests, random_engine& random) {
  std::vector<ride<point>> set(requests);
  for (auto& request : set) request = {uniform_point(random), uniform_point(random)};
  return set;
}

inline std::vector<std::vector<ride<point>>> uniform_sets(std::size_t count, std::size_t requests,
                                                          random_engine& random) {
  std::vector<std::vector<ride<point>>> sets(count);
  for (auto& set : sets) set = uniform_set(requests, random);
  return sets;
}

/// A place that carries its town's kind of streets, so that one list of sets can mix them.
struct generated_place {
  point at;
  bool grid = false;
  /// Each leg is up to this share longer than the direct way, and differently in each direction.
  double winding = 0;
  std::uint64_t id = 0;
};

struct generated_streets {
  using place = generated_place;
  double operator()(const place& from, const place& to) const {
    const double direct = from.grid ? manhattan{}(from.at, to.at) : euclidean{}(from.at, to.at);
    return from.winding > 0 ? direct * (1 + from.winding * random_engine(from.id, to.id).uniform()) : direct;
  }
};

struct generated_set {
  std::vector<ride<generated_place>> requests;
  std::optional<generated_place> start;
};

namespace detail {

/// Draws points that are uniform, around one centre, in clusters, or in a town with a far suburb.
class town {
 public:
  explicit town(random_engine& random)
      : pattern_(random.below(5)),
        height_(random.chance(0.5) ? 1 : std::pow(0.1, random.uniform())),
        spread_(0.25 * std::pow(0.08, random.uniform())),
        clusters_(random.between(2, 6)) {
    for (point& centre : centres_) centre = uniform_point(random);
  }

  point draw(random_engine& random) const {
    point at = uniform_point(random);
    if (pattern_ == 1) at = near({0.5, 0.5}, 0.25, random);
    if (pattern_ == 2) at = near({0.5, 0.5}, 0.2 * random.exponential(), random);
    if (pattern_ == 3) at = near(centres_[random.below(clusters_)], spread_, random);
    if (pattern_ == 4 && random.chance(0.07))
      at = near({1 + 4 * centres_[0].x, centres_[0].y}, spread_, random);
    return {at.x, at.y * height_};
  }

  static point near(point centre, double spread, random_engine& random) {
    return {centre.x + spread * random.normal(), centre.y + spread * random.normal()};
  }

 private:
  std::size_t pattern_;
  double height_;
  double spread_;
  std::size_t clusters_;
  std::array<point, 6> centres_;
};

}  // namespace detail

/// One set from the mix that the shipped model is trained on. A quarter are uniform in a square. The others
/// lie in a random town, where rides go anywhere, stay local, leave a few hubs, or cross to another district.
inline generated_set mixed_set(std::size_t requests, random_engine& random) {
  const bool square = random.chance(0.25);
  const bool grid = random.chance(0.3);
  const double winding = !square && random.chance(0.25) ? random.uniform(0.05, 0.6) : 0;
  const auto place = [&](point at) { return generated_place{at, grid, winding, random.bits()}; };
  const detail::town town(random);
  const detail::town district(random);
  const std::size_t flow = random.below(6);
  const double reach = 0.5 * std::pow(0.12, random.uniform());
  const double offset = random.uniform(0, 1.5);
  std::vector<point> hubs(random.between(1, std::max<std::size_t>(requests, 1)));
  for (point& hub : hubs) hub = town.draw(random);

  generated_set set;
  for (std::size_t request = 0; request < requests; ++request) {
    point pickup = square ? uniform_point(random) : town.draw(random);
    point dropoff = square ? uniform_point(random) : town.draw(random);
    if (!square) {
      if (flow == 3 || flow == 4) pickup = hubs[random.below(hubs.size())];
      if (flow == 2 || flow == 3)
        dropoff = detail::town::near(pickup, reach * (0.5 + random.exponential() / 2), random);
      if (flow == 5) {
        dropoff = district.draw(random);
        dropoff.x += offset;
      }
    }
    set.requests.push_back({place(pickup), place(dropoff)});
  }
  if (random.chance(0.3)) {
    // Drawn first and apart: compilers differ in the order in which they work out arguments.
    const double spread = random.chance(0.8) ? 0.1 : 1;
    set.start = place(detail::town::near(town.draw(random), spread, random));
  }
  return set;
}

struct training_mix {
  /// Sets of each size up to 12 requests. Larger ones are slow to label, and get a tenth as many.
  std::size_t sets = 8000;
  std::size_t fewest_requests = 1;
  std::size_t most_requests = 30;
  std::uint64_t seed = 1;
};

/// Sets from `mixed_set`, ready for `label`.
inline labelled_sets<std::vector<ride<generated_place>>, generated_streets> mixed_sets(
    const training_mix& mix) {
  labelled_sets<std::vector<ride<generated_place>>, generated_streets> data;
  for (std::size_t size = mix.fewest_requests; size <= mix.most_requests; ++size) {
    random_engine random(mix.seed, size);
    const std::size_t count = size <= max_proven_label_requests ? mix.sets : (mix.sets + 9) / 10;
    for (std::size_t index = 0; index < count; ++index) {
      auto [requests, start] = mixed_set(size, random);
      data.sets.push_back(std::move(requests));
      data.starts.push_back(start);
    }
  }
  return data;
}

}  // namespace routecast
