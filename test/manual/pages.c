/* The manual's shell commands, links and pictures. */
#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/tiling.h>
#include <unistd.h>

#include "tools/command.h"

static glob_t pages;

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static char *shell(const char *script)
{
    save("script", (struct blob){ (char *)script, strlen(script) });
    struct outcome outcome =
        run_with((struct setting){ .program = "/bin/bash" }, "-eo pipefail script");
    ck_assert_msg(outcome.status == 0, "%.1000s\nfailed: %.1000s", script, outcome.err);
    return outcome.out.data;
}

/* The files that the examples name. */
static const char inputs[] =
    "ln -s '" ROOT "/docs' '" ROOT "/test/manual/dev' . && mkdir build\n"
    "truncate -s 33423360 screen.bin && truncate -s 6266880 video.bin\n"
    "head -c 8912896 screen.bin | gzip -1 >dump.gz\n"
    "head -c 2073600 screen.bin | tegula detile - photo.png --format R8 --tiling linear "
    "--size 1920x1080\n";

/* These build, install or test the tree, which test/install/run does. */
static void comment_out_builds(char *script)
{
    static const char *const builders[] = { "./dev test", "meson ", "sudo " };
    for (char *line = script; *line; line = strchr(line, '\n') + 1)
        for (size_t i = 0; i < COUNT(builders); i++)
            if (starts(line, builders[i]))
                *line = '#';
}

static char *without_processor(char *text)
{
    char *name = strstr(text, "CPU (");
    if (name)
        memmove(name, strchr(name, '\n'), strlen(strchr(name, '\n')) + 1);
    return text;
}

/* A command after "$ ", and what it prints. */
static void run_session(char *text)
{
    ck_assert_msg(starts(text, "$ "), "a block needs a language: %.100s", text);
    const char *command = strsep(&text, "\n") + strlen("$ ");
    if (starts(command, "cc ")) /* the README's program, which the suite "examples" runs */
        return;
    const char *printed = without_processor(shell(command)), *shown = without_processor(text);
    ck_assert_msg(strcmp(printed, shown) == 0, "%s printed:\n%.1500s", command, printed);
}

START_TEST(the_commands_run)
{
    shell(inputs);
    for (char *text = load(pages.gl_pathv[_i]).data; (text = strstr(text, "\n```"));) {
        text += strlen("\n```");
        const char *language = strsep(&text, "\n");
        char *end = strstr(text, "\n```\n");
        ck_assert_ptr_nonnull(end);
        end[1] = '\0';
        if (strcmp(language, "sh") == 0) {
            comment_out_builds(text);
            shell(text);
        } else if (!*language) {
            run_session(text);
        }
        text = end + 2;
    }
    /* Whatever drawing a page makes, it also shows. */
    shell("for f in *.svg; do [[ ! -e $f ]] || cmp $f docs/$f >&2; done");
}
END_TEST

/* An anchor is its heading in lower case, with dashes for spaces and no other punctuation. */
static bool has_heading(const char *text, const char *anchor)
{
    for (; (text = strstr(text, "\n#")); text++) {
        const char *from = text + strspn(text, "\n# "), *to = anchor;
        for (; *from != '\n'; from++) {
            int letter = *from == ' ' ? '-' : tolower((unsigned char)*from);
            if (letter == *to)
                to++;
            else if (isalnum(letter) || letter == '-' || letter == '_')
                break;
        }
        if (*from == '\n' && !*to)
            return true;
    }
    return false;
}

START_TEST(the_links_lead_somewhere)
{
    const char *page = pages.gl_pathv[_i];
    for (char *text = load(page).data; (text = strstr(text, "]("));) {
        text += strlen("](");
        char *anchor = strsep(&text, ")"), path[PATH_MAX];
        const char *name = strsep(&anchor, "#"), *own = strrchr(page, '/') + 1;
        if (starts(name, "https://"))
            continue;
        snprintf(path, sizeof path, "%.*s%s", (int)(own - page), page, *name ? name : own);
        ck_assert_msg(access(path, F_OK) == 0, "%s links to %s", own, name);
        ck_assert_msg(!anchor || has_heading(load(path).data, anchor), "%s links to %s#%s", own,
                      name, anchor);
    }
    if (_i > 0)
        assert_contains(load(pages.gl_pathv[0]).data, page + strlen(ROOT "/"));
}
END_TEST

START_TEST(the_tilings_are_shown_as_they_are)
{
    shell("'" TILINGS "' | cmp - '" ROOT "/docs/tilings.svg' >&2");
    const char *page = load(ROOT "/docs/layout.md").data;
    for (enum tg_tiling tiling = TG_TILING_X; tiling < TG_TILING_COUNT; tiling++) {
        struct tg_pattern pattern;
        uint32_t element_B = tiling == TG_TILING_W ? 1 : 4;
        ck_assert_int_eq(tg_pattern_init(&pattern, tiling, TG_SWIZZLE_NONE, element_B, false),
                         TG_OK);
        char row[64];
        int length = snprintf(row, sizeof row, "| `%s` | `", tg_tiling_name(tiling));
        for (uint32_t bit = ((pattern.x | pattern.y) + 1) / 2; bit; bit /= 2)
            row[length++] = pattern.x & bit ? 'x' : 'y';
        memcpy(row + length, "`", 2);
        assert_contains(page, row);
    }
}
END_TEST

START_TEST(the_readmes_frames_are_one_frame)
{
    shell("docs='" ROOT "/docs'\n"
          "tegula tile \"$docs/restored.png\" want.bin --format XRGB8888 --tiling y\n"
          "tegula tile \"$docs/scrambled.png\" got.bin --format XRGB8888 --tiling linear\n");
    assert_same(load("got.bin"), load("want.bin"));
}
END_TEST

Suite *test_suite(void)
{
    if (glob(ROOT "/README.md", 0, nullptr, &pages) ||
        glob(ROOT "/docs/*.md", GLOB_APPEND, nullptr, &pages))
        abort();
    Suite *suite = suite_create("pages");
    TCase *tcase = command_case(suite, "pages");
    tcase_add_loop_test(tcase, the_commands_run, 0, (int)pages.gl_pathc);
    tcase_add_loop_test(tcase, the_links_lead_somewhere, 0, (int)pages.gl_pathc);
    tcase_add_test(tcase, the_tilings_are_shown_as_they_are);
    tcase_add_test(tcase, the_readmes_frames_are_one_frame);
    return suite;
}
