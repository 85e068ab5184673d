// Answers from the program's own files, on a thread of its own, so that neither the job nor the user waits
// for the other.
#pragma once

#include "index/lookups.hpp"
#include "io/worker.hpp"
#include "session/sources/source_finder.hpp"

namespace rankdbg::session {

// The programs that the launch line or the batch script names, as far as that shows before they run.
std::vector<std::string> programsNamedBy(const Options& options);

class ProgramBrowser {
public:
    ProgramBrowser(io::Loop& loop, const Options& options, const SourceFinder& sources)
        : options_(options), sources_(sources), worker_(loop) {}
    ~ProgramBrowser() { close(); }
    ProgramBrowser(const ProgramBrowser&) = delete;
    ProgramBrowser& operator=(const ProgramBrowser&) = delete;

    // What a rank really runs.
    void learn(const std::string& program, const std::vector<std::string>& libraries);
    // Makes the work under way end soon.
    void close() { stop_ = true; }

    template <class Kind>
    Task<Result<typename Kind::Reply>> ask(Kind asked) {
        using Answer = Result<typename Kind::Reply>;
        return worker_.run<Answer>([this, asked = std::move(asked), prepare = preparation()] {
            return prepare().map([&] { return index::answer(index_, asked, stop_); });
        });
    }

private:
    // Brings the index up to date. It holds copies of all that the session may change meanwhile.
    std::function<Result<>()> preparation();
    std::vector<std::string> withLibraries(const std::vector<std::string>& programs);

    const Options& options_;
    const SourceFinder& sources_;
    std::vector<std::string> loaded_;
    index::Stop stop_ = false;
    // Only the worker touches these two.
    index::ProgramIndex index_;
    std::map<std::string, std::vector<std::string>> libraries_; // by program
    io::Worker worker_;
};

} // namespace rankdbg::session
