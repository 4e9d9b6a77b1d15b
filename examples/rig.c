// Rigs a model through the C API: rig IN OUT.glb
#include <sinew/sinew.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    sinew_context *context = count == 3 ? sinew_context_create() : NULL;
    if (!context) {
        (void)fputs("usage: rig IN OUT.glb\n", stderr);
        return 2;
    }
    sinew_options *options = NULL;
    sinew_report *report = NULL;
    sinew_document *model = NULL, *rigged = NULL;
    const bool failed = sinew_report_create(context, &report) || sinew_options_create(context, "rig", &options) ||
                        sinew_options_set(options, "root", NULL) ||
                        sinew_document_read(context, arguments[1], options, report, &model) ||
                        sinew_run(options, model, report, &rigged) ||
                        sinew_document_write(rigged, arguments[2], report);
    puts(failed ? sinew_context_error(context) : sinew_report_summary(report));
    for (int i = 0; !failed && i < sinew_report_finding_count(report); i++)
        puts(sinew_report_finding(report, i).message);
    sinew_document_destroy(model);
    sinew_document_destroy(rigged);
    sinew_report_destroy(report);
    sinew_options_destroy(options);
    sinew_context_destroy(context);
    return failed;
}
