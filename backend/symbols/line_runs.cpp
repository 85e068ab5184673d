#include "symbols/line_runs.hpp"

#include "model/text.hpp"
#include "symbols/fortran_source.hpp"
#include "symbols/jumps.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::symbols {
namespace {

using enum LineRun::Kind;

bool endsProcedure(const SourceStatement& statement) {
    return std::ranges::any_of(std::array{"subroutine", "function", "program", "procedure", "module"},
                               [&](const char* what) {
                                   return statement.startsWith({"end", what}) ||
                                          statement.startsWith({std::string("end") + what});
                               }) ||
           statement.words == std::vector<std::string>{"end"};
}

bool opensBody(const SourceStatement& statement) {
    return statement.startsWith({"associate", "("}) || statement.startsWith({"do", "concurrent"});
}

bool mayLackRows(const SourceStatement& statement) {
    return opensBody(statement) || statement.startsWith({"call"}) || statement.startsWith({"select"});
}

// A DO CONCURRENT tests each index, and then its mask.
int testsOf(const SourceStatement& loop) {
    int tests = 1;
    int depth = 0;
    for (const auto& word : loop.words) {
        depth += word == "(" ? 1 : word == ")" ? -1 : 0;
        if (word == ")" && depth == 0) {
            break;
        }
        tests += word == "," && depth == 1 ? 1 : 0;
    }
    return tests;
}

// At most a jump or a nop.
bool isTiny(const LineRun& run) {
    return run.rows.back().to - run.rows.front().from <= 5;
}

class RunSorter {
public:
    RunSorter(const Die& procedure, const std::vector<LineRow>& rows, const Declarations& declarations)
        : rows_(rows), header_(rows.front()), declarations_(declarations),
          outlined_(procedure.flag(DW_AT_artificial)),
          source_(readStatements(procedure.unit(), header_.path)) {
        // A source that no longer has the procedure at that line has changed since the build.
        const auto* header = statementAt(header_.line);
        if (!outlined_ && (header == nullptr || std::ranges::find(header->words, toLower(procedure.name())) ==
                                                    header->words.end())) {
            source_.clear();
        }
        // The last row is a statement's if there is a CONTAINS, and may be the header's in a function.
        const auto* last = statementAt(rows.back().line);
        if (!outlined_ && rows.back().line > header_.line &&
            (last != nullptr ? endsProcedure(*last) : !procedure.flag(DW_AT_main_subprogram))) {
            endLine_ = rows.back().line;
        }
    }

    std::vector<LineRun> sort(Binary& binary) {
        group(outlined_ ? 0 : setUpLength());
        markDetours();
        findOwners();
        // What is left under the header or END is set-up. Code past END is a SELECT TYPE's, which must run
        // first.
        const auto first = std::find_if(runs_.begin(), runs_.end() - 1, [&](const LineRun& run) {
            return run.kind != Misfiled || (endLine_ && run.line > *endLine_);
        });
        runs_.erase(runs_.begin(), first);
        for (auto& run : runs_) {
            run.entry = bodyAfterLoopExit(binary, run.rows.front()).value_or(run.rows.front().from);
        }
        enterBodies(binary);
        // An OpenMP loop of one statement: its first row shares out the iterations, and its second is the
        // head.
        if (outlined_ && runs_.size() > 1 && runs_[1].rows.size() > 1 &&
            declarations_.sharedLoops.contains(runs_[1].entry)) {
            runs_[1].entry = runs_[1].rows[1].from;
        }
        return std::move(runs_);
    }

private:
    [[nodiscard]] const SourceStatement* statementAt(int line) const {
        const auto found = std::ranges::lower_bound(source_, line, {}, &SourceStatement::lastLine);
        return found != source_.end() && found->firstLine <= line ? &*found : nullptr;
    }

    [[nodiscard]] bool isUnderEnd(const LineRow& row) const {
        const auto* statement = statementAt(row.line);
        return row.path == header_.path &&
               ((endLine_ && row.line >= *endLine_) || (statement != nullptr && endsProcedure(*statement)));
    }

