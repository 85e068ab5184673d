// A run that is saved and compared by the ranks of two nodes.
#include "sites/site.hpp"

namespace rankdbg::test {
namespace {

TEST_F(Site, ARunIsSavedInOneFileANodeAndComparesInAnotherLayout) {
    const auto batch = [&](const char* option, const char* nodes, const char* bug) {
        return sandbox->rankdbg({"--batch", option, "good", "--submit", "slurm", "-N", nodes, "-n", "2",
                                 product("rankdbg-example"), bug});
    };
    const auto saved = batch("--save-run", "2", "20");
    ASSERT_EQ(saved.exit.code, 0) << saved.out << saved.err;
    Words kinds;
    for (const auto& file : std::filesystem::directory_iterator(sandbox->folder() + "/good")) {
        kinds.push_back(file.path().extension());
    }
    EXPECT_THAT(kinds, testing::UnorderedElementsAre(".json", ".index", ".messages", ".messages"));
    const auto compared = batch("--against", "1", "nan");
    EXPECT_EQ(compared.exit.code, 4);
    EXPECT_THAT(compared.out + compared.err,
                testing::AllOf(testing::ContainsRegex("\n1 +Divergence in heat"),
                               testing::HasSubstr("First difference, in its 9th message")));
}

} // namespace
} // namespace rankdbg::test
