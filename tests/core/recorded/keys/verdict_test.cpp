#include "tests/support/harness.h"
#include "tests/support/programs.h"

#include <QTest>

namespace sortscope::test {

/// Each row is the body of a main() that has these kernels, and 24 keys in `h`.
class VerdictTest : public QObject {
    Q_OBJECT

    static std::string programOf(const QString& host) {
        return R"(
template <class T> __device__ void exchange(T& a, T& b) { const T held = a; a = b; b = held; }
template <class T> __global__ void phase(T* a, int n, int odd, bool down = false, int* values = nullptr) {
    const int i = 2 * threadIdx.x + odd;
    if (i + 1 < n && (down ? a[i] < a[i + 1] : a[i + 1] < a[i])) {
        exchange(a[i], a[i + 1]);
        if (values) exchange(values[i], values[i + 1]);
    }
}
template <class T> void sortAll(T* a, int n, bool down = false, int* values = nullptr) {
    for (int p = 0; p < n; ++p) phase<<<1, 32>>>(a, n, p % 2, down, values);
}
struct Pair { int id; float key; __device__ bool operator<(const Pair& other) const { return key < other.key; } };
__global__ void rank(const int* a, int* to, int n, int writes) {
    int r = 0;
    for (int j = 0; j < n; ++j) r += a[j] < a[threadIdx.x] || (a[j] == a[threadIdx.x] && j < threadIdx.x);
    if (writes == 0) to[r] = a[threadIdx.x]; else if (writes == 1) to[r] = threadIdx.x; else to[threadIdx.x] = r;
}
__global__ void generate(int* a) { a[threadIdx.x] = threadIdx.x * 7919 % 101; }
__global__ void overwrite(int* a, int n) { for (int i = 1; i < n; ++i) if (a[i] < a[i - 1]) { a[i] = a[i - 1]; a[i - 1] = a[i]; } }
__global__ void byBits(const int* a, int* to, int n, unsigned mask) {
    int r = 0;
    for (int j = 0; j < n; ++j) r += (a[j] & mask) < (a[threadIdx.x] & mask) || ((a[j] & mask) == (a[threadIdx.x] & mask) && j < threadIdx.x);
    to[r] = a[threadIdx.x];
}
template <class T> T* up(const T* h, int n) { T* d; cudaMalloc(&d, 32 * sizeof(T)); cudaMemcpy(d, h, n * sizeof(T), cudaMemcpyHostToDevice); return d; }
template <class T> void down(T* h, const T* d, int n) { cudaMemcpy(h, d, n * sizeof(T), cudaMemcpyDeviceToHost); }
int main() {
    const int n = 24;
    int h[32], *d_keys, *d_out;
    for (int i = 0; i < 32; ++i) h[i] = i < n ? i * 37 % 19 * 7 % 23 - 5 : INT_MAX;
    cudaMalloc(&d_keys, sizeof h); cudaMalloc(&d_out, sizeof h);
    const auto send = [&](int count) { cudaMemcpy(d_keys, h, count * sizeof(int), cudaMemcpyHostToDevice); };
)" + host.toStdString() +
               "\n}\n";
    }

