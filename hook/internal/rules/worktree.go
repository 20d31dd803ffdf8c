package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/repo"
)

// A worktree is a checkout as the commands so far would leave it.
type worktree struct {
	*checkout.Checkout
	// origin is read before the line runs, so that the line cannot choose its own owner.
	origin   repo.Name
	noOrigin error
	refs     func() map[string]string
}

// cloned returns the checkout that git clone would make.
func (c *call) cloned(g programs.Git) (dir string, tree *worktree) {
	const flags = "-b= -o= -c= -j= --branch= --origin= --config= --depth= --filter= --reference="
	args := shell.Syntax{Flags: flags}.Read(g.Args)
	dir = filepath.Join(g.Dir, strings.TrimSuffix(path.Base(args.Operand(0)), ".git"))
	if len(args.Operands) > 1 {
		dir = shell.Path(g.Dir, args.Operand(1))
	}
	tree = c.openWorktree("")
	tree.configure("remote.origin.url", args.Operand(0))
	return dir, tree
}

// addedWorktree returns the one that git worktree add would make, and nil for its other commands.
func (c *call) addedWorktree(g programs.Git) (dir string, tree *worktree) {
	args := shell.Syntax{Flags: "-b= -B= --reason="}.Read(g.Args)
	if args.Operand(0) != "add" {
		return "", nil
	}
	created, _ := args.Last("-b", "-B")
	tree = c.openWorktree(g.Dir)
	tree.Branch = cmp.Or(created.Text, args.Operand(2), shell.Unknown)
	if args.Has("-d", "--detach") {
		tree.Branch = shell.Unknown
	}
	return shell.Path(g.Dir, args.Operand(1)), tree
}

// openWorktree takes a folder that is no checkout yet for another worktree of the agent's own.
func (c *call) openWorktree(dir string) *worktree {
	tree := &worktree{}
	if root := checkout.Top(dir); root != "" && !strings.Contains(dir, shell.Unknown) {
		tree.Checkout, _ = checkout.Open(c.ctx, root)
	}
	if tree.Checkout == nil {
		if tree.Checkout, _ = checkout.Open(c.ctx, c.Dir); tree.Checkout == nil {
			tree.Checkout = &checkout.Checkout{}
		}
		tree.Branch = shell.Unknown
	}
	tree.origin, tree.noOrigin = tree.Origin()
	tree.refs = sync.OnceValue(func() map[string]string { return tree.Refs(c.ctx) })
	return tree
}

func (t *worktree) has(ref string) bool { _, ok := t.refs()[ref]; return ok }

// follow applies a command that changes the branch or a remote.
func (t *worktree) follow(g programs.Git) {
	switch g.Command {
	case "remote":
		args := shell.Syntax{Flags: "-t= -m="}.Read(g.Args)
		key := ".url"
		if args.Has("--push") {
			key = ".pushurl"
		}
		if wordlist.OneOf(args.Operand(0), "add set-url") {
			t.configure("remote."+args.Operand(1)+key, args.Operand(2))
		}
	case "config":
		words := shell.Texts(shell.Syntax{Flags: "-f= --file= --type="}.Read(g.Args).Operands)
		sets := len(words) == 2 && words[0] != "get" // git config KEY VALUE
		if sets || (len(words) == 3 && words[0] == "set") {
			t.configure(words[len(words)-2], words[len(words)-1])
		}
	case "branch":
		if args := (shell.Syntax{}).Read(g.Args); args.Has("-m", "-M", "--move") && len(args.Operands) == 1 {
			t.Branch = args.Operand(0)
		}
	default:
		t.switchBranch(g)
	}
}

// switchBranch applies git switch or git checkout.
func (t *worktree) switchBranch(g programs.Git) {
	args := shell.Syntax{Flags: "-b= -B= -c= -C= --create= --force-create= --orphan="}.Read(g.Args)
	name := args.Operand(0)
	created, creates := args.Last("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
	_, local, hasRemote := strings.Cut(name, "/")
	tracks := args.Has("-t", "--track")
	restoresFiles := len(args.Operands) != 1 || slices.Contains(shell.Texts(g.Args), "--")
	switch {
	case creates:
		t.Branch = created.Text
	case tracks && hasRemote:
		t.Branch = local
	case tracks, name == "-", args.Has("--detach", "-d"):
		t.Branch = shell.Unknown
	case restoresFiles:
	case g.Command == "switch" || t.isBranch(name):
		t.Branch = name
	}
}

func (t *worktree) configure(key, value string) {
	name := strings.LastIndex(key, ".") + 1
	t.Set(key[:name]+strings.ToLower(key[name:]), withoutLogin(value))
}

// withoutLogin drops the user and token from a URL, since the token is often not known.
func withoutLogin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if user, place, ok := strings.Cut(rest, "@"); ok && !strings.Contains(user, "/") {
		return scheme + "://" + place
	}
	return address
}

// isBranch tells `git checkout main` from `git checkout main.go`.
func (t *worktree) isBranch(name string) bool {
	hasRef := t.has("refs/heads/"+name) || t.has("refs/remotes/origin/"+name)
	return hasRef || wordlist.OneOf(name, usualBranches) || strings.Contains(name, shell.Unknown)
}
