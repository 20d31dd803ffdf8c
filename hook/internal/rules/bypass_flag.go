package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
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
	return every(c.Commands, func(cmd *shell.Command) *finding {
		if programs.IsGh(cmd) && programs.GhCommand(cmd) == "pr merge" {
			return c.adminMerge(cmd)
		}
		g, ok := programs.ReadGit(cmd)
		if !ok {
			return nil
		}
		how := skipsHooks(cmd, g)
		if how == "" {
			return nil
		}
		args, skipping := hookFlags(g)
		f := found(how+" skips the project's git hooks", "If a hook fails, its output says what to correct.").
			mendedBy("This runs the hooks", args.Drop(strings.Fields(skipping)...)...).
			otherwise("The command passes without it.").
			offer(liftRule(decision.BypassFlag))
		if f = c.inCheckoutOf(cmd, decision.BypassFlag, f); f != nil && f.target.Owner != "" {
			f.offer(decision.ByGrant("If the project works this way, the user can lift it for this repository alone",
				f.target.String(), "--rule", decision.BypassFlag, "--always"))
		}
		return f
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
	if !strings.Contains(cmd.Dir, shell.Unknown) && cmd.Dir != c.Dir {
		target = c.originAt(cmd.Dir)
	}
	for _, named := range append(args.Values("-R", "--repo"), args.After(2)...) {
		// A bare operand such as mona/fix is a branch.
		namesRepo := args.Has("-R", "--repo") || strings.Contains(named.Text, "://")
		if name, err := repo.Parse(named.Text, repo.PublicHost); err == nil && namesRepo {
			target = name
			break
		}
	}
	if policy.VerdictWithAdmin(c.policy, decision.BypassFlag, target) == decision.Allow {
		return nil
	}
	var auto []shell.Edit
	for _, flag := range args.Flags {
		if flag.Name == "--admin" && !args.Has("--auto") && !c.goesOnAfter(cmd) {
			auto = append(auto, flag.Replace("--auto"))
		}
	}
	grant := []string{"--admin"}
	if target.Owner != "" {
		grant = append(grant, target.String())
	}
	f := found("pr merge --admin merges without the reviews and checks that the branch requires").
		mendedBy("This merges it once they are met", auto...).
		otherwise("With --auto in its place, it merges once they are met.").
		offer(decision.ByGrant("The user can allow it", grant...))
	f.target, f.elsewhere, f.yieldsToAdmin = target, true, true
	return f
}

// goesOnAfter reports whether the line does more after cmd than show its output.
// What follows a merge may count on it, and --auto can leave it for later.
func (c *call) goesOnAfter(cmd *shell.Command) bool {
	later := c.Commands[slices.Index(c.Commands, cmd)+1:]
	return slices.ContainsFunc(later, func(next *shell.Command) bool {
		return !wordlist.OneOf(next.Name, "cat tee head tail grep echo printf true")
	})
}

// hookFlags reads a git command's arguments, and lists the flags by which it would skip hooks.
func hookFlags(g programs.Git) (args shell.Args, skipping string) {
	switch g.Command {
	case "push":
		return programs.PushSyntax.Read(g.Args), "--no-verify"
	case "commit", "am": // elsewhere -n means something else
		return commitSyntax.Read(g.Args), "--no-verify -n"
	}
	return commitSyntax.Read(g.Args), "--no-verify"
}

// skipsHooks names the flag, setting or variable by which git would, or returns "".
func skipsHooks(cmd *shell.Command, g programs.Git) string {
	if g.Command == "config" {
		return configSkipsHooks(g)
	}
	if !wordlist.OneOf(g.Command, hookedCommands) {
		return ""
	}
	args, flags := hookFlags(g)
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
