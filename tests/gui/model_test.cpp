#include "gui/client/wording.hpp"
#include "gui/look/colors.hpp"
#include "gui/models/breakpoint_model.hpp"
#include "gui/models/file_model.hpp"
#include "gui/models/locals_model.hpp"
#include "gui/models/output_model.hpp"
#include "gui/models/rank_model.hpp"
#include "gui/models/stack_model.hpp"
#include "gui/models/watch_model.hpp"
#include "suites.hpp"

#include <QAbstractItemModelTester>
#include <QTest>
#include <QTextDocument>

namespace rankdbg::gui {
namespace {

RankSet set(std::string_view ranks) {
    return RankSet::parse(ranks).value();
}

Place place(const std::string& function, int line) {
    return {.function = function, .file = "a.f90", .line = line, .path = "/src/a.f90"};
}

JobPicture readyJob(std::string_view ranks) {
    JobPicture picture;
    picture.apply(event::Ready{.ranks = set(ranks), .hosts = {{set(ranks), {.value = "node1"}}}});
    return picture;
}

QString rowText(const QAbstractItemModel& model, int row, const QModelIndex& parent = {}) {
    QStringList cells;
    for (int column = 0; column < model.columnCount(parent); ++column) {
        cells.append(model.index(row, column, parent).data().toString());
    }
    return cells.join(';');
}

// Every row, with a dot for each level that it is indented by.
QStringList rows(const QAbstractItemModel& model, const QModelIndex& parent = {},
                 const QString& indent = {}) {
    QStringList lines;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        lines.append(indent + rowText(model, row, parent));
        lines.append(rows(model, model.index(row, 0, parent), indent + '.'));
    }
    return lines;
}

template <class Model>
struct Tested : Model {
    QAbstractItemModelTester tester{this};
};

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void ranksTellTheirStateInWords() {
        Tested<RankModel> model;
        auto picture = readyJob("0-3,8-9");
        model.show(picture);
        picture.apply(event::Running{set("0-3,8-9")});
        picture.apply(
            event::Stopped{set("1"), {.reason = StopReason::Breakpoint, .place = place("halo", 41)}});
        picture.apply(event::Stopped{
            set("2"), {.reason = StopReason::Signal, .place = place("f", 7), .signal = "SIGSEGV"}});
        picture.apply(event::Exited{set("3"), {.code = 0}});
        picture.apply(event::Exited{set("8"), {.code = 3}});
        picture.apply(event::Lost{set("9"), "node down"});
        model.show(picture);
        QCOMPARE(rows(model),
                 QStringList({"0;Running;;node1", "1;Breakpoint;a.f90:41;node1", "2;SIGSEGV;a.f90:7;node1",
                              "3;Exited;;node1", "8;Exit 3;;node1", "9;Lost;;node1"}));
        QCOMPARE(stateSummary(picture), "1 running, 2 stopped, 2 exited, 1 lost");
        QVERIFY(model.ranksOf(QItemSelection(model.index(2, 0), model.index(4, 0))) == set("2-3,8"));
        QVERIFY(model.ranksOf(model.selectionOf(set("0,3-8"))) == set("0,3,8"));
    }

