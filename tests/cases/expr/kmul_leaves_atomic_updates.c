// expect: skipped
#pragma hlo kmul
void scale(_Atomic int *shared, volatile int *port) {
    *shared *= 3;
    *port *= 5;
}
