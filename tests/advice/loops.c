#include <math.h>

struct source { const unsigned char *at; unsigned rest; };
struct reader { struct source *source; unsigned char *window; long sums[4][8]; };

void through_two_pointers(struct reader *r, int n) {
    for (int i = 0; i < n; i++) {
        r->window[i] = (unsigned char)n;
        r->source->rest -= 2;
    }
}

void into_a_row(int n, float *out, const float *matrix, int row) {
    for (int column = 0; column < n; column++) out[row] += matrix[row * n + column];
}

void beside_errno(int *count, double *values, int n) {
    for (int i = 0; i < n; i++) {
        values[i] = sqrt(values[i]);
        *count += 1;
    }
}

extern int scale;
int lookup(int);

int beside_a_call(int n) {
    int total = 0;
    for (int i = 0; i < n; i++) total += lookup(i) * scale;
    return total;
}

void refill(struct source *);

// Every trip hands the object to a callee, so no fix is sure to save anything.
unsigned given_away(struct source *s, int n) {
    unsigned total = 0;
    for (int i = 0; i < n; i++) {
        refill(s);
        total += s->rest;
    }
    return total;
}

void asked_for(volatile int *port, int n) {
    for (int i = 0; i < n; i++) *port = i;
}

static inline __attribute__((always_inline)) void clear(struct reader *r, int n, int k) {
    for (int i = 0; i < n; i++) r->window[i * k] = 0;
}

void first_copy(struct reader *one, int n) { clear(one, n, 3); }
void second_copy(struct reader *other, int n) { clear(other, n, 5); }

void deep(struct reader *r, const long *values, int n) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) r->sums[2][j & 7] += values[i];
}

// The callee gets the local under another name, and must see each store.
void lent_by_a_choice(struct source *other, int n) {
    struct source own = {0};
    for (int i = 0; i < n; i++) {
        own.rest = (unsigned)i;
        refill(i & 1 ? &own : other);
    }
}

int retry(void);

// The optimiser makes a nest of this, and `top` stands still only in the inner loop.
int two_ways_round(int *stack, int top) {
    int total = 0;
    while (top > 0) {
        total += stack[top];
        if (retry()) continue;
        top -= total & 3;
    }
    return total;
}
