struct range { int low, high; };
struct totals { long sum; int clipped; };

void report(int *value);

void tally(struct totals *totals, const float *samples, int count, struct range range) {
    struct range limits = range;
    int worst = 0;
    int i = 0;
    do {
        int sample = (int)samples[i];
        if (sample > limits.high) {
            totals->clipped++;
            worst = sample;
        }
        totals->sum += sample - limits.low;
    } while (++i < count);
    report(&worst);
}
