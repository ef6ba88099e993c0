// goto, switch, break and continue in every arrangement.
#include <stdio.h>

static int cleanup(int fail_at) {
    int trace = 0;
    if (fail_at == 0) goto none;
    int first = 1;
    if (fail_at == 1) goto one;
    int second = 20;
    if (fail_at == 2) goto two;
    trace += 4000;
two:
    trace += second;
one:
    trace += first;
none:
    return trace;
}

static int machine(const char *text) {
    int score = 0;
start:
    if (!*text) goto done;
    if (*text++ == 'a') goto seen_a;
    goto start;
seen_b:
    score += 10;
    if (*text == 'b') { text++; goto seen_b; }
    goto start;
seen_a:
    score++;
    if (*text == 'b') { text++; goto seen_b; }
    goto start;
done:
    return score;
}

static int crossing_loops(void) {
    int i = 0, j = 0, trace = 0;
first:
    trace = trace * 3 + 1;
second:
    trace = trace * 3 + 2;
    if (++i < 2) goto first;
    if (++j < 3) goto second;
    return trace;
}

static int duff(int count) {
    int rounds = (count + 3) / 4, copied = 0;
    switch (count % 4) {
    case 0: do { copied++;
    case 3:      copied++;
    case 2:      copied++;
    case 1:      copied++;
            } while (--rounds > 0);
    }
    return copied;
}

static int into_branches(int where) {
    int trace = 0;
    if (where == 1) goto in_then;
    if (where == 2) goto in_else;
    if (where == 3) goto in_for;
    if (where == 4) goto in_case;
    if (trace++ == 5) {
        trace += 100;
    in_then:
        trace += 10;
    } else if (trace++ == 9) {
        trace = -1;
    } else {
        trace += 200;
    in_else:
        trace += 20;
    }
    for (where = 0; where < 5; where++) {
        if (where == 1) continue;
        trace += 1000;
    in_for:
        switch (where) {
        case 2: trace += 3; break;
        case 3: trace += 5;
        in_case: trace += 7; continue;
        }
        trace *= 2;
    }
    return trace;
}

static int between_cases(int n) {
    switch (n) {
        int scratch;
    case -1: scratch = 4; goto shared;
    case 'x': scratch = 5;
    shared: return scratch;
    default: n += 100;
    case 7: { int n = 3; if (n) break; }
        return -1;
    }
    return n;
}

static int loops(void) {
    int total = 0, i = 0;
    do { if (++i % 2) continue; total += i; } while (i < 6);
    for (int i = 0; i < 9; i++) {
        int i_2 = i;
        switch (i) { case 1: continue; case 2: case 3: break; case 8: goto out; default: { int i = 50; total += i; } }
        while (1) { if (i_2++ > 3) break; total++; }
    }
out:
    for (int i = 0; i < 2; i++) { int i = 7; total += i; }
    do { if (total) break; total = 0; } while (0);
    for (;;) { switch (total % 3) { case 0: return total; } total++; }
}

static unsigned wide_cases(unsigned long long n) {
    switch (n) { case -1: return 1; case 1ull << 40: return 2; }
    switch (n) default: n++;
    switch (n) {}
    return (unsigned)n;
}

static void retry(int *count) {
loop:
    if (++*count < 4) { int unused[*count]; unused[0] = 0; goto loop; }
    goto end;
    *count = 0;
end:;
}

int main(void) {
    int count = 0;
    retry(&count);
    printf("cleanup %d %d %d %d\n", cleanup(0), cleanup(1), cleanup(2), cleanup(3));
    printf("machine %d crossing %d retry %d\n", machine("xabbyaab"), crossing_loops(), count);
    printf("duff %d %d %d %d\n", duff(1), duff(4), duff(7), duff(10));
    for (int i = 0; i < 5; i++) printf("branches %d\n", into_branches(i));
    printf("cases %d %d %d %d\n", between_cases(-1), between_cases('x'), between_cases(7), between_cases(1));
    printf("loops %d wide %u %u %u\n", loops(), wide_cases(-1), wide_cases(1ull << 40), wide_cases(5));
}
