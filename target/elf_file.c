#include "target/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct ElfFile {
    int fd;
    Elf *elf;
};

ElfFile *elf_file_open(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;

    elf_version(EV_CURRENT);
    g_autoptr(ElfFile) file = g_new(ElfFile, 1);
    *file = (ElfFile){fd, elf_begin(fd, ELF_C_READ_MMAP, NULL)};
    return elf_kind(file->elf) == ELF_K_ELF ? g_steal_pointer(&file) : NULL;
}

void elf_file_free(ElfFile *file)
{
    elf_end(file->elf);
    close(file->fd);
    g_free(file);
}

static gboolean find_segment(const ElfFile *file, GElf_Word type, GElf_Phdr *segment)
{
    for (int i = 0; gelf_getphdr(file->elf, i, segment); i++) {
        if (segment->p_type == type)
            return TRUE;
    }
    return FALSE;
}

/* A file has at most one section of each type that is asked for here. */
static Elf_Data *find_section(const ElfFile *file, GElf_Word type, size_t *string_table)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == type) {
            *string_table = header.sh_link;
            return elf_getdata(section, NULL);
        }
    }
    return NULL;
}

gboolean elf_file_is_static(const ElfFile *file)
{
    GElf_Phdr segment;
    g_auto(GStrv) libraries = elf_file_libraries(file);
    return find_segment(file, PT_LOAD, &segment) && !find_segment(file, PT_INTERP, &segment) &&
           !libraries[0];
}

GStrv elf_file_libraries(const ElfFile *file)
{
    GPtrArray *names = g_ptr_array_new();
    size_t strings = 0;
    Elf_Data *entries = find_section(file, SHT_DYNAMIC, &strings);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(file->elf, strings, entry.d_un.d_val) : NULL;
        if (name)
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static gboolean find_in_table(const ElfFile *file, GElf_Word type, const char *name,
                              GElf_Sym *symbol)
{
    size_t strings = 0;
    Elf_Data *symbols = find_section(file, type, &strings);
    for (int i = 0; gelf_getsym(symbols, i, symbol); i++) {
        if (symbol->st_shndx != SHN_UNDEF &&
            g_strcmp0(elf_strptr(file->elf, strings, symbol->st_name), name) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean elf_file_find_symbol(const ElfFile *file, const char *name, guint64 *offset)
{
    GElf_Sym symbol;
    GElf_Phdr first;
    if (!find_segment(file, PT_LOAD, &first) || !(find_in_table(file, SHT_DYNSYM, name, &symbol) ||
                                                  find_in_table(file, SHT_SYMTAB, name, &symbol)))
        return FALSE;
    if (offset)
        *offset = symbol.st_value - (first.p_vaddr - first.p_offset);
    return TRUE;
}
