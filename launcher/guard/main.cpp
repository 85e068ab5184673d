// rankdbg-guard: submits one job for a session, and ends it when the session ends, however that happens.
#include "guard/batch_job.hpp"
#include "guard/local_job.hpp"

#include <cstdio>
#include <ctime>
#include <sys/stat.h>

namespace rankdbg::launcher {
namespace {

LedgerEntry newEntry(const Order& order) {
    return {.format = LedgerEntry::currentFormat,
            .tag = order.plan.tag,
            .scheduler = order.plan.scheduler,
            .program = order.plan.program,
            .submitted = std::time(nullptr),
            .machine = Machine::current(),
            .session = order.session,
            .guard = ProcessIdentity::of(::getpid()),
            .privateFiles = order.plan.privateFiles};
}

std::optional<Report> start(SessionLink& link, LedgerEntry& entry, const JobPlan& plan, io::Fd input) {
    std::optional<Scheduler> scheduler;
    if (plan.scheduler != "local") {
        auto named = Scheduler::named(plan.scheduler);
        if (const auto usable = named ? named->checkInstalled() : fail(named.error()); !usable) {
            return Report{.refusal = usable.error().message};
        }
        scheduler = std::move(*named);
        entry.cluster = scheduler->cluster();
    }
    if (const auto written = writeEntry(entry); !written) {
        return Report{.refusal =
                          written.error().message +
                          " No job starts without this record. Free some space, or set RANKDBG_STATE_DIR."};
    }
    link.wait({});
    if (link.cancelWanted()) {
        return Report{};
    }
    return scheduler ? runBatchJob(link, entry, *scheduler, plan)
                     : runLocalJob(link, entry, plan, std::move(input));
}

std::optional<Report> adopt(SessionLink& link, LedgerEntry& entry) {
    const auto path = entryPath(entry.tag).value_or("");
    if (::access(path.c_str(), F_OK) != 0 && errno == ENOENT) {
        return Report{};
    }
    // If the file is unreadable, the tag is enough to find the job.
    entry = readEntry(path).value_or(entry);
    const auto former = std::exchange(entry.guard, ProcessIdentity::of(::getpid()));
    if (const auto written = writeEntry(entry); !written) {
        link.notify(Severity::Warning, written.error().message);
    }
    if (entry.scheduler == "local") {
        return adoptLocalJob(link, entry);
    }
    const auto scheduler = Scheduler::named(entry.scheduler);
    if (!scheduler) {
        link.notify(Severity::Error, scheduler.error().message);
        return std::nullopt;
    }
    return adoptBatchJob(link, entry, *scheduler, former.pid);
}

int guardOneJob() {
    struct stat channel {};
    if (::fstat(channelDescriptor, &channel) != 0 || !S_ISSOCK(channel.st_mode)) {
        (void)std::fputs("rankdbg starts rankdbg-guard itself. To see your jobs, run: rankdbg jobs\n",
                         stderr);
        return 2;
    }
    io::Fd input(inputDescriptor);
    SessionLink link;
    const auto order = link.receiveOrder();
    if (!order) {
        return 1;
    }
    auto entry = newEntry(*order);
    auto last = order->adopt ? adopt(link, entry) : start(link, entry, order->plan, std::move(input));
    if (!last) {
        return 1;
    }
    removeEntry(entry);
    last->last = true;
    link.send(*last);
    return 0;
}

} // namespace
} // namespace rankdbg::launcher

int main() {
    return rankdbg::launcher::guardOneJob();
}
