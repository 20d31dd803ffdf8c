package programs

import (
	"path/filepath"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// A Git is a run of git, read past its own options.
type Git struct {
	Dir      string
	Settings []string // key=value, from -c and the environment
	Command  string
	Args     []shell.Word
}

// ReadGit reads a run of git. It reports false for any other program, and for a git that only shows its help.
func ReadGit(cmd *shell.Command) (g Git, ok bool) {
	if cmd.Name != "git" {
		return g, false
	}
	args := shell.GitSyntax.Read(cmd.Args)
	g = Git{Dir: cmd.Dir, Command: args.Operand(0), Args: args.After(1)}
	g.Settings = shell.Texts(args.Values("-c", "--config-env"))
	for _, flag := range args.Flags {
		if flag.Name == "-C" || flag.Name == "--git-dir" {
			g.Dir = shell.Path(g.Dir, flag.Value.Text)
		}
	}
	if filepath.Base(g.Dir) == ".git" {
		g.Dir = filepath.Dir(g.Dir)
	}
	for _, name := range cmd.EnvNames() {
		if index, ok := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); ok {
			key, _ := cmd.Env(name)
			value, _ := cmd.Env("GIT_CONFIG_VALUE_" + index)
			g.Settings = append(g.Settings, key+"="+value)
		}
	}
	helps := len(g.Args) > 0 && wordlist.OneOf(g.Args[0].Text, "-h --help")
	return g, !helps && !args.Has("--help", "--version", "-h")
}

// PushSyntax is that of git push.
var PushSyntax = shell.Syntax{
	Flags: "-o= --push-option= --repo= --receive-pack= --exec= --recurse-submodules= " +
		"--force --force-with-lease? --force-if-includes --no-force --mirror --all --branches --tags --follow-tags " +
		"--delete --dry-run --verify --no-verify --verbose --prune --porcelain --progress --atomic",
	Abbreviates: true,
}

// PushArgs reads a git push that would really send something.
func PushArgs(cmd *shell.Command) (shell.Args, bool) {
	g, ok := ReadGit(cmd)
	if ok && g.Command == "subtree" {
		args := shell.Syntax{Flags: "-P= --prefix= -b= --branch= -m= --message= --annotate= --onto="}.Read(g.Args)
		args.Operands, ok = args.After(1), args.Operand(0) == "push"
		args.Flags = nil // none is git push's
		return args, ok
	}
	if !ok || g.Command != "push" {
		return shell.Args{}, false
	}
	args := PushSyntax.Read(g.Args)
	return args, !args.Has("-n", "--dry-run")
}

// IsOn reports whether the last of a flag and its negation is the flag.
func IsOn(args shell.Args, flags, negation string) bool {
	on := false
	for _, flag := range args.Flags {
		if wordlist.OneOf(flag.Name, flags) || flag.Name == negation {
			on = flag.Name != negation
		}
	}
	return on
}
