#include "core/files/input/read.h"
#include "core/keys/bytes.h"
#include "core/keys/generate.h"
#include "tests/support/harness.h"

#include <QDir>
#include <QTest>

namespace sortscope {
namespace {

/// "int32: 3 1 2", with each label after its key.
QString describeKeys(const Dataset& data) {
    std::string text = std::string(keyTypeName(data.type())) + ':';
    for (u32 origin = 0; origin < data.size(); ++origin)
        text += ' ' + data.text(origin) + (data.labels.empty() ? "" : '=' + data.labels[origin]);
    return QString::fromStdString(text);
}

/// The keys, or the error.
QString outcomeOf(const RawInput& source, const ReadOptions& options = {}) {
    try {
        return describeKeys(readKeys(source, options));
    } catch (const InputError& error) {
        return error.what();
    }
}

RawInput sampleFile(const QString& name) {
    return RawInput::file(test::dataPath(name).toStdString());
}

struct ReadCase {
    std::string text;
    const char* expected;
    ReadOptions options;
    const char* name = "in";
};

void expectKeys(std::initializer_list<ReadCase> cases) {
    for (const ReadCase& each : cases) {
        const QString outcome = outcomeOf(RawInput::memory(each.text, each.name), each.options);
        if (outcome != each.expected)
            QTest::qFail((each.text + " gave " + outcome.toStdString()).c_str(), __FILE__, __LINE__);
    }
}

void expectErrors(std::initializer_list<ReadCase> cases) {
    for (const ReadCase& each : cases) {
        const QString outcome = outcomeOf(RawInput::memory(each.text, each.name), each.options);
        if (!outcome.startsWith(each.name) || !outcome.contains(each.expected))
            QTest::qFail((each.text + " gave " + outcome.toStdString()).c_str(), __FILE__, __LINE__);
    }
}

std::string npyFile(const std::string& dictionary, const std::string& payload) {
    return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(dictionary.size()) + '\0' + dictionary + payload;
}

} // namespace

class ReadTest : public QObject {
    Q_OBJECT

private slots:
    void listsAsPeopleTypeThem() {
        for (const char* text : {"3 1 2",
                                 "3,1,2",
                                 " 3, 1, 2,\n",
                                 "3\n1\n2\n",
                                 "3\r\n\r\n1\r\n2",
                                 "3\r1\r2",
                                 "3;1;2",
                                 "3\t1\t2",
                                 "3 1\n2",
                                 "[3, 1, 2]",
                                 "{3,1,2,}",
                                 "(3, 1, 2)",
                                 "[3 1 2]",
                                 "[[3, 1, 2]]",
                                 "[[3],\n [1],\n [2]]",
                                 "c(3, 1, 2)",
                                 R"(["3", "1", "2"])",
                                 "array([3, 1, 2], dtype=int16)",
                                 "tensor([3, 1, 2], device='cuda:0')",
                                 "[np.int64(3), np.int64(1), np.int64(2)]",
                                 "int keys[3] = {3, 1, 2};",
                                 "std::vector<int> v{3u, 1L, 2};",
                                 "x = [\n  3,\n  1,\n  2\n]",
                                 "+3 0x1 002",
                                 "3, 1,\n2",
                                 "3,1,2,,,\n,,,\n",
                                 "\uFEFF3 1 2",
                                 "3,\u00A01,\u00A02",
                                 "keys\n3 1 2",
                                 "My keys\n3,1,2",
                                 "Keys 2024\n3 1 2",
                                 "\"3\"\n\"1\"\n\"2\"\n",
                                 "3\n,1\n,2"})
            expectKeys({{text, "int32: 3 1 2"}});
        expectKeys({{"", "int32:"},
                    {" \n\n", "int32:"},
                    {"[]", "int32:"},
                    {"1,5", "int32: 1 5"},
                    {"1 2\n3 4", "int32: 1 2 3 4", {.list = true}},
                    {"[1,5\n2,5]", "int32: 1 5 2 5"},
                    {"1,5; 2,25; 3", "float64: 1.5 2.25 3"},
                    {"1,5\n2,25", "float64: 1.5 2.25", {.decimalMark = ','}},
                    {"1,000, 2,000", "int32: 1000 2000", {.decimalMark = '.'}}});
    }

