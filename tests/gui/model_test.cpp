#include "gui/look/colors.hpp"
#include "gui/look/number_text.hpp"
#include "gui/models/array_model.hpp"
#include "gui/models/breakpoint_model.hpp"
#include "gui/models/hang_model.hpp"
#include "gui/models/output_model.hpp"
#include "gui/models/rank_coloring.hpp"
#include "gui/models/rank_model.hpp"
#include "gui/models/source_rows.hpp"
#include "gui/models/stack_model.hpp"
#include "gui/models/thread_model.hpp"
#include "gui/models/variable_model.hpp"
#include "gui/models/watch_model.hpp"
#include "gui/session/current_rank.hpp"
#include "gui/session/prompt_words.hpp"
#include "gui/session/wording.hpp"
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

client::Job readyJob(std::string_view ranks) {
    client::Job job;
    job.apply(event::Ready{.ranks = set(ranks), .hosts = {{set(ranks), {"node1"}}}});
    return job;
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
        auto job = readyJob("0-3,8-9");
        model.show(job);
        job.apply(event::Running{set("0-3,8-9")});
        job.apply(event::Stopped{set("1"), {.reason = StopReason::Breakpoint, .place = place("halo", 41)}});
        job.apply(event::Stopped{
            set("2"), {.reason = StopReason::Signal, .place = place("f", 7), .signal = "SIGSEGV"}});
        job.apply(event::Exited{set("3"), {.code = 0}});
        job.apply(event::Exited{set("8"), {.code = 3}});
        job.apply(event::Lost{set("9"), "node down"});
        model.show(job);
        QCOMPARE(rows(model),
                 QStringList({"0;Running;;node1", "1;Breakpoint;a.f90:41;node1", "2;SIGSEGV;a.f90:7;node1",
                              "3;Exited;;node1", "8;Exit 3;;node1", "9;Lost;;node1"}));
        QCOMPARE(stateSummary(job), "1 running, 2 stopped, 2 exited, 1 lost");
        QVERIFY(model.ranksOf(QItemSelection(model.index(2, 0), model.index(4, 0))) == set("2-3,8"));
        QVERIFY(model.ranksOf(model.selectionOf(set("0,3-8"))) == set("0,3,8"));
    }

    void aMillionRanksAreTwoGroups() {
        RankModel model;
        auto job = readyJob("0-999999");
        job.apply(event::Running{job.ranks});
        job.apply(event::Stopped{set("777777"), {.place = place("halo", 41)}});
        model.show(job);
        QCOMPARE(job.statuses.size(), 2);
        QCOMPARE(rowText(model, 777'777), "777777;Stopped;a.f90:41;node1");
        QCOMPARE(model.selectionOf(job.ranks).size(), 1);
    }

    void theSourceFollowsTheWeightiestStop() {
        auto job = readyJob("0-3");
        CurrentRank current;
        const auto follows = [&](const Event& event) {
            job.apply(event);
            return current.follow(event, job);
        };
        follows(event::Running{job.ranks});
        QVERIFY(follows(event::Stopped{set("2"), {.reason = StopReason::Breakpoint}}));
        QVERIFY(!follows(event::Stopped{set("0-1"), {.reason = StopReason::Interrupt}}));
        QCOMPARE(current.rank()->value, 2);
        QVERIFY(follows(event::Stopped{set("3"), {.reason = StopReason::Signal}}));
        QCOMPARE(current.rank()->value, 3);
        QVERIFY(follows(event::Settings{.focus = set("1")}));
        QCOMPARE(current.rank()->value, 1);
    }

    void failuresAreToldByTheirCause() {
        const Stop stop{
            .reason = StopReason::Abort, .place = place("f", 7), .cause = "runtime-error", .code = 2};
        QCOMPARE(statusSentence(set("3"), {RankState::Stopped, stop}),
                 "Rank 3 failed in f at a.f90:7: Run-time error with code 2");
        QCOMPARE(stateLabel({RankState::Stopped, stop}), "Run-time error");
    }

    void theMapShowsTheRankThatStandsOut() {
        auto job = readyJob("0-99999");
        job.apply(event::Stopped{set("0-99989"), {.place = place("halo", 41)}});
        job.apply(event::Stopped{set("99990-99999"), {.place = place("io", 7)}});
        job.apply(event::Stopped{set("500-599"),
                                 {.reason = StopReason::Signal, .place = place("f", 9), .signal = "SIGFPE"}});
        Tested<LegendModel> legend;
        legend.show(colorByState(job));
        QCOMPARE(rows(legend), QStringList({"SIGFPE;500-599", "Stopped;0-499,600-99999"}));
        const auto coloring = colorByPlace(job);
        legend.show(coloring);
        QCOMPARE(rows(legend),
                 QStringList({"a.f90:9, SIGFPE;500-599", "a.f90:41;0-499,600-99989", "a.f90:7;99990-99999"}));
        QVERIFY(coloring.outweighs(2, 1) && !coloring.outweighs(1, 2) && coloring.outweighs(0, 2));
    }

    void manyValuesColourTheMapInBands() {
        client::WatchTableBuilder builder;
        builder.apply(event::Ready{set("0-17")});
        event::Watch watch{{1}, "x"};
        for (const Rank rank : set("0-17").list()) {
            watch.groups.push_back(
                {RankSet(rank),
                 ValueText{.value = rank.value == 17 ? "-nan(0x8)" : std::to_string(rank.value)}});
        }
        Tested<LegendModel> legend;
        legend.show(colorByWatch(readyJob("0-17"), *builder.apply(watch)->columns.at(0)));
        QCOMPARE(rows(legend).mid(0, 2), QStringList({"NaN or Inf;17", "0 to 2;0-1"}));
        QCOMPARE(rows(legend).back(), "14 to 16;14-16");
    }

    void watchesMarkWhatIsOddChangedOrStale() {
        Tested<WatchModel> model;
        client::WatchTableBuilder builder;
        std::shared_ptr<const client::WatchTable> table;
        const auto apply = [&](const Event& event) {
            table = builder.apply(event);
            model.show(set("0-3"), table, false);
        };
        const auto marked = [&](int role) {
            QString ranks;
            for (int row = 0; row < 4; ++row) {
                const auto mark = model.index(row, 1).data(role);
                ranks += (role == Qt::FontRole ? mark.value<QFont>().italic() : mark.isValid())
                             ? QString::number(row)
                             : "";
            }
            return ranks;
        };
        apply(event::Ready{set("0-3")});
        model.setStates(set("0-3"), Rank{0});
        apply(event::Watch{
            {1}, "nx", {{set("0-2"), ValueText{.value = "128"}}, {set("3"), ValueText{.value = "127"}}}});
        QCOMPARE(rows(model), QStringList({"0;128", "1;128", "2;128", "3;127"}));
        QCOMPARE(marked(Qt::DecorationRole) + ';' + marked(Qt::BackgroundRole), "3;");
        QVERIFY(table->columns[0]->bars.at(3).odd && table->columns[0]->bars.at(0).height == 1);
        model.show(set("0-3"), table, true);
        QCOMPARE(rows(model), QStringList({"0-2;128", "3;127"}));

        builder.apply(event::Running{set("0-2")});
        builder.apply(event::Stopped{set("0-1")});
        model.setStates(set("0-1,3"), Rank{0});
        const event::Watch next{{1},
                                "nx",
                                {{set("0"), ValueText{.value = "5"}},
                                 {set("1"), ValueText{.value = "128"}},
                                 {set("2"), fail("It is running")}}};
        apply(next);
        apply(next); // read again at the same stop, it is still a change
        QCOMPARE(rows(model), QStringList({"0;5", "1;128", "2;128", "3;127"}));
        QCOMPARE(marked(Qt::BackgroundRole) + ';' + marked(Qt::FontRole), "0;2");

        apply(event::Watch{{1},
                           "nx",
                           {{set("0"), ValueText{.value = "(1", .cut = true}},
                            {set("1"), ValueText{.value = "(1", .cut = true}}}});
        QCOMPARE(table->merged.size(), 4);
        apply(event::Settings{.watches = {{0}}});
        QCOMPARE(rows(model), QStringList({"0", "1", "2", "3"}));
    }

    void stacksAreIndentedOnlyWhereRanksPart() {
        Tested<StackModel> model;
        const Frame main{place("main", 1)};
        const Frame solve{place("solve", 2)};
        const Frame receive{{.function = "MPI_Recv"}, FrameKind::Mpi};
        model.show(
            {{set("0-2"), Backtrace{.frames = {receive, {place("swap", 4)}, {place("halo", 3)}, solve, main},
                                    .level = 1}},
             {set("3"), Backtrace{.frames = {{place("relax", 5)}, solve, main}, .level = 0}},
             {set("4"), fail("Cannot read the stack")}});
        QCOMPARE(rows(model), QStringList({"main;a.f90:1;0-3", "solve;a.f90:2;0-3", ".halo;a.f90:3;0-2",
                                           "..swap;a.f90:4;0-2", "..MPI_Recv;;0-2", ".relax;a.f90:5;3",
                                           "Cannot read the stack;;4"}));
        const auto swap = model.index(0, 0, model.index(0, 0, model.index(1, 0, {})));
        QCOMPARE(model.entryAt(swap)->depth, 3);
        QVERIFY(swap.data(Qt::FontRole).value<QFont>().bold());
        QVERIFY(model.entryAt(model.index(2, 0, {})) == nullptr);
    }

    void localsKeepWhatIsOpenFromStopToStop() {
        Tested<VariableModel> model;
        const auto rowsOf = [](const std::vector<Variable>& variables) {
            return VariableModel::rowsOf(variables, {{3}, set("0-3")});
        };
        const auto show = [&](const std::string& step, int stop) {
            model.show(
                rowsOf(
                    {{"nx", {{set("0-2"), ValueText{.value = "128"}}, {set("3"), ValueText{.value = "127"}}}},
                     {"step", {{set("0-3"), ValueText{.value = step}}}},
                     {"other", {{set("0"), ValueText{.value = "1"}}}},
                     {"u", {{set("3"), ValueText{.value = "(1", .cut = true, .expandable = true}}}}}),
                {{3}, set("0-3"), "heat", stop});
        };
        show("1", 1);
        const QPersistentModelIndex array = model.index(2, 0, {});
        QVERIFY(model.hasChildren(array));
        model.showParts(array, rowsOf({{"(1)", {{set("3"), ValueText{.value = "7", .expression = "u(1)"}}}}}),
                        0, "More");
        QCOMPARE(rows(model),
                 QStringList({"nx;127;;3 only", "step;1;;all", "u;(1…;;", ".(1);7;;", ".…;More;;"}));
        model.showParts(array, rowsOf({{"(2)", {{set("3"), ValueText{.value = "8", .expression = "u(2)"}}}}}),
                        1, {});
        show("2", 2);
        QCOMPARE(rows(model),
                 QStringList({"nx;127;;3 only", "step;2;;all", "u;(1…;;", ".(1);7;;", ".(2);8;;"}));
        QVERIFY(model.index(1, 1, {}).data(Qt::BackgroundRole).isValid() &&
                !model.index(0, 1, {}).data(Qt::BackgroundRole).isValid());

        QString assigned;
        connect(&model, &VariableModel::assignRequested,
                [&](const std::string& name, const QString& value) { assigned = text(name) + '=' + value; });
        model.setData(model.index(1, 1, array), "9", Qt::EditRole);
        QCOMPARE(assigned, "u(2)=9");
        model.setStale();
        QVERIFY(!model.flags(model.index(0, 1, {})).testFlag(Qt::ItemIsEditable));
    }

    void onlyTheSelectedThreadShowsItsFrames() {
        Tested<ThreadModel> model;
        model.show({{"1", {{place("main", 1)}}}, {"2", {{place("work", 5)}}, true}},
                   Backtrace{.frames = {{place("work", 5)}, {place("start", 2)}}, .level = 0});
        QCOMPARE(rows(model), QStringList({"Thread 1: main;a.f90:1", "Thread 2;", ".#0 work;a.f90:5",
                                           ".#1 start;a.f90:2"}));
        QCOMPARE(model.entryAt(model.index(0, 0, model.index(1, 0, {})))->depth, 1);
    }

    void arraysKeepTheLanguagesIndices() {
        const auto all = std::make_shared<const ArraySlices>(prepareSlices(
            {{set("0"),
              ArraySection{ArrayData{"f8", {2, 3}, {0, 5}, {1, 2}, true, {"1", "2", "3", "-nan", "5", "6"}}}},
             {set("1"),
              ArraySection{ArrayData{"i4", {2, 3}, {0, 0}, {1, 1}, false, {"1", "2", "3", "4", "5", "-6"}}}},
             {set("2"), ArraySection{ArrayData{"c16", {1}, {1}, {1}, true, {"(30,-40)"}}}},
             {set("3"), ArraySection{ArrayData{"f8", {9}, {1}, {1}, true, {"too few"}}}}},
            {.notFinite = qRgb(255, 0, 255)}));
        QVERIFY(all->slices.size() == 3 && all->least == -6 && all->most == 50 && all->anyNotFinite);
        Tested<ArrayModel> model;
        model.show(all, 0);
        QCOMPARE(rows(model), QStringList({"1;3;5", "2;NaN;6"}));
        QCOMPARE(model.headerData(2, Qt::Horizontal, Qt::DisplayRole), "9");
        QCOMPARE(all->slices[0].subscripts(1, 1) + all->slices[1].subscripts(1, 2), "(1,7)[1][2]");
        QCOMPARE(all->slices[0].heat.pixel(1, 1), qRgb(255, 0, 255));
        model.show(all, 1);
        QCOMPARE(rows(model), QStringList({"1;2;3", "4;5;-6"}));
    }

    void queuesSayWhichWayAMessageGoes() {
        HangModel model(HangModel::Messages);
        const QAbstractItemModelTester tester(&model);
        model.show(event::Queues{
            {}, {{set("1"), {QueueKind::Unreceived, "MPI_Send", "2", "7", 80, "world", place("f", 3), 2}}}});
        QCOMPARE(rows(model), QStringList({"1;a.f90:3;Sent, not received ×2;MPI_Send;to 2;7;80;world"}));
        QCOMPARE(model.entryAt(model.index(0, 0, {}))->value.line, 3);
    }

    void breakpointsSayWhereTheyAre() {
        Tested<BreakpointModel> model;
        auto job = readyJob("0-3");
        job.breakpoints = {{.number = {1},
                            .location = "halo",
                            .ranks = set("0-3"),
                            .groups = {{set("0-3"), BreakpointPlace{.place = place("halo", 41)}}}},
                           {.number = {2},
                            .location = "/src/b.c:9",
                            .ranks = set("2"),
                            .condition = "i > 1",
                            .stop = StopMode::Single,
                            .groups = {{set("2"), BreakpointPlace{.pending = true}}}}};
        model.show(job);
        model.setHits(
            {{.number = {1},
              .groups = {{set("0-2"), BreakpointPlace{.hits = 4}}, {set("3"), BreakpointPlace{.hits = 5}}}}});
        QCOMPARE(rows(model), QStringList({"1;halo at a.f90:41;all;All-stop (default);;[0-2] 4   [3] 5",
                                           "2;b.c:9 (pending);2;Single-stop;i > 1;"}));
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
        auto* filter = new OutputFilter(&model);
        const QAbstractItemModelTester tester(filter);
        filter->narrow(set("0"), "E");
        QCOMPARE(rows(*filter), QStringList({"[0] ;step 1", "[0] ;end"}));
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

    void filesAreShownByFolderAndFoundLoosely() {
        const Words paths{"/src/heat.f90", "/src/io/deep/Grid_IO.c", "/src/Grid.f90"};
        TreeModel tree({"File"});
        const QAbstractItemModelTester tester(&tree);
        tree.setRows(fileTree(paths, ""));
        QCOMPARE(rows(tree), QStringList({"src", ".io/deep", "..Grid_IO.c", ".Grid.f90", ".heat.f90"}));
        tree.setRows(likeliestPlaces("GRID:7", paths, {}));
        QCOMPARE(rows(tree), QStringList({"Grid.f90", "Grid_IO.c"}));
        QCOMPARE(tree.placeAt(tree.index(0, 0, {}))->line, 7);
    }

    void numbersAreShortAndNeverCutIntoOthers() {
        using enum NumberFormat;
        QCOMPARE(withFormat("(0.040000000000000001, -nan(0x8000), 'a 0.10000000000000001')", Shortest),
                 "(0.04, -nan, 'a 0.10000000000000001')");
        QCOMPARE(withFormat("0.100000001", Shortest, "real(kind=4)"), "0.1");
        QCOMPARE(withFormat("0.100000001", Shortest, "double"), "0.100000001");
        QCOMPARE(withFormat("{x2 = 255, y = 1.5}", Hexadecimal), "{x2 = 0xff, y = 1.5}");
        const auto within = [](int most, const QString& whole) {
            return fitted(whole, [most](const QString& part) { return part.size() <= most; });
        };
        QCOMPARE(within(8, "1.23456789e-20"), "1.23e-20");
        QCOMPARE(within(12, "(1.25, 33.125, 7)"), "(1.25, …");
        QCOMPARE(within(16, "(0.123456789,-7.654321)"), "(0.1235,-7.654)");
        QCOMPARE(withFormat("'abc', ' ' <repeats 17 times>", Shortest), "'abc'");
        QCOMPARE(within(12, "{74.960607084, 2}"), "{74.96, 2}");
        QCOMPARE(within(16, "#2 solver_module::init_comms"), "#2 …init_comms");
        QCOMPARE(within(12, "mesh%blocks(b)%rho(j, k)"), "…rho(j, k)");
        QCOMPARE(within(12, "advec_mom_kernel.f90:141"), "advec_m…:141");
    }

    void adviceNamesTheWindowsControls() {
        QCOMPARE(inWindowWords("Rank 1 is running. Use `interrupt` or `wait` first."),
                 "Rank 1 is running. Pause it first (F6).");
    }

    void toolTipsAreNeverMarkup() {
        Tested<VariableModel> model;
        const std::string value = "<b>x</b> &amp; %1 <img src='x'>";
        model.show(VariableModel::rowsOf({{"title", {{set("0"), ValueText{.value = value}}}}}, {}), {});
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