    static QString summaryOf(const ProgramRecording& recording) {
        QStringList parts;
        for (const CapturedSort& sort : recording.sorts)
            parts +=
                QString("%1 %2 in %3%4%5%6")
                    .arg(sort.n())
                    .arg(keyTypeName(sort.field.type).data(), recording.report.arrayNames[sort.input.array].c_str(),
                         sort.descending ? ", descending" : "", sort.sortsIndices ? ", by indices" : "",
                         sort.result ? "" : ", no result");
        return parts.join("; ");
    }

private slots:
    void findsTheKeys_data() {
        QTest::addColumn<QString>("found");
        QTest::addColumn<QString>("host");
        const auto add = [](const char* name, const char* found, const char* host) {
            QTest::newRow(name) << QString(found) << QString(host);
        };
        add("in place", "24 int32 in d_keys", "send(n); sortAll(d_keys, n); down(h, d_keys, n);");
        add("descending", "24 int32 in d_keys, descending", "send(n); sortAll(d_keys, n, true); down(h, d_keys, n);");
        add("into another array", "24 int32 in d_keys",
            "send(n); rank<<<1, n>>>(d_keys, d_out, n, 0); down(h, d_out, n); down(h, d_keys, n);");
        add("padded", "24 int32 in d_keys", "send(32); sortAll(d_keys, 32); down(h, d_keys, 32);");
        add("padded with any large number", "24 int32 in d_keys",
            "for (int i = n; i < 32; ++i) h[i] = 999; send(32); sortAll(d_keys, 32); down(h, d_keys, n);");
        add("padded with zeros, which come first", "24 int32 in d_keys",
            "for (int i = 0; i < 32; ++i) h[i] = i < n ? h[i] + 9 : 0; send(32); sortAll(d_keys, 32); down(h, d_keys + "
            "8, n);");
        add("only the median is fetched", "24 int32 in d_keys",
            "send(n); sortAll(d_keys, n); down(h, d_keys + 12, 1);");
        add("with values", "24 int32 in d_keys",
            "int v[n]; for (int i = 0; i < n; ++i) v[i] = i; int* d_v = up(v, n); send(n); sortAll(d_keys, n, false, "
            "d_v); down(h, d_keys, n); down(v, d_v, n);");
        add("indices", "24 int32 in d_keys, by indices",
            "send(n); rank<<<1, n>>>(d_keys, d_out, n, 1); down(h, d_out, n);");
        add("ranks", "24 int32 in d_keys, no result",
            "send(n); rank<<<1, n>>>(d_keys, d_out, n, 2); down(h, d_out, n);");
        add("structs", "24 float32 in a",
            "Pair p[n]; for (int i = 0; i < n; ++i) p[i] = {i, h[i] * 0.5f}; up(p, n); Pair* d = up(p, n); sortAll(d, "
            "n); down(p, d, n);");
        add("doubles with a NaN and both zeros", "24 float64 in d",
            "double r[n]; for (int i = 0; i < n; ++i) r[i] = h[i]; r[0] = -0.0; r[n - 1] = NAN; double* d = up(r, n); "
            "sortAll(d, n); down(r, d, n);");
        add("bytes", "24 uint8 in d",
            "unsigned char c[n]; for (int i = 0; i < n; ++i) c[i] = h[i]; auto* d = up(c, n); sortAll(d, n); down(c, "
            "d, n);");
        add("managed", "24 uint64 in m",
            "size_t* m; cudaMallocManaged((void**)&m, n * 8); for (int i = 0; i < n; ++i) m[i] = h[i]; sortAll(m, n); "
            "cudaDeviceSynchronize();");
        add("made by a kernel", "24 int32 in d_keys",
            "generate<<<1, n>>>(d_keys); down(h, d_keys, n); sortAll(d_keys, n); down(h, d_keys, n);");
        add("fetched and sent after every pass", "24 int32 in d_keys",
            "for (int p = 0; p < n; ++p) { send(n); phase<<<1, 32>>>(d_keys, n, p % 2); down(h, d_keys, n); }");
        add("already sorted", "24 int32 in d_keys",
            "for (int i = 0; i < n; ++i) h[i] = i; send(n); sortAll(d_keys, n); down(h, d_keys, n);");
        add("one key", "1 int32 in d_keys", "send(1); sortAll(d_keys, 1); down(h, d_keys, 1);");
        add("several sizes", "8 int32 in d_keys; 16 int32 in d_keys; 24 int32 in d_keys",
            "int r[n]; for (int m = 8; m <= n; m += 8) { send(m); sortAll(d_keys, m); down(r, d_keys, m); }");
        add("timed twice", "24 int32 in d_keys; 24 int32 in d_keys",
            "int r[n]; for (int i = 0; i < 2; ++i) { send(n); sortAll(d_keys, n); down(r, d_keys, n); }");
        add("two arrays in one allocation", "16 int32 in d_keys",
            "send(32); rank<<<1, 16>>>(d_keys, d_keys + 16, 16, 0); down(h, d_keys, 32);");
        add("again in a new array", "24 int32 in d_keys; 24 int32 in d_out",
            "int r[n]; send(n); sortAll(d_keys, n); down(r, d_keys, n);\ncudaMemcpy(d_out, h, sizeof r, "
            "cudaMemcpyHostToDevice); sortAll(d_out, n); down(r, d_out, n);");
        add("shuffled anew", "24 int32 in d_keys; 24 int32 in d_keys",
            "for (int i = 0; i < 2; ++i) { send(n); sortAll(d_keys, n); down(h, d_keys, n); std::swap(h[0], h[n - 1]); "
            "}");
        add("a batch", "24 int32 in d_keys",
            "send(n); for (int batch = 0; batch < 3; ++batch) sortAll(d_keys + 8 * batch, 8); down(h, d_keys, n);");
        add("finished on the host", "24 int32 in d_keys",
            "send(n); sortAll(d_keys, 12); sortAll(d_keys + 12, 12); down(h, d_keys, n); for (int i = 0, j = 12; i < "
            "12 || j < n;) printf(\"%d, \", j == n || (i < 12 && h[i] < h[j]) ? h[i++] : h[j++]);");
    }

