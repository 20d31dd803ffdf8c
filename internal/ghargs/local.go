package ghargs

import (
	"slices"
	"strings"
)

// A Kind says how safegh treats a gh command.
type Kind int

const (
	// Gated commands run behind the gate.
	Gated Kind = iota
	// Direct commands only show gh's own set-up, without its token.
	Direct
	// Local commands run another program, show the token or change gh's set-up.
	Local
	// Unsafe commands use the API as well, and pass git a flag that can run another program.
	Unsafe
)

// The git flags that may follow "--". Others, such as --upload-pack and --config, can run any program.
var harmlessGitFlags = []string{"--depth", "--filter", "--branch", "-b", "--single-branch"}

// Classify returns the kind of command that args name, and for a Local or Unsafe one the reason.
func Classify(args []string) (Kind, string) {
	words := append(Words(args), "", "")
	group, command := words[0], words[1]
	name := strings.TrimSpace("gh " + group + " " + command)
	flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	// copilot and extensions read their own flags, --help included.
	if slices.Equal(flags, []string{"--help"}) && group != "copilot" && command != "exec" {
		return Gated, ""
	}
	switch group {
	case "copilot", "send-telemetry":
		return Local, "gh " + group + " runs another program"
	case "codespace":
		if slices.Contains([]string{"ssh", "cp", "code", "jupyter"}, command) {
			return Local, name + " opens a shell or another program"
		}
	case "auth":
		showsHelp := command == "" && len(flags) == 0
		plainStatus := command == "status" && !slices.ContainsFunc(flags, showsMore)
		if showsHelp || plainStatus {
			return Direct, ""
		}
		return Local, name + " can show or change the login"
	case "alias", "config":
		onlyShows := slices.Contains([]string{"", "list", "ls", "get"}, command)
		if onlyShows && !strings.Contains(strings.Join(args, " "), "token") {
			return Direct, ""
		}
		return Local, name + " can show the token or change gh's configuration"
	case "extension":
		if !slices.Contains([]string{"", "list", "ls", "search", "exec"}, command) {
			return Local, name + " manages extensions, which are programs"
		}
	case "repo", "gist":
		if flag := gitFlag(args); flag != "" && (command == "clone" || command == "fork") {
			return Unsafe, "the git flag " + flag + " is not one of " + strings.Join(harmlessGitFlags, ", ")
		}
	}
	return Gated, ""
}

// showsMore reports whether a flag makes `auth status` more than plain: --show-token does, and so can --jq.
func showsMore(flag string) bool {
	name, _, _ := strings.Cut(flag, "=")
	return !slices.Contains([]string{"-h", "--hostname", "-a", "--active", "--json"}, name)
}

// gitFlag returns the first flag after "--" that is not harmless.
func gitFlag(args []string) string {
	start := slices.Index(args, "--")
	if start < 0 {
		return ""
	}
	for _, arg := range args[start+1:] {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-") && !slices.Contains(harmlessGitFlags, name) {
			return name
		}
	}
	return ""
}
