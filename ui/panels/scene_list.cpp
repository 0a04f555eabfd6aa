#include "ui/panels/scene_list.h"

#include "core/recorded/play/program_run.h"
#include "ui/chrome/actions.h"
#include "ui/chrome/style.h"
#include "ui/chrome/widgets.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"

#include <QListWidget>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace sortscope {
namespace {

/// More of a note than any list is wide enough for.
constexpr qsizetype longestSceneName = 200;

QString runNameOf(const LessonRun& run) {
    if (!run.recording)
        return qs(run.spec.algorithm);
    const std::vector<SourceFile>& files = run.recording->program->report.files;
    return files.empty() ? QObject::tr("recording") : qs(files.front().name).section(u'/', -1);
}

/// A line from its note, and one that says what it shows.
QString describeScene(const Lesson& lesson, const LessonScene& scene) {
    QString runs = runNameOf(lesson.runs[scene.run]);
    if (scene.comparison)
        runs += " | " + runNameOf(lesson.runs[*scene.comparison]);
    QString place = QObject::tr("pass %1").arg(scene.cursor.pass);
    if (scene.cursor.step)
        place += QString(".%1").arg(*scene.cursor.step + 1);
    if (const std::string& view = scene.views.empty() ? scene.view : scene.views.back(); !view.empty())
        place += ", " + qs(view);
    const QString note = qs(lesson.noteOf(scene)).left(longestSceneName).simplified();
    return note.isEmpty() ? runs + u'\n' + place : note + u'\n' + runs + ", " + place;
}

class SceneRowPainter : public QStyledItemDelegate {
public:
    SceneRowPainter(const Look& look, QObject* parent) : QStyledItemDelegate(parent), look_(look) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {80, 40}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = look_.colors();
        const bool current = option.state.testFlag(QStyle::State_Selected);
        const QRectF area = QRectF(option.rect).adjusted(8, 0.5, -8, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (current || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(theme.focus) : QPen(Qt::NoPen));
            painter->setBrush(mix(chromeColor(theme), current ? theme.focus : theme.ink, current ? 0.16 : 0.06));
            painter->drawRoundedRect(area, 6, 6);
        }
        const auto write = [&](const QRectF& space, const QString& text, Face face, int size, QColor color, int align) {
            painter->setFont(sceneFont(face, size));
            painter->setPen(color);
            painter->drawText(space, Qt::AlignVCenter | align, elided(text, face, size, space.width()));
        };
        const QRectF first(area.left() + 30, area.top() + 3, area.width() - 34, 18);
        const QString text = index.data().toString();
        write({area.left(), first.top(), 23, 18}, QString::number(index.row() + 1), Face::Regular, 12, theme.muted,
              Qt::AlignRight);
        write(first, text.section(u'\n', 0, 0), current ? Face::Bold : Face::Regular, 13, theme.ink, Qt::AlignLeft);
        write(first.translated(0, 16), text.section(u'\n', 1), Face::Regular, 11, theme.muted, Qt::AlignLeft);
        painter->restore();
    }

private:
    const Look& look_;
};

class SceneList : public QListWidget {
public:
    SceneList(Workspace& workspace, const Actions& actions) : workspace_(workspace) {
        named(this, "sceneList", tr("Scenes"));
        setFocusPolicy(Qt::TabFocus);
        setMouseTracking(true);
        setUniformItemSizes(true);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setDragDropMode(QAbstractItemView::InternalMove);
        setItemDelegate(new SceneRowPainter(workspace.look, this));
        setContextMenuPolicy(Qt::CustomContextMenu);

        connect(&workspace.notebook, &Notebook::changed, this, &SceneList::refresh);
        connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
            if (!refreshing_ && row >= 0 && static_cast<u32>(row) != workspace_.notebook.lesson().shownScene)
                workspace_.notebook.turnTo(row);
        });
        connect(this, &QListWidget::clicked, this, [this](const QModelIndex& index) {
            if (!isSceneOnScreen(workspace_))
                workspace_.notebook.turnTo(index.row());
        });
        connect(this, &QListWidget::activated, actions[Act::Note], &QAction::trigger);
        connect(model(), &QAbstractItemModel::rowsMoved, this,
                [this](const auto&, int from, int, const auto&, int before) {
                    moveScene(workspace_, from, before > from ? before - 1 : before);
                });
        connect(this, &QWidget::customContextMenuRequested, this, [this, &actions](QPoint point) {
            actions.menu(MenuId::Scenes)->popup(viewport()->mapToGlobal(point));
        });
        refresh();
    }

private:
    void refresh() {
        const QScopedValueRollback guard(refreshing_, true);
        const Lesson& lesson = workspace_.notebook.lesson();
        const int scenes = lesson.isLecture() ? static_cast<int>(lesson.scenes.size()) : 0;
        while (count() > scenes)
            delete takeItem(count() - 1);
        for (int row = 0; row < scenes; ++row) {
            const QString text = describeScene(lesson, lesson.scenes[row]);
            QListWidgetItem* entry = row < count() ? item(row) : new QListWidgetItem(this);
            if (entry->text() != text) {
                entry->setText(text);
                entry->setToolTip(plainTip(text));
            }
        }
        setCurrentRow(static_cast<int>(lesson.shownScene));
    }

    Workspace& workspace_;
    bool refreshing_ = false;
};

} // namespace

QWidget* makeSceneList(Workspace& workspace, const Actions& actions) {
    QWidget* heading = rowWidget({plainLabel(QObject::tr("Scenes"), "section"), nullptr,
                                  actionButton(actions[Act::AddScene]), actionButton(actions[Act::UpdateScene]),
                                  actionButton(actions[Act::DeleteScene]), actionButton(actions[Act::CloseLesson])},
                                 {14, 4, 4, 2}, 0);
    heading->setObjectName("sceneButtons");
    QWidget* panel = columnWidget({heading, new SceneList(workspace, actions)}, {}, 0);
    const auto show = [panel, &notebook = workspace.notebook] { panel->setHidden(!notebook.isLecture()); };
    QObject::connect(&workspace.notebook, &Notebook::changed, panel, show);
    panel->hide();
    return panel;
}

} // namespace sortscope
