// Package hookline writes and reads the shell line by which a checkout's settings call the hook.
// The line is committed, so it finds safegh on PATH, and passes only arguments that every release takes.
package hookline

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

const (
	// Variable is set to Project for a hook that the line has started.
	Variable = "SAFEGH_ENTRY"
	// Project is that value.
	Project = "project"
	// Mark is in every such line.
	Mark = Variable + "=" + Project

	knownToEveryRelease = "claude codex opencode hermes gemini copilot cursor"

	opening = "export " + Mark + "; command -v " + program.Hook + " >/dev/null && exec " + program.Hook + " "
)

// Launcher returns the part of the line that becomes the hook, if there is one. It runs only
// the shell's builtins before that, and means the same to sh, bash, zsh and fish.
func Launcher(args ...string) string {
	words := printable.Command(args...)
	return opening + words + "; command -v safegh >/dev/null && exec safegh hook " + words
}

// Line returns one that calls the hook with args, or else prints answer. It then still
// reads the event, since an agent may take a closed pipe for a failure.
func Line(answer string, args ...string) string {
	rest := "true"
	if answer != "" {
		rest = printable.Command("echo", answer)
	}
	launcher := Launcher(args...)
	if agent := args[0]; !slices.Contains(strings.Fields(knownToEveryRelease), agent) {
		// An older safegh fails for an agent that it does not know, and so would block every call.
		knowsAgent := "safegh hook --help 2>/dev/null | grep -qw " + printable.Command(agent)
		launcher = "(" + launcher + "; false) && exit; " + knowsAgent + " && exit 2"
	}
	return launcher + "; cat >/dev/null; " + rest
}

// Arguments returns those of the hook if line is such a line, whatever it does without safegh. Else it returns nil.
func Arguments(line string) []string {
	line = strings.TrimPrefix(line, "(")
	rest, opens := strings.CutPrefix(line, opening)
	if !opens {
		return nil
	}
	words, _, _ := strings.Cut(rest, ";")
	args := strings.Fields(words)
	if len(args) == 0 || !strings.HasPrefix(line, Launcher(args...)+"; ") {
		return nil
	}
	return args
}
