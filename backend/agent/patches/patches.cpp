#include "agent/patches/patches.hpp"

#include "agent/stack/glimpses.hpp"
#include "agent/stack/unwinding.hpp"
#include "io/process_memory.hpp"

#include <algorithm>

namespace rankdbg::agent {

Patches::Patches(Parts parts, Process process)
    : parts_(std::move(parts)), process_(process),
      memory_(parts_.gdb, parts_.escort, parts_.table, parts_.program, process.pid),
      counts_(memory_, parts_.breakpoints, parts_.traces, process.rank) {
    // So that the fault's handler, and whoever looks at the instruction, finds the program's own code.
    parts_.escort.onFault = [this](mi::Address site) {
        withdraw(site);
        refused_.insert(site);
    };
}

Result<> Patches::possible() {
    return process_.allowed ? memory_.possible() : fail("--no-patches is given.");
}

SiteOfRank Patches::siteAt(mi::ThreadId thread, const mi::CodePoint& at) const {
    return {parts_.breakpoints, parts_.evaluator, parts_.program,
            process_.rank,      {{thread}, at},   parts_.comparesTraces()};
}

Task<Result<>> Patches::isFast(BreakpointId id, mi::ThreadId thread) {
    auto verdict = possible();
    const auto sites = parts_.breakpoints.sites(id, process_.rank);
    for (auto site = sites.begin(); verdict && site != sites.end(); ++site) {
        auto asked = siteAt(thread, *site);
        asked.at.reached = false;
        const auto plan = co_await planSite(asked, id);
        verdict =
            plan.and_then([](const SitePlan& one) { return symbols::attempt([&] { buildStub(one.stub); }); });
        if (const auto failure = failed_.find(site->address); verdict && failure != failed_.end()) {
            verdict = fail(failure->second);
        }
    }
    co_return verdict;
}

void Patches::beginRun(Motion motion, std::shared_ptr<const Stack> stack) {
    motion_ = motion;
    steppedFrom_ = std::move(stack);
}

// A step runs instruction by instruction in the procedures that it starts in or returns to, and GDB sets
// breakpoints of its own where calls return. Only what `next`, `finish` and `until` pass over runs freely.
bool Patches::suitsRun(const patching::Displacement& displacement) const {
    if (motion_ == Motion::Continue) {
        return true;
    }
    const auto procedureAt = [this](mi::Address pc) {
        const auto image = parts_.program.imageAt(pc);
        return image ? image->binary->procedureAt(pc - image->bias) : symbols::Die();
    };
    const auto own = procedureAt(displacement.site());
    return (motion_ == Motion::Next || motion_ == Motion::Finish || motion_ == Motion::Until) &&
           !displacement.holdsReturnAddress && !steppedFrom_->cut() &&
           std::ranges::none_of(steppedFrom_->points(), [&](const mi::CodePoint& point) {
               return procedureAt(point.address) == own || procedureAt(point.address - 1) == own;
           });
}

// Null if it does not suit this run.
Task<Result<const PlacedStub*>> Patches::prepare(mi::Halt halt) {
    const auto site = siteAt(halt.thread, halt.at);
    auto plan = co_await planSite(site, std::nullopt);
    if (!plan) {
        co_return fail(plan.error());
    }
    if (!suitsRun(plan->stub.displacement)) {
        co_return nullptr;
    }
    if (const auto shared = co_await memory_.share(halt); !shared) {
        co_return fail(shared.error());
    }
    auto& stub = plan->stub;
    stub.off = memory_.offInRank();
    stub.shared = memory_.sharedInRank();
    stub.layout = counts_.numberOf(halt.at.address, plan->layout);
    if (stub.counted && plan->counted) {
        const auto counter = counts_.counterOf(*plan->counted);
        if (!counter) {
            co_return fail("The rank has had too many breakpoints.");
        }
        stub.counted->passesLeft = *counter;
    }
    const auto built = symbols::attempt([&] { return buildStub(stub); });
    if (!built) {
        co_return fail(built.error());
    }
    co_return co_await memory_.place(*built, halt);
}

// Whether no other thread is in the bytes that will change, or will return there from a signal's handler. A
// thread that waits in a system call which a halt would break off is left alone: it must pass GDB's trap
// first.
Task<bool> Patches::isClear(const patching::Displacement& displacement, mi::ThreadId own) {
    auto others = parts_.threads.all();
    if (!std::ranges::all_of(others, [this](mi::ThreadId thread) { return kernelIds_.contains(thread); })) {
        const auto listed = co_await parts_.gdb.processes.threadsOf(process_.inferior);
        for (const auto& [kernelId, thread] : listed.value_or(std::map<int, mi::ThreadId>())) {
            kernelIds_[thread] = kernelId;
        }
    }
    std::erase_if(others, [this](mi::ThreadId thread) {
        return !parts_.threads.isHalted(thread) && kernelIds_.contains(thread) &&
               haltWouldDisturb(process_.pid, kernelIds_[thread]);
    });
    co_await parts_.threads.halt(others);
    for (const auto thread : others) {
        // Unwinding one of MPI's own threads would make GDB read MPI's plugins.
        auto unwinding = parts_.threads.helpers.contains(thread)
                             ? parts_.gdb.frames.stack(thread, 1)
                             : unwind(parts_.gdb, parts_.libraries, thread);
        const auto points = co_await unwinding;
        if (!points || points->empty()) {
            co_return false;
        }
        parts_.escort.standsAt(thread, points->front().address);
        for (const auto& point : std::span(*points).subspan(thread == own ? 1 : 0)) {
            if ((point.address > displacement.site() && point.address < displacement.end()) ||
                parts_.table.around(point.address) != nullptr) {
                co_return false;
            }
        }
    }
    co_return true;
}

Task<> Patches::passed(mi::Halt halt) {
    const auto site = halt.at.address;
    if (const auto patched = parts_.table.inUse.find(site); patched != parts_.table.inUse.end()) {
        hideTrap(*patched->second); // GDB may have written it again
        co_return;
    }
    const auto mayGoOn = [this, seen = withdrawals_] {
        return seen == withdrawals_ && parts_.isRunning() && !parts_.breakpoints.isChanging();
    };
    if (!mayGoOn() || refused_.contains(site) || !parts_.breakpoints.hasOnlyUsersAt(process_.rank, site) ||
        !possible()) {
        co_return;
    }
    const auto stub = co_await prepare(halt);
    if (!stub) {
        failed_[site] = stub.error().message;
    }
    if (!stub || *stub == nullptr) {
        refused_.insert(site);
    } else if (const bool clear = co_await isClear((*stub)->displacement, halt.thread); clear && mayGoOn()) {
        co_await install(**stub, halt.thread);
    }
}

Task<> Patches::install(const PlacedStub& stub, mi::ThreadId thread) {
    const auto& displacement = stub.displacement;
    const auto site = displacement.site();
    std::string expected;
    for (const auto& instruction : displacement.moved) {
        expected += instruction.bytes;
    }
    expected = expected.size() < patching::jumpSize ? displacement.original : expected;
    if (io::readProcess(process_.pid, site + 1, expected.size() - 1) != expected.substr(1)) {
        failed_[site] = "The code there is not what its file has.";
        refused_.insert(site);
        co_return;
    }
    failed_.erase(site);
    counts_.settle();
    parts_.table.inUse[site] = &stub;
    writing_ = site;
    const auto written = co_await parts_.gdb.memory.write(thread, site, stub.jumpTo(stub.address));
    writing_.reset();
    if (!written) {
        failed_[site] = written.error().message;
        parts_.escort.onFault(site);
    } else if (parts_.table.inUse.contains(site)) {
        hideTrap(stub);
    }
}

void Patches::hideTrap(const PlacedStub& stub) {
    const auto site = stub.displacement.site();
    if (!io::writeProcess(process_.pid, site, stub.jumpTo(stub.address).substr(0, 1))) {
        failed_[site] = "The system does not let rankdbg write to the rank's code.";
        parts_.escort.onFault(site);
    }
}

// GDB puts its trap into whatever it writes at a breakpoint.
void Patches::withdraw(mi::Address site) {
    const auto patch = parts_.table.inUse.extract(site);
    if (!patch) {
        return;
    }
    const PlacedStub& stub = *patch.mapped();
    const auto jump = stub.jumpTo(stub.address);
    // Its library may have gone, and something else may be there.
    if (writing_ == site || io::readProcess(process_.pid, site + 1, jump.size() - 1) == jump.substr(1)) {
        const auto thread = parts_.threads.first();
        parts_.gdb.memory.write(thread, site, jump.substr(0, 1));
        parts_.gdb.memory.write(thread, site, stub.displacement.original.substr(0, jump.size()));
    }
}

void Patches::breakpointsChange() {
    failed_.clear();
    withdrawAll();
}

void Patches::withdrawAll() {
    ++withdrawals_;
    refused_.clear();
    while (!parts_.table.inUse.empty()) {
        withdraw(parts_.table.inUse.begin()->first);
    }
    counts_.settle();
}

} // namespace rankdbg::agent
