// expect: skipped
int next(void);
#pragma hlo horner
int run(int x, volatile int v) { return (next() * x * x + next() * x + 1) ^ (v * v * v + v); }
