/* gdb 13 shows inlined callers only on a live stack, so this asks binutils' addr2line. */
#include "backend/messages/inlined.h"

#include "common/language.h"
#include "common/text.h"
#include "target/elf_file.h"
#include "target/process.h"

#include <string.h>

/* Pairs of lines, a function and then "PATH:LINE", innermost first. */
static GStrv list_callers(const MappedFile *mapped, guint64 address)
{
    g_autoptr(ElfFile) file = elf_file_open(mapped->path);
    if (!file)
        return NULL;
    g_autofree char *place =
        g_strdup_printf("%" G_GINT64_MODIFIER "x", address - mapped->address + elf_file_base(file));
    char *argv[] = {"addr2line", "-Cfie", mapped->path, place, NULL};
    g_autofree char *output = NULL;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &output, NULL, NULL, NULL))
        return NULL;
    g_autofree char *text = text_from_bytes(output, -1);
    return g_strsplit(text, "\n", -1);
}

GVariant *inlined_find_caller(pid_t pid, guint64 address)
{
    g_autoptr(GPtrArray) files = process_mapped_files(pid);
    const MappedFile *holder = NULL;
    for (guint i = 0; i < files->len; i++) {
        if (((MappedFile *)files->pdata[i])->address <= address)
            holder = files->pdata[i];
    }
    g_auto(GStrv) callers = holder ? list_callers(holder, address) : NULL;
    for (char **caller = callers; caller && caller[0] && caller[1]; caller += 2) {
        char *colon = strrchr(caller[1], ':');
        guint32 line = colon ? (guint32)g_ascii_strtoull(colon + 1, NULL, 10) : 0;
        if (line == 0)
            return NULL;
        *colon = '\0';
        if (!language_is_mpi_binding(caller[1]))
            return g_variant_new("(ssu)", caller[0], basename(caller[1]), line);
    }
    return NULL;
}
