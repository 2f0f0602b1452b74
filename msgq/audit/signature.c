#include "msgq/audit/signature.h"

#include <string.h>

typedef enum {
    FAMILY_CHARACTER,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_REAL,
    FAMILY_COMPLEX,
} Family;

typedef struct {
    const char *name;
    Family family;
    guint size;
} BasicType;

#define DESCRIBE(name, family, size) {"MPI_" #name, FAMILY_##family, size},
static const BasicType basic_types[] = {JOURNAL_BASIC_TYPES(DESCRIBE)};

/* NULL where it is not known. */
static const BasicType *type_of_element(const Signature *signature, guint element)
{
    for (guint i = 0; i < SIGNATURE_RUNS; element -= signature->runs[i++].count) {
        guint basic = signature->runs[i].basic;
        if (basic == 0 || basic > G_N_ELEMENTS(basic_types))
            return NULL;
        if (element < signature->runs[i].count)
            return &basic_types[basic - 1];
    }
    return NULL;
}

gboolean signatures_clash(Signature first, Signature second, guint64 bytes, SignatureClash *clash)
{
    if (memcmp(&first, &second, sizeof first) == 0)
        return FALSE;
    guint64 offset = 0;
    for (guint element = 0; offset < bytes; element++) {
        const BasicType *a = type_of_element(&first, element);
        const BasicType *b = type_of_element(&second, element);
        if (!a || !b)
            return FALSE;
        if (a->family != b->family || a->size != b->size) {
            *clash = (SignatureClash){element, a->name, b->name};
            return TRUE;
        }
        offset += a->size;
    }
    return FALSE;
}
