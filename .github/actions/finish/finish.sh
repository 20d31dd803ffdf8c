#!/usr/bin/env bash
# The step of action.yml.
set -o pipefail

job=$RUNNER_TEMP/safegh

# as_code indents each line. Unlike a fence, an indented block has no end that a text could spell.
as_code() {
	echo
	tr '\r' ' ' | sed 's/^/    /'
	echo
}

summarize() {
	echo "### safegh"
	if [[ ! -L $job/bin/gh ]]; then
		printf '\nsafegh was not set up in this job, so there is no log.\n'
		return
	fi
	safegh log --summary 2>&1 | as_code || return
	local troubles
	troubles=$(safegh log --outcome refused,warned,failed,unknown --limit 50) || return
	if [[ -n $troubles ]]; then
		echo "The latest refusals, warnings, failures and unknown outcomes:"
		as_code <<<"$troubles"
	fi
}

status=0
summarize >>"$GITHUB_STEP_SUMMARY" || status=1
if [[ -s $job/agents ]]; then
	xargs safegh uninstall -- <"$job/agents" || status=1
fi
exit "$status"
