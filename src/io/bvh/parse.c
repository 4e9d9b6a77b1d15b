#include "base/text.h"
#include "io/bvh/take.h"
#include "io/lines.h"

static const double LARGEST_VALUE = 1e12;        // so that sums and squares stay within a float
static const double USUAL_FRAME_TIME = 1.0 / 30; // seconds

typedef struct {
    arena_t *arena;
    reading_t *reading;
    lines_t lines;
    bvh_take_t take;
} parser_t;

static _Noreturn void fail_expecting(const parser_t *parser, const char *what)
{
    fail(arena_context(parser->arena), FAILURE_INPUT, "line %d: expected %s; export the BVH file again",
         parser->lines.number, what);
}

static double number_of(const parser_t *parser, word_t word)
{
    double value;
    if (!word_number(word, &value) || !(fabs(value) < LARGEST_VALUE))
        fail_expecting(parser, "a finite number");
    return value;
}

static double take_number(parser_t *parser)
{
    return number_of(parser, lines_any_word(&parser->lines));
}

// A name runs to the end of its line or to a brace, and may hold spaces.
static const char *take_name(parser_t *parser)
{
    lines_t name = parser->lines;
    const char *brace = memchr(name.at, '{', (size_t)(name.line_end - name.at));
    parser->lines.at = name.line_end = brace ? brace : name.line_end;
    return text_valid(parser->reading->arena, lines_rest(parser->arena, &name));
}

static int open_joint(parser_t *parser, int parent, bool is_end)
{
    bvh_take_t *take = &parser->take;
    const char *name = take_name(parser);
    if (is_end)
        name = arena_format(parser->reading->arena, "%s_end", take->joints.items[parent].name);
    if (!word_is(lines_any_word(&parser->lines), "{"))
        fail_expecting(parser, "{");
    if (take->joints.count == UINT16_MAX)
        fail_expecting(parser, "no more than 65535 joints");
    PUSH(parser->arena, take->joints, {.name = name, .parent = parent, .is_end = is_end});
    return take->joints.count - 1;
}

static void take_channels(parser_t *parser, bvh_joint_t *joint)
{
    static const char *const NAMES[BVH_CHANNEL_KINDS] = {
        "xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation", "xscale", "yscale", "zscale"};
    const double count = take_number(parser);
    if (count < 0 || count > BVH_CHANNEL_KINDS || joint->channel_count)
        fail_expecting(parser, "one list of up to 9 channels");
    joint->first_column = parser->take.column_count;
    joint->channel_count = (int)count;
    parser->take.column_count += joint->channel_count;
    for (int c = 0; c < joint->channel_count; c++) {
        const word_t word = lines_any_word(&parser->lines);
        while (!word_is_any_case(word, NAMES[joint->channels[c]]))
            if (++joint->channels[c] == BVH_CHANNEL_KINDS)
                fail_expecting(parser, "a channel such as Xposition or Zrotation");
    }
}

static void take_hierarchy(parser_t *parser)
{
    for (int open = -1, depth = 0;;) {
        const word_t word = lines_any_word(&parser->lines);
        const bool is_end = open >= 0 && word_is_any_case(word, "end");
        if (is_end || word_is_any_case(word, "root") || word_is_any_case(word, "joint")) {
            if (++depth > parser->reading->options.limits.nesting)
                fail(arena_context(parser->arena), FAILURE_LIMIT,
                     "line %d: joints nest over %d deep; raise the limit with --max-nesting", parser->lines.number,
                     depth - 1);
            open = open_joint(parser, open, is_end);
        } else if (open < 0) {
            if (parser->take.joints.count && (word.begin == word.end || word_is_any_case(word, "motion")))
                return;
            if (!word_is_any_case(word, "hierarchy"))
                fail_expecting(parser, parser->take.joints.count ? "ROOT or MOTION" : "ROOT");
        } else if (word_is_any_case(word, "offset")) {
            for (int axis = 0; axis < 3; axis++)
                parser->take.joints.items[open].offset.at[axis] = (float)take_number(parser);
        } else if (word_is_any_case(word, "channels")) {
            take_channels(parser, &parser->take.joints.items[open]);
        } else if (word_is(word, "}")) {
            open = parser->take.joints.items[open].parent;
            depth--;
        } else {
            fail_expecting(parser, "OFFSET, CHANNELS, JOINT, End Site or }");
        }
    }
}