    void aMillionRanksAreTwoGroups() {
        RankModel model;
        auto picture = readyJob("0-999999");
        picture.apply(event::Running{picture.ranks});
        picture.apply(event::Stopped{set("777777"), {.place = place("halo", 41)}});
        model.show(picture);
        QCOMPARE(picture.statuses.size(), 2);
        QCOMPARE(rowText(model, 777'777), "777777;Stopped;a.f90:41;node1");
        QCOMPARE(model.selectionOf(picture.ranks).size(), 1);
    }

    void theSourceFollowsTheWeightiestStop() {
        auto picture = readyJob("0-3");
        picture.apply(event::Running{picture.ranks});
        QVERIFY(picture.apply(event::Stopped{set("2"), {.reason = StopReason::Breakpoint}}));
        QVERIFY(!picture.apply(event::Stopped{set("0-1"), {.reason = StopReason::Interrupt}}));
        QCOMPARE(picture.current->value, 2);
        QVERIFY(picture.apply(event::Stopped{set("3"), {.reason = StopReason::Signal}}));
        QCOMPARE(picture.current->value, 3);
        QVERIFY(picture.apply(event::Settings{.focus = set("1")}));
        QCOMPARE(picture.current->value, 1);
    }

    void watchesKeepOldValuesAsStale() {
        Tested<WatchModel> model;
        const auto stale = [&](int row, int column) {
            return model.index(row, column).data(Qt::ForegroundRole) == color::stale;
        };
        model.reset(set("0-2"));
        model.setStopped(set("0-2"));
        model.update({{1}, "nx", {{set("0-1"), {.value = "128"}}, {set("2"), Answer::failure("No symbol")}}});
        model.update({{0},
                      "$rank",
                      {{set("0"), {.value = "0"}}, {set("1"), {.value = "1"}}, {set("2"), {.value = "2"}}}});
        QCOMPARE(rows(model), QStringList({"0;128", "1;128", "2;No symbol"}));

        model.setStopped(set("2"));
        model.update({{1}, "nx", {{set("0-1"), Answer::failure("It is running")}}});
        model.setStopped(set("0,2"));
        QVERIFY(stale(0, 1) && stale(1, 1) && !stale(2, 1) && !stale(1, 0));
        model.update({{1}, "nx", {{set("0"), {.value = "(1, 2", .cut = true}}}});
        QCOMPARE(rows(model), QStringList({"0;(1, 2…", "1;128", "2;No symbol"}));
        QVERIFY(!stale(0, 1) && stale(1, 1));

        model.keepOnly({});
        QCOMPARE(rows(model), QStringList({"0", "1", "2"}));
    }

    void stacksAreIndentedOnlyWhereRanksPart() {
        Tested<StackModel> model;
        const Frame main{place("main", 1)};
        const Frame solve{place("solve", 2)};
        const Frame receive{{.function = "MPI_Recv"}, FrameKind::Mpi};
        model.show(
            {{set("0-2"),
              {.frames = {{receive, {place("swap", 4)}, {place("halo", 3)}, solve, main}}, .level = 1}},
             {set("3"), {.frames = {{{place("relax", 5)}, solve, main}}, .level = 0}},
             {set("4"), Answer::failure("Cannot read the stack")}});
        QCOMPARE(rows(model), QStringList({"main;a.f90:1;0-3", "solve;a.f90:2;0-3", ".halo;a.f90:3;0-2",
                                           "..swap;a.f90:4;0-2", "..MPI_Recv;;0-2", ".relax;a.f90:5;3",
                                           "Cannot read the stack;;4"}));
        const auto swap = model.index(0, 0, model.index(0, 0, model.index(1, 0, {})));
        QCOMPARE(model.entryAt(swap)->depth, 3);
        QVERIFY(swap.data(Qt::FontRole).value<QFont>().bold());
        QVERIFY(model.entryAt(model.index(2, 0, {})) == nullptr);
    }

    void localsOpenWhereRanksDisagree() {
        Tested<LocalsModel> model;
        model.show({{"step", {{set("0-3"), {.value = "1"}}}},
                    {"nx", {{set("0-2"), {.value = "128"}}, {set("3"), {.value = "127"}}}}});
        QCOMPARE(rows(model), QStringList({"step;1;0-3", "nx;128 | 127;0-3", ".;128;0-2", ".;127;3"}));
        model.show(
            {{"x",
              {{set("0"), {.value = "1.6253000503433366"}}, {set("1"), {.value = "1.7341548979976704"}}}}});
        QCOMPARE(rowText(model, 0), "x;2 values, by rank;0-1");
    }

    void breakpointsSayWhereTheyAre() {
        Tested<BreakpointModel> model;
        auto picture = readyJob("0-3");
        picture.breakpoints = {{.number = {1},
                                .location = "halo",
                                .ranks = set("0-3"),
                                .groups = {{set("0-3"), {.place = place("halo", 41)}}}},
                               {.number = {2},
                                .location = "/src/b.c:9",
                                .ranks = set("2"),
                                .condition = "i > 1",
                                .stop = StopMode::Single,
                                .groups = {{set("2"), {.pending = true}}}}};
        model.show(picture);
        QCOMPARE(rows(model), QStringList({"1;halo at a.f90:41;all;All-stop (default);",
                                           "2;b.c:9 (pending);2;Single-stop;i > 1"}));
    }

    void outputJoinsEachRanksPieces() {
        Tested<OutputModel> model;
        model.append({set("0"), Stream::Stdout, "step "});
        model.append({set("1"), Stream::Stderr, "\x1b[31mbad\x1b[0m\r\n"});
        model.flush();
        model.append({set("0"), Stream::Stdout, "1\n\nend\n"});
        model.append({{}, Stream::Stdout, "launcher\n"});
        model.flush();
        QCOMPARE(rows(model),
                 QStringList({"[0] ;step 1", "[1]!;bad", "[0] ;", "[0] ;end", "[job] ;launcher"}));
    }

    void outputIsBounded() {
        Tested<OutputModel> model;
        model.append({set("1"), Stream::Stdout, "dropped before its end"});
        model.flush();
        model.append({set("0"), Stream::Stdout, std::string(2 * OutputModel::mostLines, '\n')});
        model.flush();
        model.append({set("1"), Stream::Stdout, std::string(100'000, 'x')});
        model.flush();
        QCOMPARE(model.rowCount({}), OutputModel::mostLines);
        QCOMPARE(model.droppedLines(), OutputModel::mostLines + 2);
        QCOMPARE(rowText(model, OutputModel::mostLines - 1),
                 "[1] ;" + QString(OutputModel::longestLine - 1, 'x') + "…");
    }

    void theProgramsOwnFilesComeFirst() {
        Tested<FileModel> model;
        model.setPaths({"/usr/include/agrid.h", "/src/grid/io.c", "/src/Grid.f90", "/src/heat.f90"});
        model.setFilter("grid");
        QCOMPARE(rows(model), QStringList({"Grid.f90;/src", "io.c;/src/grid", "agrid.h;/usr/include"}));
    }

    void toolTipsAreNeverMarkup() {
        Tested<LocalsModel> model;
        const std::string value = "<b>x</b> &amp; %1 <img src='x'>";
        model.show({{"title", {{set("0"), {.value = value}}}}});
        QTextDocument shown;
        shown.setHtml(model.index(0, 1, {}).data(Qt::ToolTipRole).toString());
        QCOMPARE(shown.toPlainText(), text(value));
    }
};

int runModelTests(const QStringList& arguments) {
    ModelTest tests;
    return QTest::qExec(&tests, arguments);
}

} // namespace rankdbg::gui

#include "model_test.moc"
