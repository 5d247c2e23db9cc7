#include "printf_format.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* %[flags][width][.precision][vector][length]conversion: OpenCL C 3.0, section 6.15.14.2. */
struct specifier {
    char host[64]; /* the same for one lane, as the C library takes it */
    uint64_t lanes;
    unsigned bits;
    char conversion;
};

static const struct {
    const char *text;
    unsigned bits;
} lengths[] = { { "hh", 8 }, { "hl", 32 }, { "h", 16 }, { "ll", 64 }, { "l", 64 }, { "", 32 } };

/* Returns what follows the specifier, or NULL. */
static const char *parse(const char *start, struct specifier *specifier)
{
    const char *at = start + 1;
    at += strspn(at, "-+ #0");
    at += strspn(at, DIGITS);
    if (*at == '.')
        at += 1 + strspn(at + 1, DIGITS);
    size_t shared = at - start;

    specifier->lanes = 1;
    if (*at == 'v') {
        specifier->lanes = strtoul(at + 1, nullptr, 10);
        at += 1 + strspn(at + 1, DIGITS);
    }
    size_t length = 0;
    while (strncmp(at, lengths[length].text, strlen(lengths[length].text)) != 0)
        length++;
    at += strlen(lengths[length].text);
    specifier->bits = lengths[length].bits;
    specifier->conversion = *at;
    if (!*at || shared + sizeof "lld" > sizeof specifier->host)
        return nullptr;
    snprintf(specifier->host, sizeof specifier->host, "%.*s%s%c", (int)shared, start,
             strchr("diouxX", *at) ? "ll" : "", *at);
    return at + 1;
}

/* NULL if no whole string lies there. Without strings, addresses are the host's. */
static const char *string_at(const struct tg_printf_strings *strings, uint64_t address)
{
    if (!strings)
        return (const char *)(uintptr_t)address;
    uint64_t at_B = address - strings->address;
    bool is_whole =
        at_B < strings->size_B && memchr(strings->data + at_B, 0, strings->size_B - at_B);
    return is_whole ? strings->data + at_B : nullptr;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static bool print_lane(FILE *text, const struct specifier *specifier, enum tg_printf_kind kind,
                       uint64_t bits, const struct tg_printf_strings *strings)
{
    char conversion = specifier->conversion;
    unsigned unused = 64 - specifier->bits;
    double real;
    memcpy(&real, &bits, sizeof real);
    if (kind == TG_PRINTF_INTEGER && strchr("di", conversion))
        return fprintf(text, specifier->host, (long long)(bits << unused) >> unused) >= 0;
    if (kind == TG_PRINTF_INTEGER && strchr("ouxX", conversion))
        return fprintf(text, specifier->host, (unsigned long long)bits << unused >> unused) >= 0;
    if (kind == TG_PRINTF_INTEGER && conversion == 'c')
        return fprintf(text, specifier->host, (int)(uint8_t)bits) >= 0;
    if (kind == TG_PRINTF_REAL && strchr("aAeEfFgG", conversion))
        return fprintf(text, specifier->host, real) >= 0;
    if (kind == TG_PRINTF_POINTER && conversion == 's') {
        const char *string = bits ? string_at(strings, bits) : "(null)";
        return string && fprintf(text, specifier->host, string) >= 0;
    }
    if (kind != TG_PRINTF_REAL && conversion == 'p')
        return fprintf(text, specifier->host, (void *)(uintptr_t)bits) >= 0;
    return false;
}

static bool print_all(FILE *text, const char *format, const struct tg_printf_value *value,
                      const struct tg_printf_value *end, const struct tg_printf_strings *strings)
{
    while (*format) {
        if (format[0] != '%' || format[1] == '%') {
            fputc(*format, text);
            format += format[0] == '%' ? 2 : 1;
            continue;
        }
        struct specifier specifier;
        format = parse(format, &specifier);
        if (!format || value == end || value->lanes != specifier.lanes)
            return false;
        for (uint64_t lane = 0; lane < value->lanes; lane++) {
            if (lane)
                fputc(',', text);
            if (!print_lane(text, &specifier, value->kind, value->bits[lane], strings))
                return false;
        }
        value++;
    }
    return true;
}

bool tg_printf_from(const struct tg_printf_strings *strings, FILE *stream, uint64_t address,
                    const struct tg_printf_value *values, uint32_t count)
{
    const char *format = string_at(strings, address);
    char *data;
    size_t size_B;
    FILE *text = format ? open_memstream(&data, &size_B) : nullptr;
    if (!text)
        return false;
    /* The decimal point is a point, whatever locale the program has chosen. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr), before = uselocale(plain);
    bool printed = print_all(text, format, values, values + count, strings);
    uselocale(before);
    if (plain)
        freelocale(plain);
    printed = fclose(text) == 0 && printed && fwrite(data, 1, size_B, stream) == size_B;
    free(data);
    return printed;
}

bool tg_printf(FILE *stream, const char *format, const struct tg_printf_value *values,
               uint32_t count)
{
    return tg_printf_from(nullptr, stream, (uintptr_t)format, values, count);
}
