#include "routecast/io/npy.hpp"

#include "learn/samples.hpp"
#include "support/test.hpp"

namespace rc = routecast;

TEST_CASE("a dataset round-trips through .npy, and a file of the wrong size is refused") {
  const test::temporary_directory directory;
  const auto data = test::friedman(3, 1);
  rc::write_dataset(directory / "x.npy", directory / "y.npy", data);
  const auto back = rc::read_dataset(directory / "x.npy", directory / "y.npy");
  CHECK(back.inputs() == data.inputs());
  CHECK(std::ranges::equal(back.feature_span(), data.feature_span()));
  CHECK(std::ranges::equal(back.target_span(), data.target_span()));

  const std::string bytes = rc::read_file(directory / "x.npy");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(rc::read_npy<2>(directory.write("cut.npy", bytes.substr(0, size))), rc::input_error);
  }
  CHECK_THROWS_WITH(rc::read_npy<2>(directory.write("long.npy", bytes + "x")),
                    test::contains_substring("match its shape"));
  CHECK_THROWS_WITH(rc::read_npy<1>(directory / "x.npy"),
                    test::contains_substring("has 2 dimensions, not 1"));
  rc::write_npy(directory / "y.npy", test::friedman(4, 1).targets);
  CHECK_THROWS_WITH(rc::read_dataset(directory / "x.npy", directory / "y.npy"),
                    test::contains_substring("has 3 rows, but"));
}

TEST_CASE("a .npy header is read as NumPy may write it, and what it claims takes no memory") {
  const test::temporary_directory directory;
  const auto read = [&](const std::string& header, char version = 1) {
    const std::array numbers{1.0, 2.0, 3.0, 4.0};
    std::string bytes = std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size());
    bytes.append(version == 1 ? 1 : 3, '\0').append(header);
    bytes.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
    return rc::read_npy<2>(directory.write("a.npy", bytes));
  };
  const auto shaped = [](const std::string& shape) {
    return "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }\n";
  };
  CHECK(read(std::string(120, ' ') + shaped("2, 2"), 3)(0, 1) == 2);
  CHECK(read("{'shape': (2, 2), 'fortran_order': True, 'descr': '<f8'}\n")(0, 1) == 3);
  CHECK_THROWS_WITH(read(shaped("1000000000, 1000000000")), test::contains_substring("is cut short"));
  CHECK_THROWS_AS(read(shaped("4611686018427387905, 4")), rc::limit_error);
  CHECK_THROWS_WITH(read(shaped("-2, -2")), test::contains_substring("damaged shape"));
  CHECK_THROWS_WITH(read(""), test::contains_substring("damaged .npy header"));
  CHECK_THROWS_WITH(
      rc::read_npy<2>(directory.write("a.npy", std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12))),
      test::contains_substring("header is past the limit"));
}
