#!/usr/bin/env bash
# The step of action.yml. It keeps to bash 3.2, which macOS has.
set -eo pipefail

# The runner empties RUNNER_TEMP before and after each job.
job=$RUNNER_TEMP/safegh
draft=$job/draft/safegh/policy.toml

fail() {
	echo "::error title=safegh::$1"
	exit 1
}

# set_for_job NAME VALUE holds for this step and all later ones.
set_for_job() {
	export "$1=$2"
	printf '%s=%s\n' "$1" "$2" >>"$GITHUB_ENV"
}

# split_words TEXT fills the array "words". A * stays as it is.
split_words() {
	IFS=$', \t\r\n' read -r -d '' -a words <<<"$1" || true
}

find_or_build() {
	safegh=$(command -v safegh) && return
	command -v go >/dev/null ||
		fail "Neither safegh nor Go is on PATH. Install safegh on the runner, or run actions/setup-go first."
	# The job's own Go settings are for its own code. Go fetches the version that go.mod names.
	CGO_ENABLED=0 GOOS='' GOARCH='' GOFLAGS='' GOWORK=off GOTOOLCHAIN=auto \
		go -C "$GITHUB_ACTION_PATH/../../.." build -trimpath -buildvcs=false -o "$job/bin/" ./cmd/...
	safegh=$job/bin/safegh
}

# install_on_draft ARGS runs "safegh install" where it finds the draft, and no agent.
install_on_draft() {
	env -i HOME="$job/draft" XDG_CONFIG_HOME="$job/draft" PATH="$job/draft" \
		"$safegh" install "$@" </dev/null >/dev/null
}

# allow_in_draft TARGET... puts the targets first in the draft's allow, and keeps the rest of its text.
allow_in_draft() {
	local target entries text
	for target; do
		[[ $target != *[\"\\[:cntrl:]]* ]] || fail "A target in the input allow has a quote or a backslash."
		entries+=${target:+"\"$target\", "}
	done
	case $(head -c 2 "$draft") in
	$'\xff\xfe' | $'\xfe\xff') fail "The runner's policy is in UTF-16. Save it as UTF-8." ;;
	esac
	text=$(<"$draft")
	text=$'\n'${text#$'\xef\xbb\xbf'}

	local opening=$'\n[ \t]*["\']?allow["\']?[ \t]*=[ \t]*\\['
	if [[ $text =~ $opening ]]; then
		opening=${BASH_REMATCH[0]}
		text=${text%%"$opening"*}$opening$entries${text#*"$opening"}
	else
		text="allow = [$entries]$text"
	fi
	printf '%s\n' "${text#$'\n'}" >"$draft"
}

# draft_policy writes the job's policy beside the one in force, so that a bad input changes nothing.
draft_policy() {
	local policy=$config/safegh/policy.toml
	mkdir -p "${draft%/*}"
	if [[ -e $policy || -L $policy ]]; then
		cat "$policy" >"$draft"
	else
		: >"$draft"
	fi
	install_on_draft --preset standard --dry-run || fail "The runner's policy is broken: $policy"
	split_words "$INPUT_ALLOW"
	allow_in_draft "$host/$GITHUB_REPOSITORY" "${words[@]}"
	install_on_draft --preset standard --dry-run || fail "The input allow has something that is not a target."
	if [[ -n $INPUT_PRESET ]]; then
		install_on_draft --preset "$INPUT_PRESET" ||
			fail "The input preset must be basic or standard, and cannot lower that of the runner's policy."
	fi
}

# use_job_folders moves safegh's files to where they end with the job, even one that is killed, and where
# no job that runs beside it finds them. Other programs reach their own files through links.
use_job_folders() {
	local state=$HOME/.local/state
	[[ $XDG_STATE_HOME != /* ]] || state=$XDG_STATE_HOME
	link_others "$config" "$job/config"
	link_others "$state" "$job/state"
	mkdir "$job/config/safegh"
	[[ ! -d $config/safegh ]] || cp -RL "$config/safegh/." "$job/config/safegh"
	config=$job/config
	set_for_job XDG_CONFIG_HOME "$config"
	set_for_job XDG_STATE_HOME "$job/state"
}

# link_others FROM TO links all of a folder's entries but safegh's.
link_others() {
	mkdir "$2"
	[[ -d $1 ]] || return 0
	find "$1/" -mindepth 1 -maxdepth 1 ! -name safegh -exec ln -s {} "$2/" \;
}

# register AGENT installs the hook, and notes that for the finish action. A hook of the runner's own stays.
register() {
	local present
	present=$("$safegh" uninstall --dry-run -- "$1")
	# One that names the job's folder is from a job that did not finish.
	if [[ $present == *"  would "* && $present != *"$job/"* ]] && ! grep -qsxF -- "$1" "$job/agents"; then
		echo "The runner has registered the hook with $1 already."
		return
	fi
	printf '%s\n' "$1" >>"$job/agents"
	"$safegh" install -- "$1" </dev/null
}

[[ $RUNNER_OS != Windows ]] || fail "safegh has no build for Windows. Use a Linux or macOS runner."
host=${GITHUB_SERVER_URL#*://}
host=${host%/}
config=$HOME/.config
[[ $XDG_CONFIG_HOME != /* ]] || config=$XDG_CONFIG_HOME

mkdir -p "$job/bin"
chmod 700 "$job"
find_or_build
draft_policy

# A machine of GitHub's own ends with the job.
if [[ $RUNNER_ENVIRONMENT != github-hosted && $config != "$job/config" ]]; then
	use_job_folders
fi
mkdir -p "$config/safegh"
mv -f "$draft" "$config/safegh/policy.toml"

ln -sf "$safegh" "$job/bin/gh"
printf '%s\n' "$job/bin" >>"$GITHUB_PATH"
PATH=$job/bin:$PATH

# With no checkout, nothing else tells gh which server is meant.
if [[ $host != github.com && -z $GH_HOST ]]; then
	set_for_job GH_HOST "$host"
fi

split_words "$INPUT_AGENTS"
for agent in "${words[@]}"; do
	[[ -z $agent ]] || register "$agent"
done
echo "safegh checks this job's gh, and allows writes to $host/$GITHUB_REPOSITORY."
