// sinew convert: the same model in another format.
#include "stage/stage.h"

static document_t *convert(job_t *job)
{
    job->summary = "converted";
    return document_derive(job->arena, job->document);
}

const stage_t convert_stage = {
    .info = {"convert", "Save a model in another format.", "The extension of -o chooses the format.",
             "sinew convert hero.glb -o hero.fbx"},
    .run = convert,
};
