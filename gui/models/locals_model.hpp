// One row for each variable. If the ranks disagree, it has a child for each value.
#pragma once

#include "gui/models/tree_model.hpp"
#include "model/answer.hpp"

namespace rankdbg::gui {

class LocalsModel : public TreeModel {
public:
    enum Column { Name, Value, Ranks };

    LocalsModel() : TreeModel({"Name", "Value", "Ranks"}) {}

    void show(const std::vector<Variable>& variables);

private:
    void addDiffering(const Variable& variable);
};

} // namespace rankdbg::gui
