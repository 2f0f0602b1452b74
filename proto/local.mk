librankdbg_a_SOURCES += \
	proto/answer.c proto/answer.h