    void spellingsAndTypes() {
        expectKeys({{"\u22123 \u20134 -0x10", "int32: -3 -4 -16"},
                    {"2147483647 -2147483648", "int32: 2147483647 -2147483648"},
                    {"1 2147483648", "int64: 1 2147483648"},
                    {"9007199254740993 -9223372036854775808", "int64: 9007199254740993 -9223372036854775808"},
                    {"1 18446744073709551615", "uint64: 1 18446744073709551615"},
                    {"1 3.0", "float64: 1 3"},
                    {"1e3 1.5E\u22122 .5 2. 1.5f 0x1.8p1", "float64: 1000 0.015 0.5 2 1.5 3"},
                    {"nan -NaN inf -Infinity \u221E", "float64: nan nan inf -inf inf"},
                    {"0.0 -0.0 5e-324 1e22 100000", "float64: 0 -0 5e-324 1e+22 100000"},
                    {"100000000000000000000 -1", "float64: 1e+20 -1"},
                    {"3.0 1e2 -0 2.50e1", "uint8: 3 100 0 25", {KeyType::UInt8}},
                    {"9007199254740993.0", "int64: 9007199254740993", {KeyType::Int64}},
                    // Rounding through a double would give 1.
                    {"1.00000005960464477539062500001", "float32: 1.0000001", {KeyType::Float32}}});
    }

    void badListsNameTheTokenAndItsPlace() {
        expectErrors({{"1 x 3", "line 1, column 3: \"x\" is not a number"},
                      {"1\r\n2\r\n  \u22123 4y", "line 3, column 6: \"4y\""},
                      {"1 x 3\n4 5 6", "line 1, column 3: \"x\""},
                      {"x 2 3\n4 5 6", "line 1, column 1: \"x\""},
                      {"1 2 x\n4 5", "\"x\""},
                      {"x 5\n8 1 2", "\"x\""},
                      {"1 x\n3", "\"x\""},
                      {"1,x\n3", "\"x\""},
                      {"1 2 x\n4\n5\n6", "\"x\""},
                      {"1O\n2\n3", "\"1O\""},
                      {"N/A\n2\n3", "\"N/A\""},
                      {"--1 2", "\"--1\""},
                      {"1,,3", "column 3: a key is missing"},
                      {"[1, 2", "does not close"},
                      {"[1, null]", "\"null\""},
                      {"[0 1 ... 8 9]", "leaves keys out"},
                      {"[[1 2]\n [3 4]]", "one flat list"},
                      {"1,5\n2\n3,25", "--decimal comma"},
                      {"1,000 2,000", "may be one number or several"},
                      {"255 256", "column 5: \"256\" is out of range for uint8 (0 to 255)", {KeyType::UInt8}},
                      {"-1", "out of range", {KeyType::UInt64}},
                      {"1.5", "not a whole number", {KeyType::Int32}},
                      {"1.00000000000000000001", "not a whole number", {KeyType::Int32}},
                      {"1e39", "out of range", {KeyType::Float32}},
                      {"1e999", "out of range"},
                      {"1e-999", "out of range"},
                      {"0.5 9007199254740993", "\"9007199254740993\" would be rounded"},
                      {"-1 18446744073709551615", "would be rounded"},
                      {"18446744073709551617", "would be rounded"}});
    }

    void everySampleHoldsTheSameKeys() {
        const QStringList names = QDir(test::dataPath("keys")).entryList(QDir::Files);
        QVERIFY(names.size() >= 8);
        for (const QString& name : names) {
            const RawInput source = sampleFile("keys/" + name);
            const bool table = previewTable(source).has_value();
            QCOMPARE(name + outcomeOf(source, {.column = table ? "rain" : ""}),
                     name + "float64: 763.5 2250.25 6 24.7 1134");
            if (table) {
                QCOMPARE(outcomeOf(source, {.column = "3", .labelColumn = "CITY"}),
                         "int32: 113=Oslo 195=Bergen, west 2=Lima 14=Cairo 128=Zürich");
            }
        }
    }

