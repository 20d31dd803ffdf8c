package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// careful finds a call that is hard to undo, in a mode that warns.
func careful(c *call) *finding {
	mode, _ := c.mode()
	if !mode.Warns() {
		return nil
	}
	if f := first(c.Commands, func(cmd *shell.Command) *finding {
		for _, risk := range []func(*shell.Command) string{destroys, sendsOut} {
			if what := risk(cmd); what != "" {
				return found(brief(cmd) + " " + what)
			}
		}
		return nil
	}); f != nil {
		return f
	}
	if mcp := c.Call.MCP; mcp != nil && wordlist.AnyOf(nameParts(mcp.Tool), "send publish deploy") {
		return found("the tool " + show(c.Call.Tool) + " " + leaves)
	}
	for _, ch := range c.changes() {
		if !c.paths.within(ch.actual, mode.Root) && !strings.HasPrefix(ch.path, shell.Unknown) && !isScratch(ch.path) {
			return found("this changes " + show(ch.actual) + ", which is outside the project")
		}
	}
	for _, ch := range slices.Concat(c.changes(), c.substitutions()) {
		if what := weakens(ch); what != "" {
			return found("this change to " + show(ch.path) + " " + what)
		}
	}
	return nil
}

// isScratch recognises a file at the top of the temporary folder, and what mktemp makes.
func isScratch(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/tmp" || dir == filepath.Clean(os.TempDir()) || strings.HasPrefix(path, "/tmp/tmp."+shell.Unknown)
}

const leaves = "sends something off this machine, which cannot always be taken back"

func destroys(cmd *shell.Command) string {
	g, isGit := programs.ReadGit(cmd)
	args := shell.Syntax{Flags: "--recursive --force --hard --dry-run", Abbreviates: true}.Read(cmd.Args)
	switch {
	case cmd.Name == "rm" && args.Has("-r", "-R", "--recursive"):
		return "deletes whole folders, for good"
	case isGit && g.Command == "reset" && args.Has("--hard"):
		return "discards every uncommitted change"
	case isGit && g.Command == "clean" && args.Has("-f", "--force") && !args.Has("-n", "--dry-run"):
		return "deletes untracked files, which git cannot bring back"
	case programs.DropsData(cmd):
		return "drops or empties a table or a database"
	}
	return ""
}

func sendsOut(cmd *shell.Command) string {
	if programs.SendsOff(cmd) {
		return leaves
	}
	return ""
}