// The number after the colon on a line that starts with `keyword`, however it is spaced.
static double take_setting(parser_t *parser, const char *keyword, const char *label)
{
    lines_t *lines = &parser->lines;
    const char *begin = lines_any_word(lines).begin, *colon = memchr(begin, ':', (size_t)(lines->line_end - begin));
    if (!colon || (size_t)(colon - begin) < strlen(keyword) ||
        !word_is_any_case((word_t){begin, begin + strlen(keyword)}, keyword))
        fail_expecting(parser, label);
    lines->at = colon + 1;
    return take_number(parser);
}

static void take_frames(parser_t *parser)
{
    bvh_take_t *take = &parser->take;
    const double stated = take_setting(parser, "frames", "Frames:");
    take->frame_time = take_setting(parser, "frame", "Frame Time:");
    if (take->frame_time <= 0) {
        take->frame_time = USUAL_FRAME_TIME;
        reading_mended(parser->reading, "the frame time was not positive, and became a 30th of a second");
    }
    LIST(float) values = {0};
    int rows = 0; // lines that end where a frame does
    for (word_t word; word = lines_any_word(&parser->lines), word.begin < word.end;) {
        rows +=
            word.begin == parser->lines.keyword.begin && take->column_count && values.count % take->column_count == 0;
        PUSH(parser->arena, values, (float)number_of(parser, word));
    }
    take->values = values.items;
    take->frame_count = take->column_count ? values.count / take->column_count : 0;
    if (take->frame_count != stated && rows < take->frame_count)
        fail_expecting(parser, arena_format(parser->arena, "%d numbers in each frame", take->column_count));
    if (take->frame_count != stated && take->column_count)
        findings_add(parser->reading->findings, SEVERITY_WARNING, "frame_count_wrong",
                     "if the file was cut short, copy or export it again",
                     "the file states %.0f frames but holds %d, which were read", stated, take->frame_count);
}

transform_t bvh_local(const bvh_take_t *take, int joint, int frame)
{
    const bvh_joint_t *own = &take->joints.items[joint];
    transform_t local = TRANSFORM_IDENTITY;
    local.translation = own->offset;
    for (int c = 0; frame >= 0 && c < own->channel_count; c++) {
        const float value = take->values[frame * take->column_count + own->first_column + c];
        const int axis = own->channels[c] % 3;
        if (own->channels[c] >= BVH_SCALE) {
            local.scale.at[axis] = value;
        } else if (own->channels[c] >= BVH_ROTATION) {
            vec3 about = {0};
            about.at[axis] = 1;
            local.rotation = quat_multiply(local.rotation, quat_from_angle(about, value * (PI / 180)));
        } else {
            local.translation.at[axis] = value + (take->positions_add ? own->offset.at[axis] : 0);
        }
    }
    return local;
}

// Tools disagree, but bones keep their length: the right reading leaves them nearer their offsets.
static bool positions_add(const bvh_take_t *take)
{
    float if_replacing = 0, if_adding = 0;
    for (int j = 0; j < take->joints.count && take->frame_count; j++) {
        const bvh_joint_t *joint = &take->joints.items[j];
        for (int c = 0; c < joint->channel_count && joint->parent >= 0; c++)
            if (joint->channels[c] < BVH_ROTATION) {
                if_adding += fabsf(take->values[joint->first_column + c]);
                if_replacing += fabsf(take->values[joint->first_column + c] - joint->offset.at[joint->channels[c]]);
            }
    }
    return if_adding < if_replacing;
}

bvh_take_t bvh_parse(arena_t *arena, reading_t *reading, bytes_t bytes)
{
    parser_t parser = {.arena = arena, .reading = reading, .lines = lines_of(bytes)};
    take_hierarchy(&parser);
    lines_t ahead = parser.lines;
    const word_t next = lines_any_word(&ahead);
    if (next.begin < next.end)
        take_frames(&parser);
    parser.take.positions_add = positions_add(&parser.take);
    return parser.take;
}
