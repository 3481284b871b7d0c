#include "replay/readers/io/ini_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "replay/readers/io/input.h"

#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *ini_file_read(const char *path, const char *kind, GError **error)
{
    g_autofree char *text = g_malloc0(LIMIT_PRESET + 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, LIMIT_PRESET + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : size > LIMIT_PRESET ? EFBIG : 0;
    if (file)
        fclose(file);
    if (cause) {
        (void)fail(error, "%s: cannot be read as a %s: %s; give an INI file of at most %s", path,
                   kind, g_strerror(cause), format_bytes(LIMIT_PRESET).text);
        return NULL;
    }
    if (!g_utf8_validate(text, (gssize)size, NULL)) {
        (void)misuse(error, "%s: is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    input_note_read(path);
    return g_steal_pointer(&text);
}

typedef struct {
    char **lines;
    unsigned n_read;
    GArray *entries;
    const char *section;
    GError *error; /* about the last line that was read */
} IniParser;

static void clear_entry(gpointer data)
{
    IniEntry *entry = data;
    g_free(entry->key);
    g_free(entry->value);
}

static char *without_quotes(const char *value)
{
    size_t length = strlen(value);
    gboolean quoted =
        length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value;
    return g_strstrip(quoted ? g_strndup(value + 1, length - 2) : g_strdup(value));
}

/* An inih that was compiled with its defaults cuts a line at 200 bytes, and a value at " ;". */
static gboolean refuse_cut_value(IniParser *parser)
{
    return fail(&parser->error, "this build of inih cuts the value short; give it as a flag, or "
                                "rebuild as docs/installing.md says");
}

/* inih tells of a section only with its keys, and cuts its name short. */
static void note_heading(IniParser *parser, const char *line)
{
    const char *end = strchr(line, ']');
    if (*line != '[' || !end)
        return;
    g_autofree char *name = text_clean(line + 1, end - line - 1);
    parser->section = text_intern(g_strstrip(name));
    g_array_append_vals(parser->entries, &(IniEntry){parser->n_read, parser->section, NULL, NULL},
                        1);
}

/* Lines are stripped, since inih takes an indented one for more of the value above. */
static char *next_line(char *buffer, int size, void *data)
{
    IniParser *parser = data;
    if (parser->error || !parser->lines[parser->n_read])
        return NULL;
    size_t length = g_strlcpy(buffer, g_strstrip(parser->lines[parser->n_read++]), size);
    note_heading(parser, buffer);
    return length + 1 < (size_t)size || refuse_cut_value(parser) ? buffer : NULL;
}

static int add_entry(void *data, const char *section, const char *key, const char *value)
{
    IniParser *parser = data;
    (void)section;
    if (!g_str_has_suffix(parser->lines[parser->n_read - 1], value))
        return refuse_cut_value(parser);
    IniEntry entry = {parser->n_read, parser->section,
                      g_strdelimit(g_ascii_strdown(key + strspn(key, "-"), -1), "_ ", '-'),
                      without_quotes(value)};
    g_array_append_val(parser->entries, entry);
    return TRUE;
}

GArray *ini_file_parse(const char *text, const char *name, GError **error)
{
#ifdef HAVE_INI_SETTINGS
    /* Debian's inih takes these settings as it runs. Others take them as they are compiled. */
    ini_allow_inline_comments = false;
    ini_max_line = LIMIT_PRESET + 3;
#endif
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(IniEntry));
    g_array_set_clear_func(entries, clear_entry);
    /* Text that was copied from a web page has no-break spaces. Between two words they stay. */
    g_autoptr(GRegex) spaces = g_regex_new("(?<=[=,\\s]|^)\\xa0+|\\xa0+(?=[=,\\s]|$)", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(
        spaces, text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), -1,
        0, " ", 0, NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\R", plain, 0, 0);
    IniParser parser = {.lines = lines, .entries = entries, .section = ""};
    int bad_line = ini_parse_stream(next_line, &parser, add_entry, &parser);
    if (bad_line == 0 && !parser.error)
        return g_steal_pointer(&entries);
    if (bad_line != 0 && (!parser.error || (unsigned)bad_line < parser.n_read))
        (void)misuse(error, "%s: line %d: is not `key = value`, a [section] or a # comment", name,
                     bad_line);
    else
        g_propagate_prefixed_error(error, g_steal_pointer(&parser.error), "%s: line %u: ", name,
                                   parser.n_read);
    g_clear_error(&parser.error);
    return NULL;
}

gboolean ini_entry_is_in(const IniEntry *entry, const char *section)
{
    return g_ascii_strcasecmp(entry->section, section) == 0;
}

gboolean ini_entry_is_color(const IniEntry *entry)
{
    return ini_entry_is_in(entry, "colors") || ini_entry_is_in(entry, "colours");
}

gboolean ini_entry_check_version(const IniEntry *entry, const char *version, const char *kinds,
                                 GError **error)
{
    if (g_str_equal(entry->value, version))
        return TRUE;
    if (!g_regex_match_simple("^\\d+$", entry->value, 0, 0))
        return misuse(error, "version = %s: give %s alone; a comment needs a line of its own",
                      entry->value, version);
    return misuse(error, "version = %s: this tilereel reads %s of version %s; upgrade it",
                  entry->value, kinds, version);
}
