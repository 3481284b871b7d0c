#include "replay/readers/paje/paje_roles.h"

#include <string.h>

#define DIGITS "0123456789"

const char *paje_without_rank(const char *name)
{
    size_t digits = strspn(name, DIGITS);
    return digits > 0 && name[digits] == '_' ? name + digits + 1 : name;
}

static Role role_of_word(const char *word)
{
    static const struct {
        const char *stem;
        RoleKind kind;
    } stems[] = {{"mm", ROLE_MEMORY},
                 {"mn", ROLE_MEMORY},
                 {"MEMMANAGER", ROLE_MEMORY},
                 {"MEMNODE", ROLE_MEMORY},
                 {"w", ROLE_WORKER}};
    const char *rest = paje_without_rank(word);
    Role role = {.ranked = rest != word};
    role.rank = role.ranked ? g_ascii_strtoull(word, NULL, 10) : 0;
    if (g_str_equal(rest, "mpict"))
        role.kind = ROLE_MPI_THREAD;
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        size_t length = strlen(stems[i].stem);
        if (strncmp(rest, stems[i].stem, length) == 0 && g_ascii_isdigit(rest[length]) &&
            parse_integer(rest + length, 10, &role.number))
            role.kind = stems[i].kind;
    }
    return role;
}

Role paje_role(const PajeEntity *container)
{
    Role role = role_of_word(container->alias), by_name = role_of_word(container->name);
    return role.kind == ROLE_NONE && (by_name.kind != ROLE_NONE || !role.ranked) ? by_name : role;
}
