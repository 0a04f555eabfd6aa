#include "tests/support/harness.h"
#include "tests/support/programs.h"

#include <QTest>

namespace sortscope::test {

/// Each row is a kernel and some host code around 32 integers. `// fault` marks the lines that may be blamed.
class FaultsTest : public QObject {
    Q_OBJECT

    static QString programOf(const QString& kernel, const QString& host) {
        return "#include <cassert>\n#include <cooperative_groups.h>\n__global__ void k(int* a, int* b) {\nconst int t "
               "= threadIdx.x;\n" +
               kernel +
               "\n}\nint main() {\nint h[32];\nfor (int i = 0; i < 32; ++i) h[i] = i * 13 % 32;\nint *d_a, *d_b;\n"
               "cudaMalloc((void**)&d_a, sizeof h); cudaMalloc(&d_b, sizeof h);\ncudaMemcpy(d_a, h, sizeof h, "
               "cudaMemcpyHostToDevice);\n" +
               (host.isEmpty() ? "k<<<1, 32>>>(d_a, d_b);" : host) + "\n}\n";
    }

    static void addRow(const char* name, const char* kind, const char* says, const char* kernel,
                       const char* host = "") {
        QTest::newRow(name) << QString(kind) << QString(says) << programOf(kernel, host);
    }

    static void addColumns() {
        for (const char* column : {"kind", "says", "source"})
            QTest::addColumn<QString>(column);
    }

