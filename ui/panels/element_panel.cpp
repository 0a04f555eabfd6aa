#include "ui/panels/element_panel.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/fact_table.h"
#include "ui/session/workspace.h"
#include "ui/views/common/keys.h"

#include <set>

namespace sortscope {
namespace {

constexpr int longestPathShown = 9;

/// What happened to one element in the change at a cursor.
struct Handling {
    /// Its last comparison or, failing that, the last time that it was touched.
    const Event* event = nullptr;
    u32 partner = none;
    std::set<u32> partners;
};

Handling handlingOf(u32 origin, const Frame& frame, Cursor cursor) {
    Handling handling;
    for (const u32 number : eventsAt(frame, cursor)) {
        const Event& event = frame.events[number];
        if (frame.buffers[event.buffer].info.content == Content::Table ||
            (event.value != origin && event.otherValue != origin))
            continue;
        if (const u32 partner = event.value == origin ? event.otherValue : event.value; partner != none) {
            handling.partners.insert(handling.partner = partner);
            handling.event = &event;
        } else if (handling.partner == none) {
            handling.event = &event;
        }
    }
    return handling;
}

QString partnerText(const Handling& handling, const KeyLabels& labels, bool revealed) {
    if (handling.partner == none)
        return QStringLiteral("–");
    QString text = labels.text(handling.partner);
    if (handling.partners.size() > 1)
        return QObject::tr("%1, after %2 more").arg(text).arg(handling.partners.size() - 1);
    if (revealed && handling.event->kind == EventKind::Comparator)
        text += handling.event->outcome ? QObject::tr(", swapped") : QObject::tr(", not swapped");
    return text;
}

/// The indices that it has stood at, with a gap where passes were jumped over.
QString pathText(const Trail& trail, u32 lastPass) {
    QStringList stops;
    std::optional<std::pair<u32, u32>> previous;
    for (const auto& [pass, index] : trail) {
        if (pass > lastPass)
            break;
        const bool gap = previous && pass > previous->first + 1;
        if (gap)
            stops << QStringLiteral("…");
        if (!previous || gap || index != previous->second)
            stops << QString::number(index);
        previous = {pass, index};
    }
    if (previous && previous->first < lastPass)
        stops << QStringLiteral("…");
    if (stops.size() > longestPathShown)
        stops = QStringList{stops.front(), QStringLiteral("…")} + stops.last(longestPathShown - 2);
    return stops.join(QStringLiteral(" → "));
}

class ElementPanel : public QWidget {
public:
    ElementPanel(Workspace& workspace, const Actions& actions)
        : workspace_(workspace), facts_(named(new FactTable(workspace.look, 220), "element", tr("Followed element"))),
          path_(named(paragraph({}, "hint"), "path")),
          buttons_(rowWidget(
              {actionButton(actions[Act::EditValue], true), actionButton(actions[Act::Reveal], true), nullptr})) {
        column(this, {facts_, path_, buttons_}, {}, 2);
        connect(&workspace.session, &Session::selectionChanged, this, &ElementPanel::refresh);
        connect(&workspace.session, &Session::dataChanged, this, &ElementPanel::refresh);
        connect(&workspace.player, &Player::moved, this, &ElementPanel::refresh);
        refresh();
    }

private:
    void refresh() {
        const Session& session = workspace_.session;
        const auto& data = session.data(Pane::Main);
        const u32 origin = session.selected();
        const bool following = data && origin < data->outline->n;
        buttons_->setVisible(following);
        if (!following) {
            facts_->setRows({{tr("Followed element")}});
            path_->setText(tr("Click a key, or press . or , to follow it."));
            return;
        }
        const Outline& outline = *data->outline;
        const u32 pass = workspace_.mainPass();
        // The answers would give a prediction away.
        const bool revealed = !workspace_.player.withholdsOutcome();
        const Frame* frame = session.frameOf(pass);
        const Handling handling = frame ? handlingOf(origin, *frame, workspace_.settledCursor()) : Handling{};

        QList<QStringList> rows = {{tr("Followed element")}, {tr("Key"), data->labels->text(origin)}};
        if (!outline.data().labels.empty())
            rows.append({tr("Label"), data->labels->name(origin)});
        rows.append({tr("Origin"), tr("index %1 of the input").arg(origin)});
        rows.append({tr("Thread"), handling.event
                                       ? tr("%1 of block %2").arg(handling.event->thread).arg(handling.event->block)
                                       : QStringLiteral("–")});
        rows.append({tr("Partner"), partnerText(handling, *data->labels, revealed)});
        facts_->setRows(rows);
        const bool passIsOver = revealed && !workspace_.player.cursor().step;
        path_->setText(tr("Path: %1").arg(pathText(session.trail(), passIsOver || pass == 0 ? pass : pass - 1)));
    }

    Workspace& workspace_;
    FactTable* facts_;
    QLabel* path_;
    QWidget* buttons_;
};

} // namespace

QWidget* makeElementPanel(Workspace& workspace, const Actions& actions) {
    return new ElementPanel(workspace, actions);
}

} // namespace sortscope
