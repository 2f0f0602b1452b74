librankdbg_a_SOURCES += \
	mpir/agent_start.c mpir/agent_start.h \
	mpir/arrivals.c mpir/arrivals.h \
	mpir/command_line.c mpir/command_line.h \
	mpir/job.c mpir/job.h \
	mpir/job_output.c mpir/job_output.h \
	mpir/keeper.c mpir/keeper.h \
	mpir/launch_plan.c mpir/launch_plan.h \
	mpir/listed_job.c mpir/listed_job.h \
	mpir/mpir_starter.c mpir/mpir_starter.h \
	mpir/output_parser.c mpir/output_parser.h \
	mpir/private_files.c mpir/private_files.h \
	mpir/proc_table.c mpir/proc_table.h \
	mpir/rank_catcher.c mpir/rank_catcher.h \
	mpir/rank_process.c mpir/rank_process.h \
	mpir/running_job.c mpir/running_job.h

private_PROGRAMS += lib/rankdbg/rankdbg-keeper
lib_rankdbg_rankdbg_keeper_SOURCES = mpir/keeper_main.c mpir/keeper_protocol.h \
	mpir/teardown.c mpir/teardown.h

EXTRA_DIST += doc/launching.md