    static void compareWithRow(bool isError) {
        QFETCH(QString, kind);
        QFETCH(QString, says);
        QFETCH(QString, source);
        const ProgramReport report =
            runSource(source.toStdString(), {.seconds = says.contains("stopped after") ? 1.0 : 60.0})->report;
        const std::string all = describeFindings(report);
        QVERIFY2(report.findings.size() == !kind.isEmpty(), all.c_str());
        if (kind.isEmpty())
            return;
        const Finding& finding = report.findings.front();
        QVERIFY2(finding.name() == kind.toStdString() && finding.isError == isError, all.c_str());
        QVERIFY2(
            source.section('\n', finding.witness.line.number - 1, finding.witness.line.number - 1).endsWith("// fault"),
            all.c_str());
        QVERIFY2(QString::fromStdString(finding.message).contains(says), all.c_str());
    }

private slots:
    void namesEachFaultOnce_data() {
        addColumns();
        addRow("a tile is read too early", "race-in-block", "tile[",
               "__shared__ int tile[32];\ntile[t] = a[t]; // fault\nb[t] = tile[31 - t]; // fault");
        addRow(
            "a tile is overwritten too early", "race-in-block", "It matters",
            "__shared__ int s[32];\ns[t] = a[t];\n__syncthreads();\nb[t] = s[31 - t]; // fault\ns[t] = 99; // fault");
        addRow("volatile is no barrier", "race-in-block", "s[",
               "volatile __shared__ int s[32];\ns[t] = a[t]; // fault\nb[t] = s[t ^ 1]; // fault");
        addRow("a shuffle orders no memory", "race-in-block", "d_a[",
               "a[t] = 7 * t + 1; // fault\n__shfl_sync(~0u, t, 0);\nb[t] = a[t ^ 1]; // fault");
        addRow("half a warp is not all", "race-in-block", "d_a[",
               "a[t] = 100; // fault\n__syncwarp(t < 16 ? 0xffff : 0xffff0000);\nb[t] = a[t ^ 16]; // fault");
        addRow("a counter without atomics", "race-in-block", "atomicAdd", "a[0] += 1; // fault");
        addRow("atomics, read too early", "race-in-block", "d_a[0]",
               "atomicAdd(a, 1); // fault\nb[t] = a[0]; // fault");
        addRow("keys and values at once", "race-in-block", "d_a[",
               "b[t] = t;\n__syncthreads();\na[t] = a[t ^ 1] + 1; // fault\nb[t] = b[t ^ 1] + 1;");
        addRow("in a library's code", "race-in-block", "d_a[", "std::swap(a[t], a[(t + 1) % 32]); // fault");
        addRow("bytes of one word", "race-in-block", "d_a[0]",
               "if (t == 0) a[0] = -1; // fault\nif (t == 1) ((char*)a)[2] = 5; // fault");
        addRow("blocks wait for no barrier", "race-across-blocks", "It matters",
               "a[blockIdx.x] = 50; // fault\n__syncthreads();\nb[blockIdx.x] = a[1 - blockIdx.x]; // fault",
               "k<<<2, 1>>>(d_a, d_b);");
        addRow("a flag without a fence", "race-across-blocks", "d_b[0]",
               "if (blockIdx.x == 0) {\nb[0] = 5; // fault\natomicExch(a, 99);\n} else {\nwhile (atomicAdd(a, 0) != "
               "99) {}\nb[1] = b[0]; // fault\n}",
               "k<<<2, 1>>>(d_a, d_b);");
        addRow("two streams", "race-across-blocks", "another stream", "a[t] += 1; // fault",
               "cudaStream_t s, u; cudaStreamCreate(&s); cudaStreamCreate(&u);\nk<<<1, 32, 0, s>>>(d_a, d_b);\nk<<<1, "
               "32, 0, u>>>(d_a, d_b);");

        addRow("one past the end", "out-of-bounds", "d_a[32], but d_a has only 32 cells", "b[t] = a[t + 1]; // fault");
        addRow("before the start", "out-of-bounds", "d_a[-1]", "b[t] = a[t - 1]; // fault");
        addRow("an unsigned index wraps", "out-of-bounds", "unsigned index", "b[t] = a[threadIdx.x - 1]; // fault");
        addRow("far away", "out-of-bounds", "d_b[1000000000]", "b[t + 1000000000] = 1; // fault");
        addRow("a tile is too small", "out-of-bounds", "tile[16]",
               "__shared__ int tile[16];\ntile[t] = a[t]; // fault");
        addRow("dynamic memory in cells", "out-of-bounds", "counts bytes",
               "extern __shared__ int s[];\ns[t] = a[t]; // fault", "k<<<1, 32, 32>>>(d_a, d_b);");
        addRow("no dynamic memory", "out-of-bounds", "third number",
               "extern __shared__ int s[];\ns[t] = a[t]; // fault");
        addRow("a local array", "out-of-bounds", "own[8]",
               "int own[8];\nfor (int i = 0; i <= 8; ++i)\nown[i] = a[i]; // fault\nb[t] = own[t % 8];");
        addRow("a copy is too long", "out-of-bounds", "256 bytes of d_b", "", "cudaMemset(d_b, 0, 256); // fault");
        addRow("unwritten global memory", "uninitialised-read", "d_b[0]", "a[t] = b[t]; // fault");
        addRow("a copy counts cells", "uninitialised-read", "d_b[8]", "a[t] = b[t]; // fault",
               "cudaMemcpy(d_b, h, 32, cudaMemcpyHostToDevice);\nk<<<1, 32>>>(d_a, d_b);");
        addRow("another block's tile", "uninitialised-read", "tile[0]",
               "__shared__ int tile[32];\nif (blockIdx.x == 0 && t < 32) tile[t] = 1;\nif (t < 32 && blockIdx.x == 7) "
               "b[t] = tile[t]; // fault",
               "k<<<8, 1024>>>(d_a, d_b);");
        addRow("the wrong array is fetched", "uninitialised-read", "that the kernels write", "",
               "cudaMemcpy(h, d_b, sizeof h, cudaMemcpyDeviceToHost); // fault");
        addRow("freed too early", "use-after-free", "d_a, which was freed on line", "b[t] = a[t]; // fault",
               "cudaFree(d_a);\nint* again; cudaMalloc(&again, sizeof h);\nk<<<1, 32>>>(d_a, d_b);");
        addRow("freed twice", "use-after-free", "already freed", "", "cudaFree(d_a);\ncudaFree(d_a); // fault");
        addRow("copied after it is freed", "use-after-free", "d_a", "",
               "cudaFree(d_a);\ncudaMemcpy(h, d_a, sizeof h, cudaMemcpyDeviceToHost); // fault");

        addRow("a barrier in a branch", "divergent-barrier", "thread 16",
               "if (t < 16)\n__syncthreads(); // fault\n__syncthreads();");
        addRow(
            "a barrier in other rounds", "divergent-barrier", "another round",
            "for (int p = 0; p < 4; ++p)\nif (t % 2 == p % 2) {\na[t ^ 1] = a[t] + 1;\n__syncthreads(); // fault\n}");
        addRow(
            "a barrier by other calls", "divergent-barrier", "another call",
            "struct F { static void wait() { __syncthreads(); } }; // fault\nif (t < 16) F::wait(); else F::wait();");
        addRow("lanes of a mask stay away", "divergent-barrier", "mask",
               "if (t < 16)\n__syncwarp(); // fault\n__syncthreads();");
        addRow("too many threads", "invalid-launch", "1089 threads", "", "k<<<1, dim3(33, 33)>>>(d_a, // fault\nd_b);");
        addRow("no blocks", "invalid-launch", "0 blocks", "", "k<<<32 / 256, 256>>>(d_a, d_b); // fault");
        addRow("too much shared memory", "invalid-launch", "65536 bytes", "",
               "k<<<1, 32, 65536>>>(d_a, d_b); // fault");
        addRow("grid.sync() in a plain launch", "invalid-launch", "cudaLaunchCooperativeKernel",
               "cooperative_groups::this_grid().sync();", "k<<<2, 32>>>(d_a, d_b); // fault");
        addRow("what a refused launch left unwritten", "invalid-launch", "2048", "b[t] = a[t];",
               "k<<<1, 2048>>>(d_a, d_b); // fault\nk<<<1, 32>>>(d_b, d_a);");

        addRow("the host reads the device", "host-access", "d_a[3]", "", "printf(\"%d\", d_a[3]); // fault");
        addRow("the host frees the device", "host-access", "d_a", "", "free(d_a); // fault");
        addRow("a kernel gets a host pointer", "host-access", "the host's memory",
               "b[t] = a[t]; // fault\nb[t] += a[0];", "k<<<1, 32>>>(h, d_b);");
        addRow("a copy the wrong way round", "host-access", "destination comes first", "",
               "cudaMemcpy(d_a, h, sizeof h, cudaMemcpyDeviceToHost); // fault");
        addRow("managed memory, read too early", "host-access", "cudaDeviceSynchronize", "b[t] = a[t];",
               "int* m; cudaMallocManaged(&m, sizeof h);\nk<<<1, 32>>>(d_a, m);\nprintf(\"%d\", m[2]); // fault");

        addRow("a lock that nobody frees", "timeout", "never leaves", "while (atomicCAS(a, 7, 8) != 7) {} // fault");
        addRow("a counter that overflows", "timeout", "stopped after 1 s, in launch 1",
               "for (unsigned i = t; i >= 0; --i) b[t] = i; // fault");
        addRow("an endless loop of the host's", "timeout", "stopped after 1 s, in host code", "",
               "for (int size = 0; size < 32; size *= 2) {} // fault");
        addRow("endless output", "timeout", "32 MiB", "", "for (;;) printf(\"%1000000d\", 1); // fault");
        addRow("a division by zero", "crash", "divides by zero", "b[t] = 5 / a[t]; // fault");
        addRow("an assertion", "crash", "thread 3", "assert(t != 3); // fault");
        addRow("endless recursion", "crash", "stack is full",
               "struct R { static int f(int n) { return n < 0 ? 0 : 1 + f(n + 1); } }; // fault\nb[t] = R::f(t);");
        addRow("a misaligned vector", "crash", "misaligned", "if (t == 0) *(int4*)b = *(int4*)(a + 1); // fault");
        addRow("a null pointer", "crash", "null pointer", "", "int* p = nullptr;\n*p = 1; // fault");
        addRow("too much host memory", "crash", "4 GiB", "", "for (;;) memset(malloc(1 << 26), 1, 1 << 26); // fault");
        addRow("too much device memory", "crash", "1 GiB", "b[t] = a[t];",
               "cudaMalloc(&d_b, 1ULL << 40); // fault\nk<<<1, 32>>>(d_a, d_b);");
    }

