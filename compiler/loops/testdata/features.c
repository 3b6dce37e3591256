#include <math.h>
#define N 100
#define CLEAR(a) for (int z = 0; z < N; z++) a[z] = 0
#define BUMP(x) do { x += 1; } while (0)
struct node { struct node *next; double weight; };
struct point { float x, y, z; };
double grid[N][N];
void touch(double *);

double kernels(int n, double a[n][n], double *x, double *y, int *index, struct node *list, struct point *p, double **rows) {
    double s = 0, t = 1;
    // want depth=1 trips=none statements=1 float_adds=1 float_muls=1 float_pows=0 float_vars=3 loads=2 stores=1 unit_stride=2 new_bytes=16 int_ops=0 reductions=0 routine=kernels
    for (int i = 0; i < n; i++)
        y[i] += t * x[i];
    for (int i = 0; i < n; i++)
        // want depth=2 trips=50 strided=1 max_stride=1600 reductions=1 invariant=1 float_adds=1 float_muls=0
        for (int j = 0; j < N; j += 2)
            y[i] -= grid[j][i];
    // want trips=99 float_adds=1 float_muls=2 float_divs=1 float_pows=1 float_ops=4 math_calls=2 calls=0 recurrences=1 unit_stride=2 new_bytes=8
    for (int i = N - 1; i > 0; i--)
        x[i - 1] = -x[i] / 2 + pow(s, 3) * sqrt(t);
    // want recurrences=0 statements=2 unit_stride=2
    for (int i = 0; i < n; ++i) {
        int next = i + 1;
        x[i] = x[next];
    }
    // want indirect=1 unit_stride=1 statements=5 branches=2 exits=1 calls=1 reductions=1
    for (int i = 0; i < n; i++) {
        if (index[i] < 0)
            break;
        else if (index[i])
            s += x[index[i]];
        touch(y);
    }
    // want indirect=2 reductions=1 recurrences=1
    while (list) { s += list->weight; list = list->next; }
    // want unit_stride=2 loads=1 stores=1 statements=1 int_ops=0
    do *y++ = *x++; while (--n);
    // want strided=2 max_stride=12 new_bytes=8 recurrences=0
    for (int i = 0; i < n; i++) p[i].x = p[i].y;
    // want strided=3 max_stride=4096 recurrences=1 reductions=0 float_adds=2
    for (int i = 0; i < n; i++) t = t * a[i][0] + rows[i][1] + x[i * n];
    // want statements=1 float_adds=1 depth=2 no_directive=none
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) BUMP(rows[i][j]);
    // want trips=100 no_directive=macro
    CLEAR(x);
#pragma GCC unroll 2
    // want no_directive=already
    for (int i = 0; i < n; i++) x[i] = 0;
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++)
        // want openmp=true no_directive=OpenMP
        for (int j = 0; j < n; j++) a[i][j] = 0;
#pragma omp parallel
    {
        // want openmp=true no_directive=none
        for (int j = 0; j < n; j++) touch(x);
    }
    if (n)
        // want openmp=false trips=none
        for (int i = 0; i < N; i++) i += index[i];
    else
        s = 0;
    return s + t;
}
