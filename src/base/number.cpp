#include "base/number.h"

#include <charconv>

namespace
{

template <typename Number> const char *parse(const char *begin, const char *end, Number *value)
{
    if (end - begin > 1 && begin[0] == '+' && begin[1] != '-')
        begin++;
    const std::from_chars_result result = std::from_chars(begin, end, *value);
    return result.ec == std::errc() ? result.ptr : nullptr;
}

template <typename Number> number_text_t print(Number value)
{
    number_text_t result{};
    std::to_chars(result.text, result.text + sizeof result.text - 1, value);
    return result;
}

} // namespace

const char *number_parse_double(const char *begin, const char *end, double *value)
{
    return parse(begin, end, value);
}

const char *number_parse_int(const char *begin, const char *end, int *value)
{
    return parse(begin, end, value);
}

number_text_t number_from_double(double value)
{
    return print(value);
}

number_text_t number_from_float(float value)
{
    return print(value);
}
