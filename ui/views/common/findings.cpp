#include "ui/views/common/findings.h"

#include "ui/views/common/sheet.h"

#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

constexpr double findingLineHeight = 24;
constexpr double findingDetailHeight = 22;
constexpr double findingMessageHeight = 36;
constexpr double findingCardHeight = 56;
/// Between the view and the cards, for their arrows.
constexpr double findingArrowRoom = 12;

QString cellsText(const ProgramReport& report, const Finding& finding) {
    if (finding.array == none)
        return {};
    const QString name = qs(report.arrayNames[finding.array]);
    return !finding.index ? name
           : finding.cells > 1
               ? QStringLiteral("%1[%2…%3]").arg(name).arg(*finding.index).arg(*finding.index + finding.cells - 1)
               : QStringLiteral("%1[%2]").arg(name).arg(*finding.index);
}

/// What it is, and what that means.
std::pair<QString, QString> headlineOf(const ProgramReport& report, const Finding& finding) {
    const QString cells = cellsText(report, finding);
    const auto about = [&](const char* what, const char* link) {
        return cells.isEmpty() ? QString(what) : what + (link + cells);
    };
    switch (finding.kind) {
    case FindingKind::RaceInBlock:
    case FindingKind::RaceAcrossBlocks:
        return {about(finding.isError ? "Race" : "Harmless race", " on "),
                !finding.isError ? "the store does not change the value"
                : finding.kind == FindingKind::RaceInBlock
                    ? "no barrier lies between the two accesses, so either may come first"
                    : "nothing orders the two accesses, so either may come first"};
    case FindingKind::OutOfBounds:
        return {about("Out of bounds", " at "), finding.index ? "there is no such cell" : ""};
    case FindingKind::UninitialisedRead: return {about("Uninitialised read", " of "), "nothing has written this cell"};
    case FindingKind::UseAfterFree: return {about("Use after free", " of "), ""};
    case FindingKind::DivergentBarrier:
        return {finding.isError ? "Divergent barrier" : "Barrier after threads have left",
                finding.isError ? "the threads wait at different places" : ""};
    case FindingKind::InvalidLaunch: return {"Invalid launch", ""};
    case FindingKind::HostAccess: return {about("Wrong memory", ": "), ""};
    case FindingKind::LostKey:
        return {about("A key is lost", " at "),
                finding.other.thread == none ? "" : "both threads write it, so another cell gets no key"};
    case FindingKind::Unsorted: return {about("Not sorted", ": see "), ""};
    case FindingKind::Timeout: return {"The program was stopped here", ""};
    case FindingKind::Crash: break;
    }
    return {"The program crashed here", ""};
}

/// Without its indent, and without a comment at its end.
QString codeOfLine(const ProgramReport& report, SourceLine line) {
    static const QRegularExpression comment(R"(\s+//[^"]*$)");
    if (!line.isKnown())
        return {};
    const std::string_view text = report.files[line.file].text;
    std::size_t begin = 0;
    for (u32 number = 1; number < line.number && begin < text.size(); ++number)
        begin = std::min(text.find('\n', begin), text.size() - 1) + 1;
    return qs(text.substr(begin, std::min<std::size_t>(text.find('\n', begin) - begin, 300)))
        .remove(comment)
        .simplified();
}

struct FindingCard {
    QString title;
    QString code;
    bool isLit = false;
};

/// The earlier access first.
std::vector<FindingCard> cardsOf(const Sheet& sheet) {
    const ShownFinding& shown = sheet.finding;
    std::vector<FindingCard> cards;
    for (const auto& [witness, event] :
         {std::pair(shown.finding->other, shown.mark.otherEvent), std::pair(shown.finding->witness, shown.mark.event)})
        if (witness.thread != none)
            cards.push_back({witnessText(sheet, witness, event) +
                                 (witness.line.isKnown() ? ", line " + QString::number(witness.line.number) : ""),
                             codeOfLine(*sheet.outline.program, witness.line),
                             shown.nearness == ShownFinding::At ||
                                 (event <= shown.cursorEvent && shown.cursorEvent < shown.mark.event)});
    return cards;
}

