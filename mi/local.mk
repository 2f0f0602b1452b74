librankdbg_a_SOURCES += \
	mi/gdb.c mi/gdb.h \
	mi/record.c mi/record.h
