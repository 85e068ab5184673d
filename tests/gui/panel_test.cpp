#include "gui/docks/rank_map_view.hpp"
#include "gui/look/colors.hpp"
#include "gui/session/line_anchors.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QAbstractItemView>
#include <QDir>
#include <QTemporaryDir>
#include <Qsci/qscilexerfortran77.h>

namespace rankdbg::gui {
namespace {

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

// A copy of legacy.f that a test may edit.
class Legacy {
public:
    Legacy() {
        prepend({});
        build();
    }

    void prepend(const QByteArray& lines) {
        QFile source(file("legacy.f"));
        source.open(QIODevice::WriteOnly);
        source.write(text_.prepend(lines));
    }

    void build() const {
        if (QProcess::execute("mpif90", {"-g", "-O0", file("legacy.f"), "-o", file("legacy")}) != 0) {
            qFatal("Cannot build legacy.f");
        }
    }

    [[nodiscard]] int lineWith(const char* part) const {
        return static_cast<int>(text_.left(text_.indexOf(part)).count('\n')) + 1;
    }
    [[nodiscard]] QString file(const QString& name) const { return folder_.filePath(name); }
    [[nodiscard]] std::string program() const { return file("legacy").toStdString(); }

private:
    QTemporaryDir folder_{QDir::tempPath() + "/old code-XXXXXX"};
    QByteArray text_ = contentOf(RANKDBG_TEST_DIR "/legacy.f");
};

long styleAt(const SourceEditor& editor, const char* part) {
    editor.SendScintilla(QsciScintilla::SCI_COLOURISE, 0UL, -1L);
    return editor.SendScintilla(QsciScintilla::SCI_GETSTYLEAT, static_cast<int>(editor.text().indexOf(part)));
}

} // namespace

// What the panels and dialogs offer beyond the main journeys, on real jobs.
class PanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWatchpointSkipsItsFirstHitsInFixedForm() {
        const Legacy legacy;
        User user({"-n", "1", legacy.program()});
        AWAIT(user.ranksAtCursor() == "0");
        QCOMPARE(styleAt(*user.editor(), "CALL MPI_INIT IS"), QsciLexerFortran77::Comment);
        QCOMPARE(styleAt(*user.editor(), "CALL MPI_INIT("), QsciLexerFortran77::Keyword);
        QCOMPARE(styleAt(*user.editor(), "LEG00090"), QsciLexerFortran77::Comment);

        user.chooseInLineMenu(legacy.lineWith("TOTAL = 0"), "Set Breakpoint with Condition");
        for (int kind = 0; kind < 3; ++kind) {
            user.press(Qt::Key_Down, {}, "breakKind");
        }
        QCOMPARE(user.read("location"), "");
        user.type("skipped", "2");
        user.enter("location", "kount");
        AWAIT(user.find("breakpointDialog") == nullptr);
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Watchpoint 0" && user.local("kount") == "3");
        QVERIFY(user.read("bannerText").contains("kount changed from 2 to 3"));
        QCOMPARE(user.column("locals", 0).mid(0, 6).join(' '), "a i ierr kount me total");
    }

    void aCatchpointStopsAtTheThrow() {
        User user({"-n", "1", std::string(RANKDBG_PROGRAM_DIR) + "/crash_cpp", "throw"});
        AWAIT(user.ranksAtCursor() == "0");
        user.press(Qt::Key_B, Qt::ControlModifier);
        user.press(Qt::Key_End, {}, "breakKind");
        user.press(Qt::Key_Up, {}, "breakKind");
        user.enter("breakRanks", "0");
        AWAIT(user.column("breakpoints", 1) == QStringList({"at a C++ throw"}));
        user.press(Qt::Key_F5);
        AWAIT(user.legend() == "Catchpoint 0" &&
              user.editor()->text(user.editor()->cursorLine() - 1).contains("mark: throw"));
    }

