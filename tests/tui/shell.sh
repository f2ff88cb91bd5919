#!/bin/sh
# Stands in for the user's shell: runs its arguments as a job, says how that ended and whether the
# terminal's modes are as they were, and resumes a stopped job when Enter is pressed.
set -m
trap : INT
modes=$(stty -g)
echo "before the job"
"$@"
status=$?
while :; do
    if [ "$(stty -g)" = "$modes" ]; then state=kept; else state=spoilt; fi
    echo "job ended with $status, modes $state"
    read -r _ || exit
    fg
    status=$?
done
