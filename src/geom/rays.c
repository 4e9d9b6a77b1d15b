#include "geom/rays.h"

#include <string.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

// Embree asserts on a ray or a point beyond this.
static const float FARTHEST = 1e18f;

struct rays {
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometry;
};

static void release(void *resource)
{
    const rays_t *rays = resource;
    if (rays->geometry)
        rtcReleaseGeometry(rays->geometry);
    if (rays->scene)
        rtcReleaseScene(rays->scene);
    if (rays->device)
        rtcReleaseDevice(rays->device);
}

static void require_no_error(arena_t *arena, const rays_t *rays)
{
    const enum RTCError error = rtcGetDeviceError(rays->device);
    if (error || !rays->device)
        fail(arena_context(arena), FAILURE_MEMORY,
             "rays could not be set up (Embree's error %d); free some memory, or simplify the model", error);
}

const rays_t *rays_build(arena_t *arena, const soup_t *soup)
{
    rays_t *rays = NEW(arena, rays_t, 1);
    arena_adopt(arena, rays, release);
    rays->device = rtcNewDevice("threads=1"); // its own threads would ignore --threads
    require_no_error(arena, rays);
    rays->scene = rtcNewScene(rays->device);
    rays->geometry = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    require_no_error(arena, rays);
    void *points = rtcSetNewGeometryBuffer(rays->geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3),
                                           (size_t)soup->point_count);
    void *corners = rtcSetNewGeometryBuffer(rays->geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(int),
                                            (size_t)soup->triangle_count);
    require_no_error(arena, rays);
    if (soup->triangle_count) {
        memcpy(points, soup->points, (size_t)soup->point_count * sizeof(vec3));
        memcpy(corners, soup->corners, 3 * (size_t)soup->triangle_count * sizeof(int));
        rtcCommitGeometry(rays->geometry);
        rtcAttachGeometry(rays->scene, rays->geometry);
    }
    rtcSetSceneFlags(rays->scene, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(rays->scene, RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(rays->geometry, RTC_BUILD_QUALITY_LOW);
    rtcCommitGeometry(rays->geometry);
    rtcCommitScene(rays->scene);
    require_no_error(arena, rays);
    return rays;
}

static bool ray_of(vec3 from, vec3 direction, float start, float end, struct RTCRay *ray)
{
    *ray =
        (struct RTCRay){from.x, from.y, from.z, start, direction.x, direction.y, direction.z, .tfar = end, .mask = ~0U};
    return v3_length(from) < FARTHEST && v3_length(direction) < FARTHEST && start >= 0 && start <= end;
}

hit_t rays_cast(const rays_t *rays, vec3 from, vec3 direction, float start, float end)
{
    struct RTCRayHit cast = {.hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    if (ray_of(from, direction, start, end, &cast.ray)) {
#if RTC_VERSION_MAJOR >= 4
        rtcIntersect1(rays->scene, &cast, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(rays->scene, &context, &cast);
#endif
    }
    const struct RTCHit *hit = &cast.hit;
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID)
        return (hit_t){.triangle = -1, .distance = INFINITY};
    return (hit_t){(int)hit->primID,
                   {1 - hit->u - hit->v, hit->u, hit->v},
                   cast.ray.tfar,
                   v3_dot(v3(hit->Ng_x, hit->Ng_y, hit->Ng_z), direction) > 0};
}

bool rays_blocked(const rays_t *rays, vec3 from, vec3 direction, float start, float end)
{
    struct RTCRay ray;
    if (!ray_of(from, direction, start, end, &ray))
        return false;
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(rays->scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(rays->scene, &context, &ray);
#endif
    return ray.tfar < 0;
}

vec3 sphere_direction(int index, int count)
{
    static const double GOLDEN_ANGLE = 2.399963229728653;
    const double height = 1 - (2.0 * index + 1) / count, radius = sqrt(1 - height * height);
    return v3((float)(radius * cos(GOLDEN_ANGLE * index)), (float)height, (float)(radius * sin(GOLDEN_ANGLE * index)));
}
