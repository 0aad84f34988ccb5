// The source of the optional target routecast::precompiled.
#include "routecast/solve.hpp"

namespace routecast::detail {

template plan solve_with_defaults(const problem<euclidean>&, const solve_options&);
template plan solve_with_defaults(const problem<manhattan>&, const solve_options&);
template plan solve_with_defaults(const problem<great_circle>&, const solve_options&);
template plan solve_with_defaults(const problem<matrix>&, const solve_options&);

}  // namespace routecast::detail

namespace routecast {

template check_report check(const problem<euclidean>&, const plan&, double);
template check_report check(const problem<manhattan>&, const plan&, double);
template check_report check(const problem<great_circle>&, const plan&, double);
template check_report check(const problem<matrix>&, const plan&, double);

}  // namespace routecast
