package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/xdg"
)

// gitWrites returns the paths that git is told to make or to put back.
func gitWrites(cmd *shell.Command) []string {
	g, _ := readGit(cmd)
	args := shell.Syntax{Flags: "-b= -s= --source= --branch= --depth="}.Read(g.args)
	var names []string
	switch dashes := slices.Index(shell.Texts(g.args), "--"); {
	case g.command == "restore" && (!args.Has("--staged", "-S") || args.Has("--worktree", "-W")):
		names = shell.Texts(args.Operands)
	case g.command == "checkout" && dashes >= 0:
		names = shell.Texts(g.args[dashes+1:])
	case g.command == "checkout" && !args.Has("-b", "-B"):
		// A bare name is more often a branch's, even where a folder has it too.
		names = slices.DeleteFunc(shell.Texts(args.Operands), func(name string) bool {
			return !strings.ContainsAny(name, "./") || !exists(filepath.Join(g.dir, name))
		})
	case g.command == "reset" && args.Has("--hard"):
		names = []string{cmp.Or(checkout.Root(g.dir), ".")}
	case g.command == "config" && args.Has("--global") && setsConfig(args):
		names = []string{filepath.Join(xdg.Home(), ".gitconfig")}
	case g.command == "clone" && len(args.Operands) == 1:
		names = []string{"."}
	case g.command == "clone", g.command == "mv" && !args.Has("-n", "--dry-run"):
		names = shell.Texts(args.After(max(len(args.Operands)-1, 1)))
	}
	for i, name := range names {
		names[i] = shell.Spelled(g.dir, name)
	}
	return names
}

func setsConfig(args shell.Args) bool {
	gets := args.Operand(0) == "get" || args.Has("--get", "--get-all", "--get-regexp")
	return args.Has("--unset") || (len(args.Operands) > 1 && !gets)
}

// gitRemoves returns the paths that git is told to delete or to move.
func gitRemoves(cmd *shell.Command) []string {
	g, ok := readGit(cmd)
	args := shell.Syntax{Flags: "-e= --exclude="}.Read(g.args)
	names := shell.Texts(args.Operands)
	switch {
	case !ok || args.Has("-n", "--dry-run", "--cached"):
		return nil
	case g.command == "mv" && len(names) > 0:
		names = names[:len(names)-1]
	case g.command == "worktree" && args.Operand(0) == "remove":
		names = names[1:]
	case g.command == "clean" && len(names) == 0:
		names = []string{shell.Anything}
	case g.command != "rm" && g.command != "clean":
		return nil
	}
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(g.dir, name)
		}
	}
	return names
}

// changesCheckout reports whether git would change the files, the index or a branch.
func changesCheckout(g gitCall) bool {
	args := shell.Syntax{Flags: "-m= --message="}.Read(g.args)
	switch g.command {
	case "commit", "merge", "rebase", "reset", "checkout", "switch", "restore", "cherry-pick", "revert", "am",
		"pull", "update-ref", "update-index", "read-tree", "filter-branch":
		return !args.Has("--dry-run", "--help")
	case "add", "rm", "mv", "clean":
		return !args.Has("-n", "--dry-run")
	case "apply":
		return args.Has("--apply") || !args.Has("--check", "--stat", "--numstat", "--summary")
	case "stash", "bisect", "sparse-checkout":
		return !oneOf(args.Operand(0), "list show log view")
	case "submodule":
		return oneOf(args.Operand(0), "add update deinit")
	case "branch":
		return args.Has("-d", "-D", "--delete", "-m", "-M", "--move", "-f", "--force")
	}
	return false
}
