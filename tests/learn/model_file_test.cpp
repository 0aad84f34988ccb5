#include "routecast/io/model_file.hpp"

#include "learn/samples.hpp"
#include "routecast/io/model_header.hpp"
#include "routecast/learn/mlp.hpp"
#include "support/test.hpp"

namespace rc = routecast;

namespace {

std::vector<std::string> six_names() { return {"a", "b", "c", "d", "e", "f"}; }

/// Converts a version-2 file to version 1, which differs only in having no checksum.
std::string convert_to_version_1(std::string bytes) {
  bytes[bytes.find('\n') - 1] = '1';
  bytes.resize(bytes.size() - 4);
  return bytes;
}

rc::network small_network() { return rc::mlp{{.hidden = {3}, .epochs = 2}}.fit(test::friedman(40, 1)); }

}  // namespace

TEST_CASE("a model file keeps several models and the caller's numbers") {
  const test::temporary_directory directory;
  const auto data = test::friedman(40, 1);
  const auto model = small_network();
  const std::vector quantiles{0.1, rc::infinity};
  rc::model_file(six_names())
      .add("net", model)
      .add("scaling", model.scaling)
      .set_numbers("quantiles", quantiles)
      .write(directory / "m");
  const auto file = rc::model_file::read(directory / "m", six_names());
  CHECK(rc::predict(file.get<rc::network>("net"), data) == rc::predict(model, data));
  CHECK(file.get<rc::scaler>("scaling").scale == model.scaling.scale);
  CHECK(file.numbers("quantiles") == quantiles);
  CHECK_THROWS_WITH(file.numbers("other"), test::contains_substring("has no numbers/other"));
  CHECK_THROWS_WITH(file.get<rc::network>("other"), test::contains_substring("no model named 'other'"));
  CHECK_THROWS_WITH(file.get<rc::network>("scaling"), test::contains_substring("is a scaler, not a network"));
}

TEST_CASE("a model file refuses other features, another version and any truncation") {
  const test::temporary_directory directory;
  rc::save_model(directory / "m", small_network(), six_names());
  CHECK_THROWS_WITH(rc::load_model<rc::network>(directory / "m", {"b", "a", "c", "d", "e", "f"}),
                    test::contains_substring("features [a, b, c, d, e, f], not [b, a,"));
  CHECK_THROWS_WITH(rc::save_model(directory / "n", small_network(), {"a"}),
                    test::contains_substring("takes 6"));
  CHECK_THROWS_WITH(rc::model_file({"\xff"}).write(directory / "n"), test::contains_substring("not UTF-8"));
  std::string bytes = rc::read_file(directory / "m");
  const auto load = [&](std::string_view text) {
    return rc::load_model<rc::network>(directory.write("bad", text), six_names());
  };
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(load(bytes.substr(0, size)), rc::input_error);
  }
  CHECK_THROWS_WITH(load(bytes + "x"), test::contains_substring("checksum does not match"));
  CHECK_THROWS_WITH(load(convert_to_version_1(bytes) + "x"),
                    test::contains_substring("after its last array"));
  bytes[bytes.find('\n') - 1] = '3';
  CHECK_THROWS_WITH(load(bytes), test::contains_substring("format version 3"));
}

TEST_CASE("the checksum is the standard CRC-32") {
  CHECK(rc::detail::compute_crc32("") == 0);
  CHECK(rc::detail::compute_crc32("123456789") == 0xCBF43926U);
  CHECK(rc::detail::compute_crc32("The quick brown fox jumps over the lazy dog") == 0x414FA339U);
}

TEST_CASE("a model file with flipped bits is refused, and one of version 1 loads") {
  const test::temporary_directory directory;
  const rc::network model = small_network();
  rc::save_model(directory / "model", model, six_names());
  const std::string bytes = rc::read_file(directory / "model");
  const auto load = [&](std::string_view contents) {
    return rc::load_model<rc::network>(directory.write("copy", contents), six_names());
  };
  CHECK(load(convert_to_version_1(bytes)).weights == model.weights);

  rc::random_engine random(1);
  const std::size_t version_index = bytes.find('\n') - 1;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string corrupted = bytes;
    corrupted[index] = static_cast<char>(static_cast<unsigned char>(bytes[index]) ^ (1U << random.below(8)));
    INFO("byte " << index);
    CHECK_THROWS_AS(load(corrupted), rc::input_error);
    corrupted[version_index] = '1';
    CHECK_THROWS_AS(load(corrupted), rc::input_error);
  }
}

TEST_CASE("an exported header refuses names that would not compile") {
  rc::model_header header("shipped", six_names());
  header.add("net", small_network());
  CHECK_THROWS_WITH(header.add("net", small_network()), test::contains_substring("already defines 'net'"));
  CHECK_THROWS_WITH(header.add("a-b", small_network()), test::contains_substring("not a C++ name"));
}
