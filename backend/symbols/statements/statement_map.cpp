#include "symbols/statements/statement_map.hpp"

#include "symbols/statements/jumps.hpp"

#include <algorithm>
#include <map>

namespace rankdbg::symbols {

const StatementMap* StatementMap::at(Binary& binary, Address pc) {
    static std::map<const void*, std::unique_ptr<StatementMap>> known;
    const Die procedure = binary.unitAt(pc).isFortran() ? binary.procedureAt(pc) : Die();
    if (!procedure) {
        return nullptr;
    }
    const auto [entry, fresh] = known.try_emplace(procedure.key());
    if (const auto rows = fresh ? lineRowsOf(procedure) : std::vector<LineRow>(); !rows.empty()) {
        if (const Declarations declarations(procedure, rows.front().line); !declarations.optimised) {
            entry->second = std::make_unique<StatementMap>(binary, rows.front(),
                                                           lineRunsOf(binary, procedure, rows, declarations));
        }
    }
    return entry->second.get();
}

const LineRun* StatementMap::runAt(Address pc) const {
    const auto after =
        std::ranges::upper_bound(runs_, pc, {}, [](const LineRun& run) { return run.rows.front().from; });
    return after == runs_.begin() ? nullptr : &*std::prev(after);
}

StatementMap::Stop StatementMap::stopFor(Address site, std::optional<int> line) const {
    const LineRun* own = runAt(site);
    const LineRun& first = runs_.front();
    const auto& path = own != nullptr ? own->path() : header_.path;
    const int wanted = line.value_or(own != nullptr ? own->line : header_.line);
    const LineRun* best = nullptr;
    bool passed = false; // some statement lies above the wanted line
    for (const LineRun& run : runs_) {
        if (run.path() == path && run.kind == LineRun::Kind::Statement && run.line > header_.line) {
            passed = passed || run.line <= wanted;
            best = run.lastLine >= wanted && (best == nullptr || run.line < best->line) ? &run : best;
        }
    }
    // The function of an OpenMP region has no set-up, and GDB has passed its prologue.
    const Address body = first.rows.front().from;
    const bool hasSetUp = body != header_.from;
    if (hasSetUp && (line ? !passed && path == first.path() : site <= body)) {
        return {body, first.path(), first.line, true,
                mayJumpBack(binary_, site, body, runs_.back().rows.back().to)};
    }
    if (best == nullptr || (own == &first && !hasSetUp)) {
        return {site, path, own != nullptr ? own->line : header_.line};
    }
    return {.address = best->entry, .path = path, .line = best->line, .early = best->opensConstruct};
}

std::optional<Address> StatementMap::bodyAfter(Address pc) const {
    const Address body = runs_.front().rows.front().from;
    return pc < body ? std::optional(body) : std::nullopt;
}

bool StatementMap::inDetour(Address pc) const {
    const LineRun* run = runAt(pc);
    return run != nullptr && run != &runs_.front() && run->kind == LineRun::Kind::Detour;
}

std::optional<int> StatementMap::correctedLine(Address pc) const {
    const LineRun* run = runAt(pc);
    return run != nullptr && run->line != run->rows.front().line ? std::optional(run->line) : std::nullopt;
}

} // namespace rankdbg::symbols
