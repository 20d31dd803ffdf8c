// Package ghlink says whether the link that makes safegh stand in for gh goes first on an agent's PATH.
//
// Each install leaves the user's choice in a shell script in the data folder. The hook reads it
// at a session's start, and an agent that can be set to run such a script runs it.
package ghlink

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// A Choice is what an install has said about the link. Of two, the greater holds.
type Choice int

// The choices.
const (
	Unmade Choice = iota // as after an install by a release that made no link
	Wanted
	Declined
)

// DeclinedScript is the script of an install with --no-link.
const DeclinedScript = "# --no-link\n"

// Export returns the shell line that puts the link first on PATH.
func Export() string { return "export PATH=" + printable.Command(program.LinkDir()) + `:"$PATH"` }

// WantedScript returns the script of any other install. Each nested shell may run it, so it leaves alone
// a PATH that has the link, and that of the real gh, from which safegh has taken it.
func WantedScript() string {
	hasLink := "*:" + printable.Command(program.LinkDir()) + ":*"
	return `case "${SAFEGH_DEPTH+nested}:$PATH:" in` + "\n" +
		"nested:* | " + hasLink + ") ;;\n" +
		"*) " + Export() + " ;;\n" +
		"esac\n"
}

// Dir holds the scripts.
func Dir() string { return filepath.Join(xdg.DataDir(), "path") }

// Script returns the path of an agent's: the one for a checkout, or the user's if that is empty.
func Script(agent, checkout string) string {
	if checkout != "" {
		agent += fmt.Sprintf("-%.6x", sha256.Sum256([]byte(realpath.Of(checkout))))
	}
	return filepath.Join(Dir(), agent+".sh")
}

// In returns the choice that a script's text holds.
func In(text string) Choice {
	switch {
	case strings.Contains(text, DeclinedScript):
		return Declined
	case strings.Contains(text, "export PATH="):
		return Wanted
	}
	return Unmade
}

func read(path string) Choice {
	text, _ := os.ReadFile(path) // no script, no choice
	return In(string(text))
}

// For returns the choice that holds for an agent in a checkout, which may be empty.
func For(agent, checkout string) Choice {
	return max(read(Script(agent, "")), read(Script(agent, checkout)))
}

// AnyWanted reports whether any install wants the link.
func AnyWanted() bool {
	files, _ := os.ReadDir(Dir()) // no folder, no choices
	return slices.ContainsFunc(files, func(f os.DirEntry) bool { return read(filepath.Join(Dir(), f.Name())) == Wanted })
}
