/* The C interface: it loads kernels.module, which `brcc-rs emit --target module` writes. */
#include <brook/api.h>
#include <stdio.h>
#include <stdlib.h>

static const brook_api *brook;

/* Prints the kind of an error, and frees it. */
static void show(brook_error *error) {
    printf("%u %d\n", (unsigned)brook->error_kind(error), brook->error_message(error).count > 0);
    brook->error_free(error);
}

static void must(brook_error *error) {
    if (error) show(error), exit(1);
}

int main(void) {
    static char code[4096];
    FILE *file = fopen("kernels.module", "rb");
    brook_bytes bytes = {code, fread(code, 1, sizeof code, file)};
    fclose(file);

    const brook_context *context;
    const brook_module *module;
    const brook_kernel *saxpy, *sum;
    brook = brook_get_api(BROOK_API_VERSION);
    must(brook->context_new(NULL, &context));
    must(brook->module_new(bytes, &module));
    must(brook->module_kernel(module, "saxpy", 0, &saxpy));
    must(brook->module_kernel(module, "sum", 0, &sum));

    float data[] = {1, 2, 3, 4}, factor = 10, total;
    const brook_leaf leaf = {0, BROOK_FLOAT};
    const brook_integers extents = {(int64_t[]){4}, 1};
    const brook_stream *x;
    must(brook->stream_new(context, sizeof(float), (brook_leaves){&leaf, 1}, extents, &x));
    must(brook->stream_upload(x, (brook_bytes){data, sizeof data}));

    const brook_argument a = {BROOK_CONSTANT, {.constant = {&factor, sizeof factor}}}, s = {BROOK_STREAM, {.stream = x}};
    must(brook->kernel_call(saxpy, (brook_arguments){(brook_argument[]){a, s, s, s}, 4}, (brook_domain){0}));
    must(brook->kernel_reduce(sum, (brook_arguments){(brook_argument[]){s, {.kind = BROOK_RESULT}}, 2}, &total, sizeof total));
    must(brook->stream_download(x, data, sizeof data));
    printf("%g %g %g\n", data[3], total, brook->half_to_float(brook->half_from_float(0.1f)));

    /* Mistakes are values. */
    const brook_stream *unmade;
    const brook_module *unloaded;
    show(brook->kernel_call(saxpy, (brook_arguments){&s, 1}, (brook_domain){0}));
    show(brook->kernel_call(NULL, (brook_arguments){&s, 1}, (brook_domain){0}));
    show(brook->stream_upload(x, (brook_bytes){NULL, sizeof data}));
    show(brook->stream_new(context, 2, (brook_leaves){&leaf, 1}, extents, &unmade));
    show(brook->module_kernel(module, "absent", 0, &sum));
    show(brook->module_new((brook_bytes){code, 9}, &unloaded));
    printf("%d\n", brook_get_api(BROOK_API_VERSION + 1) == NULL);

    brook->stream_release(x);
    brook->module_free(module);
    brook->context_free(context);
    return 0;
}
