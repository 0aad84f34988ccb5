#include "routecast/core/parallel.hpp"

#include <stdexcept>
#include <thread>
#include <vector>

#include "routecast/core/turn_order.hpp"
#include "support/test.hpp"

TEST_CASE("parallel_for visits each index once", "[threads]") {
  std::vector<int> visits(1000);
  routecast::parallel_for(visits.size(), 3, [&](std::size_t index, std::size_t) { ++visits[index]; });
  CHECK(std::ranges::count(visits, 1) == 1000);
}

TEST_CASE("parallel_for rethrows a worker's exception", "[threads]") {
  const auto work = [](std::size_t index, std::size_t) {
    if (index == 50) throw std::runtime_error("fifty");
  };
  CHECK_THROWS_WITH(routecast::parallel_for(100, 3, work), "fifty");
}

TEST_CASE("repeatable turns go by announced work, however slow a thread is", "[threads]") {
  routecast::turn_order turns(2, true);
  const std::size_t slow = GENERATE(std::size_t{0}, std::size_t{1});
  std::vector<std::size_t> order;
  routecast::parallel_for(2, 2, [&](std::size_t thread, std::size_t) {
    for (int k = 0; k < 3; ++k) {
      if (thread == slow) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      {
        const auto turn = turns.take(thread);
        order.push_back(thread);
      }
      turns.announce(thread, thread == 0 ? 5 : 2);
    }
    turns.announce(thread, routecast::unlimited);
  });
  // Thread 0 is due at 0, 5 and 10, and thread 1 at 0, 2 and 4.
  CHECK(order == std::vector<std::size_t>{0, 1, 1, 1, 0, 0});
}
