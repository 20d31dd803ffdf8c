// Package ghargs reads a gh command line as gh does, far enough to name the command.
package ghargs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
)

// An alias may expand to another. gh sets no limit; no real chain comes near this.
const maxAliasDepth = 16

var builtins = []string{
	"accessibility", "actions", "agent-task", "alias", "api", "attestation", "auth", "browse", "cache",
	"codespace", "completion", "config", "copilot", "credits", "discussion", "extension", "gist", "gpg-key",
	"help", "issue", "label", "licenses", "org", "pr", "preview", "project", "release", "repo", "ruleset",
	"run", "search", "secret", "send-telemetry", "skill", "ssh-key", "status", "variable", "version", "workflow",
}

// Group returns the main name of a top-level command, and whether gh has it built in.
func Group(word string) (string, bool) {
	switch word {
	case "a11y":
		word = "accessibility"
	case "agent", "agents", "agent-tasks":
		word = "agent-task"
	case "at":
		word = "attestation"
	case "cs":
		word = "codespace"
	case "ext", "extensions":
		word = "extension"
	case "rs":
		word = "ruleset"
	case "skills":
		word = "skill"
	}
	return word, slices.Contains(builtins, word)
}

// wordPositions returns the indexes of the words that can name the command. While gh
// looks for it, any flag but --help and --version takes the next word as its value.
func wordPositions(args []string) []int {
	var positions []int
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		asksVersion := arg == "--version" && len(positions) == 0
		switch {
		case arg == "" || arg == "--help" || asksVersion:
		case !strings.HasPrefix(arg, "-"):
			positions = append(positions, i)
		case !strings.Contains(arg, "=") && (len(arg) == 2 || strings.HasPrefix(arg, "--")):
			i++
		}
	}
	return positions
}

// Words returns the words that can name the command, the first under its main name.
func Words(args []string) []string {
	var words []string
	for _, i := range wordPositions(args) {
		words = append(words, args[i])
	}
	if len(words) > 0 {
		words[0], _ = Group(words[0])
	}
	return words
}

// Aliases maps the names of the user's gh aliases to their expansions.
type Aliases map[string]string

// Expand returns the arguments that gh ends up running. If that is a shell
// alias, it also returns the script, and the arguments are the script's.
func (a Aliases) Expand(args []string) (expanded []string, script string) {
	for range maxAliasDepth {
		expansion, rest, ok := a.find(args)
		if !ok {
			break
		}
		if script, ok := strings.CutPrefix(expansion, "!"); ok {
			return rest, script
		}
		// gh fills in $1, $2… before it splits, so an argument can add words.
		var extra []string
		for i, arg := range rest {
			if strings.Contains(expansion, "$") {
				expansion = strings.ReplaceAll(expansion, "$"+strconv.Itoa(i+1), arg)
			} else {
				extra = append(extra, arg)
			}
		}
		words, err := shlex.Split(expansion)
		if err != nil {
			break
		}
		args = append(words, extra...)
	}
	return args, ""
}

// find returns the alias that args call, and args without its name.
// A name can have several words ("issue mine"), but cannot hide a built-in group.
func (a Aliases) find(args []string) (expansion string, rest []string, ok bool) {
	positions, words := wordPositions(args), Words(args)
	for n := 1; n <= min(len(words), 3); n++ {
		expansion, ok = a[strings.Join(words[:n], " ")]
		_, builtin := Group(words[0])
		shadowed := builtin && n == 1 // gh's own command wins over an alias of its name
		if !ok || shadowed {
			continue
		}
		for i, arg := range args {
			if !slices.Contains(positions[:n], i) {
				rest = append(rest, arg)
			}
		}
		return expansion, rest, true
	}
	return "", nil, false
}
