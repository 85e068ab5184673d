// The real window, started with the released settings. It writes back all that it has read, so the file after
// a run shows what it understood.
#include "io/files.hpp"
#include "io/streams.hpp"
#include "support/sandbox.hpp"

#include <QCryptographicHash>
#include <QDataStream>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRect>
#include <QSettings>
#include <csignal>
#include <gmock/gmock.h>
#include <sys/wait.h>

namespace rankdbg::test::released {
namespace {

using testing::ElementsAre;

// A process that is ended with SIGTERM.
class Running {
public:
    explicit Running(const io::Launch& launch) : pid_(io::spawn(launch).value()) {}
    ~Running() {
        ::kill(pid_, SIGTERM);
        ::waitpid(pid_, nullptr, 0);
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

private:
    int pid_;
};

std::string groupOf(const std::string& program) {
    return QCryptographicHash::hash(QByteArray::fromStdString(':' + program), QCryptographicHash::Sha1)
        .toHex()
        .toStdString();
}

// The released file, as if its program were in this folder.
std::string settingsFor(const std::string& folder) {
    const auto path = std::string(sourceFolder) + "/tests/released/c254705/rankdbg-gui.conf";
    return QByteArray::fromStdString(io::readFile(path).value())
        .replace(groupOf("/scratch/demo/run/rankdbg-example"), groupOf(folder + "/run/rankdbg-example"))
        .replace("/scratch/demo", folder)
        .toStdString();
}

QVariant settingIn(const std::string& file, const std::string& key) {
    return QSettings(QString::fromStdString(file), QSettings::IniFormat).value(QString::fromStdString(key));
}

Words wordsOf(const QVariant& list) {
    Words words;
    for (const auto& word : list.toStringList()) {
        words.push_back(word.toStdString());
    }
    return words;
}

// "grid.f90:17" for each stored request.
Words locationsOf(const QVariant& requests) {
    Words locations;
    for (const auto& request : requests.toStringList()) {
        const auto location = QJsonDocument::fromJson(request.toUtf8()).object().value("location");
        locations.push_back(location.toString().section('/', -1).toStdString());
    }
    return locations;
}

// QWidget::saveGeometry writes a mark, a version, the frame's rectangle and the window's.
QSize windowSize(const QVariant& geometry) {
    QDataStream stream(geometry.toByteArray());
    quint64 markAndVersion = 0;
    QRect frame;
    QRect window;
    stream >> markAndVersion >> frame >> window;
    return window.size();
}

// QMainWindow::saveState writes a dock's name in UTF-16, and then a byte whose lowest bit says that it is
// open.
bool dockIsOpen(const QVariant& layout, const QString& dock) {
    QByteArray name;
    QDataStream stream(&name, QDataStream::WriteOnly);
    stream << dock;
    const auto bytes = layout.toByteArray();
    const auto at = bytes.indexOf(name);
    EXPECT_GE(at, 0) << dock.toStdString();
    return (bytes.at(at + name.size()) & 1) != 0;
}

// Xvfb keeps its screen in an XWD file, which ends with four bytes for each pixel. Around the window it is
// black.
bool showsDarkWindow(const std::string& screen, std::size_t pixels) {
    std::size_t dark = 0;
    std::size_t light = 0;
    for (auto green = screen.size() - 4 * pixels + 1; green < screen.size(); green += 4) {
        const auto level = static_cast<unsigned char>(screen[green]);
        dark += level > 0 && level < 100 ? 1 : 0;
        light += level > 150 ? 1 : 0;
    }
    return dark > pixels / 4 && dark > 5 * light;
}

void expectRecentSessionsBehindANewOne(const std::string& released, const std::string& now) {
    const auto keys = QSettings(QString::fromStdString(released), QSettings::IniFormat).allKeys();
    const auto recent = keys.filter("recent/");
    EXPECT_EQ(recent.size(), 24);
    for (const auto& key : recent) {
        if (const int number = key.section('/', 1, 1).toInt(); number > 0) {
            const auto moved = QString("recent/%1/%2").arg(number + 1).arg(key.section('/', 2));
            EXPECT_EQ(wordsOf(settingIn(now, moved.toStdString())),
                      wordsOf(settingIn(released, key.toStdString())))
                << key.toStdString();
        }
    }
    EXPECT_EQ(settingIn(now, "recent/size").toInt(), 5);
}

TEST(Released, TheWindowsSettingsOpenWhole) {
    Sandbox sandbox;
    const auto folder = QFileInfo(QString::fromStdString(sandbox.folder())).canonicalFilePath().toStdString();
    const auto program = sandbox.write("run/rankdbg-example", "");
    sandbox.write("examples/grid.f90",
                  io::readFile(std::string(sourceFolder) + "/tests/released/grid.f90").value());
    const auto built =
        io::capture(sandbox.command({"mpif90", "-g", "-O0", folder + "/examples/grid.f90", "-o", program}),
                    std::chrono::seconds(60))
            .value();
    ASSERT_TRUE(built.exit.clean()) << built.err;
    const auto released = sandbox.write("released.conf", settingsFor(folder));
    const auto now = sandbox.write("config/rankdbg/rankdbg-gui.conf", settingsFor(folder));
    const auto group = "programs/" + groupOf(folder + "/run/rankdbg-example");

    auto number = io::makePipe();
    auto server = sandbox.command(
        {"Xvfb", "-displayfd", "3", "-nolisten", "tcp", "-screen", "0", "1500x900x24", "-fbdir", folder});
    server.descriptors[3] = number.write.get();
    const Running display(server);
    number.write.reset();
    const auto name = ':' + io::readFile("/dev/fd/" + std::to_string(number.read.get())).value();
    sandbox.environment["DISPLAY"] = name.substr(0, name.find('\n'));
    sandbox.environment["QT_QPA_PLATFORM"] = "xcb";
    sandbox.environment["XDG_RUNTIME_DIR"] = folder;
    sandbox.environment["SLURM_CONF"] =
        "/dev/null"; // without a file, Slurm's commands ask DNS for a controller
    {
        auto launch = sandbox.command(
            {product("rankdbg-gui"), "-ex", "display nx", "-n", "1", folder + "/run/rankdbg-example"});
        launch.descriptors[STDERR_FILENO] = STDERR_FILENO;
        const Running window(launch);
        EXPECT_TRUE(eventually([&] {
            return locationsOf(settingIn(now, group + "/disabled")) == Words{"grid.f90:17"} &&
                   wordsOf(settingIn(now, group + "/watches")).size() == 2;
        })) << sandbox.read(now);
        EXPECT_TRUE(eventually([&] { return showsDarkWindow(sandbox.read("Xvfb_screen0"), 1500 * 900); }));
    }

    EXPECT_THAT(wordsOf(settingIn(now, group + "/watches")), ElementsAre("nx", "step"));
    // Only the anchors can have told it where the lines 51 and 36 went.
    EXPECT_THAT(locationsOf(settingIn(now, group + "/breakpoints")),
                ElementsAre("grid.f90:17", "grid.f90:9"));
    expectRecentSessionsBehindANewOne(released, now);

    // Bytes that are still the released ones would prove nothing. The screen's size is among those of the
    // geometry.
    EXPECT_NE(settingIn(now, "window/geometry").toByteArray(),
              settingIn(released, "window/geometry").toByteArray());
    EXPECT_EQ(windowSize(settingIn(now, "window/geometry")), QSize(1280, 720));
    const auto layout = settingIn(now, "window/layout");
    EXPECT_NE(layout.toByteArray(), settingIn(released, "window/layout").toByteArray());
    EXPECT_FALSE(dockIsOpen(layout, "rankDock"));
    EXPECT_TRUE(dockIsOpen(layout, "stackDock"));
}

} // namespace
} // namespace rankdbg::test::released