    void tablesAsSpreadsheetsSaveThem() {
        for (const char* text : {"name,score\nAnn,3\nBob,1.5",
                                 "score,name\n3,Ann\n1.5,Bob",
                                 "Ann,3\nBob,1.5",
                                 "Ann 3\nBob 1.5",
                                 "name\tscore\nAnn Lee\t3\nBob\t1,5",
                                 "name;score\nAnn;3\nBob;1,5",
                                 "name|score\nAnn|3\nBob|1.5",
                                 "sep=;\nname;score\nAnn;3\nBob;1,5",
                                 "Marks\nname,score\nAnn,3\n\n,\nBob,1.5\n\n",
                                 "Marks,\n,\nscore,name\n3,Ann\n1.5,Bob",
                                 ",name,score,\n,Ann,3,\n,Bob,1.5,",
                                 "name , score\nAnn , 3\nBob , 1.5",
                                 "name,score\n\"Ann\n\"\"A\"\", Lee\",\"3\"\nBob,\"1,5\"",
                                 "name,score\n\"Ann,3\nBob,1.5",
                                 "name,tags,score\nAnn,a;b,3\nBob,c;d,1.5",
                                 "day,score\n2024-01-01,3\n2024-01-02,1.5",
                                 "score\n3\n1,5",
                                 "Marks for 2024\nscore\n3\n1.5",
                                 "Marks\n\nscore\n3\n1.5",
                                 "# name score\n3\n1.5",
                                 "name score\nAnn 3\nBob 1.5"})
            expectKeys({{text, "float64: 3 1.5"}});
        expectKeys({{"a,b\n1,2\n3,4", "int32: 2 4", {.column = " B"}},
                    {"1,2\n3,4", "int32: 2 4", {.column = "2"}},
                    {"1 2\n3 4", "int32: 1 3", {.column = "1"}},
                    {"a,b\n1,2\n3,4", "int32: 2=1 4=3", {.labelColumn = "a"}},
                    {"id,2023,2024\n1,5,6\n2,7,8", "int32: 6 8", {.column = "2024"}},
                    {"Year,2024\n\nname,score\nAnn,3\nBob,4", "int32: 3 4", {.column = "score"}},
                    {"Marks\nscore\n3\n4", "int32: 3 4", {.column = "score"}},
                    {"Größe,x\n3,1\n4,1", "int32: 3 4", {.column = "GRÖßE"}},
                    {"a;b\nx;1,234\ny;2", "float64: 1.234 2"},
                    {"a;b\nx;1\u202F234,5\ny;2", "float64: 1234.5 2"},
                    {"a,b\nx,\"1,234,567\"\ny,\"2,000\"", "int32: 1234567 2000"},
                    {"a,b\nx,\"1,234\"\ny,2", "int32: 1234 2", {.decimalMark = '.'}}});
    }

    void noRowIsDroppedAndNothingGuessed() {
        expectErrors({{"name,score\nAnn,x\nBob,3\nCy,4", "line 2, column 5: \"x\""},
                      {"score\nx\n3\n4", "line 2, column 1: \"x\""},
                      {"name,score\nAnn,\nBob,3", "line 2, column 5: this row has no key"},
                      {"Ann,\nBob,3\nCy,4", "has no key"},
                      {"name,score\nAnn,1,5\nBob,3\nCy,4", "line 2, column 7: the row \"Ann,1,5\" ends in column 3"},
                      {"name,score\nAnn,3\nBob,4\nTotal,7", "looks like a sum"},
                      {"id,price\n1,$5\n2,$6", "--column price"},
                      {"a,b\n1,2\n3,4", "2 columns could be the keys"},
                      {"1,2,3\n4,5,6", "--list"},
                      {"1\t2\n3\n5\t6", "--column 2"},
                      {"1,2,3\n4,5\n7,8,9", "--column 3", {}, "in.csv"},
                      {"id,2023,2024\n1,5,6\n2,7,8", "may belong to a header", {.column = "2"}},
                      {"a,b\n1,2", "no column \"c\"; the columns are 1 \"a\", 2 \"b\"", {.column = "c"}},
                      {"name,score\n", "may belong to a header", {}, "in.csv"},
                      {"0\n30\n10\n20\n", "--lines", {}, "in.csv"},
                      {"a,b\n1,2", "no column \"3\"", {.column = "3"}},
                      {"a,A\n1,2", "share a name", {.column = "a"}},
                      {"[1, 2]", "no columns", {.column = "2"}},
                      {"a,b\nx,\"1,234\"\ny,2", "may be a fraction"},
                      {"a;b\nx;1.234\ny;2", "may be a fraction"},
                      {"a;b\nx;1,5\ny;2.5", "\"2.5\" is not a number where the decimal mark is \",\""},
                      {"amount\n1 234\n2 345", "1234 2345"},
                      {"a,b\nZ\xFCrich,2", "not UTF-8", {.labelColumn = "a"}}});
    }

