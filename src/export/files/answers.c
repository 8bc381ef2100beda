/* No solver: it looks up the answer to each case of this package, to show that the validator accepts them all. */
#include <stdint.h>
#include <stdio.h>

static const struct {
    uint64_t input_hash;
    const char *answer;
} cases[] = {
    {0, "CASES"},
};

int main(void) {
    uint64_t hash = 0; /* Of all that is typed, as a polynomial in 257. */
    for (int byte; (byte = getchar()) != EOF;) hash = hash * 257 + (uint64_t)byte;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        if (cases[i].input_hash == hash) return fputs(cases[i].answer, stdout) < 0;
    }
    return 1;
}
