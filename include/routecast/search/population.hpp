#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "routecast/core/random.hpp"
#include "routecast/route/problem_graph.hpp"
#include "routecast/search/plan_score.hpp"

namespace routecast {

/// Solutions of one instance, selected for both score and diversity. Copies share their members.
template <class R>
class population {
 public:
  struct member {
    std::vector<R> routes;
    plan_score score;
    std::vector<node_id> next;  ///< by node: the pickup or drop-off after it
  };

  using handle = std::shared_ptr<const member>;

  std::size_t size() const { return entries_.size(); }
  const member& best() const {
    return *std::ranges::min_element(entries_, {}, [](const entry& e) { return e.member->score; })->member;
  }

  /// Adds a copy of `solution`, ranked by `objective`.
  template <class Solution, Objective<Solution> Goal = plan_cost>
  void add(Solution& solution, Goal&& objective = {}) {
    std::vector<node_id> next(2 * solution.instance().request_count(), none);
    for (const R& route : solution.routes()) {
      for (std::size_t k = 1; k < route.nodes().size(); ++k) next[route.nodes()[k - 1]] = route.nodes()[k];
    }
    entries_.push_back({std::make_shared<const member>(
        member{{solution.routes().begin(), solution.routes().end()}, objective(solution), std::move(next)})});
  }

  void merge(const population& other) {
    entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  }

  /// Returns the mean distance between adjacent members: the fraction of stops whose successors differ.
  double diversity() const {
    double total = 0;
    for (std::size_t k = 0; k < size(); ++k) total += distance(entries_[k], entries_[(k + 1) % size()]);
    return total / static_cast<double>(size());
  }

  /// Keeps `count` members: the best that are further than `spacing` from every better survivor, and then the
  /// most distant (Segura et al. 2017).
  void select_survivors(std::size_t count, double spacing) {
    if (size() <= count) return;
    for (entry& e : entries_) e.nearest = infinity;
    const auto rank = [&](const entry& e) {
      return std::pair(e.nearest > spacing ? -infinity : -e.nearest, e.member->score);
    };
    const auto end = entries_.begin() + static_cast<std::ptrdiff_t>(count);
    for (auto kept = entries_.begin(); kept != end; ++kept) {
      std::iter_swap(kept, std::ranges::min_element(kept, entries_.end(), {}, rank));
      for (auto other = kept + 1; other != entries_.end(); ++other)
        other->nearest = std::min(other->nearest, distance(*kept, *other));
    }
    entries_.erase(end, entries_.end());
  }

  /// Returns two different members, each by binary tournament. `size()` must be at least 2.
  std::pair<handle, handle> draw_parents(random_engine& random) const {
    const auto draw = [&](std::size_t from, std::size_t count) {
      const std::size_t a = (from + random.below(count)) % size();
      const std::size_t b = (from + random.below(count)) % size();
      return entries_[b].member->score < entries_[a].member->score ? b : a;
    };
    const std::size_t first = draw(0, size());
    return {entries_[first].member, entries_[draw(first + 1, size() - 1)].member};
  }

 private:
  struct entry {
    handle member;
    double nearest = infinity;  // its distance from those that `select_survivors` has kept
  };

  static double distance(const entry& a, const entry& b) {
    const std::vector<node_id>& one = a.member->next;
    const std::vector<node_id>& other = b.member->next;
    unsigned different = 0;
    for (std::size_t node = 0; node < one.size(); ++node) different += one[node] != other[node] ? 1U : 0U;
    return different / static_cast<double>(one.size());
  }

  std::vector<entry> entries_;
};

}  // namespace routecast