    void valuesAreMergedPagedAndExported() {
        const Legacy legacy;
        User user({"-n", "3", legacy.program()});
        AWAIT(user.ranksAtCursor() == "0-2");
        user.chooseInLineMenu(legacy.lineWith("TOTAL = 0"), "Run to Here");
        AWAIT(user.editor()->ranksOn(legacy.lineWith("TOTAL = 0")).size() == 3 && user.local("i") == "251");
        user.enter("newWatch", "a(1)");
        user.click("mergeWatches");
        AWAIT(user.column("watches", 0) + user.column("watches", 1) ==
              QStringList({"0-1", "2", "1", "1001"}));

        user.clickCell("locals", 0, 0);
        user.press(Qt::Key_Right, {}, "locals");
        AWAIT(user.column("locals", 1).value(101) == "Show more of 250");
        user.clickCell("locals", 101, 1);
        AWAIT(user.local("(200)") == "200" && user.local("(1)") == "1");

        user.press(Qt::Key_Right, {}, "rankMap");
        user.press(Qt::Key_Right, Qt::ShiftModifier, "rankMap");
        AWAIT(user.read("focus") == "1-2" && user.local("(200)") == "1200");
        QVERIFY(showsColor(user.find("groups"), color::warningPaper));
        user.click("zoom");
        const auto* map = dynamic_cast<RankMapView*>(user.find("rankMap"));
        QVERIFY(map->areaOf(Rank{0}).isEmpty() && !map->areaOf(Rank{1}).isEmpty());

        user.press(Qt::Key_9, Qt::ControlModifier);
        user.enter("array", "a");
        AWAIT(user.read("arraySummary").startsWith("500 elements"));
        user.click("export");
        user.chooseInMenu("Every Number, as NumPy");
        user.chooseFile(legacy.file("a"));
        AWAIT(user.read("bannerText").endsWith("a.2.npy."));
        QVERIFY(contentOf(legacy.file("a.1.npy")).contains("'shape': (250,)"));
        user.click("export");
        user.chooseInMenu("This View, as PNG");
        user.chooseFile(legacy.file("a"));
        AWAIT(user.read("bannerText").endsWith("a.png."));
        QVERIFY(!QImage(legacy.file("a.png")).isNull());

        auto* picture = user.find("arrayPicture");
        QTest::mouseDClick(picture, Qt::LeftButton, {}, {picture->width() * 3 / 4, picture->height() / 2});
        const auto tables = user.window().findChildren<QAbstractItemView*>("arrayTable");
        QCOMPARE(tables.size(), 2);
        const auto second = std::ranges::find(
            tables, 1001, [](const auto* table) { return table->model()->index(0, 0).data().toInt(); });
        QVERIFY(second != tables.end() && (*second)->isVisible());
        QVERIFY((*second)->currentIndex().data().toInt() > 1001);
    }

    void anEditedLineIsFoundByItsTextAndItsNeighbours() {
        const auto anchor = anchorAt({"a", "x = 1", "end do", "b", "end do", "c"}, 5);
        QCOMPARE(findAnchor({"", "", "x = 1", "a", "end do", "b", "  end do", "c"}, anchor, 5), 7);
        QCOMPARE(findAnchor({"end do", "", "", "", "", "b", "end do outer", "c"}, anchor, 5), 7);
        QCOMPARE(findAnchor({"b", "nothing like it"}, anchor, 5), 5);
    }

