#include "cli/reports/prose.h"

#include <stdio.h>

#define COLUMNS 100

void prose_print(const char *lead, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A number stays on the line of its unit, and "GPU" on that of its number. */
    g_auto(GStrv) words =
        g_regex_split_simple("(?<!GPU|rank) (?!(?:[mµn]?s|[KMGT]iB|B)\\b)", text, 0, 0);
    glong indent = g_utf8_strlen(lead, -1), column = indent;
    fputs(lead, stdout);
    for (char **word = words; *word; word++) {
        glong width = g_utf8_strlen(*word, -1);
        if (column > indent && column + 1 + width > COLUMNS) {
            printf("\n%*s", (int)indent, "");
            column = indent;
        }
        printf("%s%s", column > indent ? " " : "", *word);
        column += (column > indent) + width;
    }
    putchar('\n');
}
