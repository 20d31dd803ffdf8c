package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/repo"
)

// A push is one git push, with its defaults filled in.
type push struct {
	*worktree
	remote     string
	repos      []repo.Name // on GitHub; one with no owner stands for a remote that is not known
	updates    []update
	remoteWord shell.Word // that names the remote, if one does
	inPlace    bool       // it runs in the folder that the agent works in
}

// An update is what a push does to one branch.
type update struct {
	from, to        string
	delete, rewrite bool
}

func (c *call) findPushes() []*push {
	if !slices.ContainsFunc(c.local, func(cmd *shell.Command) bool { _, ok := programs.PushArgs(cmd); return ok }) {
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
		g, ok := programs.ReadGit(cmd)
		g.Args = named(g.Args)
		switch args, isPush := programs.PushArgs(cmd); {
		case shell.AsksBranch(cmd):
			asked = cmp.Or(treeAt(g.Dir).Branch, shell.Unknown)
		case isPush:
			args.Operands = named(args.Operands)
			p := treeAt(g.Dir).push(g, args, c.lookups.IsGitHub)
			p.inPlace = g.Dir == c.Dir
			pushes = append(pushes, p)
		case programs.IsGh(cmd) && wordlist.OneOf(strings.TrimPrefix(programs.GhCommand(cmd), "pr "), "checkout co"):
			treeAt(cmd.Dir).Branch = shell.Unknown
		case ok && g.Command == "clone":
			dir, tree := c.cloned(g)
			trees[dir] = tree
		case ok && g.Command == "worktree":
			if dir, tree := c.addedWorktree(g); tree != nil {
				trees[dir] = tree
			}
		case ok && wordlist.OneOf(g.Command, "switch checkout branch remote config"):
			treeAt(g.Dir).follow(g)
		}
	}
	return pushes
}

func (t *worktree) push(g programs.Git, args shell.Args, isGitHub func(host string) bool) *push {
	for _, setting := range g.Settings {
		key, value, _ := strings.Cut(setting, "=")
		t.configure(key, value)
	}
	named, _ := args.Last("--repo")
	p := &push{worktree: t, remote: withoutLogin(cmp.Or(args.Operand(0), named.Text, t.PushRemote(), "origin"))}
	if len(args.Operands) > 0 {
		p.remoteWord = args.Operands[0]
	}
	for _, name := range t.PushRepos(p.remote) {
		if isGitHub(name.Host) {
			p.repos = append(p.repos, name)
		}
	}
	// Outside a checkout, nothing says where a name such as origin leads.
	leadsAnywhere := t.Root == "" && len(t.Remotes()) == 0 && !strings.ContainsAny(p.remote, "/:")
	if leadsAnywhere || strings.Contains(p.remote, shell.Unknown) {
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
	rewrites := programs.IsOn(args, "-f --force", "--no-force") || args.Has("--force-with-lease")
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
	isTag := u.to != t.Branch && t.has("refs/tags/"+u.to) && !t.has("refs/heads/"+u.to)
	if isTag || u.to == "" || strings.HasPrefix(u.to, "refs/") {
		u.to = shell.Unknown // no branch that a rule could name
	}
	return []update{u}
}