    // Whether a variable's first row follows. Its clean-up, after the statements, has the same place.
    [[nodiscard]] bool setsUpAnother(std::size_t index) const {
        const auto samePlace = [](const LineRow& one, const LineRow& other) {
            return one.line == other.line && one.column == other.column;
        };
        while (index + 1 < rows_.size() &&
               (samePlace(rows_[index], header_) || samePlace(rows_[index], rows_[index - 1]))) {
            ++index;
        }
        const LineRow& row = rows_[index];
        const auto* header = statementAt(header_.line);
        return (declarations_.lines.contains({row.path, row.line}) ||
                (header != nullptr && row.line <= header->lastLine)) &&
               &*std::ranges::find_if(rows_, [&](const LineRow& other) { return samePlace(row, other); }) ==
                   &row;
    }

    // How many rows lie up to the last that sets up a variable.
    [[nodiscard]] std::size_t setUpLength() const {
        const auto* header = statementAt(header_.line);
        std::size_t length = 1;
        std::set<std::pair<int, int>> dummies; // each has its row at the place of its name in the header
        for (std::size_t index = 1; index + 1 < rows_.size(); ++index) {
            const LineRow& row = rows_[index];
            const bool ownFile = row.path == header_.path;
            if (isUnderEnd(row) || (ownFile && row.line == header_.line && row.column == header_.column)) {
                continue;
            }
            // Before a CONTAINS, the last statement takes END's part.
            if (ownFile && row.line >= rows_.back().line && setsUpAnother(index + 1)) {
                continue;
            }
            if (row.line == header_.line || !declarations_.lines.contains({row.path, row.line})) {
                // Without the source, the header lasts until every dummy with a computed shape has had its
                // row.
                const bool inHeader = header != nullptr
                                          ? row.line <= header->lastLine
                                          : row.line == header_.line ||
                                                dummies.contains({row.line, row.column}) ||
                                                std::ssize(dummies) < declarations_.computedShapes;
                if (!ownFile || !inHeader) {
                    break;
                }
                dummies.emplace(row.line, row.column);
            }
            length = index + 1;
        }
        return std::min(length, rows_.size() - 1);
    }

    void group(std::size_t from) {
        for (auto row = rows_.begin() + static_cast<std::ptrdiff_t>(from); row != rows_.end(); ++row) {
            if (runs_.empty() || runs_.back().line != row->line || runs_.back().path() != row->path) {
                const bool misfiled =
                    !outlined_ &&
                    (isUnderEnd(*row) || (row->path == header_.path && row->line == header_.line));
                runs_.push_back(
                    {.line = row->line, .lastLine = row->line, .kind = misfiled ? Misfiled : Statement});
            }
            runs_.back().rows.push_back(*row);
        }
        runs_.back().kind = Statement;
    }

    // A detour lies between one statement and the first code of the next, and its own line has code later.
    void markDetours() {
        std::map<std::pair<std::string, int>, std::pair<std::size_t, std::size_t>>
            spans; // first and last runs
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            spans.try_emplace({runs_[index].path(), runs_[index].line}, index, index).first->second.second =
                index;
        }
        int furthest = 0;
        int latest = 0;
        for (std::size_t index = 0; index < runs_.size(); ++index) {
            LineRun& run = runs_[index];
            const auto [first, last] = spans[{run.path(), run.line}];
            auto next = index + 1;
            while (next < last && runs_[next].kind == Misfiled) {
                ++next;
            }
            const auto* own = run.path() == header_.path ? statementAt(run.line) : nullptr;
            const bool early = next < last && runs_[next].path() == run.path() &&
                               latest <= runs_[next].line && !(isTiny(run) && isTiny(runs_[last])) &&
                               runs_[next].line < (own != nullptr ? own->firstLine : run.line) &&
                               spans[{run.path(), runs_[next].line}].first == next;
            // A loop that ends in an ASSOCIATE has its exit, a lone nop, filed under the ASSOCIATE's line.
            const bool late = isTiny(run) && run.line < furthest && first == last &&
                              declarations_.linesAtAnyDepth.contains(run.line);
            run.kind = run.kind == Statement && (early || late) ? Detour : run.kind;
            furthest = run.kind == Statement ? std::max(furthest, run.line) : furthest;
            latest = run.kind == Statement ? run.line : latest;
        }
    }

