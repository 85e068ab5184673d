#include "gui/arrays/time_plot.hpp"
#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "suites.hpp"
#include "user.hpp"

#include <QAbstractItemView>
#include <QLabel>

namespace rankdbg::gui {
namespace {

int lineOfTiles(const QString& mark) {
    return lineOf("../tests/programs/tiles.f90", mark);
}

// Runs to the end of the first cycle.
Words tilesWith(const std::string& argument) {
    return {"--grace",
            "30000",
            "-ex",
            "break tiles.f90:" + std::to_string(lineOfTiles("cycled")),
            "-ex",
            "continue",
            "-n",
            "4",
            std::string(RANKDBG_PROGRAM_DIR) + "/tiles",
            argument};
}

} // namespace

// Data as real codes keep them: in modules, deep in types, and spread over ranks.
class DataTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void modulesHoversAndWatchesOpenAndAreEdited() {
        User user(tilesWith("good"));
        AWAIT(user.legend() == "Breakpoint 0-3" && user.local("energy") == "808.24");
        user.type("localsFilter", "CORN");
        AWAIT(user.column("locals", 0) + user.column("locals", 2) ==
              QStringList({"corner", "integer(4)(2)"}));

        user.press(Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(user.valueIn("globals", "cycles") == "1");
        user.expand("globals", "mesh");
        AWAIT(user.valueIn("globals", "dt") == "0.04");

        user.hover(lineOfTiles("cycle"), "rho(");
        AWAIT(user.valueIn("hover", "mesh%blocks(b)%rho(i, j, 1)") == "10103");
        user.change("hover", "mesh%blocks(b)%rho(i, j, 1)", "7");
        AWAIT(user.valueIn("hover", "mesh%blocks(b)%rho(i, j, 1)") == "7");
        user.expand("hover", "mesh%blocks(b)%rho");
        AWAIT(user.valueIn("hover", "(1,0,1)") == "10001");

        user.clickText(lineOfTiles("cycle"), "locks");
        user.press(Qt::Key_I, Qt::ControlModifier | Qt::ShiftModifier);
        user.click("watchesAsRows");
        user.expand("watchRows", "mesh%blocks(b)");
        AWAIT(user.valueIn("watchRows", "id") == "8");
        user.change("watchRows", "id", "9");
        AWAIT(user.valueIn("watchRows", "id") == "9");
    }

    void aWatchCallsAnAccessorAndIsPlotted() {
        User user(tilesWith("good"));
        AWAIT(user.legend() == "Breakpoint 0-3");
        user.enter("newWatch", "twice_cycles()");
        AWAIT(user.column("watches", 1).value(0).contains("call"));
        user.chooseInCellMenu("watches", 0, 1, "Let It Call");
        AWAIT(user.column("watches", 1) == QStringList(4, "2"));
        for (const auto* next : {"4", "6"}) {
            user.press(Qt::Key_F5);
            AWAIT(user.column("watches", 1) == QStringList(4, next));
        }
        user.chooseInCellMenu("watches", 0, 1, "Plot over Time");
        AWAIT(user.find("timePlot") != nullptr);
        const auto& series = dynamic_cast<TimePlot*>(user.find("timePlot"))->series();
        AWAIT(series && series->lines().size() == 4 && series->lines()[3].back().most == 6);

        for (const auto* more : {"energy", "energy / 3", "energy / 7", "energy / 9", "corner"}) {
            user.enter("newWatch", more);
        }
        AWAIT(!user.column("watches", 6).value(0).isEmpty());
        auto* table = qobject_cast<QAbstractItemView*>(user.find("watches"));
        user.clickCell("watches", 2, 6);
        QVERIFY(table->visualRect(table->model()->index(0, 1)).left() < 0);
        const auto* frozen = qobject_cast<QAbstractItemView*>(user.find("frozenRanks"));
        QCOMPARE(frozen->indexAt({5, 5}).data().toString(), "0");
        QTest::mouseDClick(table->viewport(), Qt::LeftButton, {},
                           table->visualRect(table->currentIndex()).center());
        user.press(Qt::Key_F10);
        AWAIT(user.legend() == "Stopped 0-3" && user.read("focus") == "all");
    }

