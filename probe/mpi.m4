dnl Finds the MPIs to build a probe for, and names them in $probe_summary.
