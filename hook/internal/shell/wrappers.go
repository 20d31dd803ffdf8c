package shell

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/ghargs"
	"github.com/safegh/safegh/internal/printable"
)

// wrapper walks what c runs, and reports whether c is a program that runs others.
func (w *walker) wrapper(f frame, c *Command) bool {
	if flags, operands, ok := prefix(c.Name); ok {
		return w.prefixed(f, c, Syntax{Flags: flags, Stops: true, Abbreviates: true}.Read(c.Args), operands)
	}
	switch {
	case c.Name == "gh" || c.Name == "safegh":
		return w.ghAlias(f, c)
	case slices.Contains(shells, c.Name):
		w.shell(f, c)
	case c.Name == "safegh-run":
		w.safeghRun(f, c)
	case c.Name == "xargs" || c.Name == "gxargs":
		w.xargs(f, c)
	case c.Name == "parallel":
		w.parallel(f, c)
	case c.Name == "find" || c.Name == "gfind":
		return w.find(f, c)
	case c.Name == "fd" || c.Name == "fdfind":
		return w.fd(f, c)
	case c.Name == Unknown && len(c.Args) > 0 && isGuessable(c.Args[0].Text): // $SUDO docker …
		w.run(f, c.Args)
	case c.Name == "git":
		return w.git(f, c)
	case c.Name == "ssh":
		return w.ssh(f, c)
	case slices.Contains([]string{"docker", "docker-compose", "podman", "podman-compose", "kubectl"}, c.Name):
		return w.containerExec(f, c)
	case c.Name == "watch":
		w.watch(f, c)
	case c.Name == "su" || c.Name == "runuser" || c.Name == "script" || c.Name == "nix-shell":
		args := Syntax{Flags: "-c= --command= --run= -u= -s="}.Read(c.Args)
		if text, ok := args.Last("-c", "--command", "--run"); ok {
			w.nested(f, text, nil)
		} else if c.Name == "script" { // BSD's: script FILE COMMAND…
			w.run(f, Syntax{Stops: true}.Read(c.Args).After(1))
		}
	case c.Name == "pwsh" || c.Name == "powershell" || c.Name == "cmd":
		at := slices.IndexFunc(c.Args, func(word Word) bool {
			return slices.Contains([]string{"-c", "-command", "/c"}, strings.ToLower(word.Text))
		})
		if at >= 0 {
			w.nested(f, joined(c.Args[at+1:]), nil)
		}
	default:
		return w.toolRunner(f, c)
	}
	return true
}

// safeghRun reads flags as Go's flag package does: with one dash or two, and each but --gate with a value.
func (w *walker) safeghRun(f frame, c *Command) {
	c.Wraps = true
	rest, isLine := c.Args, len(c.Args) == 1
	for len(rest) > 0 && strings.HasPrefix(rest[0].Text, "-") {
		name, value, attached := strings.Cut(strings.TrimLeft(rest[0].Text, "-"), "=")
		rest = rest[1:]
		if name == "" {
			break
		}
		if !attached && name != "gate" && len(rest) > 0 {
			value, rest = rest[0].Text, rest[1:]
		}
		isLine = isLine || name == "via"
		if name == "c" {
			w.nested(f, Word{Text: value}, nil)
		}
	}
	if isLine && len(rest) > 0 {
		w.nested(f, rest[0], nil)
	} else {
		w.run(f.subshell(), rest)
	}
}

// toolRunner covers "uv run COMMAND", "mise exec -- COMMAND" and their like.
func (w *walker) toolRunner(f frame, c *Command) bool {
	if len(c.Args) < 2 {
		return false
	}
	rest := c.Args[1:]
	switch c.Name + " " + c.Args[0].Text {
	case "direnv exec":
		rest = rest[1:]
	case "nix develop", "nix shell":
		at := slices.IndexFunc(rest, func(word Word) bool { return word.Text == "-c" || word.Text == "--command" })
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	case "op plugin", "aws-vault exec", "dotenvx run", "infisical run", "devbox run", "asdf exec", "yarn exec",
		"uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec", "npm exec",
		"mise exec", "mise x", "op run", "doppler run", "conda run", "pixi run":
		if dashes := slices.Index(Texts(rest), "--"); dashes >= 0 {
			rest = rest[dashes+1:]
		}
	default:
		return false
	}
	w.run(f.subshell(), Syntax{Flags: "-n= --name= --with= --env-file= --python= -p=", Stops: true}.Read(rest).Operands)
	return true
}

func (w *walker) watch(f frame, c *Command) {
	args := Syntax{Flags: "-n= --interval= -q= --equexit= -d?", Stops: true}.Read(c.Args)
	c.Wraps = true
	if args.Has("-x", "--exec") {
		w.run(f.subshell(), args.Operands)
	} else {
		w.nested(f, joined(args.Operands), nil)
	}
}

// GitSyntax is that of git's own options, which come before its command.
var GitSyntax = Syntax{Flags: "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=", Stops: true}

// git covers the git commands that run one of the caller's.
func (w *walker) git(f frame, c *Command) bool {
	git := GitSyntax.Read(c.Args)
	var scripts []Word
	switch git.Operand(0) {
	case "rebase":
		scripts = Syntax{Flags: "-x= --exec="}.Read(git.After(1)).Values("-x", "--exec")
	case "bisect":
		if git.Operand(1) == "run" {
			scripts = []Word{{Text: printable.Command(Texts(git.After(2))...)}}
		}
	case "submodule":
		if args := (Syntax{Stops: true}).Read(git.After(1)); args.Operand(0) == "foreach" {
			scripts = []Word{joined(Syntax{Stops: true}.Read(args.After(1)).Operands)}
		}
	}
	for _, script := range scripts {
		inner := f.subshell()
		if git.Operand(0) == "submodule" || git.Has("-C") {
			inner.dir = Unknown
		}
		w.nested(inner, script, nil)
	}
	return len(scripts) > 0
}

// ghAlias applies the user's gh aliases to c, and reports whether it was a shell alias.
func (w *walker) ghAlias(f frame, c *Command) bool {
	texts := Texts(c.Args)
	if ghargs.IsBuiltin(texts) {
		return false
	}
	expanded, script := w.aliases().Expand(texts)
	typed := map[string]Word{}
	for _, word := range c.Args {
		typed[word.Text] = word
	}
	args := make([]Word, len(expanded))
	for i, text := range expanded {
		args[i] = typed[text]
		args[i].Text = text
	}
	if script == "" {
		c.Args = args
		return false
	}
	c.Args = nil
	if c.Name == "gh" { // safegh refuses to run one
		w.nested(f, Word{Text: script}, args)
	}
	return true
}