    void previewShowsTheHeaderAndTheFirstRows() {
        const TablePreview preview =
            previewTable(sampleFile("keys/rain_semicolons.csv"), {}, 2).value_or(TablePreview());
        QCOMPARE(preview.columns.size(), 3U);
        QCOMPARE(preview.columns[1].name, "Rain");
        QVERIFY(!preview.columns[0].numeric() && preview.columns[1].numeric());
        QVERIFY(preview.rows ==
                (std::vector<std::vector<std::string>>{{"Oslo", "763,5", "113"}, {"Bergen, west", "2.250,25", "195"}}));
    }

    void numpyFiles() {
        const RawInput wide = sampleFile("npy/big_endian_int64.npy");
        QCOMPARE(outcomeOf(wide), "int64: 9007199254740993 -1 9007199254740992");
        QVERIFY(outcomeOf(wide, {KeyType::Float64}).contains("at index 0"));
        QCOMPARE(outcomeOf(sampleFile("npy/half.npy")), "float32: 1.5 -0.25 inf");
        const RawInput table = sampleFile("npy/fortran_3x2.npy");
        QCOMPARE(outcomeOf(table, {KeyType::Int8, "2", "1"}), "int8: 50=5 30=3 80=8");
        QVERIFY(outcomeOf(table).contains("3 by 2"));
        const auto header = [](const char* type, const char* shape) {
            return std::string("{'descr': '") + type + "', 'fortran_order': False, 'shape': (" + shape + "), }";
        };
        expectKeys({{npyFile(header("<i2", "0,"), ""), "int16:"}});
        expectErrors({{npyFile(header("<i8", "1000000000000,"), "12345678"), "claims 1000000000000 values"},
                      {npyFile(header("<i8", "4294967296, 4294967296"), ""), "limit"},
                      {npyFile(header("|u1", "1,"), "12"), "2 bytes follow"},
                      {npyFile(header("<c8", "1,"), "12345678"), "\"<c8\""},
                      {npyFile(header("|u1", "1, 1, 1"), "1"), "3 dimensions"},
                      {npyFile(header("|u1", "1,"), "1").substr(0, 30), "header claims"}});
    }

    void rawBinary() {
        const std::string bytes("\x01\x00\xFF\xFF\x00\x02", 6);
        expectKeys(
            {{bytes, "int16: 1 -1 512", {KeyType::Int16}}, {"1 2", "uint8: 49 32 50", {KeyType::UInt8}, "in.bin"}});
        expectErrors(
            {{bytes, "--type"}, {bytes, "6 bytes", {KeyType::Int32}}, {bytes, "workbook", {KeyType::Int8}, "in.xlsx"}});
    }

    void everyTypeReadsBackFromItsText() {
        for (const KeyType type : keyTypes()) {
            const Dataset data = generate("random", 70'000, type, 5);
            std::string text;
            for (u32 origin = 0; origin < data.size(); ++origin)
                text += data.text(origin) + (origin % 7 == 6 ? "\n" : " ");
            QVERIFY(bytesOf(readKeys(RawInput::memory(text, "in"), {.type = type, .list = true}).keys) ==
                    bytesOf(data.keys));
        }
    }

    void aLateTokenStillDecidesTheType() {
        std::string text;
        for (int line = 0; line < 100'000; ++line)
            text += "7\n";
        const Dataset data = readKeys(RawInput::memory(text + "0.5", "in"));
        QCOMPARE(data.size(), 100'001U);
        QCOMPARE(data.text(0) + data.text(100'000), "70.5");
        expectErrors({{text + "x\ny", "line 100001, column 1: \"x\""}});
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 readKeys(RawInput::memory(text, "in"), {}, Progress([](u64, u64) { return false; })));
    }
};

SORTSCOPE_TEST(ReadTest)

} // namespace sortscope

#include "read_test.moc"
