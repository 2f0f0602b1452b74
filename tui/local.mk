AM_CPPFLAGS += $(CURSES_CFLAGS) -DNCURSES_WIDECHAR=1
librankdbg_a_SOURCES += \
	tui/canvas.c tui/canvas.h \
	tui/command_line.c tui/command_line.h \
	tui/display.c tui/display.h \
	tui/help_pane.c \
	tui/highlight.c tui/highlight.h \
	tui/keys.c tui/keys.h \
	tui/layout.c tui/layout.h \
	tui/pane.c tui/pane.h \
	tui/ranks_pane.c \
	tui/results_pane.c \
	tui/scene.c tui/scene.h \
	tui/screen.c tui/screen.h \
	tui/source_file.c tui/source_file.h \
	tui/source_pane.c \
	tui/terminal.c tui/terminal.h \
	tui/theme.c tui/theme.h
