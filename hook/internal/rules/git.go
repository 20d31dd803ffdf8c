package rules

import (
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
)

// A gitCall is a run of git, read past its own options.
type gitCall struct {
	dir      string
	settings []string // key=value, from -c and the environment
	command  string
	args     []shell.Word
}

// readGit reports false for any other program, and for a git that only shows its help.
func readGit(cmd *shell.Command) (g gitCall, ok bool) {
	if cmd.Name != "git" {
		return g, false
	}
	args := shell.GitSyntax.Read(cmd.Args)
	g = gitCall{dir: cmd.Dir, command: args.Operand(0), args: args.After(1)}
	g.settings = shell.Texts(args.Values("-c", "--config-env"))
	for _, flag := range args.Flags {
		if flag.Name == "-C" || flag.Name == "--git-dir" {
			g.dir = shell.Path(g.dir, flag.Value.Text)
		}
	}
	if filepath.Base(g.dir) == ".git" {
		g.dir = filepath.Dir(g.dir)
	}
	for _, name := range cmd.EnvNames() {
		if index, ok := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); ok {
			key, _ := cmd.Env(name)
			value, _ := cmd.Env("GIT_CONFIG_VALUE_" + index)
			g.settings = append(g.settings, key+"="+value)
		}
	}
	helps := len(g.args) > 0 && oneOf(g.args[0].Text, "-h --help")
	return g, !helps && !args.Has("--help", "--version", "-h")
}

var pushSyntax = shell.Syntax{
	Flags: "-o= --push-option= --repo= --receive-pack= --exec= --recurse-submodules= " +
		"--force --force-with-lease? --force-if-includes --no-force --mirror --all --branches --tags --follow-tags " +
		"--delete --dry-run --verify --no-verify --verbose --prune --porcelain --progress --atomic",
	Abbreviates: true,
}

// pushArgs reads a git push that would really send something.
func pushArgs(cmd *shell.Command) (shell.Args, bool) {
	g, ok := readGit(cmd)
	if ok && g.command == "subtree" {
		args := shell.Syntax{Flags: "-P= --prefix= -b= --branch= -m= --message= --annotate= --onto="}.Read(g.args)
		args.Operands, ok = args.After(1), args.Operand(0) == "push"
		args.Flags = nil // none is git push's
		return args, ok
	}
	if !ok || g.command != "push" {
		return shell.Args{}, false
	}
	args := pushSyntax.Read(g.args)
	return args, !args.Has("-n", "--dry-run")
}

// isOn reports whether the last of a flag and its negation is the flag.
func isOn(args shell.Args, flags, negation string) bool {
	on := false
	for _, flag := range args.Flags {
		if oneOf(flag.Name, flags) || flag.Name == negation {
			on = flag.Name != negation
		}
	}
	return on
}
