package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/repo"
)

// A push is one git push, with its defaults filled in.
type push struct {
	*worktree
	remote  string
	repos   []repo.Name // on GitHub; one with no owner stands for a remote that is not known
	updates []update
}

// An update is what a push does to one branch.
type update struct {
	from, to        string
	delete, rewrite bool
}

// A worktree is a checkout as the commands so far would leave it.
type worktree struct {
	*checkout.Checkout
	// origin is read before the line runs, so that the line cannot choose its own owner.
	origin   repo.Name
	noOrigin error
	refs     func() map[string]string
}

func (c *call) findPushes() []*push {
	if !slices.ContainsFunc(c.local, func(cmd *shell.Command) bool { _, ok := pushArgs(cmd); return ok }) {
		return nil
	}
	var pushes []*push
	trees := map[string]*worktree{}
	treeAt := func(dir string) *worktree {
		key := cmp.Or(checkout.Top(dir), dir)
		if trees[dir] != nil {
			key = dir
		} else if trees[key] == nil {
			trees[key] = c.openWorktree(dir)
		}
		return trees[key]
	}
	asked := shell.Unknown // the branch when the line last asked for its name
	named := func(words []shell.Word) []shell.Word {
		words = slices.Clone(words)
		for i := range words {
			words[i].Text = strings.ReplaceAll(words[i].Text, shell.Branch, asked)
		}
		return words
	}
	for _, cmd := range c.local {
		g, ok := readGit(cmd)
		g.args = named(g.args)
		switch args, isPush := pushArgs(cmd); {
		case shell.AsksBranch(cmd):
			asked = cmp.Or(treeAt(g.dir).Branch, shell.Unknown)
		case isPush:
			args.Operands = named(args.Operands)
			pushes = append(pushes, treeAt(g.dir).push(g, args, c.lookups.IsGitHub))
		case isGh(cmd) && oneOf(strings.TrimPrefix(ghCommand(cmd), "pr "), "checkout co"):
			treeAt(cmd.Dir).Branch = shell.Unknown
		case ok && g.command == "clone":
			args := shell.Syntax{Flags: "-b= -o= -c= -j= --branch= --origin= --config= --depth= --filter= --reference="}.Read(g.args)
			dir := filepath.Join(g.dir, strings.TrimSuffix(path.Base(args.Operand(0)), ".git"))
			if len(args.Operands) > 1 {
				dir = shell.Path(g.dir, args.Operand(1))
			}
			trees[dir] = c.openWorktree("")
			trees[dir].configure("remote.origin.url", args.Operand(0))
		case ok && g.command == "worktree":
			if args := (shell.Syntax{Flags: "-b= -B= --reason="}).Read(g.args); args.Operand(0) == "add" {
				created, _ := args.Last("-b", "-B")
				tree := c.openWorktree(g.dir)
				if tree.Branch = cmp.Or(created.Text, args.Operand(2), shell.Unknown); args.Has("-d", "--detach") {
					tree.Branch = shell.Unknown
				}
				trees[shell.Path(g.dir, args.Operand(1))] = tree
			}
		case ok && oneOf(g.command, "switch checkout branch remote config"):
			treeAt(g.dir).follow(g)
		}
	}
	return pushes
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
func (t *worktree) follow(g gitCall) {
	switch g.command {
	case "remote":
		args := shell.Syntax{Flags: "-t= -m="}.Read(g.args)
		key := ".url"
		if args.Has("--push") {
			key = ".pushurl"
		}
		if oneOf(args.Operand(0), "add set-url") {
			t.configure("remote."+args.Operand(1)+key, args.Operand(2))
		}
	case "config":
		words := shell.Texts(shell.Syntax{Flags: "-f= --file= --type="}.Read(g.args).Operands)
		if len(words) == 3 && words[0] == "set" || len(words) == 2 && words[0] != "get" {
			t.configure(words[len(words)-2], words[len(words)-1])
		}
	case "branch":
		if args := (shell.Syntax{}).Read(g.args); args.Has("-m", "-M", "--move") && len(args.Operands) == 1 {
			t.Branch = args.Operand(0)
		}
	default:
		args := shell.Syntax{Flags: "-b= -B= -c= -C= --create= --force-create= --orphan="}.Read(g.args)
		name := args.Operand(0)
		if created, ok := args.Last("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"); ok {
			t.Branch = created.Text
		} else if _, local, ok := strings.Cut(name, "/"); ok && args.Has("-t", "--track") {
			t.Branch = local
		} else if name == "-" || args.Has("--detach", "-d", "-t", "--track") {
			t.Branch = shell.Unknown
		} else if restores := len(args.Operands) != 1 || slices.Contains(shell.Texts(g.args), "--"); !restores && (g.command == "switch" || t.isBranch(name)) {
			t.Branch = name
		}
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
	return t.has("refs/heads/"+name) || t.has("refs/remotes/origin/"+name) || oneOf(name, usualBranches) || strings.Contains(name, shell.Unknown)
}

func (t *worktree) push(g gitCall, args shell.Args, isGitHub func(host string) bool) *push {
	for _, setting := range g.settings {
		key, value, _ := strings.Cut(setting, "=")
		t.configure(key, value)
	}
	named, _ := args.Last("--repo")
	p := &push{worktree: t, remote: withoutLogin(cmp.Or(args.Operand(0), named.Text, t.PushRemote(), "origin"))}
	for _, name := range t.PushRepos(p.remote) {
		if isGitHub(name.Host) {
			p.repos = append(p.repos, name)
		}
	}
	if strings.Contains(p.remote, shell.Unknown) || t.Root == "" && len(t.Remotes()) == 0 && !strings.ContainsAny(p.remote, "/:") {
		p.repos = []repo.Name{{}}
	}

	specs := shell.Texts(args.After(1))
	switch {
	case args.Has("--all", "--branches"):
		specs = []string{":"}
	case len(specs) > 0 || args.Has("--tags", "--mirror"):
	case t.Config("remote."+p.remote+".push") != "":
		specs = t.ConfigAll("remote." + p.remote + ".push")
	case t.Config("push.default") == "matching":
		specs = []string{":"}
	default:
		specs = []string{"HEAD"}
	}
	rewrites := isOn(args, "-f --force", "--no-force") || args.Has("--force-with-lease")
	for i, spec := range specs {
		if spec != "tag" && (i == 0 || specs[i-1] != "tag") {
			p.updates = append(p.updates, t.updates(spec, args.Has("-d", "--delete"), rewrites)...)
		}
	}
	return p
}

func (t *worktree) updates(spec string, deletes, rewrites bool) []update {
	spec, forced := strings.CutPrefix(spec, "+")
	from, to, hasColon := strings.Cut(spec, ":")
	branch := func(ref string) string {
		if ref == "HEAD" || ref == "@" {
			return t.Branch
		}
		return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "heads/")
	}
	u := update{from: branch(from), to: branch(to), delete: deletes || from == "", rewrite: rewrites || forced}
	if spec == ":" || u.from == "*" {
		var all []update
		for ref := range t.refs() {
			if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
				all = append(all, update{from: name, to: name, rewrite: u.rewrite})
			}
		}
		return all
	}
	if !hasColon {
		u.to = u.from
		if tracked := t.Config("branch." + u.from + ".merge"); tracked != "" && t.PushesUpstream() && !deletes {
			u.to = branch(tracked)
		}
	}
	if isTag := u.to != t.Branch && t.has("refs/tags/"+u.to) && !t.has("refs/heads/"+u.to); isTag || u.to == "" || strings.HasPrefix(u.to, "refs/") {
		u.to = shell.Unknown // no branch that a rule could name
	}
	return []update{u}
}
