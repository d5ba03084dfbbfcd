// expect: skipped
#pragma hlo flatten
void *run(void) {
    static struct { int x, y; } points[2][2] = { 1, 2, 3 };
    static int ranges[2][4] = { [0 ... 1] = { 1 } };
    return ranges[0][0] ? (void *)points : (void *)ranges;
}
