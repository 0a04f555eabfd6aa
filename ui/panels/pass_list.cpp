#include "ui/panels/pass_list.h"

#include "ui/chrome/style.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/kernel_marks.h"
#include "ui/session/workspace.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace sortscope {

/// A flat list in which a heading is a row that cannot be chosen. It holds no text, so 65,536 passes cost little.
class PassModel : public QAbstractListModel {
public:
    struct Entry {
        u32 pass = 0;
        bool heading = false;
    };

    using QAbstractListModel::QAbstractListModel;

    void show(std::shared_ptr<const Outline> shown) {
        beginResetModel();
        outline = std::move(shown);
        kernels = kernelNumbers(*outline);
        entries.clear();
        rowOfPass.clear();
        for (u32 pass = 0; pass <= outline->lastPass(); ++pass) {
            const std::string& group = outline->passes[pass].group;
            if (!group.empty() && (pass == 0 || group != outline->passes[pass - 1].group))
                entries.push_back({pass, true});
            rowOfPass.push_back(static_cast<int>(entries.size()));
            entries.push_back({pass, false});
        }
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(entries.size());
    }

    Qt::ItemFlags flags(const QModelIndex& index) const override {
        return !index.isValid() || entries[index.row()].heading ? Qt::NoItemFlags : QAbstractListModel::flags(index);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const auto [pass, heading] = entries[index.row()];
        const PassInfo& info = outline->passes[pass];
        if (role == Qt::DisplayRole)
            return qs(heading ? info.group : info.detail);
        if (role == Qt::AccessibleTextRole && !heading)
            return PassList::tr("Pass %1: %2").arg(pass).arg(qs(info.label()));
        if (role == Qt::ToolTipRole && !heading)
            return plainTip((qs(info.purpose) + '\n' + qs(info.kernel)).trimmed());
        return {};
    }

    std::shared_ptr<const Outline> outline;
    std::vector<u8> kernels;
    std::vector<Entry> entries;
    std::vector<int> rowOfPass;
};

namespace {

constexpr int nameSize = 13;
/// Beyond this many passes, measuring every name would hold up the window.
constexpr u32 mostWrappedPasses = 2000;

class PassPainter : public QStyledItemDelegate {
public:
    PassPainter(const PassModel& model, const Workspace& workspace, QListView* list)
        : QStyledItemDelegate(list), model_(model), workspace_(workspace), list_(*list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {80, option.fontMetrics.height() * static_cast<int>(linesOf(index).size()) + 9};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const auto [pass, heading] = model_.entries[index.row()];
        const Theme& theme = workspace_.look.colors();
        const bool current = option.state.testFlag(QStyle::State_Selected);
        QRectF area = QRectF(option.rect).adjusted(8, 0.5, -8, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (current || (!heading && option.state.testFlag(QStyle::State_MouseOver))) {
            painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(theme.focus) : QPen(Qt::NoPen));
            painter->setBrush(mix(chromeColor(theme), current ? theme.focus : theme.ink, current ? 0.16 : 0.06));
            painter->drawRoundedRect(area, 6, 6);
        }
        area.adjust(6, 0, -6, 0);
        if (!heading)
            area = paintMarks(*painter, area, pass);
        painter->setFont(sceneFont(heading || current ? Face::Bold : Face::Regular, heading ? 12 : nameSize));
        painter->setPen(heading ? theme.muted : theme.ink);
        painter->drawText(area.adjusted(0, heading ? 4 : 0, 0, 0), Qt::AlignVCenter, linesOf(index).join(u'\n'));
        painter->restore();
    }

private:
    double numberWidth() const { return 8.0 * std::max<double>(2, QString::number(model_.outline->lastPass()).size()); }

    /// Broken as if it were bold, so that a row keeps its height when it is chosen.
    QStringList linesOf(const QModelIndex& index) const {
        const auto [pass, heading] = model_.entries[index.row()];
        const double marks = heading ? 0 : numberWidth() + (workspace_.notebook.notes().contains(pass) ? 36 : 22);
        const double width = list_.viewport()->width() - 28 - marks;
        const QString name = index.data().toString();
        return list_.uniformItemSizes() ? QStringList{elided(name, Face::Bold, nameSize, width)}
                                        : wrapped(name, Face::Bold, nameSize, width);
    }

    /// The pass's number, its kernel and whether it has a note. Returns the room that is left.
    QRectF paintMarks(QPainter& painter, QRectF area, u32 pass) const {
        const Theme& theme = workspace_.look.colors();
        painter.setFont(sceneFont(Face::Regular, 12));
        painter.setPen(theme.muted);
        const double numbers = numberWidth();
        painter.drawText(QRectF(area.topLeft(), QSizeF(numbers, area.height())), Qt::AlignVCenter | Qt::AlignRight,
                         QString::number(pass));
        const double middle = area.center().y();
        if (pass > 0) {
            const u8 kernel = model_.kernels[pass];
            const double tall = 6 + 3 * (kernel % 4);
            painter.setPen(Qt::NoPen);
            painter.setBrush(kernelColor(kernel, theme));
            painter.drawRoundedRect(QRectF(area.left() + numbers + 8, middle - tall / 2, 6, tall), 2, 2);
        }
        if (workspace_.notebook.notes().contains(pass)) {
            painter.setPen(QPen(theme.muted, 1.3, Qt::SolidLine, Qt::RoundCap));
            for (const int line : {-1, 0, 1})
                painter.drawLine(QPointF(area.right() - 10, middle + 3.5 * line),
                                 QPointF(area.right() - (line == 1 ? 4 : 0), middle + 3.5 * line));
            area.setRight(area.right() - 14);
        }
        return area.adjusted(numbers + 22, 0, 0, 0);
    }

    const PassModel& model_;
    const Workspace& workspace_;
    const QListView& list_;
};

} // namespace

PassList::PassList(Workspace& workspace) : workspace_(workspace), passes_(new PassModel(this)) {
    named(this, "passList", tr("Passes"));
    setFocusPolicy(Qt::TabFocus);
    setWordWrap(true);
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setModel(passes_);
    setItemDelegate(new PassPainter(*passes_, workspace, this));
    connect(&workspace.session, &Session::opened, this, [this] {
        setUniformItemSizes(workspace_.session.outline()->lastPass() > mostWrappedPasses);
        passes_->show(workspace_.session.outline());
        followCursor();
    });
    connect(&workspace.player, &Player::moved, this, &PassList::followCursor);
    connect(&workspace.notebook, &Notebook::changed, this, [this] { scheduleDelayedItemsLayout(); });
}

QModelIndex PassList::indexOf(unsigned pass) const {
    return pass < passes_->rowOfPass.size() ? passes_->index(passes_->rowOfPass[pass]) : QModelIndex();
}

void PassList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    if (!following_ && current.isValid() && previous.isValid())
        workspace_.player.seek(passes_->entries[current.row()].pass);
}

void PassList::followCursor() {
    const QModelIndex index = indexOf(workspace_.mainPass());
    if (index == currentIndex())
        return;
    const QScopedValueRollback guard(following_, true);
    setCurrentIndex(index);
    // Keeps a little of what comes next in sight.
    scrollTo(index.siblingAtRow(std::min(index.row() + 2, passes_->rowCount({}) - 1)));
    scrollTo(index);
}

} // namespace sortscope
