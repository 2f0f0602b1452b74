librankdbg_a_SOURCES += \
	target/elf_file.c target/elf_file.h \
	target/memory.c target/memory.h \
	target/process.c target/process.h \
	target/process_tree.c target/process_tree.h \
	target/tracing.c target/tracing.h
