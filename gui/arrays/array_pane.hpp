// One array: its pictures or tables, and below them its statistics.
#pragma once

#include "gui/session/array_reading.hpp"

#include <QWidget>

class QLabel;
class QSplitter;
class QStackedWidget;
class QTableView;

namespace rankdbg::gui {

class ArrayPicture;
class FieldPicture;

class ArrayPane : public QWidget {
    Q_OBJECT
public:
    enum View { AsTable, AsPlot, AsHeat, AsField };
    enum class Landmark { NotFinite, Least, Most };
    // An element, by its position in each dimension of that rank's array.
    struct Spot {
        Rank rank;
        std::vector<std::int64_t> positions;
    };

    explicit ArrayPane(Session& session);

    // The statistics go over every element, so they are read only if `anew`. Of queries that come while one
    // is under way, only the last is asked.
    void read(const ArrayQuery& query, bool anew);
    void setView(View view);
    void setTitle(const QString& title);
    void mark(std::optional<Spot> spot);
    void clear(const QString& hint);
    void say(const QString& summary, const char* tone);

    [[nodiscard]] const ArrayReading& reading() const { return *reading_; }
    // Of the whole array; 0 until that is known.
    [[nodiscard]] std::size_t dimensions() const;
    [[nodiscard]] bool thinned() const;
    [[nodiscard]] std::optional<Spot> find(Landmark landmark) const;

Q_SIGNALS:
    void shown();
    void tableRequested();

private:
    struct Table {
        QWidget* frame;
        QLabel* title;
        QTableView* view;
        ArrayModel* model;
    };

    void ask();
    void summarise();
    void showView();
    void addTable();
    [[nodiscard]] std::optional<ArrayElement> marked() const;

    Session* session_;
    QLabel* title_;
    QLabel* summary_;
    QLabel* hint_;
    QStackedWidget* pages_;
    QSplitter* tableRow_;
    ArrayPicture* picture_;
    FieldPicture* field_;
    std::vector<Table> tables_;
    View view_ = AsHeat;
    std::optional<ArrayQuery> next_;
    bool statisticsDue_ = false;
    bool busy_ = false;
    int cleared_ = 0;
    std::shared_ptr<const ArrayReading> reading_ = std::make_shared<ArrayReading>();
    client::SharedResult statistics_;
    client::SharedResult bounds_;
    std::optional<Spot> spot_;
};

} // namespace rankdbg::gui