    void aBreakpointFollowsItsLineOnceTheProgramIsRebuilt() {
        Legacy legacy;
        User user({"-n", "1", legacy.program()});
        const auto breaksAt = [&](int line) {
            return user.column("breakpoints", 1) == QStringList(QString("legacy at legacy.f:%1").arg(line));
        };
        // Behind the requests that the window has made by itself, and those that their answers cause.
        const auto settled = [&] {
            const auto before = user.read("console").count("All-stop");
            user.press(Qt::Key_7, Qt::ControlModifier);
            user.enter("consoleLine", "set stop");
            return waitUntil([&] { return user.read("console").count("All-stop") > before; });
        };
        const int first = legacy.lineWith("TOTAL = 0");
        AWAIT(user.ranksAtCursor() == "0");
        user.clickMargin(first);
        AWAIT(breaksAt(first));
        QVERIFY(settled());

        legacy.prepend("C\nC\n");
        user.clickTool("Run Again");
        AWAIT(user.legend() == "Stopped 0" && user.read("sourceNote").contains("is newer"));
        QVERIFY(settled() && settled() && breaksAt(first));

        legacy.build();
        user.clickTool("Run Again");
        AWAIT(breaksAt(first + 2) && user.read("bannerText").contains("has moved"));

        user.press(Qt::Key_F5, Qt::ShiftModifier);
        AWAIT(user.read("bannerText").contains("The session has ended"));
        legacy.prepend("C\nC\nC\n");
        legacy.build();
        user.clickTool("Run Again");
        AWAIT(breaksAt(legacy.lineWith("TOTAL = 0")));

        // One that is set in a tab that is out of date is for the text that the tab shows.
        const int shown = legacy.lineWith("TOTAL = 0");
        AWAIT(user.editor()->text(shown - 1).contains("TOTAL = 0"));
        user.press(Qt::Key_F5, Qt::ShiftModifier);
        AWAIT(!user.window().session().alive());
        legacy.prepend("C\nC\n");
        legacy.build();
        user.clickMargin(shown);
        user.clickMargin(legacy.lineWith("CALL MPI_FINALIZE") - 2);
        user.clickTool("Run Again");
        AWAIT(breaksAt(legacy.lineWith("CALL MPI_FINALIZE")));
    }

    void aCallThatNeverReturnsIsGivenUp() {
        User user({"-n", "1", RANKDBG_PROGRAM_DIR "/ring"});
        AWAIT(user.ranksAtCursor() == "0");
        user.press(Qt::Key_7, Qt::ControlModifier);
        for (const auto key : {Qt::ControlModifier | Qt::Key_C, QKeyCombination(Qt::Key_F6)}) {
            user.enter("consoleLine", "print misbehave(\"forever\", 0)");
            AWAIT(user.find("heldUp") != nullptr && user.read("currentStatus").contains("gives it up"));
            user.press(key.key(), key.keyboardModifiers(), "consoleLine");
            user.enter("consoleLine", "print square(7)");
            AWAIT(user.find("heldUp") == nullptr && user.read("console").endsWith("0  49"));
        }

        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type("find", "usleep(1000)");
        user.press(Qt::Key_I, Qt::ControlModifier);
        AWAIT(user.column("hover", 1).join("").contains("call"));
    }

    void pauseEndsTheWaitOfAStartCommand() {
        User user({"-ex", "continue", "-n", "1", std::string(RANKDBG_PROGRAM_DIR) + "/ring", "forever"});
        AWAIT(user.column("output", 1).contains("looping"));
        user.press(Qt::Key_F6);
        AWAIT(user.legend() == "Stopped 0" && user.column("stacks", 0).contains("misbehave"));
    }

    void scriptsRunInTheConsoleAndAReportIsSaved() {
        const QTemporaryDir folder;
        User user({"-ex", "tbreak square", "-n", "1", std::string(RANKDBG_PROGRAM_DIR) + "/ring"});
        AWAIT(user.ranksAtCursor() == "0");
        user.press(Qt::Key_7, Qt::ControlModifier);
        for (const auto* line : {"repeat 2", "if $rank == 0", "print 6 * 7", "end", "end"}) {
            user.enter("consoleLine", line);
        }
        AWAIT(user.read("console").count("0  42") == 2);

        user.chooseInMenu("Save a Report", "&Job");
        user.chooseFile(folder.filePath("my report"));
        AWAIT(user.read("bannerText").contains("my report.html"));
        QVERIFY(contentOf(folder.filePath("my report.html")).contains("ring.c"));
    }
};

int runPanelTests(const QStringList& arguments) {
    PanelTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "panel_test.moc"