    void findsTheKeys() {
        QFETCH(QString, found);
        QFETCH(QString, host);
        const auto recording = runSource(programOf(host));
        QVERIFY2(recording->report.findings.empty(), describeFindings(recording->report).c_str());
        QCOMPARE(summaryOf(*recording), found);
    }

    void pointsToTheCause_data() {
        for (const char* column : {"kind", "says", "host"})
            QTest::addColumn<QString>(column);
        const auto add = [](const char* name, const char* kind, const char* says, const char* host) {
            QTest::newRow(name) << QString(kind) << QString(says) << QString(host);
        };
        add("too few passes", "unsorted", "out of order",
            "send(n); for (int p = 0; p < 9; ++p) phase<<<1, 32>>>(d_keys, n, p % 2); down(h, d_keys, n);");
        add("too few threads", "unsorted", "no thread touches d_keys[17] to d_keys[23]",
            "send(n); for (int p = 0; p < n; ++p) phase<<<1, 8>>>(d_keys, n, p % 2); down(h, d_keys, n);");
        add("the last key is left out", "unsorted", "no thread touches d_keys[23].",
            "send(n); sortAll(d_keys, n - 1); down(h, d_keys, n);");
        add("no merge", "unsorted", "2 sorted runs of 12",
            "send(n); sortAll(d_keys, 12); sortAll(d_keys + 12, 12); down(h, d_keys, n);");
        add("the wrong buffer", "unsorted", "keys are in d_out",
            "send(n); rank<<<1, n>>>(d_keys, d_out, n, 0); down(h, d_keys, n);");
        add("too few bits", "unsorted", "lowest 3 bits",
            "send(n); byBits<<<1, n>>>(d_keys, d_out, n, 7); down(h, d_out, n);");
        add("the sign bit", "unsorted", "negative numbers come last",
            "send(n); byBits<<<1, n>>>(d_keys, d_out, n, ~0u); down(h, d_out, n);");
        add("a size in keys", "unsorted", "only 6 of its 24",
            "send(n); sortAll(d_keys, n); cudaMemcpy(h, d_keys, n, cudaMemcpyDeviceToHost);");
        add("only the second sort", "unsorted", "no thread touches",
            "int r[n]; for (int m : {8, n}) { send(m); sortAll(d_keys, 8); down(r, d_keys, m); }");
        add("only the second, in a new array", "unsorted", "no thread touches",
            "int r[n]; for (int m : {8, n}) { int* d = up(h, m); sortAll(d, 8); down(r, d, m); }");
        add("a swap without a temporary", "lost-key", "once too often",
            "send(n); overwrite<<<1, 1>>>(d_keys, n); down(h, d_keys, n);");
        add("a cleared array is fetched", "lost-key", "d_out lacks",
            "cudaMemset(d_out, 0, sizeof h); send(n); sortAll(d_keys, n); down(h, d_out, n);");
        add("a key is not written", "lost-key", "no thread writes",
            "send(n); rank<<<1, n - 1>>>(d_keys, d_out, n, 0); down(h, d_out, n);");
        add("the padding comes first", "lost-key", "where the padding goes",
            "send(32); sortAll(d_keys, 32, true); down(h, d_keys, n);");
    }

    void pointsToTheCause() {
        QFETCH(QString, kind);
        QFETCH(QString, says);
        QFETCH(QString, host);
        const ProgramReport report = runSource(programOf(host))->report;
        QVERIFY2(report.findings.size() == 1 && report.findings[0].name() == kind.toStdString() &&
                     report.findings[0].witness.line.isKnown() &&
                     QString::fromStdString(report.findings[0].message).contains(says),
                 describeFindings(report).c_str());
    }

    void takesCorrections() {
        const auto capture =
            runSource(programOf("send(n); byBits<<<1, n>>>(d_keys, d_out, n, ~0u); down(h, d_out, n);"))->capture;
        const ProgramRecording asUnsigned(capture, {.type = KeyType::UInt32, .names = {{"d_keys", "input"}}});
        QCOMPARE(summaryOf(asUnsigned), "24 uint32 in input");
        QVERIFY(asUnsigned.report.findings.empty());
        QVERIFY(ProgramRecording(capture, {.hasNoKeys = true}).sorts.empty());
        QVERIFY_THROWS_EXCEPTION(InputError, ProgramRecording(capture, {.array = "missing"}));
        QVERIFY_THROWS_EXCEPTION(InputError, ProgramRecording(capture, {.sort = 2}));
    }
};

SORTSCOPE_TEST(VerdictTest)

} // namespace sortscope::test

#include "verdict_test.moc"