    // The statements after a line and before the next that has code, of the kinds that gfortran misfiles.
    [[nodiscard]] std::vector<const SourceStatement*> withoutRows(int after,
                                                                  const std::set<int>& coded) const {
        std::vector<const SourceStatement*> found;
        const auto next = coded.upper_bound(after);
        for (auto one = std::ranges::upper_bound(source_, after, {}, &SourceStatement::firstLine);
             one != source_.end() && !endsProcedure(*one) && !one->startsWith({"contains"}) &&
             (next == coded.end() || one->lastLine < *next);
             ++one) {
            if (mayLackRows(*one)) {
                found.push_back(&*one);
            }
        }
        return found;
    }

    // Gives each run that is out of place to the statement without rows that is due, or to the call before
    // it.
    void findOwners() {
        std::set<int> coded;
        for (const auto& run : runs_) {
            if (run.kind == Statement && run.path() == header_.path &&
                !declarations_.lines.contains({run.path(), run.line})) {
                coded.insert(run.line);
            }
        }
        int latest = header_.line;
        std::set<int> seen;
        for (auto& run : runs_) {
            if (run.path() != header_.path || (run.kind != Statement && isTiny(run))) {
                continue;
            }
            const auto due = withoutRows(latest, coded);
            const auto* before = statementAt(latest);
            if (run.kind == Statement) {
                // A loop's increment comes back to a line that has been seen.
                latest = seen.insert(run.line).second ? run.line : std::max(latest, run.line);
            } else if (!due.empty()) {
                // Calls in a row share one run. A construct's start is a run by itself.
                const auto isCall = [](const SourceStatement* one) { return one->startsWith({"call"}); };
                const auto* last =
                    isCall(due.front()) ? std::ranges::find_if_not(due, isCall)[-1] : due.front();
                run.kind = Statement;
                run.line = due.front()->firstLine;
                latest = run.lastLine = last->lastLine;
            } else if (before != nullptr && std::ranges::find(before->words, "call") != before->words.end()) {
                run.kind = Detour;
                run.line = run.lastLine = latest;
            }
        }
    }

    // A body of one statement has no detour: the construct's own code lies in that statement's run.
    void enterBodies(Binary& binary) {
        std::set<int> seen;
        bool afterDetour = false;
        for (auto& run : runs_) {
            const auto* own = run.path() == header_.path ? statementAt(run.line) : nullptr;
            if (run.kind == Statement && seen.insert(run.line).second && !afterDetour && own != nullptr &&
                own != source_.data() && opensBody(own[-1])) {
                const auto body = own[-1].startsWith({"do"}) ? afterTests(binary, run.rows, testsOf(own[-1]))
                                                             : std::nullopt;
                run.entry = body.value_or(run.entry);
                run.opensConstruct = !body;
            }
            afterDetour = run.kind == Detour ? !isTiny(run) : run.line != run.rows.front().line;
        }
    }

    const std::vector<LineRow>& rows_;
    const LineRow& header_;
    const Declarations& declarations_;
    bool outlined_; // the body of an OpenMP region, which has no header
    std::vector<SourceStatement> source_;
    std::optional<int> endLine_;
    std::vector<LineRun> runs_;
};

} // namespace

std::vector<LineRun> lineRunsOf(Binary& binary, const Die& procedure, const std::vector<LineRow>& rows,
                                const Declarations& declarations) {
    return RunSorter(procedure, rows, declarations).sort(binary);
}

} // namespace rankdbg::symbols
