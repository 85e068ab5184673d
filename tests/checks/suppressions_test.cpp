#include "api/finding.hpp"

#include <gmock/gmock.h>

namespace rankdbg {
namespace {

using testing::HasSubstr;

const event::Finding mismatch = {
    .kind = "type-mismatch",
    .place = {"grid::Halo", "grid.f90", 41, "/home/me/my code/grid.f90"},
    .related = {{"sent", {}, {.function = "Field::operator[]", .library = "libfield.so.2"}}}};

bool covered(const std::string& text) {
    return std::ranges::any_of(parseSuppressions(text).value(),
                               [](const Suppression& line) { return line.covers(mismatch); });
}

TEST(Suppressions, NameAKindAndEitherPlace) {
    for (const char* line :
         {"type-mismatch grid.f90:41", "type-mismatch grid.f90", "* my code/*.f90", "type-* halo",
          "type-mismatch libfield*", "type-mismatch Field::operator[]", "type-mismatch *"}) {
        EXPECT_TRUE(covered(line)) << line;
    }
    for (const char* line : {"truncation grid.f90:41", "type-mismatch grid.f90:4", "type-mismatch rid.f90",
                             "type-mismatch grid", ""}) {
        EXPECT_FALSE(covered(line)) << line;
    }
    EXPECT_TRUE(covered(suppressionFor(mismatch)));
}

TEST(Suppressions, ReadAFileAsEditorsSaveIt) {
    for (const char* text :
         {"\xEF\xBB\xBFtype-mismatch grid.f90:41\r\n",
          "version 1\r# mine\r\tType-Mismatch\tgrid.f90:41 # why\r", "type-mismatch\u00A0grid.f90:41  "}) {
        EXPECT_TRUE(covered(text)) << text;
    }
}

TEST(Suppressions, NameTheLineThatIsWrong) {
    EXPECT_THAT(parseSuppressions("\n\ntruncation\n").error().message,
                HasSubstr("Line 3: truncation has no place"));
    EXPECT_THAT(parseSuppressions("grid.f90:41").error().message, HasSubstr("KIND PLACE"));
    EXPECT_THAT(parseSuppressions("version 2").error().message, HasSubstr("reads version 1"));
    EXPECT_THAT(parseSuppressions(std::string("\xFF\xFEt\0y\0", 6)).error().message, HasSubstr("UTF-16"));
}

} // namespace
} // namespace rankdbg
