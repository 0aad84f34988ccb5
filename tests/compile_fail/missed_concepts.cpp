// Compiles as it stands. With one MISS_ macro defined, one part misses its concept.
#include "routecast/dispatch/dispatcher.hpp"
#include "routecast/metric/planar.hpp"
#include "routecast/search/destroy/random_removal.hpp"
#include "routecast/search/lns.hpp"

namespace rc = routecast;

struct metric {
#ifndef MISS_Metric
  using place = int;
#endif
  double operator()(int from, int to) const { return from == to ? 0 : 1; }
};

struct removal {
#ifndef MISS_DestroyOperator
  void operator()(auto& /*solution*/, std::size_t /*size*/, rc::random_engine& /*random*/) {}
#endif
};

struct acceptance {
#ifndef MISS_Acceptance
  static double allowance(const rc::search_state& /*state*/, rc::random_engine& /*random*/) { return 0; }
#endif
};

struct policy {
#ifndef MISS_DispatchPolicy
  static bool answer(auto& /*fleet*/, rc::request_id /*booking*/, rc::random_engine& /*random*/) {
    return false;
  }
#endif
};

int use(rc::problem<metric>& problem);
int use(rc::lns<rc::destroy<rc::random_removal>, rc::repair<rc::blink_insertion>, rc::roulette, acceptance>&
            search);
int use(rc::dispatcher<rc::euclidean, policy>& dispatcher);

rc::plan plan_with_removal(const rc::problem<rc::euclidean>& problem) {
  return rc::lns{rc::destroy{removal{}}, rc::repair{rc::blink_insertion{}}}.solve<rc::pickup_delivery_route>(
      problem);
}
