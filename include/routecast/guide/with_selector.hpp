#pragma once

#include <utility>

#include "routecast/search/lns.hpp"

namespace routecast {

/// Returns a copy of `search` that uses `selector`.
template <class Search, class Select>
auto with_selector(const Search& search, Select selector) {
  return lns{search.destroy,   search.repair,  std::move(selector),   search.acceptance,
             search.objective, search.removal, search.missing_penalty};
}

}  // namespace routecast
