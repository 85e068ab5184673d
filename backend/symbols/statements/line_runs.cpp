#include "symbols/statements/line_runs.hpp"

#include "symbols/statements/jumps.hpp"
#include "symbols/statements/procedure_outline.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::symbols {
namespace {

using enum LineRun::Kind;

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
    RunSorter(const Binary& binary, const Die& procedure, const std::vector<LineRow>& rows,
              const Declarations& declarations)
        : rows_(rows), header_(rows.front()), declarations_(declarations),
          outline_(binary, procedure, rows, declarations), outlined_(procedure.flag(DW_AT_artificial)),
          misfiles_(procedure.byGfortran()) {}

    std::vector<LineRun> sort(Binary& binary) {
        group(outlined_ ? 0 : outline_.setUpLength());
        if (misfiles_) {
            markDetours();
            findOwners();
        }
        // What is left under the header or END is set-up. Code past END is a SELECT TYPE's, which must run
        // first.
        const auto first = std::find_if(runs_.begin(), runs_.end() - 1, [&](const LineRun& run) {
            return run.kind != Misfiled || outline_.isPastEnd(run.line);
        });
        runs_.erase(runs_.begin(), first);
        for (auto& run : runs_) {
            run.entry = bodyAfterLoopExit(binary, run.rows.front()).value_or(run.rows.front().from);
        }
        if (misfiles_) {
            enterBodies(binary);
        }
        // An OpenMP loop of one statement: its first row shares out the iterations, and its second is the
        // head.
        if (outlined_ && runs_.size() > 1 && runs_[1].rows.size() > 1 &&
            declarations_.sharedLoops.contains(runs_[1].entry)) {
            runs_[1].entry = runs_[1].rows[1].from;
        }
        return std::move(runs_);
    }

private:
    void group(std::size_t from) {
        for (auto row = rows_.begin() + static_cast<std::ptrdiff_t>(from); row != rows_.end(); ++row) {
            if (runs_.empty() || runs_.back().line != row->line || runs_.back().path() != row->path) {
                const bool misfiled =
                    !outlined_ &&
                    (outline_.isUnderEnd(*row) || (row->path == header_.path && row->line == header_.line));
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
            const auto* own = run.path() == header_.path ? outline_.statementAt(run.line) : nullptr;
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
        for (auto one = std::ranges::upper_bound(outline_.source(), after, {}, &SourceStatement::firstLine);
             one != outline_.source().end() && !endsProcedure(*one) && !one->startsWith({"contains"}) &&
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
            const auto* before = outline_.statementAt(latest);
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
            const auto* own = run.path() == header_.path ? outline_.statementAt(run.line) : nullptr;
            if (run.kind == Statement && seen.insert(run.line).second && !afterDetour && own != nullptr &&
                own != outline_.source().data() && opensBody(own[-1])) {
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
    ProcedureOutline outline_;
    bool outlined_; // the body of an OpenMP region, which has no header
    bool misfiles_; // other compilers have only the set-up
    std::vector<LineRun> runs_;
};

} // namespace

std::vector<LineRun> lineRunsOf(Binary& binary, const Die& procedure, const std::vector<LineRow>& rows,
                                const Declarations& declarations) {
    return RunSorter(binary, procedure, rows, declarations).sort(binary);
}

} // namespace rankdbg::symbols
