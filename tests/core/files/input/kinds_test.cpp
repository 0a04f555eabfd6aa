#include "core/files/input/read.h"
#include "core/keys/dice.h"
#include "core/keys/words.h"
#include "tests/support/harness.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <fmt/format.h>

namespace sortscope {
namespace {

QString keysAsText(const Dataset& data) {
    QStringList keys;
    for (u32 origin = 0; origin < data.size(); ++origin)
        keys << QString::fromStdString(data.text(origin));
    return keys.join(data.words ? '|' : ' ');
}

/// The keys; or "? " and each reading with its first keys; or "! " and the error.
QString verdictOn(const std::string& text, const ReadOptions& options, const char* name = "in") {
    try {
        return keysAsText(readKeys(RawInput::memory(text, name), options));
    } catch (const AmbiguousInput& error) {
        QStringList readings;
        for (const Reading& each : error.readings)
            readings << QString::fromStdString(each.option + ' ' + each.value).trimmed() + ": " +
                            each.firstKeys.c_str();
        return "? " + readings.join(" / ");
    } catch (const InputError& error) {
        return QString("! ") + error.what();
    }
}

/// A table of names and keys, written in a dialect that the seed picks.
struct WrittenTable {
    explicit WrittenTable(u64 seed) : dice(seed) {
        const std::string delimiter = pick({",", ";", "\t", " ", " | ", ", "});
        const std::string end = pick({"\n", "\r\n", "\n\n"});
        const std::string unit = pick({"", "", "", "%", " ms"});
        const bool comma = !delimiter.starts_with(',') && roll(3) == 0;
        const bool quoted = roll(4) == 0;
        const bool keyFirst = roll(2) == 0;
        const bool fractions = roll(2) == 0;
        hasHeader = roll(4) > 0;
        const bool numbered = hasHeader && roll(3) == 0;
        const auto addRow = [&](const std::string& number, const std::string& name, const std::string& key) {
            const auto cell = [&](const std::string& value) { return quoted ? '"' + value + '"' : value; };
            text += (numbered ? cell(number) + delimiter : "") + cell(keyFirst ? key : name) + delimiter +
                    cell(keyFirst ? name : key) + end;
        };
        text = pick({"", "", "\uFEFF", "Marks of the class\n", "Spring term, 2024\n\n", "# made by a script\n"});
        if (hasHeader)
            addRow(pick({"", "id"}), "name", "score");
        for (u32 row = 0, rows = 2 + roll(roll(2) == 0 ? 4 : 300); row < rows; ++row) {
            std::string key =
                fmt::format("{}{}", static_cast<int>(roll(900)) - 99, fractions ? pick({".5", ".25", ""}) : "");
            keys += (row == 0 ? "" : " ") + QString::fromStdString(key);
            std::replace(key.begin(), key.end(), '.', comma ? ',' : '.');
            addRow(std::to_string(row), pick({"Ann", "Bob", "Zoë", "Mary Lou", "Max"}), key + unit);
        }
        if (roll(8) == 0)
            addRow("", "Total", "12345" + unit);
    }

    u32 roll(u32 bound) { return dice.below(bound, draws++); }
    std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[roll(choices.size())]; }

    Dice dice;
    u64 draws = 0;
    std::string text;
    QString keys;
    bool hasHeader = false;
};

} // namespace

class InputKindsTest : public QObject {
    Q_OBJECT

private slots:
    /// Each case is a text, its options and its verdict. An error has to hold the words after the "!".
    void whatPeopleGive() {
        const QJsonArray cases = QJsonDocument::fromJson(test::fileBytes(test::dataPath("input/kinds.json"))).array();
        QVERIFY(cases.size() > 100);
        for (const QJsonValue each : cases) {
            ReadOptions options;
            const QStringList words = each[1].toString().split(' ', Qt::SkipEmptyParts);
            for (int at = 0; at < words.size(); at += 2)
                options.set(words[at].toStdString(), words.value(at + 1).toStdString());
            const QString expected = each[2].toString();
            for (const char* end : {"\n", "\r\n"}) {
                const QString text = each[0].toString().remove('\r').replace('\n', end);
                const QString verdict = verdictOn(text.toStdString(), options);
                const bool holds = expected.startsWith('!')
                                       ? verdict.startsWith('!') && verdict.contains(expected.mid(2))
                                       : verdict == expected;
                QVERIFY2(holds, qPrintable(text + " gave " + verdict));
            }
        }
    }

    void aTableGivesItsKeysOrARefusalButNeverOtherKeys() {
        constexpr u32 tables = 1500;
        u32 read = 0;
        for (u32 seed = 0; seed < tables; ++seed) {
            const WrittenTable table(seed);
            const ReadOptions options{.column = table.hasHeader && seed % 2 == 0 ? "score" : ""};
            const QString verdict = verdictOn(table.text, options, seed % 3 == 0 ? "in.csv" : "in.txt");
            read += verdict == table.keys;
            QVERIFY2(verdict == table.keys || verdict.startsWith('!') || verdict.startsWith('?'),
                     qPrintable(table.text.c_str() + (" gave " + verdict)));
        }
        QVERIFY2(read > tables * 2 / 3, qPrintable(QString::number(read)));
    }

    void wordsAreInDictionaryOrder() {
        const std::vector<std::string> words = {"zebra", "Émile", "apple", "Eve", "Apple",
                                                "emil",  "apple", "b10",   "b2"};
        const Dataset data = keysOfWords(words);
        QCOMPARE(*data.words,
                 (std::vector<std::string>{"Apple", "apple", "b10", "b2", "emil", "Émile", "Eve", "zebra"}));
        QCOMPARE(keysAsText(data), "zebra|Émile|apple|Eve|Apple|emil|apple|b10|b2");
        const Dataset edited =
            withKey(keysOfWords(std::span(words).first(3)), 0, keysOfWords(std::span(words).last(1)));
        QCOMPARE(keysAsText(edited), "b2|Émile|apple");
        QVERIFY(edited.keys == KeyVector(std::vector<u32>{1, 2, 0}));
    }

    void otherEncodingsAreRefusedWithTheirLine() {
        QVERIFY(verdictOn("n,v\na,1\nK\xF6ln,2\n", {}).startsWith("! in, line 3: this text is not UTF-8; save"));
        QVERIFY(verdictOn("1\n\xC3", {}).startsWith("! in, line 2: this text is not UTF-8"));
    }
};

SORTSCOPE_TEST(InputKindsTest)

} // namespace sortscope

#include "kinds_test.moc"
