/* Just enough OpenCL: upload, LAUNCH and download. The device is set up on first
 * use. Without -DOPENCL the program still builds, and that first use fails. */

/* Compiles the functions given as C, and keeps their text for the device, so
 * that all variants share their mathematics. */
#define SHARED(...) __VA_ARGS__ static const char *const shared_source = #__VA_ARGS__;
#define global

/* Keeps the text of the kernels given. */
#define KERNELS(...) static const char *const kernel_source = #__VA_ARGS__;
static const char *const shared_source, *const kernel_source;

/* Runs the kernel for each of rows x cols cells. Rows are padded to whole
 * groups, so a kernel must ignore columns from cols on. */
#define LAUNCH(name, rows, cols, ...)                                      \
    do {                                                                   \
        static void *kernel;                                               \
        launch(&kernel, #name, rows, cols, (Argument[]){__VA_ARGS__, {0}}); \
    } while (0)

/* A kernel's arguments are each an ARRAY or a VALUE. */
typedef struct {
    size_t size;
    const void *value;
    Array *array;
} Argument;
#define ARRAY(a) {.array = &(a)}
#define VALUE(v) {.size = sizeof(v), .value = &(v)}

#ifdef OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* One size of work group, since PoCL compiles a kernel anew for each. */
enum { GROUP = 64, MAX_PLATFORMS = 16 };

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void check(cl_int status, const char *action) {
    if (status != CL_SUCCESS)
        fail("OpenCL could not %s: error %d", action, status);
}

/* Returns a GPU if any platform has one, and else any device. */
static cl_device_id find_device(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    cl_device_id device;
    for (int t = 0; t < 2; t++)
        for (cl_uint p = 0; p < count && p < MAX_PLATFORMS; p++)
            if (clGetDeviceIDs(platforms[p], types[t], 1, &device, NULL) == CL_SUCCESS)
                return device;
    fail("there is no OpenCL device; install a GPU's driver, or PoCL");
}

static void set_up(void) {
    cl_int status;
    cl_device_id device = find_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "create a queue");
    const char *sources[] = {shared_source, kernel_source};
    program = clCreateProgramWithSource(context, 2, sources, NULL, &status);
    check(status, "load the kernels");
    if ((status = clBuildProgram(program, 1, &device, "", NULL, NULL)) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        fail("OpenCL could not compile the kernels: error %d\n%s", status, log);
    }
}

static cl_mem twin(Array *a) {
    if (!context)
        set_up();
    if (!a->twin) {
        cl_int status;
        a->twin = clCreateBuffer(context, CL_MEM_READ_WRITE, a->count * sizeof *a->host, NULL, &status);
        check(status, "allocate an array");
    }
    return a->twin;
}

static void upload(Array *a) {
    cl_mem buffer = twin(a);
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, a->count * sizeof *a->host, a->host, 0, NULL, NULL),
          "upload an array");
}

/* Waits for all work before it. */
static void download(Array *a) {
    cl_mem buffer = twin(a);
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, a->count * sizeof *a->host, a->host, 0, NULL, NULL),
          "download an array");
}

static void launch(void **kernel, const char *name, int rows, int cols, const Argument *arguments) {
    cl_int status;
    if (!context)
        set_up();
    if (!*kernel) {
        *kernel = clCreateKernel(program, name, &status);
        check(status, "find a kernel");
    }
    for (const Argument *a = arguments; a->array || a->value; a++) {
        cl_mem buffer = a->array ? twin(a->array) : NULL;
        status = buffer ? clSetKernelArg(*kernel, a - arguments, sizeof buffer, &buffer)
                        : clSetKernelArg(*kernel, a - arguments, a->size, a->value);
        check(status, "pass an argument");
    }
    size_t cells[] = {(cols + GROUP - 1) / GROUP * GROUP, rows}, group[] = {GROUP, 1};
    check(clEnqueueNDRangeKernel(queue, *kernel, 2, NULL, cells, group, 0, NULL, NULL), "run a kernel");
}

#else

static _Noreturn void unavailable(const void *unused, ...) {
    (void)unused, (void)shared_source, (void)kernel_source;
    fail("built without OpenCL; install its headers and library to use it");
}
#define upload unavailable
#define download unavailable
#define launch unavailable

#endif
