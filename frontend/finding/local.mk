librankdbg_a_SOURCES += \
	frontend/finding/relabel.c frontend/finding/relabel.h
