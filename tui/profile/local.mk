librankdbg_a_SOURCES += \
	tui/profile/flame.c \
	tui/profile/functions.c \
	tui/profile/graph.c \
	tui/profile/grid.c tui/profile/grid.h \
	tui/profile/map.c tui/profile/map.h \
	tui/profile/node_chart.c tui/profile/node_chart.h \
	tui/profile/selection.c tui/profile/selection.h \
	tui/profile/tables.c \
	tui/profile/timeline.c \
	tui/profile/traffic.c \
	tui/profile/tree.c \
	tui/profile/views.c tui/profile/views.h