    void namesEachFaultOnce() { compareWithRow(true); }

    void raisesNoAlarm_data() {
        addColumns();
        addRow("a flag that all set", "race-in-block", "no harm", "b[0] = 1; // fault");
        addRow("threads that leave early", "divergent-barrier", "12 of its threads",
               "if (t >= 20) return;\n__syncthreads(); // fault");
        addRow("__syncwarp", "", "", "a[t] = 100;\n__syncwarp();\nb[t] = a[t ^ 16];");
        addRow("from half to half", "", "",
               "if (t == 0) a[0] = 100;\nif (t < 2) __syncwarp(3);\nif (t == 1 || t == 2) __syncwarp(6);\nif (t == 2) "
               "b[0] = a[0];");
        addRow("a barrier after loops of any length", "", "",
               "for (int p = 0; p < 3; ++p) {\nfor (int i = 0; i < t; ++i) b[t] = i;\n__syncthreads();\n}");
        addRow("a large static array", "", "", "__shared__ int s[32];\ns[t] = a[t];",
               "static int large[1 << 25];\nlarge[h[1] << 20] = 1;\nk<<<1, 32>>>(d_a, d_b);\n_Exit(0);");
        addRow("neighbouring bytes", "", "", "((char*)a)[t] = t + 100;");
        addRow("a struct with padding", "", "",
               "struct P { char c; int i; };\n__shared__ P ps[32];\nps[t].c = 1; ps[t].i = t;\nP own = ps[t];\nb[t] = "
               "own.i;");
        addRow("a search that ends", "", "",
               "int low = 0, high = 32;\nwhile (low < high) { int m = (low + high) / 2; if (a[m] < t) low = m + 1; "
               "else high = m; }\nb[t] = low;");
        addRow("a loop that only memory moves", "", "", "while (a[t] < 100) a[t] += 7;");
        addRow("large shared memory on request", "", "", "extern __shared__ int s[];\ns[16000 + t] = 1;",
               "cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);\nk<<<1, 32, 65536>>>(d_a, "
               "d_b);");
        addRow(
            "more allocations than places", "", "", "b[t] = a[t];",
            "for (int i = 0; i < 40000; ++i) { cudaFree(d_b); cudaMalloc(&d_b, sizeof h); }\nk<<<1, 32>>>(d_a, d_b);");
    }

