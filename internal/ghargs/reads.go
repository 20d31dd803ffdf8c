package ghargs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/table"
)

const every = "*"

// readers lists, for each group, the commands that only read or that work on this
// machine. Any other command counts as a write, so one that gh adds is covered.
var readers = table.Table{
	{"accessibility", every}, {"actions", every}, {"agent-task", "list view"}, {"alias", every}, {"attestation", every},
	{"auth", every}, {"browse", every}, {"cache", "list ls"}, {"co", every},
	{"codespace", "code cp jupyter list logs ls ports ssh view"}, {"completion", every}, {"config", every},
	{"copilot", every}, {"credits", every}, {"discussion", "list ls view"}, {"environment", every}, {"exit-codes", every},
	{"extension", "browse create install list ls remove search uninstall upgrade"}, {"formatting", every},
	{"gist", "clone list ls view"}, {"gpg-key", "list ls"}, {"help", every}, {"issue", "list ls status view"},
	{"label", "list ls"}, {"licenses", every}, {"mintty", every}, {"org", "list ls"},
	{"pr", "checkout checks co diff list ls status view"}, {"preview", every},
	{"project", "field-list item-list list ls view"}, {"reference", every},
	{"release", "download list ls verify verify-asset view"},
	{"repo", "clone credits garden gitignore license list ls read-dir read-file set-default view"},
	{"ruleset", "check list ls view"}, {"run", "download list ls view watch"}, {"search", every}, {"secret", "list ls"},
	{"skill", "add install list ls preview search show update"}, {"ssh-key", "list ls"}, {"status", every},
	{"telemetry", every}, {"variable", "get list ls"}, {"version", every}, {"workflow", "list ls view"},
}

// Reads reports whether a command other than `api` is known to write nothing to GitHub.
func Reads(args []string) bool {
	words := append(Words(args), "", "", "")
	group, command := words[0], words[1]
	if group == "" || asksForHelp(args, group, command) {
		return true
	}
	switch group + " " + command {
	case "codespace ports":
		return words[2] != "visibility"
	case "repo autolink", "repo deploy-key", "event subscription", "issue artifact":
		return slices.Contains([]string{"", "download", "list", "ls", "view"}, words[2])
	case "issue develop":
		return slices.Contains(args, "--list") || slices.Contains(args, "-l")
	case "repo sync": // with no destination it updates the checkout
		unforced := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--force" })
		return len(Words(unforced)) == 2
	}
	commands, listed := readers.Get(group)
	onlyGroup := command == "" && len(args) == 1 // which prints its help
	return listed && (commands == every || onlyGroup || slices.Contains(strings.Fields(commands), command))
}

// IsBuiltin reports whether args certainly name a command of gh's own, and so no alias.
func IsBuiltin(args []string) bool {
	words := Words(args)
	if len(words) == 0 || words[0] == "api" {
		return true
	}
	return words[0] != "co" && Reads(words) // co is an alias that gh comes with
}

func asksForHelp(args []string, group, command string) bool {
	textFlags := []string{
		"-b", "--body", "-t", "--title", "-c", "--comment", "-n", "--notes", "-d", "--description", "--subject", "-m",
		"--match",
	}
	takesH := group == "repo" && (command == "edit" || command == "create" || command == "new") // the home page
	for i, arg := range args {
		if arg == "--" {
			break
		}
		isHelp := arg == "--help" || (arg == "-h" && !takesH)
		isText := i > 0 && slices.Contains(textFlags, args[i-1])
		if isHelp && !isText {
			return true
		}
	}
	return false
}
