package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
)

// The git commands whose hooks check work.
const hookedCommands = "commit push merge pull rebase am cherry-pick revert"

var commitSyntax = shell.Syntax{
	Flags: "-m= -F= -C= -c= -t= -S? -u? --message= --file= --author= --date= --reuse-message= " +
		"--reedit-message= --fixup= --squash= --template= --cleanup= --trailer= " +
		"--verify --no-verify --no-verbose --strategy= --strategy-option= --exec= --onto=",
	Abbreviates: true,
}

// bypassFlag finds a way around the checks that a project has set up.
func bypassFlag(c *call) *finding {
	return first(c.Commands, func(cmd *shell.Command) *finding {
		if programs.IsGh(cmd) && programs.GhCommand(cmd) == "pr merge" {
			return c.adminMerge(cmd)
		}
		g, ok := programs.ReadGit(cmd)
		if !ok {
			return nil
		}
		if how := skipsHooks(cmd, g); how != "" {
			return found(how+" skips the project's git hooks",
				"The command passes without it. If a hook fails, its output says what to correct.", grantHint(decision.BypassFlag))
		}
		return nil
	})
}

func (c *call) adminMerge(cmd *shell.Command) *finding {
	args := programs.GhFlags(cmd)
	admin, given := args.Last("--admin")
	isDryRun := len(programs.GhArgs(cmd)) < len(cmd.Args)
	if !given || admin.Text == "false" || args.Has("--help") || isDryRun {
		return nil
	}
	target := c.origin()
	for _, named := range append(args.Values("-R", "--repo"), args.After(2)...) {
		// A bare operand such as mona/fix is a branch.
		namesRepo := args.Has("-R", "--repo") || strings.Contains(named.Text, "://")
		if name, err := repo.Parse(named.Text, repo.PublicHost); err == nil && namesRepo {
			target = name
			break
		}
	}
	if c.policy.Admin(target) {
		return nil
	}
	auto := respell(cmd, func(text string) string {
		if strings.HasPrefix(text, "--admin") {
			return "--auto"
		}
		return text
	})
	const reason = "pr merge --admin merges without the reviews and checks that the branch requires"
	return &finding{reason: reason, target: target, hints: []string{
		"This merges it once they are met: " + auto,
		strings.TrimSpace("The user can allow it, at a terminal: safegh grant --admin " + target.String()),
	}}
}

// skipsHooks names the flag, setting or variable by which git would, or returns "".
func skipsHooks(cmd *shell.Command, g programs.Git) string {
	if g.Command == "config" {
		return configSkipsHooks(g)
	}
	if !oneOf(g.Command, hookedCommands) {
		return ""
	}
	args, flags := commitSyntax.Read(g.Args), "--no-verify"
	switch g.Command {
	case "push":
		args = programs.PushSyntax.Read(g.Args)
	case "commit", "am": // elsewhere -n means something else
		flags += " -n"
	}
	if programs.IsOn(args, flags, "--verify") {
		if !args.Has("--no-verify") {
			return "git " + g.Command + " --no-verify (-n)"
		}
		return "git " + g.Command + " --no-verify"
	}
	parameters, _ := cmd.Env("GIT_CONFIG_PARAMETERS")
	movesHooks := func(setting string) bool { return strings.Contains(strings.ToLower(setting), "core.hookspath") }
	if slices.ContainsFunc(append(g.Settings, parameters), movesHooks) {
		return "setting core.hooksPath"
	}
	for _, off := range []string{"HUSKY=0", "HUSKY_SKIP_HOOKS=1", "LEFTHOOK=0", "LEFTHOOK=false"} {
		name, want, _ := strings.Cut(off, "=")
		if value, _ := cmd.Env(name); value == want {
			return off
		}
	}
	return ""
}

// configSkipsHooks lets the setting be read, or pointed at hooks that the project ships.
func configSkipsHooks(g programs.Git) string {
	args := shell.Syntax{Flags: "-f= --file= --type= --default="}.Read(g.Args)
	operands := shell.Texts(args.Operands)
	at := slices.IndexFunc(operands, func(key string) bool { return strings.EqualFold(key, "core.hooksPath") })
	switch {
	case at < 0 || operands[0] == "get" || args.Has("--get", "--get-all", "--get-regexp"):
		return ""
	case operands[0] == "unset" || args.Has("--unset", "--unset-all"):
		return "removing core.hooksPath"
	case at+1 == len(operands):
		return ""
	}
	for _, hook := range []string{"pre-commit", "commit-msg", "pre-push"} {
		if _, err := os.Stat(filepath.Join(g.Dir, operands[at+1], hook)); err == nil && filepath.IsLocal(operands[at+1]) {
			return ""
		}
	}
	return "setting core.hooksPath"
}