/// Returns their left edge.
double drawFindingCards(Sheet& sheet, const QRectF& band) {
    constexpr double padding = 12;
    constexpr double gap = 18;
    std::vector<FindingCard> cards = cardsOf(sheet);
    const QColor color = colorOfFinding(sheet, *sheet.finding.finding);
    const auto widthOf = [&](const FindingCard& card, int codeSize) {
        return std::max(textWidth(card.title, Face::Bold, 22), textWidth(card.code, Face::Mono, codeSize)) +
               2 * padding;
    };
    const auto totalAt = [&](int codeSize) {
        double total = -gap;
        for (const FindingCard& card : cards)
            total += widthOf(card, codeSize) + gap;
        return total;
    };
    int codeSize = 17;
    while (codeSize > 10 && totalAt(codeSize) > band.width())
        --codeSize;
    const QRectF cells = sheet.finding.cells;
    // The narrow card goes to the side of the cell, so that both arrows are short.
    if (cards.size() == 2 && !cells.isEmpty() &&
        (widthOf(cards[0], codeSize) > widthOf(cards[1], codeSize)) == (cells.center().x() < band.center().x()))
        std::swap(cards[0], cards[1]);
    QRectF rest = centredWithin(cells.isEmpty() ? band.center() : cells.center(),
                                {std::min(totalAt(codeSize), band.width()), band.height()}, band);
    const double left = rest.left();
    for (std::size_t index = 0; index < cards.size(); ++index) {
        const FindingCard& card = cards[index];
        // A long line leaves the next card at least half of the room, if that needs it.
        const double kept =
            index + 1 < cards.size() ? std::min(widthOf(cards.back(), codeSize), rest.width() / 2) + gap : 0;
        const QRectF box = takeLeft(rest, std::min(widthOf(card, codeSize), rest.width() - kept), gap);
        const QColor edge = card.isLit ? color : sheet.theme.faint;
        sheet.scene.add(Box{
            box, card.isLit ? sheet.theme.wash(color, 0.12) : sheet.theme.background, 6, {edge, card.isLit ? 2.5 : 1}});
        QRectF inside = box.adjusted(padding - 1, 3, 1 - padding, -4);
        addLabel(sheet.scene, takeTop(inside, 27), card.title,
                 {22, card.isLit ? color : sheet.theme.muted, Align::Left, Face::Bold});
        addWholeLabel(sheet.scene, inside, elided(card.code, Face::Mono, codeSize, inside.width()),
                      {codeSize, card.isLit ? sheet.theme.ink : sheet.theme.muted, Align::Left, Face::Mono});
        if (cells.isEmpty() || !card.isLit)
            continue;
        const double side = cards.size() == 1 ? 0 : (index == 0 ? -1 : 1) * std::min(cells.width() / 4, 14.0);
        const QPointF tip(cells.center().x() + side, cells.bottom() + 3);
        const double inset = std::min(30.0, box.width() / 2);
        const QPointF tail(std::clamp(tip.x(), box.left() + inset, box.right() - inset), box.top());
        const QPointF rise(0, (tail.y() - tip.y()) * 0.9);
        addArrow(sheet.scene, {tail, tail - rise * 0.6, tip + rise, tip, {color, 3}}, 12);
    }
    return left;
}

bool showsFindingCards(const Sheet& sheet) {
    const ViewKind kind = sheet.data.request.kind;
    return (kind == ViewKind::Array || kind == ViewKind::Cells || kind == ViewKind::Dots) &&
           sheet.finding.nearness >= ShownFinding::Beside && sheet.scene.size.height() >= 400 &&
           sheet.area.width() >= 480;
}

/// The line below the picture. What does not fit behind the headline goes below it.
struct FindingWords {
    QString headline;
    QString detail;
    int size = 15;
    bool isSplit = false;

    double width() const {
        return textWidth(headline, Face::Bold, size) + textWidth(detail, Face::Regular, size) + size;
    }
};

FindingWords findingWords(const Sheet& sheet) {
    const ShownFinding& shown = sheet.finding;
    const auto [headline, meaning] = headlineOf(*sheet.outline.program, *shown.finding);
    FindingWords words{headline, meaning, showsFindingCards(sheet) ? 21 : 15};
    if (!showsFindingCards(sheet)) {
        QStringList parts;
        for (const FindingCard& card : cardsOf(sheet))
            parts << card.title;
        if (const SourceLine line = shown.finding->witness.line; parts.isEmpty() && line.isKnown())
            words.headline += QStringLiteral(" (line %1)").arg(line.number);
        words.detail = parts.join("; ");
        if (shown.mark.event != none) {
            const u32 step = sheet.data.frame->events[shown.mark.event].step;
            words.detail +=
                QStringLiteral(" (step %1, event %2)")
                    .arg(grouped(step + 1), grouped(shown.mark.event - sheet.data.frame->steps[step].events.begin + 1));
        }
    }
    if (!words.detail.isEmpty())
        words.headline += ':';
    const double room = sheet.area.width() - 16;
    while (words.size > 14 && words.width() > room)
        --words.size;
    words.isSplit = words.width() > room && !words.detail.isEmpty();
    return words;
}

} // namespace

ShownFinding findingAt(const ViewData& data, const Cursor& cursor) {
    ShownFinding nearest;
    if (!data.outline->program)
        return nearest;
    const Frame* frame = data.frame.get();
    std::optional<Range> step;
    if (frame && cursor.step && !frame->steps.empty())
        step = frame->steps[std::min<std::size_t>(*cursor.step, frame->steps.size() - 1)].events;
    const u32 event =
        step && cursor.event && !step->empty() ? step->begin + lesser(*cursor.event, step->size() - 1) : none;
    const std::vector<Finding>& findings = data.outline->program->findings;
    u32 count = 0;
    for (u32 number = 0; number < findings.size(); ++number) {
        if (findings[number].pass != cursor.pass)
            continue;
        ShownFinding shown{&findings[number], {number}, ShownFinding::Around, event};
        for (const FindingMark& mark : frame ? frame->findings : std::vector<FindingMark>())
            shown.mark = mark.finding == number ? mark : shown.mark;
        if (step && shown.mark.event != none)
            shown.nearness = !step->contains(shown.mark.event) && !step->contains(shown.mark.otherEvent)
                                 ? ShownFinding::Elsewhere
                             : event == none             ? ShownFinding::Around
                             : event == shown.mark.event ? ShownFinding::At
                                                         : ShownFinding::Beside;
        if (count++ == 0 || shown.nearness > nearest.nearness)
            nearest = shown;
    }
    nearest.others = count - lesser(count, 1);
    return nearest;
}

