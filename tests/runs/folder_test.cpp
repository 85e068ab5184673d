// The folder of a saved run: what is refused, and what a crash, a limit or damage leaves of it.
#include "runs/fixture.hpp"

#include <filesystem>
#include <fstream>

namespace rankdbg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SavedRunFolder : public DriftRuns {
protected:
    std::string messages() {
        for (const auto& entry : std::filesystem::directory_iterator(sandbox.folder() + "/good")) {
            if (entry.path().extension() == ".messages") {
                return entry.path();
            }
        }
        return "";
    }

    std::string refusal(Words options) {
        options.insert(options.end(), {"--batch", "-n", "2", built("drift")});
        const auto run = sandbox.rankdbg(options);
        EXPECT_NE(run.exit.code, 0);
        return run.err;
    }
};

TEST_F(SavedRunFolder, OtherFoldersAreLeftAlone) {
    std::filesystem::create_directory(sandbox.folder() + "/mine");
    sandbox.write("mine/thesis.tex", "precious");
    EXPECT_THAT(refusal({"--save-run", "mine"}), HasSubstr("\"mine\" is not a saved run."));
    EXPECT_THAT(refusal({"--save-run", "mine/thesis.tex/below"}),
                HasSubstr("is no folder that you can write to"));
    EXPECT_THAT(refusal({"--against", "nowhere"}), HasSubstr("There is no saved run in nowhere."));
    EXPECT_THAT(refusal({"--tolerance", "1e-9"}), HasSubstr("--tolerance is for --against."));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sandbox.folder() + "/mine"), {}), 1);
    sandbox.write("mine/run.json", R"({"format": "rankdbg saved run", "version": 2, "command": ""})");
    EXPECT_THAT(refusal({"--against", "mine"}), HasSubstr("version 2 of the format"));
}

TEST_F(SavedRunFolder, ACrashedRunIsGoodUpToItsLastRecord) {
    batch(4, {"--save-run", "good"}, {"crash"});
    EXPECT_THAT(against(4, {"struct"}), HasSubstr("element 7: 41"));
    EXPECT_THAT(against(0, {}),
                AllOf(HasSubstr("The saved run did not reach its end"), HasSubstr("only a part of the run")));
}

TEST_F(SavedRunFolder, DamageIsAnErrorThatLetsTheJobEnd) {
    save();
    std::fstream(messages(), std::ios::in | std::ios::out | std::ios::binary).seekp(100) << "spoilt";
    EXPECT_THAT(against(4, {}),
                AllOf(HasSubstr(".messages is damaged"), HasSubstr("0-1  exited with code 0")));
    std::filesystem::resize_file(messages(), 0);
    EXPECT_THAT(against(4, {}), HasSubstr(".messages is damaged, missing or cut short"));
}

TEST_F(SavedRunFolder, AFullDiskIsAnErrorThatLetsTheJobEnd) {
    save();
    const auto path = messages();
    std::filesystem::remove(sandbox.folder() + "/good/pass-0.index");
    std::filesystem::remove(path);
    std::filesystem::create_symlink("/dev/full", path);
    EXPECT_THAT(batch(4, {"--save-run", "good"}, {}),
                AllOf(HasSubstr("No space left on device"), HasSubstr("0-1  exited with code 0")));
}

} // namespace
} // namespace rankdbg::test
