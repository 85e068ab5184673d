#include "agent/mpi/own_lines.hpp"

#include "base/text.hpp"

namespace rankdbg::agent {
namespace {

using mpi::Role;

// Libraries that call MPI for the user, and are often built with -g.
bool isThirdParty(std::string_view library) {
    constexpr std::array prefixes = {"libhdf5",   "libnetcdf",    "libpnetcdf",   "libadios",    "libpetsc",
                                     "libslepc",  "libHYPRE",     "libscalapack", "libblacs",    "libmkl",
                                     "libfftw",   "libparmetis",  "libsuperlu",   "libmumps",    "libdmumps",
                                     "libzmumps", "libboost_mpi", "libcaf",       "libtrilinos", "MPI."};
    return std::ranges::any_of(prefixes,
                               [&](std::string_view prefix) { return library.starts_with(prefix); });
}

bool isOwnPlace(const Place& place, std::string_view library) {
    return place.line && !isThirdParty(library) && !isLibraryHeader(place.path.value_or(""));
}

// Such a call returns at once, so a thread that is seen in one is computing.
bool isLocalCall(std::string_view name) {
    constexpr std::array prefixes = {"MPI_Wtime", "MPI_Comm_rank", "MPI_Comm_size",
                                     "MPI_Type_", "MPI_Group_",    "MPI_Cart_",
                                     "MPI_Pack",  "MPI_Unpack",    "MPI_Get_count"};
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

mpi::Glimpse glimpseOf(const Stack& stack, int thread) {
    constexpr std::size_t mostFrames = 8;
    mpi::Glimpse glimpse{.thread = thread};
    const auto& frames = stack.frames();
    const auto own = std::ranges::find_if(frames, [](const Frame& frame) {
        return frame.kind == FrameKind::User && isOwnPlace(frame.place, frame.place.library.value_or(""));
    });
    const auto call = std::ranges::find(frames.begin(), own, FrameKind::Mpi, &Frame::kind);
    if (const auto name = call != own ? call->place.function.value_or("") : "";
        name.starts_with("MPI_") && !isLocalCall(name)) {
        glimpse.call = name;
    }
    if (own != frames.end()) {
        glimpse.place = own->place;
        if (call != own && call + 1 != own && (own - 1)->place.function != "??") {
            glimpse.through = (own - 1)->place.function;
        }
    }
    for (auto frame = call != own ? call : frames.begin();
         frame != frames.end() && glimpse.frames.size() < mostFrames; ++frame) {
        glimpse.frames.push_back(frame->place);
    }
    return glimpse;
}

// Gives the call that the thread is in another site, wherever the records have that call.
void replaceSite(mpi::Sample& sample, int index, mpi::Site site) {
    auto& thread = sample.threads[static_cast<std::size_t>(index)];
    const auto old = std::exchange(thread.call.site, site);
    if (!sample.recent.empty() && sample.recent.back().site == old) {
        sample.recent.back().site = site;
    }
    for (auto& operation : sample.operations) {
        if (operation.thread != index || operation.serial != thread.serial || operation.call.site != old) {
            continue;
        }
        operation.call.site = site;
        if (operation.kind == mpi::Kind::Collective && operation.call.comm >= 0) {
            auto& comm = sample.comms[static_cast<std::size_t>(operation.call.comm)];
            for (auto* entries : {&comm.latest, &comm.firsts}) {
                for (auto& entry : *entries) {
                    entry.site = entry.number == operation.number ? site : entry.site;
                }
            }
        }
    }
}

} // namespace

Task<> addGlimpses(DebuggedRank& rank, mpi::Sample& sample, std::map<mpi::Site, Place>& places) {
    const bool anyBlocked = std::ranges::any_of(sample.threads, &mpi::Thread::blocked);
    if (sample.threads.empty()) {
        sample.threads.push_back({.tid = rank.pid()});
    }
    for (int index = 0; index < std::ssize(sample.threads); ++index) {
        const auto thread = sample.threads[static_cast<std::size_t>(index)];
        const auto file = rank.records().locate(thread.call.site);
        const bool foreign = file && !isOwnPlace(places[thread.call.site], baseName(file->first));
        const auto& spec = mpi::specOf(thread.call.id);
        const bool unexplained = thread.opaque || (spec.on >= 0 && thread.call.comm < 0);
        if (thread.blocked() ? !foreign && !unexplained : anyBlocked || index > 0) {
            continue;
        }
        const auto stack = co_await rank.glimpse(thread.tid, thread.blocked());
        if (!stack || rank.records().version() != sample.version) {
            continue;
        }
        auto& glimpse = sample.glimpses.emplace_back(glimpseOf(*stack, index));
        const bool polls = spec.role == Role::Test || spec.role == Role::TryProbe;
        glimpse.behindLibrary = foreign && glimpse.place.line;
        if (glimpse.behindLibrary && (thread.blocked() || (polls && glimpse.call))) {
            const auto site = ~static_cast<mpi::Site>(index); // no address
            places[site] = glimpse.place;
            replaceSite(sample, index, site);
        }
    }
}

Task<> addLoopGlimpse(DebuggedRank& rank, mpi::Sample& sample) {
    if (sample.threads.empty()) {
        co_return;
    }
    if (const auto stack = co_await rank.glimpse(sample.threads.front().tid, false)) {
        sample.glimpses.push_back(glimpseOf(*stack, 0));
    }
}

} // namespace rankdbg::agent