QColor colorOfFinding(const Sheet& sheet, const Finding& finding) {
    return finding.isError ? sheet.theme.action : sheet.theme.muted;
}

QString witnessText(const Sheet& sheet, const Witness& witness, u32 event) {
    const Finding& finding = *sheet.finding.finding;
    QString text = 'T' + QString::number(witness.thread);
    if (sheet.outline.passes[sheet.pass()].launch.blocks > 1 && witness.block != none)
        text += " of block " + QString::number(witness.block);
    if (finding.kind == FindingKind::DivergentBarrier)
        return text + " waits";
    if (event == none || !finding.index)
        return text;
    const EventKind kind = sheet.data.frame->events[event].kind;
    return text + (kind == EventKind::Store || kind == EventKind::StrayStore ? " writes" : " reads");
}

void markFindingCells(Sheet& sheet, const QRectF& cells) {
    if (sheet.finding.nearness == ShownFinding::Elsewhere)
        return;
    const QColor color = colorOfFinding(sheet, *sheet.finding.finding);
    const bool isAt = sheet.finding.nearness == ShownFinding::At;
    // The frame must not hide a narrow cell.
    const double margin = cells.width() < 16 ? 3 : 1;
    sheet.finding.cells = cells.adjusted(-margin, -1, margin, 1);
    sheet.scene.add(Box{sheet.finding.cells, faded(color, 0.05), 4, {color, isAt && margin == 1 ? 4.0 : 2.5}});
}

void drawMissingCell(Sheet& sheet, const QRectF& rect, std::int64_t index, int size) {
    sheet.scene.add(Box{rect, sheet.theme.background, 3, {sheet.theme.action, 1.5, true}});
    addWholeLabel(sheet.scene, rect.adjusted(2, 0, -2, 0), QStringLiteral("[%1]").arg(index),
                  {size, sheet.theme.action, Align::Centre, Face::Bold});
    sheet.explain(Swatch::DashedOutline, sheet.theme.action, "outside the array");
}

QRectF takeFindingBand(Sheet& sheet) {
    const ShownFinding& shown = sheet.finding;
    if (!shown || sheet.area.height() < 140)
        return {};
    const double lines = findingLineHeight + (findingWords(sheet).isSplit ? findingDetailHeight : 0);
    if (showsFindingCards(sheet))
        return takeBottom(sheet.area, findingCardHeight + lines + 10, findingArrowRoom);
    // What has no moment of its own is explained in words.
    const bool hasMessage =
        sheet.area.height() >= 300 && sheet.area.width() >= 480 && shown.finding->witness.access == none;
    return takeBottom(sheet.area, lines + (hasMessage ? findingMessageHeight : 0), 6);
}

void drawFindingBand(Sheet& sheet, QRectF band) {
    if (band.isEmpty())
        return;
    const ShownFinding& shown = sheet.finding;
    const QColor color = colorOfFinding(sheet, *shown.finding);
    const bool hasCards = showsFindingCards(sheet);
    const FindingWords words = findingWords(sheet);
    if (hasCards) {
        const double left = drawFindingCards(sheet, takeTop(band, findingCardHeight, 6));
        band.setLeft(std::max(band.left(), std::min(left, band.right() - words.width())));
    } else {
        sheet.scene.add(Box{band, sheet.theme.wash(color, 0.09), 4});
        band.adjust(8, 0, -8, 0);
    }
    if (shown.others > 0)
        sheet.remark(counted(shown.others, "more finding") + " in this pass");
    QRectF line = takeTop(band, findingLineHeight + (hasCards ? 4 : 0));
    takeLeft(line, addLabel(sheet.scene, line, words.headline, {words.size, color, Align::Left, Face::Bold}),
             words.size * 0.4);
    if (words.isSplit)
        line = takeTop(band, findingDetailHeight);
    const int size = typeToWrap(words.detail, Face::Regular, words.size, line.size());
    const QColor ink = hasCards && shown.nearness != ShownFinding::At ? sheet.theme.muted : sheet.theme.ink;
    if (!addWholeLabel(sheet.scene, line, words.detail, {size, ink}))
        addParagraph(sheet.scene, line, words.detail, {size, ink});
    if (const QString message = qs(shown.finding->message); band.height() > findingLineHeight)
        addParagraph(sheet.scene, band, message,
                     {std::max(11, typeToWrap(message, Face::Regular, 14, band.size())), sheet.theme.ink});
}

} // namespace sortscope
