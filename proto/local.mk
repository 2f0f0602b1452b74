librankdbg_a_SOURCES += \
	proto/answer.c proto/answer.h \
	proto/event.h \
	proto/reading.h \
	proto/request.c proto/request.h
