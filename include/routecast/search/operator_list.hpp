#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "routecast/search/destroy/destroy_operator.hpp"
#include "routecast/search/repair/repair_operator.hpp"

namespace routecast {

/// Operators of different types, of which `apply` calls the one at `index`.
template <class... Operators>
class operator_list {
 public:
  static_assert(sizeof...(Operators) > 0, "a search needs at least one operator of each kind");
  static constexpr std::size_t size = sizeof...(Operators);

  explicit operator_list(Operators... operators) : operators_(std::move(operators)...) {}

  template <class... Args>
  void apply(std::size_t index, Args&&... args) {
    std::apply(
        [&](auto&... each) {
          std::size_t position = 0;
          ((position++ == index ? void(each(args...)) : void()), ...);
        },
        operators_);
  }

 private:
  std::tuple<Operators...> operators_;
};

/// A search's destroy operators: `destroy{random_removal{}, shaw_removal{}}`.
template <class... Operators>
struct destroy : operator_list<Operators...> {
  explicit destroy(Operators... operators) : operator_list<Operators...>(std::move(operators)...) {}

  template <class Solution>
  static constexpr bool works_on = (DestroyOperator<Operators, Solution> && ...);
};

/// A search's repair operators: `repair{greedy_insertion{}, regret<2>{}}`.
template <class... Operators>
struct repair : operator_list<Operators...> {
  explicit repair(Operators... operators) : operator_list<Operators...>(std::move(operators)...) {}

  template <class Solution>
  static constexpr bool works_on = (RepairOperator<Operators, Solution> && ...);
};

}  // namespace routecast