    void anArrayHasPlanesAShapeAndAWayToItsNan() {
        User user(tilesWith("stale"));
        AWAIT(user.legend() == "Breakpoint 0-3");
        user.clickRank(2);
        user.clickText(lineOfTiles("cycle"), "ho(");
        user.press(Qt::Key_Y, Qt::ControlModifier | Qt::ShiftModifier);
        AWAIT(user.read("arraySummary").contains("1 NaN") &&
              user.read("arraySummary").contains("(0:5, 0:4, 1:3)"));
        user.click("Table");
        AWAIT(user.column("arrayTable", 1).value(2) == "10106");
        user.press(Qt::Key_Right, {}, "plane");
        AWAIT(user.column("arrayTable", 1).value(2) == "20106");
        user.click("jump");
        user.chooseInMenu("The First NaN");
        AWAIT(qobject_cast<QAbstractItemView*>(user.find("arrayTable"))->currentIndex().data() == "NaN");

        user.enter("array", "flat, mesh%blocks(b)%rho");
        const auto summaries = user.window().findChildren<QLabel*>("arraySummary");
        const auto says = [&](const char* part) {
            return std::ranges::any_of(summaries,
                                       [&](const auto* one) { return one->text().contains(part); });
        };
        AWAIT(says("Plane (:,:,1)") && says("Bounds (1:12)"));
        user.press(Qt::Key_Right, {}, "plane");
        AWAIT(says("Plane (:,:,2)") && says("Bounds (1:12)"));

        user.enter("array", "flat");
        user.enter("arrayShape", "ni, nj");
        AWAIT(user.column("arrayTable", 1) == QStringList({"6", "7", "8", "9"}));
        user.click("transpose");
        AWAIT(user.column("arrayTable", 1) == QStringList({"3", "7", "11"}));
    }

    void aHaloIsRedUntilItIsExchanged() {
        const auto half = "break " + placeOf("grid.f90", "halo-half").toStdString() + " if step == 3000";
        User user({"--grace", "30000", "-ex", half, "-ex", "continue", "-n", "4", exampleProgram, "3000"});
        AWAIT(user.ranksAt("grid.f90", "halo-half") == "0-3");
        for (const auto* expression : {"nx", "u(8,0)", "u(8,nx)"}) {
            user.enter("newWatch", expression);
        }
        user.press(Qt::Key_9, Qt::ControlModifier);
        user.enter("array", "u");
        user.click("Field");
        user.enter("fieldGrid", "1x4");
        AWAIT(user.read("arraySummary").contains("Field (1:16, 1:511).  Red: the halo of ranks 1-3 "));
        user.photograph("gui-field");
        user.press(Qt::Key_F11, Qt::ShiftModifier);
        AWAIT(user.read("arraySummary").contains("Every halo in this plane equals"));
    }

    void aFieldIsStitchedAndAWrongHaloShows() {
        User user(tilesWith("stale"));
        AWAIT(user.legend() == "Breakpoint 0-3");
        user.press(Qt::Key_9, Qt::ControlModifier);
        user.enter("array", "mesh%blocks(b)%rho");
        user.click("Field");
        AWAIT(user.read("arraySummary").contains("Field (1:8, 1:6, 1:3)") &&
              user.read("arraySummary").contains("Red: the halo of rank 3 differs"));
        QVERIFY(showsColor(user.find("fieldPicture"), color::danger));
        user.enter("fieldGrid", "3x1");
        AWAIT(user.read("arrayHint") == "That grid has 3 ranks, and the job has 4.");
        user.enter("fieldGrid", "2x2");
        AWAIT(user.read("arraySummary").contains("the halo of ranks 0-3"));
        user.click("fieldReversed");
        AWAIT(user.read("arraySummary").contains("the halo of rank 3 "));
    }
};

int runDataTests(const QStringList& arguments) {
    DataTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "data_test.moc"
