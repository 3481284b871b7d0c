/* Short labels from names that are much alike. */
#pragma once

/* Removes, in place, the words with which all the texts start or end. Each keeps at least one. */
void trim_common_words(char **texts, unsigned count, const char *separators);
