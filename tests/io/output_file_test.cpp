#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <filesystem>
#include <iterator>
#include <string>

#include "routecast/io/text_file.hpp"
#include "support/test.hpp"

namespace output_files {
namespace {

namespace fs = std::filesystem;
using routecast::read_file;
using routecast::require_writable;
using routecast::write_file;
using routecast::detail::file_descriptor;

auto count_entries(const fs::path& directory) { return std::distance(fs::directory_iterator(directory), {}); }

TEST_CASE("write_file appends through every name of an open descriptor") {
  const test::temporary_directory directory;
  const fs::path log = directory.write("log", "old\n");
  const file_descriptor file(::open(log.c_str(), O_WRONLY | O_APPEND));
  const std::string number = std::to_string(file.get());
  fs::create_symlink("/dev/fd/" + number, directory / "link");
  fs::create_symlink("link", directory / "link_to_link");
  fs::create_directory_symlink("/dev/fd", directory / "descriptors");
  std::string expected = "old\n";
  for (const fs::path& path : {fs::path("/dev/fd") / number, fs::path("/proc/self/fd") / number,
                               fs::path("/proc/thread-self/fd") / number, directory / "link",
                               directory / "link_to_link", directory / "descriptors" / number}) {
    require_writable(path);
    write_file(path, path.string());
    expected += path.string();
    CHECK(read_file(log) == expected);
  }
  CHECK(count_entries(directory / ".") == 4);
}

TEST_CASE("a read-only descriptor is refused, and its file is unchanged") {
  const test::temporary_directory directory;
  const fs::path input = directory.write("input", "old");
  const file_descriptor file(::open(input.c_str(), O_RDONLY));
  const std::string path = "/dev/fd/" + std::to_string(file.get());
  CHECK_THROWS_WITH(require_writable(path), test::contains_substring(path + ": cannot be written"));
  CHECK_THROWS_WITH(write_file(path, "new"), test::contains_substring(path + ": cannot be written"));
  CHECK(read_file(input) == "old");
}

TEST_CASE("write_file keeps symbolic links and FIFOs") {
  const test::temporary_directory directory;
  fs::create_symlink("target", directory / "link");
  for (const char* contents : {"created", "replaced"}) {
    write_file(directory / "link", contents);
    CHECK(fs::is_symlink(directory / "link"));
    CHECK(read_file(directory / "target") == contents);
  }
  const fs::path fifo = directory / "fifo";
  REQUIRE(::mkfifo(fifo.c_str(), 0600) == 0);
  require_writable(fifo);  // must not wait for a reader
  const file_descriptor reader(::open(fifo.c_str(), O_RDONLY | O_NONBLOCK));
  write_file(fifo, "abc");
  std::string received(3, '\0');
  CHECK(::read(reader.get(), received.data(), received.size()) == 3);
  CHECK(received == "abc");
  CHECK(fs::is_fifo(fifo));
}

TEST_CASE("the temporary file is private, and the replaced file keeps its permissions") {
  const test::temporary_directory directory;
  const fs::path path = directory.write("plan", "old");
  const auto permissions = static_cast<fs::perms>(GENERATE(0600, 0640, 0666));
  fs::permissions(path, permissions);
  routecast::detail::replacement_file file(routecast::detail::resolve_output(path),
                                           routecast::default_file_permissions);
  file.write("new");
  REQUIRE(count_entries(directory / ".") == 2);
  for (const fs::directory_entry& entry : fs::directory_iterator(directory / "."))
    CHECK(entry.status().permissions() ==
          (entry.path().filename() == "plan" ? permissions : routecast::private_file_permissions));
  CHECK(read_file(path) == "old");
  file.commit();
  CHECK(read_file(path) == "new");
  CHECK(fs::status(path).permissions() == permissions);
}

TEST_CASE("write_file accepts the longest name and the longest path") {
  const test::temporary_directory directory;
  constexpr std::size_t max_path_length = PATH_MAX - 1;
  fs::path deep = directory / "d";
  while (max_path_length - deep.native().size() > 200) deep /= std::string(100, 'd');
  deep /= std::string(max_path_length - deep.native().size() - 3, 'd');
  fs::create_directories(deep);
  REQUIRE((deep / "f").native().size() == max_path_length);
  for (const fs::path& path : {directory / std::string(NAME_MAX, 'n'), deep / "f"}) {
    require_writable(path);
    CHECK_FALSE(fs::exists(path));
    for (const char* contents : {"created", "replaced"}) {
      write_file(path, contents);
      CHECK(read_file(path) == contents);
    }
  }
}

TEST_CASE("require_writable refuses what write_file refuses, and neither leaves a file") {
  const test::temporary_directory directory;
  directory.write("file", "old");
  fs::create_symlink("loop", directory / "loop");
  fs::create_symlink("absent/file", directory / "dangling");
  for (const fs::path& path : {directory / std::string(NAME_MAX + 1, 'n'), directory / ".",
                               directory / "absent/", directory / "file/a", directory / "loop",
                               directory / "dangling", fs::path("/dev/fd/999999"), fs::path()}) {
    CAPTURE(path.string());
    CHECK_THROWS_WITH(require_writable(path), test::contains_substring(": cannot be written"));
    CHECK_THROWS_WITH(write_file(path, "new"), test::contains_substring(": cannot be written"));
  }
  CHECK(count_entries(directory / ".") == 3);
}

}  // namespace
}  // namespace output_files
