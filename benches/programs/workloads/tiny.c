// Measures nothing. The tests run each benchmark on it, since it builds at once.
#include <stdio.h>

static void count(const char *text, unsigned *total) {
  for (; *text; text++)
    *total += *text == 'o';
}

int main(void) {
  unsigned total = 0;
  count("hornopt", &total);
  printf("%u\n", total);
}
