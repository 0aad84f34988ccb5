#include "routecast/io/csv_table.hpp"

#include "routecast/io/csv_text.hpp"
#include "routecast/io/text_file.hpp"
#include "support/test.hpp"

namespace {

using named_values = std::vector<std::pair<std::string, double>>;

named_values read_named_values(std::string_view text) {
  routecast::csv_table table("t.csv", {{{"name", "label"}}, {{"top_speed"}}, {{"note"}, false}});
  named_values rows;
  table.for_each_row(text, [&] { rows.emplace_back(table.text(0), table.number(1)); });
  return rows;
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  const auto text = GENERATE(as<std::string>{}, "name,top_speed\na,1.5\nb,2\n", "name,top_speed\na,1.5\nb,2",
                             "name,top_speed\ra,1.5\rb,2\r", "\xEF\xBB\xBFname,top_speed\r\na,1.5\r\nb,2\r\n",
                             "Top Speed;LABEL\n1,5;a\n2;b\n",
                             "Fleet \"report\n\nname\ttop-speed\tother\n\t\t\n a \t1.5\tx\n\nb\t+2\n",
                             "\"name\",\"top_speed\"\n\"a\",\"1,5\"\nname,top_speed\nb,2,\n");
  CHECK(read_named_values(text) == named_values{{"a", 1.5}, {"b", 2}});
}

TEST_CASE("quoted cells keep their separators and quotes") {
  CHECK(read_named_values("name,top_speed\n\"a,\"\"b\"\"\",1\n") == named_values{{"a,\"b\"", 1}});
  CHECK(read_named_values("name,top_speed\r\n\"a\r\n\r\n\"\"b\"\"\",1\r\nc,2\r\n") ==
        named_values{{"a\n\n\"b\"", 1}, {"c", 2}});
}

TEST_CASE("a quote is special only at the start of a cell") {
  const std::string header = "name,width,depth,top_speed,bags\n";
  CHECK(read_named_values(header + "a,24\" wide,32\" door,1,4\n") == named_values{{"a", 1}});
  CHECK(read_named_values(header + "5\" wheel,,,1,4\n6\"\",,,2,4\n") ==
        named_values{{"5\" wheel", 1}, {"6\"\"", 2}});
  CHECK(read_named_values(header + "\"Big\" Joe, \"x,y\" ,,1,4\n") == named_values{{"\"Big\" Joe", 1}});
  CHECK(read_named_values(header + "\"a\nb\",24\",,1,4\nc,3\",\"d\ne\",2,4\n") ==
        named_values{{"a\nb", 1}, {"c", 2}});
}

TEST_CASE("a row may omit trailing empty cells") {
  const auto text = GENERATE(as<std::string>{}, "name,top_speed,note\na,1\nb,2",
                             "name,top_speed,note\na,1\nb,2,x", "name,top_speed,,\na,1,,\nb,2",
                             "name,top_speed,x,y\na,1,x,y\nb,2,x\n", "```csv\nname,top_speed\na,1\nb,2\n```");
  CHECK(read_named_values(text) == named_values{{"a", 1}, {"b", 2}});
}

TEST_CASE("numbers may have a Unicode minus sign and unambiguous digit grouping") {
  const auto number = GENERATE(as<std::string>{}, "\u22121200.125", "-1,200.125", "-1.200,125", "-1 200,125",
                               "-1\u00a0200,125", "-1'200.125");
  CHECK(read_named_values("name;top_speed\na;" + number + "\n") == named_values{{"a", -1200.125}});
  CHECK(read_named_values("name;top_speed\na;1 200 000\n") == named_values{{"a", 1'200'000}});
}

TEST_CASE("formulas are escaped after every separator that a spreadsheet may split on") {
  const auto sign = GENERATE(as<std::string>{}, "=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20");
  const auto padding = GENERATE(as<std::string>{}, "", " ", "\u3000");
  const std::string formula = padding + sign + "A1";
  CHECK(routecast::csv_text(formula) == "\"'" + formula + '"');
  for (const char separator : {';', '\t', '|', '\n', '\r'}) {
    CHECK(routecast::csv_text(fmt::format("x{0}{1}{0}{1}", separator, formula)) ==
          fmt::format("\"x{0}'{1}{0}'{1}\"", separator, formula));
  }
  CHECK(routecast::csv_text("x;\"=1") == "\"x;'\"\"=1\"");
  CHECK(routecast::csv_text("45.1,-73.9") == "\"45.1,-73.9\"");
}

TEST_CASE("a row of totals is passed over, and a row that only has such a name is not") {
  const std::string rows = "name,top_speed\na,1.504\nb,2\n";
  CHECK(read_named_values(rows + "Grand Total:,3.50\n") == read_named_values(rows));
  CHECK(read_named_values(rows + "Total,7\n").size() == 3);
  CHECK(read_named_values(rows + "c,3.504\n").size() == 3);
}

TEST_CASE("text that a spreadsheet would run stays text, and the rest reads back as it was") {
  const auto text = GENERATE(as<std::string>{}, "=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "=\"a\",\n");
  CHECK(routecast::csv_text(text).starts_with("\"'"));
  const auto plain = GENERATE(as<std::string>{}, "a=1", "-3", "a,\"b\"", "two\nlines", "caf\xC3\xA9");
  CHECK(read_named_values("name,top_speed\n" + routecast::csv_text(plain) + ",1\n") ==
        named_values{{plain, 1}});
}

TEST_CASE("a bad table is refused with its line and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "t.csv: is empty"},
      {"title\nname,speed\n", "t.csv:2: the header row has no column named top_speed"},
      {"name,top_speed,Name\n", "t.csv:1: two columns are named name"},
      {"name,top_speed\na,nan\n", "t.csv:2: top_speed \"nan\" is not a finite number"},
      {"name,top_speed\n\na\n", "t.csv:3: top_speed is empty"},
      {"name,top_speed\na,1,5\n", "t.csv:2: has 3 cells"},
      {"name,top_speed\na,\"1,234\"\n", "decimal or a thousands comma"},
      {"name;top_speed\na;1.234\nb;2,5\n",
       "t.csv:2: top_speed \"1.234\" could have a decimal or a thousands"},
      {"name;top_speed\na;2.5\nb;1,234\n",
       "t.csv:3: top_speed \"1,234\" could have a decimal or a thousands"},
      {"name;top_speed\na;1.250\nb;900\n",
       "t.csv:2: top_speed \"1.250\" could have a decimal or a thousands"},
      {"name,top_speed\n\"a,1\nb,2\n", "t.csv:2: a quote is not closed"},
      {"name,top_speed\n\"a,1\n6\" wheel,2\n", "t.csv:2: a quote is not closed"},
      {"name,top_speed\na,\"1,23.5\"\n", "is not a finite number"},
      {"name,top_speed\na,1 2\n", "is not a finite number"},
      {"name,top_speed\na,40.750.110\n", "is not a finite number"},
      {"name,top_speed,note\na,1,x\nb,2", "t.csv:3: the last row has 2 of 3 cells"},
      {"name,top_speed,note\na,1,x\nb,2\r\n\r\n", "t.csv:3: the last row has 2 of 3 cells"},
      {"name,top_speed,x,y,z\na,1,x,y\nb,2,x", "t.csv:3: the last row has 3 of 5 cells"},
      {std::string("n\0a\0", 4), "save it as UTF-8"},
  }));
  CHECK_THROWS_WITH(read_named_values(text), test::contains_substring(message));
}

TEST_CASE("files are replaced whole, and failures name the file") {
  const test::temporary_directory directory;
  const auto path = directory.write("a.txt", "a longer old text");
  routecast::write_file(path, "new");
  CHECK(routecast::read_file(path) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}) == 1);
  CHECK_THROWS_WITH(routecast::read_file(directory / "absent"),
                    test::contains_substring("absent: cannot be read"));
  CHECK_THROWS_WITH(routecast::write_file(directory / "no/such", ""),
                    test::contains_substring("such: cannot be written"));
}
