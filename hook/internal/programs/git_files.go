package programs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

// gitWrites returns the paths that git is told to make or to put back.
func gitWrites(cmd *shell.Command) []string {
	g, _ := ReadGit(cmd)
	args := shell.Syntax{Flags: "-b= -s= --source= --branch= --depth="}.Read(g.Args)
	var names []string
	switch dashes := slices.Index(shell.Texts(g.Args), "--"); {
	case g.Command == "restore" && (!args.Has("--staged", "-S") || args.Has("--worktree", "-W")):
		names = shell.Texts(args.Operands)
	case g.Command == "checkout" && dashes >= 0:
		names = shell.Texts(g.Args[dashes+1:])
	case g.Command == "checkout" && !args.Has("-b", "-B"):
		// A bare name is more often a branch's, even where a folder has it too.
		names = slices.DeleteFunc(shell.Texts(args.Operands), func(name string) bool {
			return !strings.ContainsAny(name, "./") || !realpath.Exists(filepath.Join(g.Dir, name))
		})
	case g.Command == "reset" && args.Has("--hard"):
		names = []string{cmp.Or(checkout.Root(g.Dir), ".")}
	case g.Command == "config" && args.Has("--global") && setsConfig(args):
		names = []string{filepath.Join(xdg.Home(), ".gitconfig")}
	case g.Command == "clone" && len(args.Operands) == 1:
		names = []string{"."}
	case g.Command == "clone", g.Command == "mv" && !args.Has("-n", "--dry-run"):
		names = shell.Texts(args.After(max(len(args.Operands)-1, 1)))
	}
	for i, name := range names {
		names[i] = shell.Spelled(g.Dir, name)
	}
	return names
}

func setsConfig(args shell.Args) bool {
	gets := args.Operand(0) == "get" || args.Has("--get", "--get-all", "--get-regexp")
	return args.Has("--unset") || (len(args.Operands) > 1 && !gets)
}

// gitRemoves returns the paths that git is told to delete or to move.
func gitRemoves(cmd *shell.Command) []string {
	g, ok := ReadGit(cmd)
	args := shell.Syntax{Flags: "-e= --exclude="}.Read(g.Args)
	names := shell.Texts(args.Operands)
	switch {
	case !ok || args.Has("-n", "--dry-run", "--cached"):
		return nil
	case g.Command == "mv" && len(names) > 0:
		names = names[:len(names)-1]
	case g.Command == "worktree" && args.Operand(0) == "remove":
		names = names[1:]
	case g.Command == "clean" && len(names) == 0:
		names = []string{shell.Anything}
	case g.Command != "rm" && g.Command != "clean":
		return nil
	}
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(g.Dir, name)
		}
	}
	return names
}

// ChangesCheckout reports whether git would change the files, the index or a branch.
func ChangesCheckout(g Git) bool {
	args := shell.Syntax{Flags: "-m= --message="}.Read(g.Args)
	switch g.Command {
	case "commit", "merge", "rebase", "reset", "checkout", "switch", "restore", "cherry-pick", "revert", "am",
		"pull", "update-ref", "update-index", "read-tree", "filter-branch":
		return !args.Has("--dry-run", "--help")
	case "add", "rm", "mv", "clean":
		return !args.Has("-n", "--dry-run")
	case "apply":
		return args.Has("--apply") || !args.Has("--check", "--stat", "--numstat", "--summary")
	case "stash", "bisect", "sparse-checkout":
		return !wordlist.OneOf(args.Operand(0), "list show log view")
	case "submodule":
		return wordlist.OneOf(args.Operand(0), "add update deinit")
	case "branch":
		return args.Has("-d", "-D", "--delete", "-m", "-M", "--move", "-f", "--force")
	}
	return false
}
