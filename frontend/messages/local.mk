librankdbg_a_SOURCES += \
	frontend/messages/calls.c \
	frontend/messages/fields.c frontend/messages/fields.h \
	frontend/messages/folding.c frontend/messages/folding.h \
	frontend/messages/holdups.c frontend/messages/holdups.h \
	frontend/messages/survey.c frontend/messages/survey.h \
	frontend/messages/queues/export.c frontend/messages/queues/export.h \
	frontend/messages/queues/graph.c frontend/messages/queues/graph.h \
	frontend/messages/queues/links.c frontend/messages/queues/links.h \
	frontend/messages/queues/nodes.c frontend/messages/queues/nodes.h \
	frontend/messages/queues/pending.c frontend/messages/queues/pending.h \
	frontend/messages/queues/queues.c \
	frontend/messages/queues/repeats.c frontend/messages/queues/repeats.h \
	frontend/messages/why/alike.c frontend/messages/why/alike.h \
	frontend/messages/why/collectives.c frontend/messages/why/collectives.h \
	frontend/messages/why/explanation.c frontend/messages/why/explanation.h \
	frontend/messages/why/guess.c frontend/messages/why/guess.h \
	frontend/messages/why/sample.c frontend/messages/why/sample.h \
	frontend/messages/why/text.c frontend/messages/why/text.h \
	frontend/messages/why/why.c frontend/messages/why/why.h
