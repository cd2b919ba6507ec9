// A user's Matrix Market file as the input of spmv and bfs.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class MatrixMarket : public CommandTest {
 protected:
  Json result_for(const std::string& text, int status = 0,
                  const std::string& benchmark = "spmv/type=f64") const {
    folder.write("a.mtx", text);
    return json_of("paceline run --once -b serial -p file=a.mtx parboil/" + benchmark,
                   status)["results"][0];
  }

  // spmv counts 12 bytes for an entry, and 8 for each row and each column.
  double entries_in_3x3(const std::string& text) const {
    const Json result = result_for(text);
    EXPECT_EQ(result["verified"], true) << result;
    return (result.value("bytes", 0.0) - 6 * 8) / 12;
  }

  std::string cause_for(const std::string& text) const { return result_for(text, 2)["message"]; }

  std::string banner = "%%MatrixMarket matrix coordinate ";
  std::string general = banner + "real general\n";
};

TEST_F(MatrixMarket, EachKindIsRead) {
  EXPECT_EQ(entries_in_3x3(general + "3 3 3\n1 1 2.5\n3 1 -1e300\n3 2 1e-300\n"), 3);
  EXPECT_EQ(entries_in_3x3(banner + "real symmetric\n3 3 3\n1 1 2\n2 1 1\n3 2 1\n"), 5);
  EXPECT_EQ(entries_in_3x3(banner + "pattern general\n3 3 2\n1 2\n2 3\n"), 2);
  EXPECT_EQ(entries_in_3x3(banner + "pattern symmetric\n3 3 2\n1 2\n2 3\n"), 4);
  EXPECT_EQ(entries_in_3x3(banner + "integer skew-symmetric\n3 3 1\n2 1 7\n"), 2);
}

TEST_F(MatrixMarket, AFileAsPeopleSaveItIsRead) {
  EXPECT_EQ(
      entries_in_3x3("\xef\xbb\xbfMy matrix\r\n%%MATRIXMARKET Matrix Coordinate Real General\r\n"
                     "% note\r\n\r\n 3\t3  2\r\n1,1,+1.5D+02\r\n\r\n% more\r\n2;3;.5"),
      2);
}

TEST_F(MatrixMarket, TheFileReplacesTheSizeInTheName) {
  const Json result = result_for(banner + "pattern symmetric\n4 4 2\n2 1\n3 2\n", 0, "bfs");
  EXPECT_EQ(result["verified"], true);
  EXPECT_EQ(result["params"], Json({{"file", "a.mtx"}, {"type", "i32"}}));
}

TEST_F(MatrixMarket, OnlyAGraphMustBeSquare) {
  const std::string wide = general + "2 5 1\n2 5 1\n";
  EXPECT_EQ(result_for(wide)["verified"], true);
  EXPECT_EQ(result_for(wide, 2, "bfs")["message"], "a.mtx: a graph's matrix must be square");
}

TEST_F(MatrixMarket, ABadFileIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"", "a.mtx:1: there is no line such as"},
      {banner + "complex general\n", "a.mtx:1: \"complex\" is not supported"},
      {"%%MatrixMarket matrix array real general\n", "a.mtx:1: \"array\" is not supported"},
      {std::string("\x1f\x8b\x08\0\0", 5), "a.mtx:1: this is no plain text"},
      {general + std::string(70'000, '1'), "a.mtx:2: the line is longer"},
      {general + "9999999999 3 1\n", "a.mtx:2: the number of rows is \"9999999999\""},
      {general + "% note\n3 3 1\n4 1 1\n", "a.mtx:4: the row is \"4\", and must be from 1 to 3"},
      {general + "3 3 1\n1 0 1\n", "a.mtx:3: the column is \"0\""},
      {general + "3 3 1\n1 1 NaN\n", "a.mtx:3: the value \"nan\" is no finite number"},
      {general + "3 3 1\n1 1 1,5\n", "a.mtx:3: expected a row, a column, and a value"},
      {general + "3 3 900000000\n1 1 1\n", "a.mtx:3: the file ends after 1 of 900000000"},
      {general + "3 3 1\n1 1 1\n2 2 1\n", "a.mtx:4: there are more than"},
      {banner + "real symmetric\n3 4 1\n", "a.mtx:2: a symmetric matrix must be square"},
      {banner + "real symmetric\n3 3 2\n2 1 1\n1 2 1\n", "a.mtx:4: a symmetric file lists one"}};
  for (const auto& [text, cause] : refusals) EXPECT_THAT(cause_for(text), HasSubstr(cause));
  EXPECT_THAT(output_of("paceline run -b serial parboil/bfs -p file=none.mtx", 2),
              HasSubstr("none.mtx: No such file"));
}

}  // namespace
}  // namespace paceline::test
