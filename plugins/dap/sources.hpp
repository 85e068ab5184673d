// Source paths as the job knows them, and as the editor does.
#pragma once

#include "api/answers.hpp"
#include "dap/protocol/requests.hpp"

#include <set>

namespace rankdbg::dap {

class Sources {
public:
    // From the job's folders to the editor's.
    void setMap(const Table& folders);
    // The job has told where a breakpoint in the editor's file is. The two differ behind a symbolic link.
    void learn(const std::string& jobPath, const std::string& editorPath) { learnt_[jobPath] = editorPath; }

    // A file that the editor cannot open gets a reference, by which it asks for the text.
    std::optional<Source> of(const Place& place);
    [[nodiscard]] Result<std::string> jobPath(const Source& source) const;
    // A warning if the place's file changed since the build, the first time; otherwise empty.
    std::string warnOnce(const Place& place);

private:
    Table toEditor_;
    Table toJob_;
    Table learnt_;
    std::set<std::string> warned_;
    Words referenced_; // a reference is its position plus 1
};

} // namespace rankdbg::dap