    void raisesNoAlarm() { compareWithRow(false); }

    void keepsTwoCausesApart() {
        const ProgramReport report =
            runSource(programOf("__shared__ int s[32];\nb[t + 1] = s[t];\na[0] += 1;", "").toStdString())->report;
        std::vector<FindingKind> kinds;
        std::ranges::transform(report.findings, std::back_inserter(kinds), &Finding::kind);
        QVERIFY2(
            (kinds == std::vector{FindingKind::UninitialisedRead, FindingKind::RaceInBlock, FindingKind::OutOfBounds}),
            describeFindings(report).c_str());
    }

    void keepsWhatCameBeforeTheEnd() {
        const auto recording = runSource(
            programOf("b[t] = a[t];", "k<<<1, 32>>>(d_a, d_b);\nprintf(\"so far\");\nabort();").toStdString());
        QCOMPARE(recording->report.output, "so far");
        QVERIFY(!recording->report.exitStatus);
        QCOMPARE(recording->capture->launches.at(0).accesses.size(), 64U);
        QCOMPARE(recording->capture->launches.at(0).changes.at(0).bytes,
                 recording->capture->transfers.at(0).stretch.bytes);
    }
};

SORTSCOPE_TEST(FaultsTest)

} // namespace sortscope::test

#include "faults_test.moc"
