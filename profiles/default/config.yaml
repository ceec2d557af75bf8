# Snakemake reads this by itself. Options on the command line win.
rerun-incomplete: true  # redo what a killed run left half done
keep-going: true  # a failed check or data set does not hold up the rest
show-failed-logs: true
quiet: [host, reason]  # the reasons list every file; `--quiet host` brings them back
scheduler: greedy  # follows the rules' priorities, and starts no solver for each decision
