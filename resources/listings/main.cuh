#ifdef words
// Kernels sort numbers, so each key is the place of its word in this list.
const char* words[] = {
    @words@
};

#endif
// The input: @name@.
#ifdef empty
const int N = 0;
Key input[1]; // C has no empty arrays.
#else
Key input[] = {
    @keys@
};
const int N = sizeof input / sizeof input[0];
#endif

int main() {
    sortKeys(input, N);
    for (int i = 0; i < N; ++i)
#ifdef words
        printf("%s%s", i > 0 ? " " : "", words[input[i]]);
#else
        printf("%s@format@", i > 0 ? " " : "", input[i]);
#endif
    printf("\n");
    return 0;
}
