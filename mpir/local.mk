librankdbg_a_SOURCES += \
	mpir/agent_start.c mpir/agent_start.h \
	mpir/arrivals.c mpir/arrivals.h \
	mpir/candidates.c mpir/candidates.h \
	mpir/core_set.c mpir/core_set.h \
	mpir/job.c mpir/job.h \
	mpir/private_files.c mpir/private_files.h \
	mpir/probe_store.c mpir/probe_store.h \
	mpir/rank_process.c mpir/rank_process.h \
	mpir/roundup.c mpir/roundup.h \
	mpir/tool.c mpir/tool.h \
	mpir/find/job_mark.c mpir/find/job_mark.h \
	mpir/find/launcher.c mpir/find/launcher.h \
	mpir/find/listed_job.c mpir/find/listed_job.h \
	mpir/find/proc_table.c mpir/find/proc_table.h \
	mpir/find/rank_catcher.c mpir/find/rank_catcher.h \
	mpir/find/running_job.c mpir/find/running_job.h \
	mpir/launch/command_line.c mpir/launch/command_line.h \
	mpir/launch/fork_agent.c mpir/launch/fork_agent.h \
	mpir/launch/job_output.c mpir/launch/job_output.h \
	mpir/launch/keeper.c mpir/launch/keeper.h \
	mpir/launch/launch_plan.c mpir/launch/launch_plan.h \
	mpir/launch/mpir_starter.c mpir/launch/mpir_starter.h \
	mpir/launch/output_parser.c mpir/launch/output_parser.h \
	mpir/launch/terminal_input.c mpir/launch/terminal_input.h \
	mpir/remote/order.c mpir/remote/order.h \
	mpir/remote/route.c mpir/remote/route.h \
	mpir/remote/scouts.c mpir/remote/scouts.h \
	mpir/remote/slurm.c mpir/remote/slurm.h

private_PROGRAMS += lib/rankdbg/rankdbg-scout
lib_rankdbg_rankdbg_scout_SOURCES = mpir/remote/scout_main.c

if HAVE_PMIX
private_PROGRAMS += lib/rankdbg/rankdbg-pmix
lib_rankdbg_rankdbg_pmix_SOURCES = mpir/find/pmix_main.c
lib_rankdbg_rankdbg_pmix_LDADD = $(LDADD) $(PMIX_LIBS)
AM_CPPFLAGS += $(PMIX_CFLAGS)
endif

private_PROGRAMS += lib/rankdbg/rankdbg-keeper
lib_rankdbg_rankdbg_keeper_SOURCES = mpir/launch/keeper_main.c mpir/launch/keeper_protocol.h \
	mpir/launch/teardown.c mpir/launch/teardown.h
