// The rows of a diagnosis or of the message queues. Each leads to its ranks and to a line of source.
#pragma once

#include "api/hang.hpp"
#include "gui/models/tree_model.hpp"

namespace rankdbg::gui {

class HangModel : public TreeModel {
public:
    enum Kind { Waits, Messages };

    explicit HangModel(Kind kind);

    void show(const event::Diagnosis& diagnosis);
    void show(const event::Queues& queues);
    // Null for the row that tells of those left out.
    [[nodiscard]] const Group<Place>* entryAt(const QModelIndex& index) const;

private:
    template <class T, class Describe>
    void fill(const Groups<T>& groups, Describe describe);

    std::vector<Group<Place>> entries_;
};

} // namespace rankdbg::gui
